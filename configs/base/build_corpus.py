"""Builds the real lines of corpus.toml into OUT/SET/{train,val}/DOCUMENT/, as images and labels.

Each set is read from its repository at its commit. A set that OUT has is not built again, so the
same command goes on after a stop.
"""

import argparse
import csv
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from label_convention import Habits, map_label
from PIL import Image

HERE = Path(__file__).resolve().parent
# Some copies of the repositories lack larger files, and every copy must give the same corpus.
MOST_BYTES = 4 << 20
TALLEST = 128  # In pixels: room for a sloping line, whose letters a network sees at 48 at most.
WANTED = re.compile(r".*\.(xml|txt|csv|jpe?g|png|tiff?)", re.IGNORECASE)

Line = tuple[Path, str]  # An image and its label.


@dataclass(frozen=True, kw_only=True)
class Set(Habits):
    """An entry of corpus.toml. Its patterns are for paths in the repository."""

    repository: str
    commit: str
    licence: str
    pages: str = r"data/[^/]+/.*"  # Its ALTO or PAGE files.
    pairs: str = ""  # Or its line images, each beside a text file.
    table: str = ""  # Or the name of a CSV file with the columns file_name and text.
    document: str = r"([^/]+)/[^/]+$"  # The group names a page's or a line's document.
    validate: int = 0  # The documents to hold out. Only where no two share a hand or a book.
    foot_cut_off: bool = False  # Whether some scans lost a strip there after they were labelled.

    @property
    def name(self) -> str:
        return self.repository.replace("/", "+")

    def document_of(self, path: str) -> str:
        found = re.search(self.document, path)
        if not found:
            raise SystemExit(f"error: {self.repository}: {path} belongs to no document")
        return found[1]


def git(clone: Path, *arguments: str, given: bytes = b"") -> bytes:
    return subprocess.check_output(["git", "-C", clone, *arguments], input=given)


def download(entry: Set, clone: Path) -> Path:
    git(clone.parent, "init", "--quiet", "--bare", clone.name)
    git(clone, "fetch", "--depth=1", f"https://github.com/{entry.repository}", entry.commit)
    return clone


def export(clone: Path, commit: str, folder: Path) -> list[str]:
    """Writes the commit's images and labels, and gives their paths."""
    listing = git(clone, "cat-file", "--batch-all-objects", "--batch-check").decode().splitlines()
    sizes = {blob: int(size) for blob, _, size in map(str.split, listing)}
    paths = []
    for row in git(clone, "ls-tree", "-r", "-z", commit).decode().split("\0")[:-1]:
        head, path = row.split("\t", 1)
        blob = head.split()[2]
        if WANTED.fullmatch(path) and sizes.get(blob, MOST_BYTES) < MOST_BYTES:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(git(clone, "cat-file", "blob", blob))
            paths.append(path)
    return paths


def fit_page_to_scan(page: Path) -> None:
    """Where the two are equally wide, since crnn rightly refuses a scan of another shape."""
    for scan in set(page.parent.glob(f"{page.stem}.*")) - {page}:
        with Image.open(scan) as image:
            start = f'<Page WIDTH="{image.width}" HEIGHT="'
            page.write_text(
                re.sub(start + r"\d+", f"{start}{image.height}", page.read_text("utf-8")), "utf-8"
            )


def labelled_images(images: list[Path]) -> Iterator[Line]:
    for image in images:
        stem = image.stem.removesuffix(".bin")
        texts = (image.with_name(stem + suffix) for suffix in (".gt.txt", ".txt"))
        if text := next((file for file in texts if file.exists()), None):
            yield image, text.read_text("utf-8")


def cut(pages: list[Path], folder: Path, crnn: Path, tally: Counter[str]) -> Iterator[Line]:
    shutil.rmtree(folder, ignore_errors=True)
    command = [crnn, "lines", *pages, "--out", folder, "--device", "cpu"]
    result = subprocess.run(list(map(str, command)), stderr=subprocess.PIPE, text=True)
    if result.returncode not in (0, 1) or "wrote" not in result.stderr:
        raise SystemExit(result.stderr)
    for error in re.findall(r"^error: (/.*)", result.stderr, re.MULTILINE):
        tally["pages not read"] += 1
        if not error.endswith(" is missing"):
            print(f"warning: {error}", file=sys.stderr)
    return labelled_images(sorted(folder.glob("*.png")))


