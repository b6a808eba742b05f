# shellcheck shell=bash
# Everything from conda-forge, in a way that is the same for micromamba, mamba and conda.

conda_client() {
  command -v micromamba || command -v mamba || command -v conda ||
    echo "${MAMBA_EXE:-${CONDA_EXE:-}}"
}

install_with_conda() {
  local target client specs
  local -a packages
  target="$(env_folder)/$1"
  specs="$(listed "$@")"
  if [[ -f $target/crnn-stamp && $(<"$target/crnn-stamp") == "$target $specs" ]]; then return; fi
  client="$(conda_client)"
  [[ -n $client ]] || refuse "this checkout was set up with conda, and no client is on the PATH" \
    "put micromamba, mamba or conda there, or delete .env to use apt and pip"
  echo "Installing the '$1' packages from conda-forge into $target" >&2
  mapfile -t packages <<<"$specs"
  rm -rf "$target"
  # The override lets a machine with no driver install, and so compile, a CUDA variant.
  CONDA_OVERRIDE_CUDA="$(sed -n 's/^cuda-version=//p' <<<"$specs")" "$client" create --yes --quiet \
    --prefix "$target" --override-channels --channel conda-forge "${packages[@]}" >&2
  echo "$target $specs" >"$target/crnn-stamp"
}

activate_conda() {
  local triple
  triple="$(uname -m)-conda-linux-gnu"
  export PATH="${prefix:?}/bin:$prefix/nvvm/bin:$PATH"
  export CC="$prefix/bin/$triple-gcc" CXX="$prefix/bin/$triple-g++"
  export CMAKE_PREFIX_PATH="$prefix" PKG_CONFIG_PATH="$prefix/lib/pkgconfig:$prefix/share/pkgconfig"
  unset CUDA_HOME CUDA_PATH
  if [[ -x $prefix/bin/nvcc ]]; then
    export CUDACXX="$prefix/bin/nvcc" CUDAHOSTCXX="$CXX"
  fi
}
