#!/usr/bin/env bash
# Builds the CUDA CTC tests with nothing but nvcc and CMake, and runs them if there is a GPU.
#
#   scripts/gpu_check.sh [CMAKE_OPTION...]     for example -DCMAKE_CUDA_ARCHITECTURES=native
#
# CUDACXX chooses the nvcc. The exit code is 0 if the tests passed or there was no GPU to run them.
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
build="$root/build-gpu-check"
no_gpu=77

fail() {
  echo "error: $1" >&2
  exit 2
}

command -v cmake >/dev/null || fail "cmake is not on PATH; install CMake 3.25 or later"
nvcc="${CUDACXX:-$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)}"
command -v "$nvcc" >/dev/null || fail "there is no nvcc at $nvcc; put it on PATH or set CUDACXX"

CUDACXX="$nvcc" cmake -S "$root/tests/ctc/gpu_check" -B "$build" -DCMAKE_BUILD_TYPE=Release "$@"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

status=0
"$build/ctc_gpu_check" || status=$?
if ((status == no_gpu)); then
  echo "The CUDA CTC tests were built but NOT run: this machine has no usable GPU."
  exit 0
fi
exit "$status"
