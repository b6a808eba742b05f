"""Renders pages with exact lines into OUT/LAYOUT/, as JPEG and ALTO.

A page depends only on its number. One that OUT has is not rendered again.
"""

import argparse
import random
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path
from xml.sax.saxutils import quoteattr

import cv2
import numpy as np
import prose
import records
from scanning import Scan, age, capture, spread
from sheet import Points, Sheet
from surroundings import add_facing_page, add_scale
from type_case import TypeCase

# Each layout's share of the pages, and the further chance that it is in Latin script.
LAYOUTS: dict[Callable[[TypeCase], Sheet], tuple[int, float]] = {
    prose.book: (17, 0),
    prose.columns: (16, 0),
    prose.manuscript: (11, 0),
    prose.word_lists: (5, 0),
    prose.verse: (5, 0),
    prose.title_page: (6, 0),
    prose.plate: (5, 0),
    records.table: (10, 0.3),
    records.receipt: (16, 0.7),
    records.contents: (4, 0.3),
    records.form: (5, 0.3),
    records.screen: (7, 0.3),
}


def alto_of(scan: Scan, image: str) -> str:
    def listed(points: Points) -> str:
        return " ".join(f"{value:.1f}" for value in points.flat)

    height, width = scan.pixels.shape
    lines = "".join(
        f'<TextLine BASELINE="{listed(line.baseline)}">'
        f'<Shape><Polygon POINTS="{listed(line.outline)}"/></Shape>'
        f"<String CONTENT={quoteattr(line.text)}/></TextLine>\n"
        for line in scan.lines
    )
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>'
        f"<sourceImageInformation><fileName>{image}</fileName></sourceImageInformation>"
        f'</Description><Layout><Page WIDTH="{width}" HEIGHT="{height}"><PrintSpace><TextBlock>\n'
        f"{lines}</TextBlock></PrintSpace></Page></Layout></alto>\n"
    )


def render(number: int, fonts: Path, out: Path) -> None:
    rng = random.Random(number)
    (layout,) = rng.choices(list(LAYOUTS), [share for share, _ in LAYOUTS.values()])
    file = out / layout.__name__ / f"{number:05}.xml"
    if file.exists():
        return
    case, is_clean = (
        TypeCase(rng, fonts, LAYOUTS[layout][1]),
        layout is records.screen or rng.random() < 0.15,
    )

    def page() -> Scan:
        sheet = layout(case)
        pixels = np.asarray(sheet.image)
        return Scan(pixels if is_clean else age(rng, pixels), sheet.lines)

    scan = page()
    is_bound = layout in (prose.book, prose.manuscript) and not is_clean
    if layout is prose.book and rng.random() < 0.15:
        scan = spread(rng, scan, page())
    elif is_bound and rng.random() < 0.4:
        add_facing_page(rng, scan, page())
    if (is_bound or layout is prose.plate) and rng.random() < 0.35:
        add_scale(rng, scan)
    if not is_clean:
        capture(rng, scan)
    if not scan.lines:
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    image = file.with_suffix(".jpg")
    cv2.imwrite(
        image, scan.pixels, [cv2.IMWRITE_JPEG_QUALITY, 95 if is_clean else rng.randint(45, 90)]
    )
    file.with_suffix(".part").write_text(alto_of(scan, image.name), "utf-8")
    file.with_suffix(".part").rename(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="has a folder of fonts for each style or script")
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("pages", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first page's number")
    given = parser.parse_args()
    cv2.setNumThreads(0)
    numbers = range(given.first, given.first + given.pages)
    with Pool() as pool:
        pool.starmap(render, ((number, given.fonts, given.out) for number in numbers), 20)


if __name__ == "__main__":
    main()
