# Train on your own line images. Every value here but the paths is the default.
#   crnn train configs/scans.yaml data.train=my/lines train.minutes=10
output: auto              # runs/NAME, after the data's folder
data:
  train: lines/train      # labels.csv folders, or images with a NAME.gt.txt each
  val: []                 # a path; none holds out a seeded tenth of the training lines
  augment: 1              # 0 turns it off; try 2 for long runs on few lines
text:
  charset: auto           # or 'абв…', or {presets: [digits, punctuation, cyrillic], chars: "§"}
model:
  preset: auto            # the built-in base's network; any other starts from random weights
  height: auto            # 32; raise it for small marks above and below the letters
train:
  epochs: auto            # 30; or give steps, or minutes
