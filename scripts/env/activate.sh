# shellcheck shell=bash
# Sourced by the scripts, with `root` set to the checkout. It installs sets of packages into .env/,
# with a conda client or without one, and puts a set's compilers and libraries first.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/crnn"

refuse() {
  printf 'error: %s\n  %s\n' "$1" "$2" >&2
  exit 2
}

# The entries of scripts/env/NAME.txt, for each NAME. A name with no such list is a package.
listed() {
  local name
  for name in "$@"; do
    if [[ -f ${root:?}/scripts/env/$name.txt ]]; then
      grep -v '^#' "$root/scripts/env/$name.txt"
    else
      echo "$name"
    fi
  done
}

# shellcheck source=scripts/env/conda.sh
source "${root:?}/scripts/env/conda.sh"
# shellcheck source=scripts/env/system.sh
source "$root/scripts/env/system.sh"
# shellcheck source=scripts/env/variant.sh
source "$root/scripts/env/variant.sh"

# A checkout keeps to the way in which it was first set up.
uses_conda() {
  local stamp
  for stamp in "$root"/.env/*/crnn-stamp; do
    [[ -f $stamp ]] || continue
    [[ -d ${stamp%/*}/conda-meta ]]
    return
  done
  [[ -n $(conda_client) ]]
}

# Conda's compilers and the linker's run paths break on spaces and punctuation, so the packages of
# such a checkout lie elsewhere, and .env is a link.
env_folder() {
  local plain='^[A-Za-z0-9_./+-]+$' parent=/var/tmp
  if [[ ! -d $root/.env && ! $root =~ $plain ]]; then
    [[ ! $cache =~ $plain ]] || parent="$cache"
    mkdir -p "$parent"
    ln -sfn "$(mktemp -d "$parent/crnn-env.XXXXXX")" "$root/.env"
  fi
  mkdir -p "$root/.env"
  realpath "$root/.env"
}

# install_env NAME [LIST...] makes .env/NAME hold the packages of scripts/env/NAME.txt and of the
# other lists. A stamp is written last, so an interrupted install is done again.
install_env() {
  if uses_conda; then install_with_conda "$@"; else install_with_apt_and_pip "$1"; fi
}

# All that the program is built and tested with, for a variant. The tests check PDFs with Poppler.
install_variant() { install_env "$1" library common pdf wheel poppler; }

# The compiler's cache serves another build folder only if their warnings are the same.
same_warnings() {
  echo "-D$(grep -s '^CRNN_WERROR:' "$root/build/CMakeCache.txt" || echo CRNN_WERROR=OFF)"
}

activate() {
  prefix="$(env_folder)/$1"
  # Flags left by another environment would point at its libraries.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CUDAFLAGS NVCC_PREPEND_FLAGS
  if [[ -d $prefix/conda-meta ]]; then activate_conda; else activate_system; fi
  # Relative paths in the cache keys let a second clone reuse the first one's objects.
  export CCACHE_DIR="${CCACHE_DIR:-$cache/ccache}" CCACHE_BASEDIR="$root" CCACHE_NOHASHDIR=1
  export CCACHE_COMPILERCHECK='%compiler% --version'
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}
