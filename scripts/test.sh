#!/usr/bin/env bash
# Sets up, builds and runs the tests. --full adds the long ones: large CTC inputs, the fuzzers,
# the sanitizers, 50 killed runs, Arabic and Hindi models, the demo and the GPU check's trial.
#
#   scripts/test.sh [--full] [cpu|cuda12|cuda13]
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
cd "$root"

full=false
variant=()
for argument in "$@"; do
  if [[ $argument == --full ]]; then full=true; else variant+=("$argument"); fi
done

scripts/setup.sh "${variant[@]}" -DCRNN_TESTS=ON
install_env tools
activate "$(<build/variant)"

if $full; then
  ctest --test-dir build --output-on-failure --no-tests=error
  if uses_conda; then
    scripts/fuzz.sh 60
    scripts/sanitize.sh
  else
    echo "Skipped the fuzzers and the sanitizers, which need conda"
  fi
  scripts/gpu_trial.sh
  .env/tools/bin/python -m pytest
else
  ctest --test-dir build --output-on-failure --no-tests=error --label-exclude full
  .env/tools/bin/python -m pytest -m "not full"
fi
