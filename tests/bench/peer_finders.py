"""Prints as JSON a peer's boxes for the pages named on standard input, and its CPU time.

python peer_finders.py ppocr|kraken
"""

import json
import sys
import time
from importlib import resources

import numpy as np
from PIL import Image


def ppocr():
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params={"Global.log_level": "error", **threads})

    def find(image):
        boxes = engine(image, use_det=True, use_cls=False, use_rec=False).boxes
        return [] if boxes is None else boxes

    return find


def kraken():
    import torch
    from kraken import blla
    from kraken.lib import vgsl

    torch.set_num_threads(1)
    model = vgsl.TorchVGSLModel.load_model(resources.files("kraken") / "blla.mlmodel")
    return lambda image: [
        line.boundary for line in blla.segment(image, model=model).lines if line.boundary
    ]


find, pages, seconds = {"ppocr": ppocr, "kraken": kraken}[sys.argv[1]](), [], 0
for file in sys.stdin.read().splitlines():
    image = Image.open(file).convert("RGB")
    began = time.process_time()
    outlines = [np.array(outline, float) for outline in find(image)]
    seconds += time.process_time() - began
    pages.append([[*outline.min(axis=0), *outline.max(axis=0)] for outline in outlines])
print(json.dumps({"pages": pages, "seconds": seconds}))
