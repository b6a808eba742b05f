"""Reads lines, pages and PDFs, and trains the models that read them.

print(crnn.Reader("base").read_page("scan.jpg").text)
run = crnn.train({"data.train": "lines/", "train.minutes": 5})
"""

from ._images import Image
from ._native import Error, library
from ._page import Box, Line, Page, Word, save_pages
from ._reader import Alternative, Character, Decoder, Reader, Reading
from ._training import Run, Scores, compare, evaluate, synth, train

__all__ = [
    "Alternative",
    "Box",
    "Character",
    "Decoder",
    "Error",
    "Image",
    "Line",
    "Page",
    "Reader",
    "Reading",
    "Run",
    "Scores",
    "Word",
    "compare",
    "evaluate",
    "save_pages",
    "synth",
    "train",
]
__version__: str = library.crnn_version().decode()
