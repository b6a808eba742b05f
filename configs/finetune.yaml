# Fine-tune EasyOCR's Cyrillic model, from its own model folder, on your line images.
#   crnn train configs/finetune.yaml data.train=my/lines
init:
  from: cyrillic_g2       # or any .pth or .safetensors file
  head: union             # keep the base's characters, and add those of the labels
  freeze: []              # [features] is faster, and safer on a few hundred lines
data:
  train: lines/train
train:
  minutes: 10