def find_lines(
    entry: Set, clone: Path, work: Path, crnn: Path, tally: Counter[str]
) -> Iterator[tuple[str, Iterator[Line]]]:
    """Each document's name and lines. A document's images last until the next is asked for."""
    tree = work / "tree"
    paths = export(clone, entry.commit, tree)
    labels: dict[Path, str] = {}
    if entry.table:
        with (tree / entry.table).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        labels = {tree / row["file_name"]: row["text"] for row in rows}
        paths = [row["file_name"] for row in rows]
    elif entry.pairs:
        paths = [p for p in paths if re.fullmatch(entry.pairs, p) and p.endswith(".png")]
    else:
        # NAME.chocomufin.xml is a second copy of NAME.xml, in a smaller alphabet.
        paths = [p for p in paths if re.fullmatch(entry.pages + r"(?<!\.chocomufin)\.xml", p)]
        for path in paths if entry.foot_cut_off else ():
            fit_page_to_scan(tree / path)
    documents = defaultdict(list)
    for path in paths:
        documents[entry.document_of(path)].append(tree / path)
    for name, files in documents.items():
        if entry.table:
            yield name, ((image, labels[image]) for image in files)
        else:
            yield (
                name,
                labelled_images(files) if entry.pairs else cut(files, work / "cut", crnn, tally),
            )


def write_line(source: Path, label: str, target: Path) -> None:
    with Image.open(source) as opened:
        image = opened.convert("L")
        if opened.has_transparency_data:
            paper = Image.new("L", opened.size, "white")
            image = Image.composite(image, paper, opened.convert("RGBA").getchannel("A"))
    image.thumbnail((image.width, TALLEST), Image.Resampling.LANCZOS)
    target.parent.mkdir(parents=True, exist_ok=True)
    image.save(target.with_suffix(".jpg"), quality=92)
    target.with_suffix(".gt.txt").write_text(label + "\n", "utf-8")


def hold_out(folder: Path, count: int) -> None:
    """By a hash of their names, so that a document's side does not depend on the others' lines."""
    documents = sorted(
        (folder / "train").iterdir(), key=lambda path: hashlib.sha256(path.name.encode()).digest()
    )
    for document in documents[:count]:
        (folder / "val").mkdir(exist_ok=True)
        document.rename(folder / "val" / document.name)


def build(entry: Set, out: Path, clones: Path | None, crnn: Path) -> Counter[str]:
    tally: Counter[str] = Counter()
    unfinished = out / f".{entry.name}"
    shutil.rmtree(unfinished, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        clone = clones / entry.repository if clones else download(entry, work / "clone")
        for document, lines in find_lines(entry, clone, work, crnn, tally):
            for number, (image, label) in enumerate(lines):
                mapped = map_label(label, entry)
                tally["lines" if mapped else "lines left out"] += 1
                if mapped:
                    write_line(image, mapped, unfinished / "train" / document / f"{number:05}")
    if not tally["lines"]:
        raise SystemExit(f"error: {entry.repository} gave no line")
    hold_out(unfinished, entry.validate)
    unfinished.rename(out / entry.name)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--clones", type=Path, help="has OWNER/NAME for each set, to read from")
    parser.add_argument("--sets", type=Path, default=HERE / "corpus.toml")
    parser.add_argument("--crnn", type=Path, default=HERE.parents[1] / "build/bin/crnn")
    given = parser.parse_args()
    out = given.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    for entry in (Set(**keys) for keys in tomllib.loads(given.sets.read_text("utf-8"))["set"]):
        if not (out / entry.name).exists():
            tally = build(entry, out, given.clones, given.crnn)
            counts = (f"{count} {what}" for what, count in sorted(tally.items()))
            print(f"{entry.repository}: {', '.join(counts)}", flush=True)


if __name__ == "__main__":
    main()
