# shellcheck shell=bash
# Keeps the results of gpu_check.sh, which sets `work`, `out` and `known`. The output folder gets one
# table and one log, which are easy to bring back from another machine.

card="$(nvidia-smi --query-gpu=name,driver_version --format=csv,noheader 2>/dev/null)" || card=none

print_table() {
  local stage
  printf 'GPU and driver: %s\n\n' "$card"
  echo '| Stage     | Result  | When             |    s | Note |'
  echo '|-----------|---------|------------------|------|------|'
  for stage in "${known[@]:?}"; do
    [[ ! -f ${work:?}/rows/$stage ]] || cat "$work/rows/$stage"
  done
}

print_logs() {
  local stage
  for stage in "${known[@]}"; do
    [[ -f $work/logs/$stage.log ]] || continue
    printf '\n== %s\n' "$stage"
    tail -c 900000 "$work/logs/$stage.log"
  done
}

# write_row STAGE RESULT SECONDS NOTE also brings the output folder up to date.
write_row() (
  flock 9 # Stages that run at once may end at once.
  printf '| %-9s | %-7s | %s | %4d | %s |\n' "$1" "$2" "$(date '+%F %R')" "$3" "${4//|//}" \
    >"$work/rows/$1"
  # Renamed into place, so that a kill cannot leave half a table.
  print_table >"${out:?}/partial" && mv "$out/partial" "$out/table.md"
  print_logs >"$out/partial" && mv "$out/partial" "$out/stages.log"
) 9>"$work/table.lock"
