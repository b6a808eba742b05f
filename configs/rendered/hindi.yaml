# A Hindi model from fonts and a page of text, with no scans. Run it from the checkout:
#   crnn train configs/rendered/hindi.yaml
# Labels are in Unicode's order. The network learns that ि is drawn before its consonant.
output: runs/hindi
data:
  train:
    - synth:
        text: configs/rendered/hindi.txt     # put your own here: the more, the better
        fonts: [Noto Sans Devanagari, Noto Serif Devanagari, Halant]
  val:
    # Another text, with no invented or boosted words.
    - synth:
        text: configs/rendered/hindi-unseen.txt
        fonts: [Noto Sans Devanagari, Noto Serif Devanagari, Halant]
        invented: 0
        boost: 0
train:
  minutes: 3
