"""Measures the base model on sets that it never trained on, beside Tesseract and PP-OCRv6.

DATA holds slavonic/, greek/, peraire/ and nubis/, each with train/ and val/. CLONES holds the
repositories named below, as OWNER/NAME. Run it with .env/tools/bin/python, after scripts/test.sh,
on an idle machine. It installs the peers into .env/, and resumes from --out.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import unicodedata
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from few_lines import Bench
from peers import run_script, run_tesseract
from PIL import Image
from real_lines import draw_lines, label_of, link_lines

import clean_lines
from runs import BINARY, cer, json_lines

COSSACK = "Cossackry/CossackOCR", "91be5719d73108aa43456a4933501be66007e14c"
HOOKER = "jschaefer738b/JosephHookerHTR", "ece582973283818621e956163f295fcde672786c"
SROIE = "zzzDavid/ICDAR-2019-SROIE", "27be4271b251c256f695acbade9a801bffe85994"


def check_out(clone, commit, pattern, step, folder):
    """Every step-th of the files that match, with the files that share their names."""
    git = ["git", "-C", clone]
    paths = subprocess.check_output([*git, "ls-tree", "-rz", "--name-only", commit], text=True)
    paths = paths.split("\0")
    stems = {Path(path).stem for path in [p for p in paths if re.fullmatch(pattern, p)][::step]}
    folder.mkdir(parents=True, exist_ok=True)
    for path in (p for p in paths if Path(p).stem in stems):
        blob = subprocess.run([*git, "show", f"{commit}:{path}"], capture_output=True)
        if blob.returncode == 0:  # Some copies of a repository lack its larger files.
            (folder / Path(path).name).write_bytes(blob.stdout)
    return folder


def cut_pages(clones, repository, step, folder):
    if not folder.exists():
        name, commit = repository
        pages = check_out(clones / name, commit, r".*\.xml", step, folder.with_suffix(".pages"))
        # It exits with 1 if a page has no image.
        subprocess.run([BINARY, "lines", pages, "--out", folder], capture_output=True)
    return sorted(draw_lines(folder, 1))


def receipt_lines(table):
    """Each line's text, and its left, top, right and bottom."""
    for row in filter(None, table.read_text().splitlines()):
        *corners, text = row.split(",", 8)
        xs, ys = (list(map(int, corners[axis::2])) for axis in (0, 1))
        yield text, (min(xs), min(ys), max(xs), max(ys))


def cut_receipts(clones, folder):
    if not folder.exists():
        name, commit = SROIE
        pages = check_out(clones / name, commit, r"data/box/.*", 6, folder.with_suffix(".pages"))
        folder.mkdir()
        for table in sorted(pages.glob("*.csv")):
            page = Image.open(table.with_suffix(".jpg"))
            for i, (text, box) in enumerate(receipt_lines(table)):
                crop = folder / f"{table.stem}-{i:03}.png"
                page.crop(box).save(crop)
                crop.with_suffix(".gt.txt").write_text(text)
    return sorted(folder.glob("*.png"))


def receipt_f1(triples):
    """Each triple is a receipt's name, a true text and its reading.

    A receipt's words are its runs of letters and digits, without case, in any order.
    """
    true, read = Counter(), Counter()
    for receipt, *texts in triples:
        for words, text in zip((true, read), texts, strict=True):
            words.update((receipt, word) for word in re.findall(r"[^\W_]+", text.lower()))
    return f"{2 * (true & read).total() / (true.total() + read.total()):.3f}"


def word_f1(images, texts):
    receipts = [image.name.split("-")[0] for image in images]
    return receipt_f1(zip(receipts, map(label_of, images), texts, strict=True))


def error_rate(images, texts):
    return f"{cer(map(label_of, images), texts):.2%}"


def exact_share(images, texts):
    return f"{statistics.mean(label_of(i) == t for i, t in zip(images, texts, strict=True)):.0%}"


def read_with_crnn(model, images):
    command = [BINARY, "predict", model, "-", "--format", "jsonl"]
    listing = "".join(f"{image}\n" for image in images)
    output = subprocess.run(command, input=listing, capture_output=True, text=True, check=True)
    return [row["text"] for row in json_lines(output.stdout)]


