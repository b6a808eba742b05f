#!/usr/bin/env bash
# Fuzzes the .pth reader with libFuzzer under AddressSanitizer and UndefinedBehaviorSanitizer.
# Usage: scripts/fuzz.sh [SECONDS]
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

seconds="${1:-60}"
if [[ $# -gt 1 || ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS]" >&2
  exit 2
fi

install_env fuzz
activate fuzz
out="$root/build-fuzz"
mkdir -p "$out/corpus"
cd "$root"

sanitize=("-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
objects=()
for source in tests/model/pth/fuzzer.cpp model/architecture.cpp model/io/pth/*.cpp; do
  objects+=("$out/$(basename "$source" .cpp).o")
  ccache clang++ -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS "${sanitize[@]}" \
    -I. -isystem "$prefix/include" -c "$source" -o "${objects[-1]}"
done
clang++ "${sanitize[@]}" "${objects[@]}" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lzip \
  -o "$out/fuzzer"

# New inputs go to the first folder, so later runs go on from this one.
if ! "$out/fuzzer" -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=64 -print_funcs=0 \
  -artifact_prefix="$out/" "$out/corpus" tests/model/pth/seeds 2>"$out/log"; then
  grep -v '^#' "$out/log" >&2
  echo "error: the fuzzer found a fault; repeat it with $out/fuzzer FILE" >&2
  exit 1
fi
echo "The fuzzer found no fault. $(grep '^Done' "$out/log")"
