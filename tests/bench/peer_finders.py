"""Prints as JSON a peer's boxes for the pages named on standard input, and its CPU time.

python peer_finders.py ppocr|kraken
"""

import json
import sys
import time

import numpy as np
from PIL import Image


def ppocr():
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params={"Global.log_level": "error", **threads})

    def find(file):
        boxes = engine(file, use_det=True, use_cls=False, use_rec=False).boxes
        return [] if boxes is None else boxes

    return find


def kraken():
    import torch
    from kraken import blla

    torch.set_num_threads(1)
    return lambda file: [
        line.boundary for line in blla.segment(Image.open(file)).lines if line.boundary
    ]


find, pages = {"ppocr": ppocr, "kraken": kraken}[sys.argv[1]](), []
began = time.process_time()
for file in sys.stdin.read().splitlines():
    outlines = [np.array(outline, float) for outline in find(file)]
    pages.append([[*outline.min(axis=0), *outline.max(axis=0)] for outline in outlines])
print(json.dumps({"pages": pages, "seconds": time.process_time() - began}))
