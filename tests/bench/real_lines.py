"""Draws of real lines for the benchmarks, as images with a NAME.gt.txt each."""

import random
import sys
import unicodedata
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from peers import run_tesseract  # noqa: E402

from runs import cer, run_crnn  # noqa: E402


def label_of(image):
    file = image.with_suffix(".gt.txt")
    return unicodedata.normalize("NFC", file.read_text().strip()) if file.exists() else ""


def link_lines(images, folder, with_labels=True):
    if not folder.exists():
        folder.mkdir(parents=True)
        for image in images:
            for file in [image, image.with_suffix(".gt.txt")][: 1 + with_labels]:
                (folder / file.name).symlink_to(file.resolve())
    return folder


def draw_lines(folder, seed):
    """Its labelled images, shuffled."""
    images = [file for file in sorted(folder.iterdir()) if file.suffix != ".txt" and label_of(file)]
    random.Random(seed).shuffle(images)
    return images


def as_pairs(data, folder):
    """A folder of the labelled lines of pairs or of ALTO pages."""
    if not folder.exists() and any(data.glob("*.xml")):
        cut = folder.with_name(folder.name + "-cut")
        run_crnn("lines", data, "--out", cut)
        data = cut
    return folder if folder.exists() else link_lines(draw_lines(data, 1), folder)


def tesseract_cer(images, language):
    texts = (run_tesseract(image, language, "--psm", "7").strip() for image in images)
    return cer(map(label_of, images), (unicodedata.normalize("NFC", text) for text in texts))
