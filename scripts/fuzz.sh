#!/usr/bin/env bash
# Fuzzes the readers of .pth files, label files, configs and images with libFuzzer, under
# AddressSanitizer and UndefinedBehaviorSanitizer. Each gets SECONDS.
#
#   scripts/fuzz.sh [SECONDS [pth|labels|config|image]...]
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

seconds="${1:-60}"
targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || targets=(pth labels config image)
if [[ ! "$seconds ${targets[*]}" =~ ^[1-9][0-9]*(\ (pth|labels|config|image))+$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS [pth|labels|config|image]...]" >&2
  exit 2
fi

install_env fuzz library common
activate fuzz
cd "$root"
CC=clang CXX=clang++ cmake -S tests/fuzz -B build-fuzz -G Ninja --log-level=WARNING \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
cmake --build build-fuzz --parallel "$(nproc)" --target "${targets[@]/%/_fuzzer}"

for name in "${targets[@]}"; do
  fuzzer="build-fuzz/${name}_fuzzer" out="build-fuzz/$name"
  mkdir -p "$out/corpus"
  # New inputs go to the first folder, so later runs go on from this one.
  if ! "$fuzzer" -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=64 -print_funcs=0 \
    -artifact_prefix="$out/" "$out/corpus" "tests/fuzz/${name}_seeds" 2>"$out/log"; then
    grep -v '^#' "$out/log" >&2
    echo "error: the fuzzer found a fault; repeat it with $fuzzer FILE" >&2
    exit 1
  fi
  echo "The $name fuzzer found no fault. $(grep '^Done' "$out/log")"
done
