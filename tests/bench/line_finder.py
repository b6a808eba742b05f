"""Measures the line finder on sets that it never trained on, beside Tesseract, kraken and PP-OCRv6.

DATA holds nubis/ and peraire/, each with val/. CLONES holds the repositories named below, as
OWNER/NAME. Run it with .env/tools/bin/python, after scripts/test.sh, on an idle machine. It
installs the peers into .env/, and keeps the pages and the peers' results in OUT.
"""

import argparse
import csv
import io
import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
import venv
import xml.etree.ElementTree as ET
import zipfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

from base_model import COSSACK, HOOKER, SROIE, check_out
from PIL import Image

from page_files import alto, box, named
from runs import ROOT, json_lines, run_crnn

FRENCH = "FoNDUE-HTR/FONDUE-FR-MSS-18", "e07c45a6ca0a5ba6a479d216f6d3eaf17a458d76"
HPGTR = "vivianpl/HPGTR", "887f7d4beff119fe98857b7ad8d45b3feddc5d66"
PEERS = {"ppocr": ["rapidocr", "onnxruntime"], "kraken": ["kraken"]}


def scans_in(folder):
    return [
        scan
        for scan in sorted(folder.iterdir())
        if scan.suffix in (".jpg", ".png") and scan.with_suffix(".xml").exists()
    ]


def write_receipts(clones, folder):
    check_out(clones / SROIE[0], SROIE[1], r"data/box/.*", 6, folder)
    for table in sorted(folder.glob("*.csv"))[:100]:
        lines = []
        for row in filter(None, table.read_text().splitlines()):
            *corners, text = row.split(",", 8)
            xs, ys = (list(map(int, corners[axis::2])) for axis in (0, 1))
            lines.append(
                (escape(text, {'"': "&quot;"}), box(min(xs), min(ys), max(xs), max(ys)), [])
            )
        scan = table.with_suffix(".jpg")
        table.with_suffix(".xml").write_text(
            alto(lines, Image.open(scan).size).replace("scan.png", scan.name)
        )


def write_greek(clones, folder):
    check_out(clones / HPGTR[0], HPGTR[1], r".*\.(jpg|zip)", 1, folder)
    with zipfile.ZipFile(folder / "alto.zip") as archive:
        for name in archive.namelist():
            (folder / Path(name).name).write_bytes(archive.read(name))


def gather_sets(data, clones, out):
    """Each set's folder, with nothing in it but pairs of a scan and its XML."""
    writers = {
        "NuBIS": lambda folder: shutil.copytree(data / "nubis/val", folder),
        "Peraire": lambda folder: shutil.copytree(data / "peraire/val", folder),
        "Cossack": lambda folder: check_out(clones / COSSACK[0], COSSACK[1], r".*\.xml", 1, folder),
        "Hooker": lambda folder: check_out(clones / HOOKER[0], HOOKER[1], r".*\.xml", 12, folder),
        "FONDUE-FR-MSS-18": lambda folder: check_out(
            clones / FRENCH[0], FRENCH[1], r"data/.*\.xml", 6, folder
        ),
        "HPGTR": lambda folder: write_greek(clones, folder),
        "SROIE": lambda folder: write_receipts(clones, folder),
    }
    for name, write in writers.items():
        if not (out / name).exists():
            write(out / name)
            kept = {
                file for scan in scans_in(out / name) for file in (scan, scan.with_suffix(".xml"))
            }
            for file in set((out / name).iterdir()) - kept:
                file.unlink()
    return {name: out / name for name in writers}


def true_boxes(scan):
    root = ET.parse(scan.with_suffix(".xml")).getroot()
    sheet = named(root, "Page")[0]
    scale = Image.open(scan).width / float(sheet.get("WIDTH") or sheet.get("imageWidth"))
    for line in named(root, "TextLine"):
        for outline in (named(line, "Polygon") or named(line, "Coords"))[:1]:
            numbers = [
                scale * float(n)
                for n in re.findall(r"[-\d.]+", outline.get("POINTS") or outline.get("points"))
            ]
            yield min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2])


def count_matches(truths, found):
    """One to one. A pair shares 80% of its joint width, and half of the smaller height."""
    pairs = []
    for i, a in enumerate(truths):
        for k, b in enumerate(found):
            across, down = (min(a[n + 2], b[n + 2]) - max(a[n], b[n]) for n in (0, 1))
            joint = [max(a[n + 2], b[n + 2]) - min(a[n], b[n]) for n in (0, 1)]
            if across >= 0.8 * joint[0] > 0 and 2 * down >= min(a[3] - a[1], b[3] - b[1]) > 0:
                pairs.append((across * down / joint[0] / joint[1], i, k))
    taken = set()
    for _, i, k in sorted(pairs, reverse=True):
        if not {("true", i), ("found", k)} & taken:
            taken |= {("true", i), ("found", k)}
    return len(taken) // 2


def line_f1(scans, pages):
    truths = [list(true_boxes(scan)) for scan in scans]
    return 2 * sum(map(count_matches, truths, pages)) / sum(map(len, truths + pages))


