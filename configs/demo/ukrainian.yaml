# The demo's second part: teach the Russian model the Ukrainian letters.
output: runs/demo/ukrainian
init:
  # The charset is left on auto, so the head keeps every Russian row and gains the new letters.
  from: runs/demo/russian/best.safetensors
data:
  train:
    - weight: 2
      synth:
        text: $CONFIG_DIR/ukrainian.txt
        fonts: &fonts [DejaVu Sans, DejaVu Serif, Noto Sans, Noto Serif, Roboto, Open Sans, Cousine]
    # Some of the old data, so that the model does not forget the letters that Ukrainian lacks.
    - weight: 1
      synth: {text: $CONFIG_DIR/russian.txt, fonts: *fonts}
  val:
    - synth: {text: $CONFIG_DIR/ukrainian-unseen.txt, fonts: Lato, lines: 200, invented: 0}
train:
  minutes: 1
