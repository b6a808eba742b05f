# A Russian model from every installed font that has the letters. Run it with
#   crnn train configs/rendered/russian.yaml
output: runs/russian
synth: &lines   # also for: crnn synth configs/rendered/russian.yaml --out DIR
  text: $CONFIG_DIR/../demo/russian.txt   # put your own here: the more, the better
data:
  train:
    - synth: *lines
  val:
    # Another text, with no invented or boosted words.
    - synth: {text: $CONFIG_DIR/../demo/russian-unseen.txt, invented: 0, boost: 0}
train:
  minutes: 3
