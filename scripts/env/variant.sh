# shellcheck shell=bash
# Which of cpu, cuda12 and cuda13 this machine can use.

detect_variant() {
  local cards driver oldest
  cards="$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null)" ||
    cards=""
  driver="$(sed -n '1s/^\([0-9]*\)\..*/\1/p' <<<"$cards")"
  oldest="$(sed -n 's/.*, *\([0-9]*\)\.\([0-9]\)$/\1\2/p' <<<"$cards" | sort -n | head -n 1)"
  # CUDA 13 needs driver 580 and dropped the cards before sm_75. CUDA 12 needs driver 525.
  if ((${driver:-0} >= 580 && ${oldest:-0} >= 75)); then
    echo cuda13
  elif ((${driver:-0} >= 525 && ${oldest:-0} >= 50)); then
    echo cuda12
  else
    [[ -z $cards ]] || echo "The driver or card ($cards) is too old for CUDA 12." >&2
    echo cpu
  fi
}

# Without conda, a CUDA variant needs the machine's own nvcc, of a version that the driver supports.
limit_to_toolkit() {
  local major
  major="$("$(nvcc_path)" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')" || true
  if [[ $1 != cpu ]] && ((${major:-0} >= 12 && major <= ${1#cuda})); then
    echo "cuda$major"
    return
  fi
  [[ $1 == cpu ]] || echo "warning: this build will not use the GPU, since there is no nvcc of" \
    "CUDA ${1#cuda}; install that toolkit, or micromamba, and delete .env and build" >&2
  echo cpu
}
