data:
  train:
    - &a {path: x, weight: 2, layout: table}
    - synth: {text: [t], max_words: 3}
  val: *a
text: {charset: {presets: [digits], chars: "§"}}
train.steps: 1e3
