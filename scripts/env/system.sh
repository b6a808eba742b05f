# shellcheck shell=bash
# Without conda: the compiler and libraries of Debian or Ubuntu, and PyTorch's own wheel in a
# virtual environment.

# install_apt PACKAGE... asks for root only if one is missing.
install_apt() {
  local package
  local -a missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || refuse "packages are missing, and there is no sudo" \
      "install micromamba, which needs no root, or as root: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  # An interrupted install leaves work that apt refuses to go past.
  [[ -z $(dpkg --audit 2>/dev/null) ]] || "${as_root[@]}" dpkg --configure -a >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "warning: some package lists are out of date" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
    --no-install-recommends "${missing[@]}" >/dev/null
}

check_distribution() {
  local remedy="install micromamba, mamba or conda, which bring their own compiler and libraries"
  command -v apt-get >/dev/null || refuse "there is neither a conda client nor apt-get" "$remedy"
  # The releases whose C library is older have too old a compiler, CMake and OpenCV too.
  dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)" ge 2.36 ||
    refuse "without conda, crnn needs Debian 12, Ubuntu 24.04 or later" "$remedy"
}

# The CUDA variants use the machine's own toolkit.
nvcc_path() { command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc || true; }

# PyTorch's default wheel is for CUDA 12 up to 2.10, and for CUDA 13 after it.
torch_wheel() { if [[ $1 == cuda13 ]]; then echo torch==2.11.0; else echo torch==2.10.0; fi; }

# pip_install FOLDER STAMP PACKAGE...
pip_install() {
  local wanted="$1 ${*:3}"
  if [[ -f $1/$2 && $(<"$1/$2") == "$wanted" ]]; then return; fi
  echo "Installing with pip into $1: ${*:3}" >&2
  [[ $2 != crnn-stamp ]] || /usr/bin/python3 -m venv --clear "$1"
  "$1/bin/python" -m pip install --quiet --no-compile "${@:3}" >&2
  echo "$wanted" >"$1/$2"
}

install_with_apt_and_pip() {
  local folder variant
  local -a packages
  folder="$(env_folder)"
  case "$1" in
    cpu | cuda12 | cuda13 | wheel)
      check_distribution
      mapfile -t packages < <(listed apt-library apt)
      install_apt "${packages[@]}"
      packages=(pypdfium2)
      [[ $1 == wheel ]] || packages+=("$(torch_wheel "$1")")
      pip_install "$folder/$1" crnn-stamp "${packages[@]}"
      ;;
    tools)
      # They join the variant's environment, so that there is one copy of torch.
      variant="$(<"${root:?}/build/variant")"
      mapfile -t packages < <(listed pip-tools)
      pip_install "$folder/$variant" tools-stamp "$(torch_wheel "$variant")" "${packages[@]}"
      ln -sfn "$variant" "$folder/tools"
      ;;
    *) refuse "the '$1' packages come from conda-forge" "install micromamba, and delete .env" ;;
  esac
}

activate_system() {
  local torch=("${prefix:?}"/lib/python3*/site-packages/torch)
  # Ahead of any other Python's CMake, and of any other MPI.
  export PATH="$prefix/bin:/usr/bin:$PATH" CMAKE_PREFIX_PATH="${torch[0]}"
  [[ $prefix == */cpu ]] || CUDACXX="$(nvcc_path)"
  export CUDACXX
}
