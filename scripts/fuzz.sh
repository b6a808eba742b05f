#!/usr/bin/env bash
# Fuzzes the readers of .pth files, label files and configs with libFuzzer, under AddressSanitizer
# and UndefinedBehaviorSanitizer. Each gets SECONDS.
#
#   scripts/fuzz.sh [SECONDS [pth|labels|config]...]
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

seconds="${1:-60}"
targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || targets=(pth labels config)
if [[ ! "$seconds ${targets[*]}" =~ ^[1-9][0-9]*(\ (pth|labels|config))+$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS [pth|labels|config]...]" >&2
  exit 2
fi

install_env fuzz
activate fuzz
cd "$root"
shopt -s globstar
sanitize=("-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)

# fuzz NAME SEEDS SOURCE...
fuzz() {
  local out="build-fuzz/$1" seeds="$2"
  local -a sources=("${@:3}") objects
  objects=("${sources[@]/#/build-fuzz/objects/}")
  mkdir -p "$out/corpus" "${objects[@]%/*}"
  printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -I '{}' \
    ccache clang++ -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS "${sanitize[@]}" \
    -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL -I. -isystem "$prefix/include" \
    -isystem "$prefix/include/opencv4" -c '{}' -o 'build-fuzz/objects/{}.o'
  clang++ "${sanitize[@]}" "${objects[@]/%/.o}" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" \
    -Wl,--as-needed -l{zip,tiff,tiffxx,icuuc,icui18n,spdlog,fmt,lmdb,pugixml,yaml-cpp} \
    -lopencv_{core,imgproc,imgcodecs} -o "$out/fuzzer"

  # New inputs go to the first folder, so later runs go on from this one.
  if ! "$out/fuzzer" -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=64 -print_funcs=0 \
    -artifact_prefix="$out/" "$out/corpus" "$seeds" 2>"$out/log"; then
    grep -v '^#' "$out/log" >&2
    echo "error: the fuzzer found a fault; repeat it with $out/fuzzer FILE" >&2
    exit 1
  fi
  echo "The $1 fuzzer found no fault. $(grep '^Done' "$out/log")"
}

data=(data/{io,text,sources}/**/*.cpp data/image/{bicubic,cut_line,decode,header,scale}.cpp)
for target in "${targets[@]}"; do
  case "$target" in
    pth)
      fuzz pth tests/model/pth/seeds tests/model/pth/fuzzer.cpp model/architecture.cpp \
        model/io/pth/*.cpp
      ;;
    labels) fuzz labels tests/data/fuzz/label_seeds tests/data/fuzz/label_fuzzer.cpp "${data[@]}" ;;
    config)
      fuzz config tests/data/fuzz/config_seeds tests/data/fuzz/config_fuzzer.cpp "${data[@]}" \
        app/config/{easyocr_config,easyocr_options,read_native,yaml_text}.cpp
      ;;
  esac
done
