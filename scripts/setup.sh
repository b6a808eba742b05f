#!/usr/bin/env bash
# Installs the dependencies and builds build/bin/crnn. With a conda client they all go into .env/.
# Without one, those of scripts/env/apt.txt come from Debian or Ubuntu, and PyTorch from pip.
#
#   scripts/setup.sh [cpu|cuda12|cuda13] [CMAKE_OPTION...]
#
# With no variant it takes CRNN_VARIANT, then the last build's, then what the driver and card allow.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

build="$root/build"
built="$(cat "$build/variant" 2>/dev/null || true)"
variant="${CRNN_VARIANT:-$built}"
if [[ $# -gt 0 && $1 != -D* ]]; then
  variant="$1"
  shift
fi
if [[ -z $variant ]]; then
  variant="$(detect_variant)"
  uses_conda || variant="$(limit_to_toolkit "$variant")"
fi
case "$variant" in
  cpu) cuda=OFF ;;
  cuda12 | cuda13) cuda=ON ;;
  *) refuse "the variant is '$variant'" "usage: scripts/setup.sh [cpu|cuda12|cuda13] [CMAKE_OPTION...]" ;;
esac

if [[ $cuda == ON && -z $(nvcc_path) ]] && ! uses_conda; then
  refuse "without conda, $variant needs NVIDIA's CUDA toolkit" "put its nvcc on the PATH, or install micromamba"
fi

install_variant "$variant"
activate "$variant"

# CMake remembers the compilers and libraries that it found first.
if [[ $variant != "$built" || $prefix/crnn-stamp -nt $build/variant ]]; then
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
fi
mkdir -p "$build"
echo "$variant" >"$build/variant"
echo "Building the $variant variant" >&2
if ! cmake -S "$root" -B "$build" -G Ninja -DCRNN_CUDA="$cuda" -DCRNN_BUNDLE="$prefix" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache "$@" \
  >"$build/configure.log" 2>&1; then
  cat "$build/configure.log" >&2
  exit 1
fi
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
echo "Built $build/bin/crnn" >&2
