# The built-in base model. scripts/train_base.sh gathers its lines, fonts and text, and runs this.
# The weights are about the percentages of the lines drawn.
output: run
init: {from: none}
model: {backbone: resvgg, channels: 192, hidden: 160}
data:
  cache_mb: 8000
  train:
    # Handwriting since 1800
    - {weight: 5.5, balance: 0.5, path: real/HTR-United+lectaurep-repertoires/train}
    - {weight: 4.6, balance: 0.5, path: real/HTR-United+timeuscorpus/train}
    - {weight: 9, balance: 0.5, path: real/banq-dcn+Copiste-d-un-jour/train}
    - {weight: 2.4, balance: 0.5, path: real/HTR-United+CREMMA-AN-TestamentDePoilus/train}
    - {weight: 1, path: real/HTR-United+lectaurep-mariages-et-divorces/train}
    - {weight: 1.8, balance: 0.5, path: real/PSL-Chartes-HTR-Students+HN2021-Memorials_Jane_Lathrop_Stanford/train}
    - {weight: 0.4, path: real/HTR-United+CREMMA-MSS-20/train}
    - {weight: 2.4, path: real/nauman-riaz+DHSD/train}
    # Handwriting of the 17th and 18th centuries
    - {weight: 0.5, path: real/HTR-United+lectaurep-bronod/train}
    - {weight: 3.2, balance: 0.5, path: real/HTR-United+CREMMA-MSS-18/train}
    - {weight: 3.8, balance: 0.5, path: real/HTRomance-Project+modern-roman-languages/train}
    - {weight: 1.4, balance: 0.5, path: real/HTR-United+CREMMA-MSS-17/train}
    # Medieval manuscripts
    - {weight: 0.6, balance: 0.5, path: real/malamatenia+Eutyches/train}
    - {weight: 1.5, balance: 0.5, path: real/HTRomance-Project+medieval-latin/train}
    - {weight: 1, balance: 0.5, path: real/Arch-W+iForal-Dataset/train}
    - {weight: 0.7, balance: 0.5, path: real/HTRogene+spanish/train}
    - {weight: 0.6, balance: 0.5, path: real/HTRomance-Project+medieval-italian/train}
    # Typescripts
    - {weight: 1.6, balance: 0.5, path: real/FloChiff+ehri-dataset/train}
    - {weight: 1, balance: 0.5, path: real/HTR-United+tapuscorpus/train}
    # Print
    - {weight: 0.6, balance: 0.5, path: real/Gallicorpora+HTR-incunable-15e-siecle/train}
    - {weight: 0.8, balance: 0.5, path: real/Gallicorpora+HTR-imprime-16e-siecle/train}
    - {weight: 1, balance: 0.5, path: real/Gallicorpora+HTR-imprime-17e-siecle/train}
    - {weight: 0.8, balance: 0.5, path: real/Gallicorpora+HTR-imprime-18e-siecle/train}
    - {weight: 1.6, path: real/jbaiter+archiscribe-corpus/train}
    - {weight: 1.2, balance: 0.5, path: real/PSL-Chartes-HTR-Students+TNAH-2021-Expositions_Universelles/train}
    - {weight: 1.6, balance: 0.5, path: real/FoNDUE-HTR+FONDUE-MLT-ART/train}
    - {weight: 0.5, path: real/PSL-Chartes-HTR-Students+HN2021-OCR-Poesie-Corse/train}
    - {weight: 0.4, path: real/langdoc+unified-northern-alphabet-ocr/train}
    # Rendered Latin
    - weight: 4
      synth: {text: text/latin.txt, fonts: [fonts/serif], everyday: 0.35, damage: 1.2, max_words: 7, invented: 0.01, boost: 0.03, favour: 0}
    - weight: 5.5
      synth: {text: text/latin.txt, fonts: [fonts/sans, fonts/typewriter], everyday: 0.65, damage: 1.4, max_words: 6, invented: 0.01, boost: 0.03, favour: 0}
    - weight: 2.5
      synth: {text: text/latin.txt, fonts: [fonts/handwriting, fonts/blackletter, fonts/italic], handwritten: 0.7, max_words: 6, invented: 0, boost: 0.01, favour: 0}
    - weight: 4
      synth: {text: text/english.txt, fonts: [fonts/handwriting], handwritten: 0.95, everyday: 0.05, max_words: 7, invented: 0, boost: 0, favour: 0}
    - weight: 4
      synth: {text: text/english.txt, fonts: [fonts/typewriter], everyday: 0.9, damage: 2, max_words: 5, invented: 0.02, boost: 0.03, favour: 0}
    - weight: 3
      synth: {text: text/english.txt, fonts: [fonts/sans, fonts/serif], everyday: 0.95, max_words: 5, invented: 0.02, boost: 0.03, favour: 0}
    - weight: 2
      synth: {text: text/vietnamese.txt, fonts: [fonts/sans, fonts/serif], everyday: 0.25, damage: 0.7, min_words: 3, max_words: 8, invented: 0.03, boost: 0.3, favour: 0}
    - weight: 1
      synth: {text: text/capitals.txt, fonts: [fonts/sans, fonts/serif], everyday: 0, damage: 0.7, min_words: 2, max_words: 5, invented: 0, boost: 0.4, favour: 0}
    # Rendered Cyrillic
    - weight: 8.5
      synth: {text: text/cyrillic.txt, fonts: [fonts/serif], everyday: 0.15, damage: 1.6, min_words: 2, max_words: 6, invented: 0.01, boost: 0.02, favour: 0}
    - weight: 4
      synth: {text: text/cyrillic.txt, fonts: [fonts/sans, fonts/typewriter], everyday: 0.4, damage: 1.4, max_words: 6, invented: 0.01, boost: 0.02, favour: 0}
    - weight: 3
      synth: {text: text/cyrillic.txt, fonts: [fonts/handwriting, fonts/italic], handwritten: 0.95, everyday: 0.05, max_words: 5, invented: 0, boost: 0.01, favour: 0}
    - weight: 1.2
      synth: {text: text/slavonic.txt, fonts: [fonts/slavonic], everyday: 0.03, damage: 1.6, max_words: 6, invented: 0.02, boost: 0.02, favour: 0}
    # Rendered Greek
    - weight: 5.5
      synth: {text: text/greek.txt, fonts: [fonts/serif], everyday: 0.1, damage: 1.6, min_words: 2, max_words: 6, invented: 0.01, boost: 0.03, favour: 0}
    - weight: 1
      synth: {text: text/greek.txt, fonts: [fonts/sans, fonts/typewriter], everyday: 0.4, damage: 1.4, max_words: 6, invented: 0.01, boost: 0.02, favour: 0}
    - weight: 1.2
      synth: {text: text/greek.txt, fonts: [fonts/handwriting, fonts/italic], handwritten: 0.95, everyday: 0.05, max_words: 5, invented: 0, boost: 0.01, favour: 0}
  # Whole documents, whose hands and books are not trained on. They also calibrate the confidence.
  val:
    - {path: real, select: /val/}
train:
  batch_size: 24
  lr: 0.004
  weight_decay: 0.02
  warmup_steps: 200
  # A batch of lone characters has a far noisier gradient than one of whole lines.
  clip: 0.5
