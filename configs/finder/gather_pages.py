"""Gathers the real pages of ../base/corpus.toml into OUT/SET/{train,val}/DOCUMENT/.

Each scan becomes a grey JPEG that is no larger than the line finder needs. A set that OUT has is
not gathered again.
"""

import argparse
import re
import shutil
import statistics
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

BASE = Path(__file__).resolve().parents[1] / "base"
sys.path.append(str(BASE))
from build_corpus import Set, download, export, fit_page_to_scan, hold_out  # noqa: E402

LINE_HEIGHT = 30  # In pixels. The finder sees lines at about 24.
IMAGES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


def usual_height(xml: str) -> float:
    """The median of the lines' areas over their lengths, or 0 if the page has none."""
    heights = []
    for points in re.findall(
        r'(?s)<TextLine\b(?:(?!</TextLine).)*?(?:POINTS|points)="([^"]+)', xml
    ):
        outline = np.array(re.findall(r"[-\d.]+", points), np.float32).reshape(-1, 2)
        heights += [cv2.contourArea(outline) / max(1, *cv2.minAreaRect(outline)[1])]
    return statistics.median(heights) if heights else 0


def copy_page(page: Path, scans: list[Path], folder: Path) -> None:
    xml = page.read_text("utf-8")
    width = re.search(r'<Page\b[^>]*?\b(?:WIDTH|imageWidth)="([\d.]+)', xml)
    if not scans or not width or not (height := usual_height(xml)):
        return
    with Image.open(scans[0]) as image:
        across = min(image.width, round(float(width[1]) * LINE_HEIGHT / height))
        image.draft("L", (across, across * image.height // image.width))
        grey = ImageOps.exif_transpose(image).convert("L")
    grey.thumbnail((across, grey.height), Image.Resampling.BOX)
    folder.mkdir(parents=True, exist_ok=True)
    grey.save(folder / f"{page.stem}.jpg", quality=88)
    shutil.copyfile(page, folder / page.name)


def gather(entry: Set, out: Path, clones: Path | None) -> None:
    unfinished = out / f".{entry.name}"
    shutil.rmtree(unfinished, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        tree = Path(name) / "tree"
        clone = clones / entry.repository if clones else download(entry, Path(name) / "clone")
        paths = export(clone, entry.commit, tree)
        scans = defaultdict(list)
        for path in (tree / path for path in paths if path.lower().endswith(IMAGES)):
            scans[path.stem.removesuffix(".tif")].append(path)
        pages = [p for p in paths if re.fullmatch(entry.pages + r"(?<!\.chocomufin)\.xml", p)]
        stems = Counter(Path(page).stem for page in pages)
        for page in pages:
            if entry.foot_cut_off:
                fit_page_to_scan(tree / page)
            # Books may number their scans alike, and some lack a few.
            document, stem = entry.document_of(page), Path(page).stem
            own = [scan for scan in scans[stem] if stems[stem] == 1 or document in scan.parts]
            copy_page(tree / page, own, unfinished / "train" / document)
    hold_out(unfinished, entry.validate)
    unfinished.rename(out / entry.name)
    print(f"{entry.repository}: {len(list((out / entry.name).rglob('*.xml')))} pages", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--clones", type=Path, help="has OWNER/NAME for each set, to read from")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    for keys in tomllib.loads((BASE / "corpus.toml").read_text("utf-8"))["set"]:
        entry = Set(**keys)
        if not (entry.table or entry.pairs or (given.out / entry.name).exists()):
            gather(entry, given.out, given.clones)


if __name__ == "__main__":
    main()
