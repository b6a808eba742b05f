"""Writes image_seeds/: one small picture in each format that has a decoder or a path of its own."""

from pathlib import Path

import numpy as np
from PIL import Image

SEEDS = Path(__file__).with_name("image_seeds")
MODES = {
    "png": ["L", "P", "I;16"],
    "jpg": ["RGB"],
    "tif": ["1", "RGBA", "F"],
    "bmp": ["P", "RGB"],
    "gif": ["L"],
    "webp": ["RGB"],
    "jp2": ["RGB"],
    "pnm": ["1", "L"],
}

SEEDS.mkdir(exist_ok=True)
picture = Image.fromarray(np.random.default_rng(1).integers(0, 256, (8, 20), np.uint8))
for extension, modes in MODES.items():
    for mode in modes:
        picture.convert(mode).save(SEEDS / f"{mode.replace(';', '')}.{extension}")
