#!/usr/bin/env bash
# Trains the built-in base model in FOLDER, on Debian 12. Run it again to go on after a stop.
#
#   scripts/train_base.sh FOLDER [KEY=VALUE...]
#
# CRNN names another copy of the program. CRNN_CLONES names a folder that has the repositories of
# configs/base/corpus.toml as OWNER/NAME, which are otherwise downloaded.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
recipe="$root/configs/base"
crnn="${CRNN:-$root/build/bin/crnn}"
python="$root/.env/base/bin/python"

(($# > 0)) || refuse "no folder is given" "usage: scripts/train_base.sh FOLDER [KEY=VALUE...]"
mkdir -p "$1"
cd "$1"
shift

# Tesseract's word lists, for the languages that wordfreq lacks.
write_word_lists() {
  local language
  install_apt tesseract-ocr
  mkdir -p lists
  for language in aze bel cym deu epo est gle grc kaz kir lat mlt mon sqi srp tgk yor; do
    (cd lists && apt-get download -qq "tesseract-ocr-$language")
    dpkg --extract lists/tesseract-ocr-"$language"_*.deb lists
    combine_tessdata -u lists/usr/share/*/*/tessdata/"$language.traineddata" lists/part. &>/dev/null
    dawg2wordlist lists/part.lstm-{unicharset,word-dawg} "lists/$language.txt" &>/dev/null
  done
}

if [[ ! -d fonts || ! -d text ]]; then
  install_env base
  pip_install "$root/.env/base" pip-stamp gflanguages==0.7.12
  "$python" "$recipe/build_corpus.py" real --crnn "$crnn" ${CRNN_CLONES:+--clones "$CRNN_CLONES"}
  [[ -d fonts ]] || "$python" "$recipe/gather_fonts.py" fonts
fi
if [[ ! -d text ]]; then
  write_word_lists
  mkdir -p text.part
  "$python" "$recipe/write_text.py" lists real text.part
  mv text.part text
fi

[[ ! -d run ]] || set -- "$@" --resume
exec "$crnn" train "$recipe/base.yaml" "text.charset={file: text/charset.txt}" "$@"
