# A Hindi model from fonts and a page of text, with no scans. Run it with
#   crnn train configs/rendered/hindi.yaml
# Labels are in Unicode's order. The network learns that ि is drawn before its consonant.
output: runs/hindi
synth: &lines   # also for: crnn synth configs/rendered/hindi.yaml --out DIR
  text: $CONFIG_DIR/hindi.txt   # put your own here: the more, the better
  fonts: &fonts [Noto Sans Devanagari, Noto Serif Devanagari]
  invented: 0.5
data:
  train:
    - synth: *lines
  val:
    # Another text, with no invented or boosted words.
    - synth: {text: $CONFIG_DIR/hindi-unseen.txt, fonts: *fonts, invented: 0, boost: 0}
train:
  minutes: 10
