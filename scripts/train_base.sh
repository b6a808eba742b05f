#!/usr/bin/env bash
# Trains the built-in base model in FOLDER, on Debian 12. Run it again to go on after a stop.
#
#   scripts/train_base.sh FOLDER [KEY=VALUE...]
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
recipe="$root/configs/base"

(($# > 0)) || refuse "no folder is given" "usage: scripts/train_base.sh FOLDER [KEY=VALUE...]"
mkdir -p "$1"
cd "$1"
shift

# unpack FOLDER PACKAGE... Installing the fonts would change what other programs draw with.
unpack() {
  local package
  mkdir -p "$1"
  (cd "$1" && apt-get download -qq "${@:2}")
  for package in "$1"/*.deb; do dpkg --extract "$package" "$1" && rm "$package"; done
}

if [[ ! -d text ]]; then
  install_apt tesseract-ocr
  install_env base
  grep -v '^#' "$recipe/fonts.txt" | while read -ra row; do unpack "fonts/${row[0]}" "${row[@]:1}"; done
  find fonts -type l -delete
  grep -v '^#' "$recipe/not_fonts.txt" | while read -r name; do find fonts -type f -name "$name" -delete; done
  for language in bel deu grc kaz kir lat mon srp tgk; do
    unpack lists "tesseract-ocr-$language"
    combine_tessdata -u lists/usr/share/*/*/tessdata/"$language.traineddata" lists/part. &>/dev/null
    dawg2wordlist lists/part.lstm-{unicharset,word-dawg} "lists/$language.txt" &>/dev/null
  done
  mkdir -p text.part
  "$root/.env/base/bin/python" "$recipe/write_text.py" lists text.part 1
  mv text.part text
fi

[[ ! -d run ]] || set -- "$@" --resume
exec "${CRNN:-$root/build/bin/crnn}" train "$recipe/base.yaml" "$@"