def read_with_tesseract(images, languages):
    """One process reads all the lines of a language, since starting it takes longer than a line."""
    texts = {}
    for language in set(languages):
        own = [image for image, other in zip(images, languages, strict=True) if other == language]
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as listing:
            print(*own, sep="\n", file=listing, flush=True)
            output = run_tesseract(listing.name, language, "--psm", "7")
        texts.update(zip(own, output.split("\f"), strict=True))
    return [texts[image] for image in images]


def kept(file, read):
    if not file.exists():
        file.write_text(json.dumps([unicodedata.normalize("NFC", t.strip()) for t in read()]))
    return json.loads(file.read_text())


def clean(folder):
    """The images of each kind, and Tesseract's languages for each image."""
    if not folder.exists():
        for kind in clean_lines.KINDS:
            clean_lines.write_kind(kind, folder / kind)
        clean_lines.write_bare_paper(folder / "bare paper")
    images = sorted(folder.glob("*/*.png"))
    languages = defaultdict(lambda: "eng", {k: v[1] for k, v in clean_lines.KINDS.items()})
    return images, [languages[image.parent.name] for image in images]


def print_untouched(options, bench):
    folder, clones = bench.folder, options.clones
    nubis = sorted(draw_lines(bench.lines("nubis", "val"), 1))
    late = [line for line in nubis if int(line.name.split("_")[1]) > 1800]
    link_lines(late, folder / "after-1800")
    greek, peraire = (sorted(draw_lines(bench.lines(n, "val"), 1)) for n in ("greek", "peraire"))
    # The title, the lines, Tesseract's languages, whether PP-OCRv6 has the script, and the score.
    sets = [
        ("Clean lines, exact", *clean(folder / "clean"), True, exact_share),
        ("NuBIS after 1800", late, "fra", True, error_rate),
        ("Cossack", cut_pages(clones, COSSACK, 1, folder / "cossack"), "rus", False, error_rate),
        ("Greek", greek, "grc+eng", False, error_rate),
        ("Peraire", peraire, "fra", True, error_rate),
        ("Hooker", cut_pages(clones, HOOKER, 5, folder / "hooker"), "eng", True, error_rate),
        ("SROIE's boxes, word F1", cut_receipts(clones, folder / "sroie"), "eng", True, word_f1),
    ]
    print("| With no training | Lines | `crnn` | Tesseract | PP-OCRv6 |\n" + "|---" * 5 + "|")
    for number, (title, images, languages, is_latin, score) in enumerate(sets):
        each = [languages] * len(images) if isinstance(languages, str) else languages
        peers = {"tesseract": partial(read_with_tesseract, images, each)}
        peers |= (
            {"ppocr": partial(run_script, "ppocr", "ppocr_lines.py", images)} if is_latin else {}
        )
        readings = [read_with_crnn(options.model, images)]
        if options.peers:
            readings += [kept(folder / f"{n}-{number}.json", read) for n, read in peers.items()]
        cells = [score(images, texts) for texts in readings] + [""] * (3 - len(readings))
        print(f"| {title} | {len(images)} | {' | '.join(cells)} |", flush=True)


def print_trained(options, bench):
    start = f"init.from={options.model}"
    print("\n| After training | Minutes | CER of each draw |\n|---|---|---|")
    rows = [(name, 50, 2) for name in ("nubis", "slavonic", "greek", "peraire")]
    for name, count, minutes in [*rows, ("peraire", None, 5)]:
        runs = [bench.train(name, count, draw, minutes, start) for draw in options.draws]
        rates = ", ".join(f"{run.result():.2%}" for run in runs)
        print(f"| {count or 'All'} lines of {name} | {minutes} | {rates} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--model", default="base")
    parser.add_argument("--peers", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--draws", nargs="*", type=int, default=[1, 2], help="none: no training")
    parser.add_argument("--out", type=Path, help="keeps the lines and the runs in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.out or Path(temporary)).absolute()
        bench = Bench(SimpleNamespace(data=options.data, threads=2), folder)
        print_untouched(options, bench)
        if options.draws:
            print_trained(options, bench)


if __name__ == "__main__":
    main()
