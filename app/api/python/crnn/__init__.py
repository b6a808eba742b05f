"""Reads lines of text with a model from `crnn train` or from EasyOCR.

for line in crnn.Reader("best.safetensors").read(["1.png", "2.png"]):
    print(line.text, line.confidence)
"""

from ._images import Image
from ._native import Error, library
from ._reader import Alternative, Character, Decoder, Reader, Reading

__all__ = ["Alternative", "Character", "Decoder", "Error", "Image", "Reader", "Reading"]
__version__: str = library.crnn_version().decode()
