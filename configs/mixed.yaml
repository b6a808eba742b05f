# A few real lines, helped by rendered ones. Copy it and change the paths.
data:
  train:
    - {path: lines/train, weight: 1}
    - weight: 1
      synth:
        # Files of text, or a folder of labelled lines. Keep the validation text out of it.
        text: lines/train
        # Choose fonts that look like the scans.
        fonts: [Noto Serif, DejaVu Serif]
  val: lines/val
train:
  minutes: 10
