#!/usr/bin/env bash
# Installs the dependencies from conda-forge into .env/, and builds build/bin/crnn.
#
#   scripts/setup.sh [cpu|cuda12|cuda13] [CMAKE_OPTION...]
#
# With no variant it takes CRNN_VARIANT, then the last build's, then what the driver and card allow.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

detect_variant() {
  local cards driver oldest
  cards="$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null)" ||
    cards=""
  driver="$(sed -n '1s/^\([0-9]*\)\..*/\1/p' <<<"$cards")"
  oldest="$(sed -n 's/.*, *\([0-9]*\)\.\([0-9]\)$/\1\2/p' <<<"$cards" | sort -n | head -n 1)"
  # CUDA 13 needs driver 580 and dropped the cards before sm_75. CUDA 12 needs driver 525.
  if ((${driver:-0} >= 580 && ${oldest:-0} >= 75)); then
    echo cuda13
  elif ((${driver:-0} >= 525 && ${oldest:-0} >= 50)); then
    echo cuda12
  else
    [[ -z $cards ]] || echo "The driver or card ($cards) is too old for CUDA 12." >&2
    echo cpu
  fi
}

build="$root/build"
built="$(cat "$build/variant" 2>/dev/null || true)"
variant="${CRNN_VARIANT:-$built}"
if [[ $# -gt 0 && $1 != -D* ]]; then
  variant="$1"
  shift
fi
variant="${variant:-$(detect_variant)}"
case "$variant" in
  cpu) cuda=OFF ;;
  cuda12 | cuda13) cuda=ON ;;
  *)
    echo "error: the variant is '$variant'" >&2
    echo "  usage: scripts/setup.sh [cpu|cuda12|cuda13] [CMAKE_OPTION...]" >&2
    exit 2
    ;;
esac

install_env "$variant" common
activate "$variant"

# CMake remembers the compilers and libraries that it found first.
[[ $variant == "$built" ]] || rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
mkdir -p "$build"
echo "$variant" >"$build/variant"
echo "Building the $variant variant" >&2
if ! cmake -S "$root" -B "$build" -G Ninja -DCRNN_CUDA="$cuda" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache "$@" >"$build/configure.log" 2>&1; then
  cat "$build/configure.log" >&2
  exit 1
fi
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
echo "Built $build/bin/crnn" >&2
