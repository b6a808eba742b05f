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

# Without conda, a CUDA variant needs the machine's own nvcc, of a version that the driver supports.
limit_to_toolkit() {
  local major
  major="$("$(nvcc_path)" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')" || true
  if [[ $1 != cpu ]] && ((${major:-0} >= 12 && major <= ${1#cuda})); then
    echo "cuda$major"
    return
  fi
  [[ $1 == cpu ]] || echo "warning: this build will not use the GPU, since there is no nvcc of" \
    "CUDA ${1#cuda}; install that toolkit, or micromamba, and delete .env and build" >&2
  echo cpu
}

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

install_env "$variant" library common pages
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
