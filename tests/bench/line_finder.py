"""Measures the line finder on sets that it never trained on, beside Tesseract, kraken and PP-OCRv6.

DATA holds nubis/ and peraire/, each with val/. CLONES holds the repositories named below, as
OWNER/NAME. Run it with .env/tools/bin/python, after scripts/test.sh, on an idle machine. It
installs the peers into .env/, and keeps the pages and the peers' results in OUT. It needs Debian's
fonts-noto-core.
"""

import argparse
import csv
import io
import json
import re
import resource
import tempfile
import xml.etree.ElementTree as ET
from functools import cache
from pathlib import Path

from base_model import receipt_f1
from page_sets import gather_sets, scans_in
from page_turning import print_turning
from pages import flowing, given_lines, print_alignment, print_page_cer
from peers import run_script, run_tesseract
from PIL import Image

from page_files import named
from runs import cer, json_lines, run_crnn

# The expected text of these is that of the files together. Elsewhere it is that of each image.
CASES_IN_PARTS = {
    "dot-leaders": ["contents.png"],
    "light-on-dark-parts": ["banner.png", "sidebar.png"],
    "receipt-rows": ["receipt.png", "table.png"],
}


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


@cache
def found_lines(finder, *scans):
    return read_pages(scans, "--finder", finder)


def find_with_crnn(scans, finder):
    pages = found_lines(finder, *scans)
    return [[(x, y, x + w, y + h) for x, y, w, h in (row["box"] for row in page)] for page in pages]


def find_with_tesseract(scan):
    table = io.StringIO(run_tesseract(scan, "eng", "tsv"))
    boxes = (
        [int(row[key]) for key in ("left", "top", "width", "height")]
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        if row["level"] == "4"
    )
    return [(x, y, x + w, y + h) for x, y, w, h in boxes]


def find_with_peer(peer, scans, file):
    if not file.exists() and peer == "tesseract":
        file.write_text(json.dumps(list(map(find_with_tesseract, scans))))
    elif not file.exists():
        file.write_text(json.dumps(run_script(peer, "peer_finders.py", scans)["pages"]))
    return json.loads(file.read_text())


def spread_over(items, count):
    return items[:: max(1, len(items) // count)][:count]


def print_line_f1(sets, given):
    print(f"| Line F1 | Pages | {' | '.join(['crnn', *given.peers])} |")
    for name, folder in sets.items():
        scans = scans_in(folder)
        ours = find_with_crnn(scans, given.finder)
        cells = [f"{line_f1(scans, ours):.3f}"]
        for peer in given.peers:
            count = min(len(scans), given.kraken_pages) if peer == "kraken" else len(scans)
            some = spread_over(scans, count)
            theirs = find_with_peer(peer, some, given.out / f"{name}.{count}.{peer}.json")
            cells.append(f"{line_f1(some, theirs):.3f}")
            if count < len(scans):
                same = line_f1(some, spread_over(ours, count))
                cells[-1] += f" on {count} pages, where crnn has {same:.3f}"
        print(f"| {name} | {len(scans)} | {' | '.join(cells)} |", flush=True)


def print_cases(folder, finder):
    for file in sorted(folder.glob("*/expected.txt")):
        case = file.parent
        images = [[p.name] for p in sorted(case.iterdir()) if p.suffix not in (".txt", ".md")]
        for names in [CASES_IN_PARTS[case.name]] if case.name in CASES_IN_PARTS else images:
            scans = [case / name for name in names]
            text = run_crnn("predict", "base", *scans, "--pages", "--finder", finder)
            rate = cer([flowing(file.read_text())], [flowing(text)])
            print(f"{case.name}, {' and '.join(names)}: CER {rate:.1%}")


def print_speed(scans, finder, peers):
    """Ours includes loading the models, decoding the images and reading. The peers' does not."""
    began = child_seconds()
    read_pages(scans, "--finder", finder, "--threads", 1)
    ours = child_seconds() - began
    print(f"Finding and reading take {ours / len(scans):.2f} CPU seconds for each of these pages")
    for peer in (peer for peer in peers if peer != "tesseract"):
        theirs = run_script(peer, "peer_finders.py", scans)["seconds"]
        print(f"{peer} takes {theirs / len(scans):.2f}, which is {theirs / ours:.1f} times as long")


def word_f1(scans, finder):
    documents = (ET.parse(scan.with_suffix(".xml")) for scan in scans)
    true = (" ".join(word.get("CONTENT") for word in named(xml, "String")) for xml in documents)
    read = (" ".join(row["text"] for row in page) for page in found_lines(finder, *scans))
    return receipt_f1(zip(scans, true, read, strict=True))


def missed_lines(scans, finder):
    pages = find_with_crnn(scans, finder)
    truths = [list(true_boxes(scan)) for scan in scans]
    return sum(map(len, truths)) - sum(map(count_matches, truths, pages))


def print_fine_tuning(scans, finder):
    chosen = spread_over(scans, 5)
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
    parser.add_argument("--peers", nargs="*", default=["tesseract", "ppocr", "kraken"])
    parser.add_argument("--kraken-pages", type=int, default=5, help="of each set, as it is slow")
    parser.add_argument("--cases", type=Path, help="has folders of images with an expected.txt")
    parser.add_argument("--timed", action=argparse.BooleanOptionalAction, default=True)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    sets = gather_sets(given.data, given.clones, given.out.resolve())
    print_line_f1(sets, given)
    print_turning({name: scans_in(folder) for name, folder in sets.items()}, given.finder)
    for name in ("NuBIS", "Cossack", "Peraire"):
        print_page_cer("base", sets[name], "--finder", given.finder)
    print(f"SROIE: word F1 {word_f1(scans_in(sets['SROIE']), given.finder)}")
    if given.cases:
        print_cases(given.cases, given.finder)
    diary = scans_in(sets["Peraire"])
    marked = [given_lines(scan.with_suffix(".xml")) for scan in diary]
    print_alignment("base", diary, marked, "keeps the line breaks", "--finder", given.finder)
    if given.timed:
        print_speed([scans_in(folder)[0] for folder in sets.values()], given.finder, given.peers)
        print_fine_tuning(scans_in(sets["HPGTR"]), given.finder)


if __name__ == "__main__":
    main()
