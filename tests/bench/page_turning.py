"""How often the line finder cuts lines upside down, which line F1 does not show."""

import tempfile
from pathlib import Path

from PIL import Image

from page_files import upside_down
from printed_pages import in_another_script
from runs import ROOT, run_crnn

SCRIPTS = {
    "Scripts seen in a few fonts": "Balinese Cham Cherokee Coptic Glagolitic Gujarati Gurmukhi "
    "Javanese Kannada Khmer Lao Limbu Malayalam Myanmar Oriya Sinhala Telugu Tibetan Tifinagh Vai",
    "Unseen scripts": (ROOT / "configs/finder/unseen_scripts.txt").read_text(),
}


def wrong_share(images, degrees, finder):
    """Of the found lines' length, after turning upright images by 0 or 180 degrees."""
    with tempfile.TemporaryDirectory() as name:
        for i, image in enumerate(images):
            image.convert("L").rotate(degrees).save(f"{name}/{i}.tif")
        out = Path(name, "out")
        run_crnn(
            "predict", "base", name, "--pages", "--finder", finder, "--format", "alto", "-o", out
        )
        lines = [line for file in out.glob("*.xml") for line in upside_down(file)]
    wrong = sum(length for is_so, length in lines if is_so != (degrees == 180))
    return wrong / sum(length for _, length in lines)


def print_turning(sets, finder):
    print("| Lines cut upside down | On upright pages | On pages turned over |")
    pages = {name: list(map(Image.open, scans)) for name, scans in sets.items()}
    for name, scripts in SCRIPTS.items():
        pages[name] = [in_another_script(x, f"NotoS*{x}-Regular.ttf") for x in scripts.split()]
    for name, images in pages.items():
        cells = (f"{wrong_share(images, degrees, finder):.1%}" for degrees in (0, 180))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
