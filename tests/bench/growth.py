"""How time, memory and output size grow with the pages, and how long `correct` takes.

python tests/bench/growth.py
"""

import json
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from page_files import save_book
from printed_pages import two_columns
from reviewing import Review
from runs import BINARY, peak_memory, run_crnn


def size_of(path):
    return sum(file.stat().st_size for file in ([path] if path.is_file() else path.glob("[!.]*")))


def measure_pages(folder, pages):
    (folder / "scans").mkdir(parents=True)
    sheets = [two_columns(seed) for seed in range(pages)]
    for number, sheet in enumerate(sheets):
        sheet.save(folder / f"scans/{number}.png")
    save_book(folder / "book.pdf", sheets, resolution=200)
    for source, form, name in [
        ("scans", "pdf", "a.pdf"),
        ("book.pdf", "pdf", "b.pdf"),
        ("book.pdf", "alto", "xml"),
    ]:
        began = time.monotonic()
        command = [BINARY, "predict", "base", folder / source, "--pages", "--format", form]
        _, memory = peak_memory([*command, "-o", folder / name])
        seconds, size = time.monotonic() - began, size_of(folder / name) / 1e6
        print(f"| {source} to {form} | {pages} | {seconds:.1f} | {memory:.0f} | {size:.1f} |")


def measure_correct(folder, lines):
    run_crnn("lines", two_columns().save(folder / "page.png"), "--out", folder / "cut")
    image = folder / "cut/page_002.png"
    (folder / "lines").mkdir()
    with Review("base", folder / "cut") as review:
        review.decide(review.ask("line/1"), "accept", "typed")
    record = json.loads((folder / "cut/crnn.corrections").read_text())
    with (folder / "lines/crnn.corrections").open("w") as file:
        for number in range(lines):
            (folder / f"lines/{number}.png").write_bytes(image.read_bytes())
            print(json.dumps(record | {"image": f"{number}.png"}), file=file)
    began = time.monotonic()
    run_crnn("correct", folder / "lines", "--out", folder / "fixed")
    seconds = time.monotonic() - began
    print(f"correct: {len(list(folder.glob('fixed/*.gt.txt')))} lines in {seconds:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print("| Job | Pages | Seconds | Memory, MB | Output, MB |")
        for count in (30, 300):
            measure_pages(Path(name) / str(count), count)
        measure_correct(Path(name), 10_000)
