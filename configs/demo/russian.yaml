# The demo's first part: a Russian model from fonts and a page of text, with no scans.
# Paths start from the working folder, so run it from the checkout:
#   crnn train configs/demo/russian.yaml
output: runs/demo/russian
init:
  # The built-in model knows Russian and the validation font, so this shows a start from nothing.
  from: none
data:
  train:
    - synth:
        text: $CONFIG_DIR/russian.txt
        # Installed families, each with all its styles. Files and folders work too.
        fonts: [DejaVu Sans, DejaVu Serif, Noto Sans, Noto Serif, Roboto, Open Sans, Cousine]
  val:
    # Other words, in a font that is not above.
    - synth: {text: $CONFIG_DIR/russian-unseen.txt, fonts: Lato, lines: 200, invented: 0}
train:
  minutes: 2.5
