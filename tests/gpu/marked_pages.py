"""Draws pages of text, each with an ALTO file that marks its lines, for the line finder's stage."""

import random
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 800, 600


def write_page(image_file: Path, words: list[str], font_file: Path, rng: random.Random) -> None:
    size = rng.randint(18, 26)
    font = ImageFont.truetype(font_file, size)
    image = Image.new("L", (WIDTH, HEIGHT), 235)
    draw = ImageDraw.Draw(image)
    alto = Element("alto", xmlns="http://www.loc.gov/standards/alto/ns-v4#")
    source = SubElement(SubElement(alto, "Description"), "sourceImageInformation")
    SubElement(source, "fileName").text = image_file.name
    page = SubElement(SubElement(alto, "Layout"), "Page", WIDTH=str(WIDTH), HEIGHT=str(HEIGHT))
    block = SubElement(page, "TextBlock")
    for baseline in range(3 * size, HEIGHT - 2 * size, 2 * size):
        left, first = rng.randint(30, 90), rng.randrange(len(words) - 5)
        chosen = words[first : first + 5]
        while left + font.getlength(" ".join(chosen)) > WIDTH - 30:
            chosen.pop()
        text = " ".join(chosen)
        draw.text((left, baseline), text, 30, font, anchor="ls")
        length = round(font.getlength(text))
        box = {"HPOS": left, "VPOS": baseline - size, "WIDTH": length, "HEIGHT": 4 * size // 3}
        line = SubElement(block, "TextLine", {key: str(value) for key, value in box.items()})
        line.set("BASELINE", f"{left} {baseline} {left + length} {baseline}")
        SubElement(line, "String", CONTENT=text)
    image.save(image_file)
    ElementTree(alto).write(image_file.with_suffix(".xml"), encoding="utf-8")


def write_pages(folder: Path, text: Path, fonts: Path, counts: dict[str, int]) -> Path:
    """Fills a subfolder with so many pages for each of `counts`."""
    rng, words = random.Random(1), text.read_text("utf-8").split()
    font_files = sorted(fonts.glob("*.ttf"))
    for part, count in counts.items():
        (folder / part).mkdir(parents=True)
        for number in range(count):
            write_page(folder / part / f"{number}.png", words, rng.choice(font_files), rng)
    return folder
