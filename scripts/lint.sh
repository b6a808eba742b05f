#!/usr/bin/env bash
# Runs the linters and the type checker. clang-tidy needs the build that scripts/test.sh leaves.
#
#   scripts/lint.sh [--fix]     --fix formats the code first
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
cd "$root"

uses_conda || refuse "the linters come from conda-forge" "install micromamba, and delete .env"
install_env tools
activate "$(<build/variant)"
export PATH="$root/.env/tools/bin:$PATH"

files() { git ls-files --cached --others --exclude-standard -- "$@"; }
mapfile -t sources < <(files '*.c' '*.cpp' '*.h' '*.cu')
mapfile -t scripts < <(files '*.sh' .ci/run)

if [[ ${1:-} == --fix ]]; then
  clang-format -i "${sources[@]}"
  ruff format --quiet .
  ruff check --fix --quiet .
  biome check --write app/review/web
fi
clang-format --dry-run --Werror "${sources[@]}"
shellcheck --external-sources "${scripts[@]}"
ruff format --check .
ruff check .
biome ci --error-on-warnings app/review/web
mypy
mypy setup.py # By itself, since ctc/ has one too.
python scripts/tidy.py build "$cache/tidy"
