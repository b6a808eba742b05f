"""Prints, as JSON, what PP-OCRv6's recogniser reads in the images named on standard input."""

import json
import sys

from rapidocr import RapidOCR

engine = RapidOCR(params={"Global.log_level": "error"})
results = (engine(file, use_det=False, use_cls=False) for file in sys.stdin.read().splitlines())
print(json.dumps([result.txts[0] if result.txts else "" for result in results]))
