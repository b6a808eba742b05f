#!/usr/bin/env bash
# Packs the compiler and every library but LibTorch into gpu-pack/, for a GPU host with no network.
# scripts/gpu_check.sh unpacks it there.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

install_env gpu_pack library common
activate gpu_pack
python "$root/tests/gpu/pack.py" "$prefix" "$root/gpu-pack/dependencies.tar.xz"
