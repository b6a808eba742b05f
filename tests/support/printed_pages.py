"""Pages of known text and layout, drawn by Pillow."""

import functools
import random
import unicodedata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from runs import ROOT

ENGLISH = (
    "the people have pages and not lines so every reader must find them first when an old book "
    "comes from its shelf with notes along margins under headings between narrow columns"
)
RUSSIAN = "люди читают старые книги каждый вечер когда город уже спит после долгого дня"
PITCH = 46


@functools.cache
def font(size, name="DejaVuSerif.ttf"):
    places = [*ROOT.glob(f".env/*/fonts/{name}"), *Path("/usr/share/fonts").rglob(name)]
    return ImageFont.truetype(places[0], size)


class Sheet:
    """`lines` holds each line's text and box, in reading order."""

    def __init__(self, seed=1, words=ENGLISH, size=(1400, 1100), face="DejaVuSerif.ttf"):
        self.image, self.face = Image.new("L", size, 235), face
        self.random, self.words, self.lines = random.Random(seed), words.split(), []

    def line(self, text, x, y, size=28):
        draw, style = ImageDraw.Draw(self.image), {"font": font(size, self.face), "anchor": "ls"}
        draw.text((x, y), text, 30, **style)
        self.lines.append((text, draw.textbbox((x, y), text, **style)))

    def column(self, x, y, width, count, size=28):
        for i in range(count):
            words = []
            for word in self.random.sample(self.words, len(self.words)):
                if font(size, self.face).getlength(" ".join([*words, word])) < width:
                    words.append(word)
            self.line(" ".join(words), x, y + PITCH * i, size)
        return self

    def text(self):
        return " ".join(text for text, _ in self.lines)

    def save(self, path, degrees=0):
        self.image.rotate(degrees, Image.BICUBIC, expand=True, fillcolor=235).save(path)
        return path


def plain(seed=1, words=ENGLISH):
    return Sheet(seed, words, (900, 520)).column(80, 100, 740, 8)


def in_another_script(script, font_name):
    """Ten lines of random words, in the letters whose Unicode names start with `script`."""
    face, rng = font(26, font_name), random.Random(1)
    letters = [
        letter
        for letter in map(chr, range(0x500, 0x20000))
        if unicodedata.category(letter) in ("Lo", "Ll")
        and unicodedata.name(letter, "").replace(" ", "").startswith(script.upper())
        and bytes(face.getmask(letter)) != bytes(face.getmask("\uffff"))
    ][:32]
    image = Image.new("L", (900, 620), 235)
    for y in range(100, 100 + 10 * PITCH, PITCH):
        text = ""
        while face.getlength(text) < 620:
            text += "".join(rng.choices(letters, k=rng.randint(2, 6))) + " "
        ImageDraw.Draw(image).text((60, y), text, 30, face, "ls")
    return image


def two_columns(seed=1):
    sheet = Sheet(seed)
    sheet.line("A heading that runs across both columns", 220, 110, 44)
    sheet.column(100, 220, 570, 14).column(720, 220, 570, 14)
    return sheet.column(100, 920, 1190, 2)


def with_notes(seed=1):
    return Sheet(seed).column(100, 150, 880, 16).column(1020, 334, 260, 3, 22)
