"""Writes the mean of the weights of fp32 models, of which each was trained on from the one before.

Usage: average_weights.py OUT MODEL...

Each stage of training ends with errors of its own, of which the mean has fewer.
"""

import sys

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

if __name__ == "__main__":
    out, *files = sys.argv[1:]
    models = [load_file(file) for file in files]
    with safe_open(files[-1], "np") as last:
        metadata = {key: value for key, value in last.metadata().items() if key != "crc32"}
    mean = {name: np.mean([model[name] for model in models], axis=0) for name in models[0]}
    save_file(mean, out, metadata)
