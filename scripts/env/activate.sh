# shellcheck shell=bash
# Sourced by the scripts, with `root` set to the checkout. It puts an installed variant's compilers
# and libraries first, in a way that is the same for micromamba, mamba and conda.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/crnn"

activate() {
  prefix="${root:?}/.env/$1"
  local triple
  triple="$(uname -m)-conda-linux-gnu"
  export PATH="$prefix/bin:$prefix/nvvm/bin:$PATH"
  export CC="$prefix/bin/$triple-gcc" CXX="$prefix/bin/$triple-g++"
  export CMAKE_PREFIX_PATH="$prefix" PKG_CONFIG_PATH="$prefix/lib/pkgconfig:$prefix/share/pkgconfig"
  # Flags left by another environment would point at its libraries.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CUDAFLAGS CUDA_HOME CUDA_PATH NVCC_PREPEND_FLAGS
  if [[ $1 == cuda* ]]; then
    export CUDACXX="$prefix/bin/nvcc" CUDAHOSTCXX="$CXX"
  fi
  # Relative paths in the cache keys let a second clone reuse the first one's objects.
  export CCACHE_DIR="${CCACHE_DIR:-$cache/ccache}" CCACHE_BASEDIR="$root" CCACHE_NOHASHDIR=1
  export CCACHE_COMPILERCHECK='%compiler% --version'
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}

# install_env NAME [LIST...] makes .env/NAME hold the packages of scripts/env/NAME.txt and of the
# other lists. The stamp is written last, so an interrupted install is done again.
install_env() {
  local target="${root:?}/.env/$1" client list specs
  local -a packages
  specs="$(for list in "$@"; do grep -v '^#' "$root/scripts/env/$list.txt"; done)"
  if [[ -f $target/crnn-stamp && $(<"$target/crnn-stamp") == "$target $specs" ]]; then return; fi
  client="$(command -v micromamba || command -v mamba || command -v conda || true)"
  client="${client:-${MAMBA_EXE:-${CONDA_EXE:-}}}"
  if [[ -z $client ]]; then
    echo "error: none of micromamba, mamba and conda is on the PATH" >&2
    echo "  install one (https://mamba.readthedocs.io); it fetches the compiler and libraries" >&2
    exit 2
  fi
  echo "Installing the '$1' packages from conda-forge into $target" >&2
  mapfile -t packages <<<"$specs"
  rm -rf "$target"
  # The override lets a machine with no driver install, and so compile, a CUDA variant.
  CONDA_OVERRIDE_CUDA="$(sed -n 's/^cuda-version=//p' <<<"$specs")" "$client" create --yes --quiet \
    --prefix "$target" --override-channels --channel conda-forge "${packages[@]}" >&2
  echo "$target $specs" >"$target/crnn-stamp"
}
