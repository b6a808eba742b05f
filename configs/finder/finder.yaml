# The built-in line finder. scripts/train_finder.sh gathers and renders its pages, and runs this.
# The weights are percentages of the crops drawn.
task: lines
output: run
init: {from: none}
data:
  cache_mb: 5000
  max_rejected: 0.5
  train:
    # Handwriting since 1600
    - {weight: 3, balance: 0.5, path: real/HTR-United+lectaurep-repertoires/train}
    - {weight: 3, balance: 0.5, path: real/HTR-United+timeuscorpus/train}
    - {weight: 4, balance: 0.5, path: real/banq-dcn+Copiste-d-un-jour/train}
    - {weight: 3, balance: 0.5, path: real/HTR-United+CREMMA-AN-TestamentDePoilus/train}
    - {weight: 0.7, path: real/HTR-United+lectaurep-mariages-et-divorces/train}
    - {weight: 2, balance: 0.5, path: real/PSL-Chartes-HTR-Students+HN2021-Memorials_Jane_Lathrop_Stanford/train}
    - {weight: 0.6, path: real/HTR-United+CREMMA-MSS-20/train}
    - {weight: 1.2, path: real/HTR-United+lectaurep-bronod/train}
    - {weight: 3.5, balance: 0.5, path: real/HTR-United+CREMMA-MSS-18/train}
    - {weight: 4.5, balance: 0.5, path: real/HTRomance-Project+modern-roman-languages/train}
    - {weight: 2.5, balance: 0.5, path: real/HTR-United+CREMMA-MSS-17/train}
    # Medieval manuscripts
    - {weight: 1, balance: 0.5, path: real/malamatenia+Eutyches/train}
    - {weight: 3, balance: 0.5, path: real/HTRomance-Project+medieval-latin/train}
    - {weight: 2.5, balance: 0.5, path: real/Arch-W+iForal-Dataset/train}
    - {weight: 1.5, balance: 0.5, path: real/HTRogene+spanish/train}
    - {weight: 1.3, balance: 0.5, path: real/HTRomance-Project+medieval-italian/train}
    # Typescripts
    - {weight: 2.2, balance: 0.5, path: real/FloChiff+ehri-dataset/train}
    - {weight: 2, balance: 0.5, path: real/HTR-United+tapuscorpus/train}
    # Print
    - {weight: 1.2, balance: 0.5, path: real/Gallicorpora+HTR-incunable-15e-siecle/train}
    - {weight: 2, balance: 0.5, path: real/Gallicorpora+HTR-imprime-16e-siecle/train}
    - {weight: 2.5, balance: 0.5, path: real/Gallicorpora+HTR-imprime-17e-siecle/train}
    - {weight: 2, balance: 0.5, path: real/Gallicorpora+HTR-imprime-18e-siecle/train}
    - {weight: 1.2, balance: 0.5, path: real/PSL-Chartes-HTR-Students+TNAH-2021-Expositions_Universelles/train}
    - {weight: 2.2, balance: 0.5, path: real/FoNDUE-HTR+FONDUE-MLT-ART/train}
    - {weight: 0.4, path: real/PSL-Chartes-HTR-Students+HN2021-OCR-Poesie-Corse/train}
    # Rendered
    - {weight: 47, complete: true, path: rendered/train}
  # Whole documents, whose hands and books are not trained on.
  val:
    - {path: real, select: /val/}
    - {path: rendered/val}
train:
  batch_size: 6
  lr: 0.004
  weight_decay: 0.02
  warmup_steps: 100
  clip: 1