def child_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def read_pages(scans, *options):
    rows = json_lines(run_crnn("predict", "base", *scans, "--pages", "--format", "jsonl", *options))
    return [[row for row in rows if row["path"] == str(scan)] for scan in scans]


def find_with_crnn(scans, finder):
    """Its time includes reading the lines, so the time with given lines is measured too."""
    began = child_seconds()
    pages = read_pages(scans, "--finder", finder, "--threads", 1)
    whole = child_seconds() - began
    read_pages([scan.with_suffix(".xml") for scan in scans], "--threads", 1)
    reading = child_seconds() - began - whole
    boxes = [
        [(x, y, x + w, y + h) for x, y, w, h in (row["box"] for row in page)] for page in pages
    ]
    return {"pages": boxes, "seconds": whole, "without finding": reading}


def find_with_tesseract(scans):
    began, pages = child_seconds(), []
    for scan in scans:
        table = subprocess.run(
            ["tesseract", scan, "-", "tsv"],
            capture_output=True,
            text=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout
        rows = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE)
        boxes = (
            [int(row[key]) for key in ("left", "top", "width", "height")]
            for row in rows
            if row["level"] == "4"
        )
        pages.append([(x, y, x + w, y + h) for x, y, w, h in boxes])
    return {"pages": pages, "seconds": child_seconds() - began}


def find_with_peer(peer, scans, file):
    if not file.exists() and peer == "tesseract":
        file.write_text(json.dumps(find_with_tesseract(scans)))
    elif not file.exists():
        python = ROOT / f".env/{peer}/bin/python"
        if not python.exists():
            venv.create(python.parents[1], with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS[peer]], check=True)
        command = [python, Path(__file__).with_name("peer_finders.py"), peer]
        listing = "".join(f"{scan}\n" for scan in scans)
        file.write_text(subprocess.check_output(command, input=listing, text=True).splitlines()[-1])
    return json.loads(file.read_text())


def word_f1(scans, finder):
    """A receipt's words are its runs of letters and digits, without case, in any order."""
    true, read = Counter(), Counter()
    for scan, page in zip(scans, read_pages(scans, "--finder", finder), strict=True):
        strings = [
            word.get("CONTENT") for word in named(ET.parse(scan.with_suffix(".xml")), "String")
        ]
        for words, texts in [(true, strings), (read, [row["text"] for row in page])]:
            words.update((scan, word) for word in re.findall(r"[^\W_]+", " ".join(texts).lower()))
    return 2 * (true & read).total() / (true.total() + read.total())


def missed_lines(scans, finder):
    pages = find_with_crnn(scans, finder)["pages"]
    truths = [list(true_boxes(scan)) for scan in scans]
    return sum(map(len, truths)) - sum(map(count_matches, truths, pages))


def print_fine_tuning(scans, finder):
    chosen = scans[:: len(scans) // 5][:5]
    others = [scan for scan in scans if scan not in chosen]
    with tempfile.TemporaryDirectory() as name:
        pages = ", ".join(json.dumps(str(scan.with_suffix(".xml"))) for scan in chosen)
        run_crnn(
            "train",
            "task=lines",
            f"data.train=[{pages}]",
            f"init.from={finder}",
            "train.minutes=2",
            f"output={name}/run",
        )
        before, after = (
            missed_lines(others, model) for model in (finder, f"{name}/run/best.safetensors")
        )
    print(f"HPGTR's missed lines: {before}, and after 2 minutes on 5 other pages {after}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "clones", "out"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--finder", default="base")
    parser.add_argument("--peers", nargs="*", default=["tesseract", *PEERS])
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    sets = gather_sets(given.data, given.clones, given.out.resolve())
    print(f"| Line F1 (CPU seconds for a page) | Pages | crnn | {' | '.join(given.peers)} |")
    for name, folder in sets.items():
        scans = scans_in(folder)
        ours = find_with_crnn(scans, given.finder)
        results = [
            ours,
            *(
                find_with_peer(peer, scans, given.out / f"{name}.{peer}.json")
                for peer in given.peers
            ),
        ]
        cells = [
            f"{line_f1(scans, r['pages']):.3f} ({r['seconds'] / len(scans):.2f})" for r in results
        ]
        cells[0] += f", {ours['without finding'] / len(scans):.2f} with the lines given"
        print(f"| {name} | {len(scans)} | {' | '.join(cells)} |", flush=True)
    for name in ("NuBIS", "Cossack", "Peraire"):
        command = [
            "eval",
            "base",
            sets[name],
            "--pages",
            "--finder",
            given.finder,
            "--json",
            "--lines",
        ]
        found, marked = (
            json.loads(run_crnn(*command, lines))["cer"] for lines in ("found", "given")
        )
        print(f"{name}: page CER {found:.2%} on found lines, and {marked:.2%} on given ones")
    print(f"SROIE: word F1 {word_f1(scans_in(sets['SROIE']), given.finder):.3f}")
    print_fine_tuning(scans_in(sets["HPGTR"]), given.finder)


if __name__ == "__main__":
    main()
