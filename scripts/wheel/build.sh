#!/usr/bin/env bash
# Builds the programs and libraries of the Python package into FOLDER. setup.py runs this, and names
# the user's PyTorch if there is one: its folder, its version, and that of its CUDA.
#
#   PYTHON=python scripts/wheel/build.sh FOLDER [TORCH VERSION [CUDA]]
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
destination="$1" torch_folder="${2:-}" version="${3:-}" cuda="${4:-}"

if [[ -n $cuda ]]; then
  variant="cuda${cuda%%.*}"
elif [[ -n $torch_folder || $(detect_variant) == cpu ]]; then
  variant=cpu
else
  variant=cuda12 # That of the PyTorch that `crnn[train]` will install.
fi
uses_conda || [[ $(limit_to_toolkit "$variant") == "$variant" ]] || variant=cpu

options=()
built="$(cat "$root/build/variant" 2>/dev/null || true)"
if [[ -f $root/.env/$built/crnn-stamp && ($variant == cpu || $variant == "$built") ]] &&
  grep -qsF "\"$version" "$root/build/torch.json"; then
  # The checkout has the same LibTorch, and its objects are in the compiler's cache.
  environment="$built"
  install_variant "$environment"
  options=("$(same_warnings)")
elif [[ -z $torch_folder ]]; then
  environment="$variant"
  install_variant "$environment"
else
  environment=wheel
  toolkit=()
  [[ $variant == cpu ]] || toolkit=("cuda-version=$cuda" cuda-nvcc cuda-cudart-dev)
  install_env wheel library common pdf "${toolkit[@]}"
  options=(-DTORCH_LIBRARY="$torch_folder/lib/libtorch.so")
fi
activate "$environment"
[[ $variant == cpu ]] || options+=(-DCRNN_CUDA=ON)

build="$root/build-wheel"
cmake --fresh -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCRNN_MPI=OFF -DCRNN_BUNDLE="$prefix" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache "${options[@]}" >&2
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  --target crnn crnn_library crnn_pdf crnn_pdfium >&2
"${PYTHON:?}" "$root/scripts/wheel/gather.py" "$build" "$prefix" "$destination"
