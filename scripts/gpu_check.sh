#!/usr/bin/env bash
# Checks the GPU path in stages, with no network, and ends in a table.
# See docs/reference/gpu-check.md.
#
# With no stage it runs `ctc`, which needs nothing but nvcc and CMake. The exit code is 1 if one of
# the stages asked for failed or was left no time, and 0 if each passed or had nothing to run on.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=tests/gpu/stages.sh
source "$root/tests/gpu/stages.sh"
# shellcheck source=tests/gpu/table.sh
source "$root/tests/gpu/table.sh"

# By value. Each group builds what it needs, so the two may run on different hosts.
first=(ctc build doctor train bench g2 peer accuracy predict fp16 resume base finetune teacher
  finder cudnn)
second=(ctc build python suite sanitizer)
all=("${first[@]}" python suite sanitizer)
# `pack` needs a network, and `control` tests the check and not the card.
known=(pack "${all[@]}" control)
# These time nothing, so neighbours among them run at once.
compiling=(ctc build python)
usage="usage: scripts/gpu_check.sh [all | first | second | STAGE...] [-DCMAKE_OPTION...]
                            [--out FOLDER] [--data FOLDER] [--seconds N]"

refuse() {
  printf 'error: %s\n  %s\n' "$1" "$2" >&2
  exit 2
}

is_among() { [[ " ${*:2} " == *" $1 "* ]]; }

add_stages() {
  local stage
  for stage in "$@"; do is_among "$stage" "${stages[@]}" || stages+=("$stage"); done
}

stages=()
options=()
out="$work" data="" seconds=""
while (($# > 0)); do
  case "$1" in
    -D*) options+=("$1") ;;
    -h | --help)
      printf '%s\n' "$usage" "The stages are: ${known[*]}" \
        "docs/reference/gpu-check.md explains them."
      exit
      ;;
    all) add_stages "${all[@]}" ;;
    first) add_stages "${first[@]}" ;;
    second) add_stages "${second[@]}" ;;
    --out | --data | --seconds)
      [[ -n ${2:-} ]] || refuse "$1 has no value" "see docs/reference/gpu-check.md"
      printf -v "${1#--}" %s "$2"
      shift
      ;;
    *)
      is_among "$1" "${known[@]}" || refuse "'$1' is neither a stage nor an option" \
        "the stages are: all first second ${known[*]}; --help has the options"
      add_stages "$1"
      ;;
  esac
  shift
done
((${#stages[@]} > 0)) || stages=(ctc)
[[ $seconds =~ ^([1-9][0-9]*)?$ ]] || refuse "--seconds is '$seconds'" "it must be a whole number"
[[ -z $data || -d $data ]] || refuse "there is no folder '$data'" "--data names labelled lines"

# A stage that hangs must leave time for the others.
limit_of() {
  local limit=200
  ! is_among "$1" "${compiling[@]}" pack suite sanitizer control || limit=570
  limit="${CRNN_STAGE_SECONDS:-$limit}"
  [[ -z $seconds ]] || limit=$((seconds - SECONDS < limit ? seconds - SECONDS : limit))
  echo "$limit"
}

run_stage() {
  local stage="$1" log="$work/logs/$1.log" start=$SECONDS status=0 limit result note
  limit="$(limit_of "$stage")"
  if ((limit <= 0)); then
    rm -f "$log"
    write_row "$stage" "NO TIME" 0 "the command's $seconds s were spent"
    return 1
  fi
  # This row stays if the whole command is killed.
  write_row "$stage" STARTED 0 "its output so far is in running.log"
  # shellcheck disable=SC2016
  root="$root" data="$data" asked="${stages[*]}" PYTHONUNBUFFERED=1 \
    timeout --kill-after=5 "$limit" bash -euo pipefail -c \
    'source "$root/tests/gpu/stages.sh"; "$@"' - "stage_$stage" "${options[@]}" </dev/null 2>&1 |
    tee "$log" | sed -u "s/^/[$stage] /" | tee -a "$out/running.log" || status=$?
  note="$(tail -n 1 "$log")"
  case "$status" in
    0) result=passed ;;
    "$not_run") result="NOT RUN" ;;
    124) result=FAILED note="stopped after $limit s; a build goes on from there when run again" ;;
    *) result=FAILED note="$(grep -a -m 1 '^error: ' "$log" || echo "see its log: $note")" ;;
  esac
  write_row "$stage" "$result" $((SECONDS - start)) "$note"
  [[ $result != FAILED ]]
}

wait_for_stages() {
  local job
  for job in "${running[@]}"; do wait "$job" || failed=1; done
  running=()
}

mkdir -p "$work/logs" "$work/rows" "$out"
: >"$out/running.log"
failed=0
running=()
for stage in "${stages[@]}"; do
  if is_among "$stage" "${compiling[@]}" && ((CMAKE_BUILD_PARALLEL_LEVEL > 1)); then
    run_stage "$stage" &
    running+=($!)
  else
    wait_for_stages
    run_stage "$stage" || failed=1
  fi
done
wait_for_stages
rm "$out/running.log"
echo
cat "$out/table.md"
exit "$failed"
