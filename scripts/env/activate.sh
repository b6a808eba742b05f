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
