#!/usr/bin/env bash
# Sets up, reads with the built-in model, trains a Russian one on rendered lines, reads words and a
# font that it has not seen, and then teaches it Ukrainian. Arguments go to setup.sh.
#
#   scripts/demo.sh [cpu|cuda12|cuda13]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
scripts/setup.sh "$@"

out=runs/demo
for number in $(seq 2 999); do
  [[ -e $out ]] || break
  out="runs/demo-$number"
done

say() { printf '\n== %s\n' "$*"; }

crnn() {
  echo "\$ crnn $*" >&2
  build/bin/crnn "$@"
}

# read_unseen LANGUAGE scores the run of that name on fresh lines, which validation did not use.
read_unseen() {
  local model="$out/$1/best.safetensors" lines="$out/$1-unseen"
  crnn synth "synth.text=configs/demo/$1-unseen.txt" synth.fonts=Lato synth.lines=300 \
    synth.invented=0 seed=2 --out "$lines"
  crnn predict "$model" "$lines"/00000[0-5].png
  crnn eval "$model" "$lines"
}

SECONDS=0
say "Reading with the built-in model, before any training"
crnn synth synth.text=configs/demo/russian-unseen.txt synth.lines=4 synth.invented=0 --out "$out/first"
crnn predict base "$out/first"

say "Training a Russian model from fonts and one page of text"
crnn train configs/demo/russian.yaml "output=$out/russian"
say "Reading words and a font that it never trained on"
read_unseen russian

say "Adding the Ukrainian letters to it"
crnn train configs/demo/ukrainian.yaml "output=$out/ukrainian" "init.from=$out/russian/best.safetensors"
say "Reading unseen Ukrainian words in the unseen font"
read_unseen ukrainian

say "Done in $SECONDS s; the models are in $out. Next: build/bin/crnn train data.train=YOUR_LINES/"
