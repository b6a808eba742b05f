#!/usr/bin/env bash
# Builds libcrnn alone, with no LibTorch, and installs it under PREFIX with its header and the
# libraries that it loads. Without a conda client it uses the system's, and names any that is missing.
#
#   scripts/install_library.sh PREFIX
set -euo pipefail
if (($# != 1)) || [[ $1 == -* ]]; then
  echo "usage: scripts/install_library.sh PREFIX, as in: scripts/install_library.sh ~/.local" >&2
  exit 2
fi
destination="$(realpath -m -- "$1")"
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

options=()
if uses_conda; then
  # The program's packages include the library's, and its objects are in the compiler's cache.
  environment="$(cat "$root/build/variant" 2>/dev/null || true)"
  if [[ ! -f $root/.env/$environment/crnn-stamp ]]; then
    environment=library
    install_env library pdf
  fi
  activate "$environment"
  options=(-G Ninja -DCRNN_BUNDLE="$prefix" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$(same_warnings)")
fi
command -v cmake >/dev/null || refuse "there is neither a conda client nor CMake" \
  "install micromamba, or the packages of $root/scripts/env/apt-library.txt"

build="$root/build-library"
cmake --fresh -S "$root" -B "$build" --log-level=WARNING -DCRNN_PROGRAM=OFF "${options[@]}" >&2
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
cmake --install "$build" --prefix "$destination" --strip >"$build/install.log"
echo "Installed $destination/lib/libcrnn.so" >&2
