# The built-in base model. scripts/train_base.sh gathers the fonts and the text, and runs this.
output: run
init: {from: none}
data:
  train:
    - weight: 30
      synth: {text: text/latin.txt, fonts: fonts/serif, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 7
      synth: {text: text/latin.txt, fonts: fonts/sans, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 4
      synth: {text: text/latin.txt, fonts: fonts/typewriter, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 4
      synth: {text: text/latin.txt, fonts: fonts/blackletter, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 9
      synth: {text: text/latin.txt, fonts: fonts/handwriting, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 18
      synth: {text: text/cyrillic.txt, fonts: fonts/serif, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 7
      synth: {text: text/cyrillic.txt, fonts: [fonts/sans, fonts/typewriter], max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 3
      synth: {text: text/cyrillic.txt, fonts: [fonts/blackletter, fonts/handwriting], max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 16
      synth: {text: text/greek.txt, fonts: fonts/serif, max_words: 7, invented: 0.1, boost: 0.05}
    - weight: 2
      synth: {text: text/greek.txt, fonts: [fonts/sans, fonts/typewriter], max_words: 7, invented: 0.1, boost: 0.05}
  val:
    - synth: {text: text/latin.txt, fonts: fonts, invented: 0, boost: 0}
    - synth: {text: text/cyrillic.txt, fonts: fonts, invented: 0, boost: 0}
    - synth: {text: text/greek.txt, fonts: fonts, invented: 0, boost: 0}
train:
  steps: 9400
  batch_size: 12
  lr: 0.005
  weight_decay: 0.02
  decay: 0.3
  val_every: 2000
