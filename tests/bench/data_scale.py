"""Measures how time and memory grow: with a label list, with pages, with a line, and over a run.

Usage: data_scale.py MODEL, a model that reads Russian print. Run it with .env/tools/bin/python.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

CRNN = Path(__file__).resolve().parents[2] / "build/bin/crnn"
TEXT = Path(__file__).resolve().parents[2] / "configs/demo/russian.txt"
WORDS = 1000


def measure(title, *arguments):
    started = time.monotonic()
    process = subprocess.Popen(
        [CRNN, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    log = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, log
    phases = "".join(re.findall(r"read the labels.*", log))
    print(f"{title}: {time.monotonic() - started:.1f} s, {usage.ru_maxrss // 1024} MB. {phases}")


def write_list(folder, rows):
    """Links give each row a path of its own, without a million files."""
    labels = [path.read_text() for path in sorted(folder.glob("words/*.gt.txt"))]
    with (folder / f"{rows}.txt").open("w") as file:
        for part in range(rows // WORDS):
            link = folder / f"{rows}-{part:04}"
            link.symlink_to("words")
            file.writelines(f"{link.name}/{i:06}.png\t{label}" for i, label in enumerate(labels))
    return folder / f"{rows}.txt"


def word_images(folder):
    return [cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in sorted(folder.glob("words/*.png"))]


def long_line(words, height, width):
    scaled = [cv2.resize(w, (w.shape[1] * height // w.shape[0], height)) for w in words]
    return np.hstack(scaled)[:, :width]


def write_pages(folder, count):
    """A4 at 300 dpi, with 30 lines on each."""
    words, pages = word_images(folder), folder / f"pages-{count}"
    pages.mkdir()
    for number in range(count):
        sheet, lines = np.full((3508, 2480), 255, np.uint8), ""
        for row in range(30):
            first, top = (31 * number + 7 * row) % (WORDS - 40), 200 + 100 * row
            sheet[top : top + 80, 240:2240] = long_line(words[first : first + 40], 80, 2000)
            lines += f'<TextLine HPOS="240" VPOS="{top}" WIDTH="2000" HEIGHT="80">'
            lines += '<String CONTENT="a"/></TextLine>'
        cv2.imwrite(pages / f"{number}.jpg", sheet)
        (pages / f"{number}.xml").write_text(f"<alto><Layout><Page>{lines}</Page></Layout></alto>")
    return pages


def measure_long_lines(folder, model):
    for width in (10_000, 99_000):
        cv2.imwrite(folder / "line.png", long_line(word_images(folder) * 2, 32, width))
        for options in ([], ["--beam", "16"]):
            title = f"A line of {width:,} pixels {' '.join(options)}"
            measure(title, "predict", model, folder / "line.png", "--threads", "1", *options)


def watch_memory(folder):
    data = f"data.train={{path: {folder / 'words'}, fraction: 0.018}}"
    sizes = ["model.channels=16", "model.hidden=8", "train.batch_size=8"]
    command = [CRNN, "train", data, *sizes, "train.epochs=1000", f"output={folder / 'run'}"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    pages = []
    while process.poll() is None:
        pages.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]))
        time.sleep(0.1)
    assert process.returncode == 0
    tenths = [pages[len(pages) * tenth // 10] for tenth in range(1, 10)]
    print("1,000 epochs, MB at each tenth:", *(n * os.sysconf("SC_PAGESIZE") >> 20 for n in tenths))


def main(folder, model):
    words = [f"synth.text={TEXT}", "synth.fonts=Noto Sans", "synth.max_words=1"]
    subprocess.run([CRNN, "synth", *words, "--out", folder / "words"], check=True)
    measure("Starting alone", "--version")
    tenth = write_list(folder, 100_000)
    measure("100,000 rows", "check", tenth, "--list")
    measure("1,000,000 rows", "check", write_list(folder, 1_000_000), "--list")
    measure("100,000 rows, decoding every copy", "check", tenth, "--list", "data.cache_mb=0")
    for count in (10, 100):
        measure(f"{count} pages", "check", write_pages(folder, count), "--list")
    measure_long_lines(folder, model)
    watch_memory(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1])
