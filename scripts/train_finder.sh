#!/usr/bin/env bash
# Trains the built-in line finder in FOLDER, on Debian 12. Run it again to go on after a stop.
#
#   scripts/train_finder.sh FOLDER [KEY=VALUE...]
#
# CRNN names another copy of the program. CRNN_CLONES names a folder that has the repositories of
# configs/base/corpus.toml as OWNER/NAME, which are otherwise downloaded.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
recipe="$root/configs/finder"
python="$root/.env/finder/bin/python"

(($# > 0)) || refuse "no folder is given" "usage: scripts/train_finder.sh FOLDER [KEY=VALUE...]"
mkdir -p "$1"
cd "$1"
shift

if [[ ! -d run ]]; then
  install_env finder
  pip_install "$root/.env/finder" pip-stamp \
    fonttools numpy 'opencv-python-headless==4.*' 'pillow==12.*' wordfreq==3.1.1
  [[ -d fonts ]] || "$python" "$root/configs/base/gather_fonts.py" fonts
  "$python" "$recipe/gather_scripts.py" fonts
  "$python" "$recipe/gather_pages.py" real ${CRNN_CLONES:+--clones "$CRNN_CLONES"}
  "$python" "$recipe/render_pages.py" fonts rendered/val 60 --first 1000000
  "$python" "$recipe/render_pages.py" fonts rendered/train 9000
else
  set -- "$@" --resume
fi
exec "${CRNN:-$root/build/bin/crnn}" train "$recipe/finder.yaml" "$@"
