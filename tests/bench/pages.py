"""Measures reading whole pages beside Tesseract, and aligning plain text to their lines.

PAGES holds images with ALTO files. Run it with .env/tools/bin/python, after scripts/test.sh, on an
idle machine.
"""

import argparse
import json
import os
import re
import shutil
import tempfile
import time
import unicodedata
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from peers import run_tesseract, tesseract_folder

from runs import json_lines, run_crnn


def given_lines(xml):
    """Each line's text and outline."""
    lines = []
    for line in ET.parse(xml).findall(".//{*}TextLine"):
        text = flowing(" ".join(word.get("CONTENT") for word in line.findall("{*}String")))
        points = re.split("[ ,]", line.find(".//{*}Polygon").get("POINTS"))
        lines += [(text, np.float32(points).reshape(-1, 2))] * bool(text)
    return lines


def flowing(text):
    return " ".join(unicodedata.normalize("NFC", text).split())


def distance(a, b):
    row, codes = np.arange(len(b) + 1), np.array([ord(c) for c in b])
    steps = row.copy()
    for i, c in enumerate(a, 1):
        row = np.r_[i, np.minimum(row[:-1] + (codes != ord(c)), row[1:] + 1)]
        row = np.minimum.accumulate(row - steps) + steps
    return row[-1]


def tesseract(scans, language):
    """A page to a core, which is its fastest way."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        return list(workers.map(lambda scan: run_tesseract(scan, language), scans))


def print_page_cer(model, folder, *options):
    command = ["eval", model, folder, "--pages", *options, "--json", "--lines"]
    found, given = (json.loads(run_crnn(*command, lines))["cer"] for lines in ("found", "given"))
    print(f"{folder.name}: page CER {found:.2%} on found lines, and {given:.2%} on given ones")


def print_reading(model, scans, truths, language):
    tesseract_folder()  # So that installing it is not timed.
    readers = {
        "crnn": lambda: run_crnn("predict", model, *scans, "--pages").split("\f"),
        "Tesseract": lambda: tesseract(scans, language),
    }
    for name, read in readers.items():
        start = time.perf_counter()
        texts = read()
        rate = len(scans) / (time.perf_counter() - start)
        errors = sum(distance(a, flowing(b)) for a, b in zip(truths, texts, strict=True))
        print(f"{name}: CER {errors / sum(map(len, truths)):.2%}, {rate:.2f} pages/s")


def with_words_joined(lines):
    return re.sub("[-¬] ", "", " ".join(lines))


TEXTS = {
    "keeps the line breaks": "\n".join,
    "runs on": " ".join,
    "runs on, with its broken words joined": with_words_joined,
}


def print_alignment(model, scans, pages, kind, *options):
    """A label is right if it is that of the given line in which the found one has its centre."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for scan, lines in zip(scans, pages, strict=True):
            shutil.copy(scan, folder)
            (folder / f"{scan.stem}.txt").write_text(TEXTS[kind]([text for text, _ in lines]))
        found = json_lines(
            run_crnn("predict", model, folder, "--pages", "--format", "jsonl", *options)
        )
        run_crnn("lines", folder, "--model", model, "--out", folder / "out", *options)
        right = parts = wrong = 0
        for row in found:
            stem, number = Path(row["path"]).stem, int(row["id"].split("l")[1])
            if not (label := folder / f"out/{stem}_{number:03}.gt.txt").exists():
                continue
            x, y, width, height = row["box"]
            centre = (x + width / 2, y + height / 2)
            lines = pages[[scan.stem for scan in scans].index(stem)]
            text, _ = max(lines, key=lambda line: cv2.pointPolygonTest(line[1], centre, True))
            # A text with its words joined does not say which hyphen the labels use.
            given, own = (flowing(t).replace("¬", "-") for t in (text, label.read_text()))
            right += own == given
            wrong += own != given
            parts += own != given and f" {own} " in f" {given} "
    print(
        f"Aligned from a text that {kind}: {right / sum(map(len, pages)):.1%} recovered, "
        f"{wrong / (right + wrong):.1%} wrong; {parts} of those {wrong} are part of the given line"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("pages", type=Path, metavar="PAGES")
    parser.add_argument("--language", default="fra", help="Tesseract's")
    options = parser.parse_args()
    scans = sorted(file for file in options.pages.iterdir() if file.suffix != ".xml")
    pages = [given_lines(scan.with_suffix(".xml")) for scan in scans]
    print_page_cer(options.model, options.pages)
    truths = [" ".join(text for text, _ in lines) for lines in pages]
    print_reading(options.model, scans, truths, options.language)
    for kind in TEXTS:
        print_alignment("base", scans, pages, kind)


if __name__ == "__main__":
    main()
