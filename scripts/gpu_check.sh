#!/usr/bin/env bash
# Checks the GPU path in stages, with no network, and ends in a table. See docs/gpu-check.md.
#
#   scripts/gpu_check.sh [all | STAGE...] [-DCMAKE_OPTION...]
#
# With no stage it runs `ctc`, which needs nothing but nvcc and CMake. The exit code is 1 if one of
# the stages asked for failed, and 0 if each passed or had no GPU to run on.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/gpu_stages.sh
source "$root/scripts/gpu_stages.sh"

all=(ctc sanitizer build suite python bench doctor train)
limit="${CRNN_STAGE_SECONDS:-570}"

stages=()
options=()
for argument in "$@"; do
  if [[ $argument == -D* ]]; then
    options+=("$argument")
  elif [[ $argument == all ]]; then
    stages+=("${all[@]}")
  elif [[ " ${all[*]} " == *" $argument "* ]]; then
    stages+=("$argument")
  else
    echo "error: '$argument' is neither a stage nor a -D option for CMake" >&2
    echo "  the stages are: all ${all[*]}" >&2
    exit 2
  fi
done
((${#stages[@]} > 0)) || stages=(ctc)

# Leaves the stage's output in logs/ and its row of the table in rows/.
run_stage() {
  local stage="$1" log="$work/logs/$1.log" start=$SECONDS status=0 result note
  echo "== $stage"
  # shellcheck disable=SC2016
  root="$root" timeout --kill-after=10 "$limit" bash -euo pipefail -c \
    'source "$root/scripts/gpu_stages.sh"; "$@"' - "stage_$stage" "${options[@]}" \
    </dev/null 2>&1 | tee "$log" || status=$?
  note="$(tail -n 1 "$log")"
  case "$status" in
    0) result=passed ;;
    "$no_gpu") result="NOT RUN" ;;
    124) result=FAILED note="stopped after $limit s; a build goes on from there when run again" ;;
    *) result=FAILED note="$(grep -m 1 '^error: ' "$log" || echo "see ${log#"$root"/}")" ;;
  esac
  printf '| %-9s | %-7s | %s | %4d | %s |\n' "$stage" "$result" "$(date '+%F %R')" \
    $((SECONDS - start)) "$note" >"$work/rows/$stage"
  [[ $result != FAILED ]]
}

mkdir -p "$work/logs" "$work/rows"
failed=0
for stage in "${stages[@]}"; do
  run_stage "$stage" || failed=1
done

card="$(nvidia-smi --query-gpu=name,driver_version --format=csv,noheader 2>/dev/null)" || card=none
printf '\nGPU and driver: %s\n\n' "$card"
echo '| Stage     | Result  | When             |    s | Note |'
echo '|-----------|---------|------------------|------|------|'
for stage in "${all[@]}"; do
  [[ ! -f $work/rows/$stage ]] || cat "$work/rows/$stage"
done
exit "$failed"
