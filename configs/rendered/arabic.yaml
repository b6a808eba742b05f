# An Arabic model from fonts and a page of text, with no scans. Run it with
#   crnn train configs/rendered/arabic.yaml
# Labels and predictions are in reading order; the direction is found from the text.
output: runs/arabic
synth: &lines   # also for: crnn synth configs/rendered/arabic.yaml --out DIR
  text: $CONFIG_DIR/arabic.txt   # put your own here: the more, the better
  # What one font lacks, such as brackets, comes from another of these.
  fonts: &fonts [Noto Naskh Arabic, Noto Sans Arabic, Amiri, DejaVu Sans]
data:
  train:
    - synth: *lines
  val:
    # Another text, with no invented or boosted words.
    - synth: {text: $CONFIG_DIR/arabic-unseen.txt, fonts: *fonts, invented: 0, boost: 0}
train:
  minutes: 6
