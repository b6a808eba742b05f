#!/usr/bin/env bash
# Runs libcrnn's tests under AddressSanitizer and UndefinedBehaviorSanitizer, and then under
# ThreadSanitizer.
#
#   scripts/sanitize.sh
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
cd "$root"

install_env fuzz library common
activate fuzz
for sanitizers in address,undefined thread; do
  build="build-${sanitizers%,*}"
  CC=clang CXX=clang++ cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCRNN_PROGRAM=OFF -DCRNN_TESTS=ON -DCRNN_SANITIZED=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -fsanitize=$sanitizers -fno-sanitize-recover=all"
  cmake --build "$build" --parallel "$(nproc)" --target api_test
  # ThreadSanitizer cannot lay out its memory among the addresses that newer kernels choose.
  setarch "$(uname -m)" --addr-no-randomize ctest --test-dir "$build" --output-on-failure --no-tests=error
done
