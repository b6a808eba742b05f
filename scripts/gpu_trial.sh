#!/usr/bin/env bash
# Runs gpu_check.sh as a GPU host would: from the pack, against pip's torch, and with nothing of the
# checkout's environment but ccache. It needs no card. Arguments replace the stages that it runs.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

# A GPU host has a toolkit of its own, so the machine's is the truer test.
nvcc="$(command -v /usr/local/cuda/bin/nvcc || nvcc_path)"
if ! uses_conda || [[ -z $nvcc ]]; then
  echo "Skipped the GPU check's trial, which needs conda and nvcc"
  exit 0
fi
variant="cuda$("$nvcc" --version | sed -n 's/.*release \([0-9]*\)\..*/\1/p')"

venv="$cache/gpu_trial"
[[ -x $venv/bin/python ]] || python3 -m venv --clear "$venv"
pip_install "$venv" trial-stamp "$(torch_wheel "$variant")" \
  cmake ninja numpy pillow pytest 'setuptools>=77'
"$root/tests/gpu/pack.sh"
activate gpu_pack
ln -sf "$prefix/bin/ccache" "$venv/bin/ccache"

# The stages left out compile tests that scripts/test.sh has already run.
(($# > 0)) || set -- build doctor train bench g2 peer accuracy predict fp16 resume base finetune \
  teacher finder cudnn control
mapfile -t kept < <(env | grep -E '^(CCACHE_\w+|CRNN_\w+|CMAKE_BUILD_PARALLEL_LEVEL|HOME|TMPDIR)=')
exec env -i CRNN_STAGE_SECONDS=3600 "${kept[@]}" PATH="$venv/bin:/usr/bin:/bin" CUDACXX="$nvcc" \
  "$root/scripts/gpu_check.sh" "$@" -DCMAKE_CUDA_ARCHITECTURES=90-real
