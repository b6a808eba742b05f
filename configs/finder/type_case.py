"""The fonts and words that pages are set with, in many scripts."""

import random
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import wordfreq
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont, ImageOps

# How many pages in a hundred have each script, and its languages in wordfreq. A range of code
# points stands for a script that has no word list.
SCRIPTS: dict[str, tuple[float, list[str] | range]] = {
    "latin": (45, ["en", "en", "en", "fr", "de", "es", "pl", "vi", "ms", "tr"]),
    "cyrillic": (15, ["ru", "ru", "uk", "bg"]),
    "greek": (6, ["el"]),
    "arabic": (11, ["ar", "ar", "fa", "ur"]),
    "hebrew": (3, ["he"]),
    "devanagari": (5, ["hi"]),
    "bengali": (1.5, ["bn"]),
    "tamil": (1, ["ta"]),
    "han": (6, ["zh", "zh", "ja"]),
    "hangul": (1.5, ["ko"]),
    "thai": (1, range(0xE01, 0xE2F)),
    "georgian": (1, range(0x10D0, 0x10F1)),
    "armenian": (1, range(0x561, 0x587)),
    "ethiopic": (1, range(0x1200, 0x1248)),
    "syriac": (1, range(0x715, 0x72D)),
}
# The chance of one of about a hundred further scripts, whose letters are taken from a font.
OTHER_SCRIPTS = 0.25
RIGHT_TO_LEFT = {"arabic", "hebrew", "syriac"}
ALPHABETS = {"latin", "cyrillic", "greek"}
NUMBERS = [
    "#",
    "#",
    "#",
    "##",
    "##",
    "###",
    "####",
    "#.##",
    "##.##",
    "##,##",
    "###.##",
    "##/##/####",
    "##:##",
]
CODES = ["#############", "##-########", "(######-X)", "#.#%", "$#.##", "-#.##", "#x", "##.-"]


@cache
def words_of(language: str | range) -> list[str]:
    """A word is there about as often as a text would have it."""
    rng = random.Random(str(language))
    if isinstance(language, range):
        return ["".join(map(chr, rng.choices(language, k=rng.randint(2, 8)))) for _ in range(3000)]
    words = wordfreq.top_n_list(language, 4000)
    script = unicodedata.name(words[0][0]).split()[0]
    if language != "ja":
        words = [word for word in words if unicodedata.name(word[0], "?").startswith(script)]
    return rng.choices(words, [1 / (rank + 30) for rank in range(len(words))], k=6000)


@cache
def characters_of(file: Path) -> frozenset[int]:
    return frozenset(TTFont(file, fontNumber=0, lazy=True).getBestCmap() or ())


def letters_of(file: Path, categories: str = "Lo Ll") -> list[str]:
    """Those that are not Latin, Greek or Cyrillic."""
    beyond = (chr(code) for code in sorted(characters_of(file)) if code > 0x530)
    return [c for c in beyond if unicodedata.category(c) in categories.split()]


def words_in_font(file: Path, rng: random.Random) -> list[str]:
    """Random syllables. The first marks of a script are its common vowel signs."""
    letters, marks = letters_of(file)[:60], letters_of(file, "Mn Mc")[:16]
    marked = rng.uniform(0, 0.6) if marks else 0

    def syllable() -> str:
        return rng.choice(letters) + (rng.choice(marks) if rng.random() < marked else "")

    return ["".join(syllable() for _ in range(rng.randint(1, 6))) for _ in range(130)]


@cache
def fonts_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix in (".ttf", ".otf", ".ttc"))


@lru_cache(64)
def open_font(file: Path, em: int, is_shaped: bool) -> ImageFont.FreeTypeFont:
    layout = ImageFont.Layout.RAQM if is_shaped else ImageFont.Layout.BASIC
    return ImageFont.truetype(file, em, layout_engine=layout)


def draw_invented_letter(
    mask: Image.Image, x: float, y: float, letter: str, font: ImageFont.FreeTypeFont, script: int
) -> None:
    """Draws a known letter, which each invented script mirrors or turns in its own way."""
    rng = random.Random(f"{script}{letter}")
    body = -font.getbbox("X" if letter.isupper() else "x", anchor="ls")[1]
    glyph = Image.new("L", (round(font.getlength(letter) + 2 * font.size), round(3 * font.size)))
    corner = font.size, round((glyph.height + body) / 2)
    ImageDraw.Draw(glyph).text(corner, letter, 255, font, "ls")
    if rng.random() < 0.5:
        glyph = ImageOps.mirror(glyph)
    if rng.random() < random.Random(script).uniform(0.4, 0.9):
        glyph = ImageOps.flip(glyph)
    mask.paste(255, (round(x - corner[0]), round(y - corner[1])), glyph)


@lru_cache(4096)
def draw_word(
    font: ImageFont.FreeTypeFont,
    word: str,
    spacing: float,
    stretch: float,
    slant: float,
    invented: int,
    is_flipped: bool,
) -> tuple[Image.Image, tuple[float, float], float]:
    """Its ink, the ink's offset from the start of its baseline, and its length."""
    pieces = list(word) if spacing or invented else [word]
    lengths = [font.getlength(piece) + spacing for piece in pieces]
    left, top, right, bottom = font.getbbox(word, anchor="ls")
    if invented:
        body = -font.getbbox("x", anchor="ls")[1]
        top, bottom = min(top, -body - bottom), max(bottom, -body - top)
    margin = abs(slant) * font.size
    size = round(right - left + spacing * len(word) + 2 * margin) + 2, max(1, round(bottom - top))
    mask, x = Image.new("L", size), margin - left
    for piece, length in zip(pieces, lengths, strict=True):
        if invented and piece.isalpha():
            draw_invented_letter(mask, x, -top, piece, font, invented)
        else:
            ImageDraw.Draw(mask).text((x, -top), piece, 255, font, "ls")
        x += length
    if is_flipped:
        mask, top = ImageOps.flip(mask), -0.6 * font.size - bottom
    if stretch != 1 or slant:
        size = max(1, round(size[0] * stretch)), size[1]
        shear = (1 / stretch, slant, slant * top, 0, 1, 0)
        mask = mask.transform(size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)
    return mask, ((left - margin) * stretch, top), (sum(lengths) - spacing) * stretch


@dataclass(frozen=True)
class Style:
    file: Path
    em: float
    script: str
    invented: int = 0  # If not 0, the number of an invented script that replaces the alphabet.
    is_flipped: bool = False  # From top to bottom, which makes another script of it.
    ink: int = 0
    capitals: bool = False
    spacing: float = 0  # Between letters, in ems.
    loose: float = 0  # Added between words, in ems.
    stretch: float = 1
    slant: float = 0
    by_hand: bool = False
    marked: float = 0.004  # The fraction of lines that are underlined or struck out.

    @property
    def font(self) -> ImageFont.FreeTypeFont:
        return open_font(self.file, round(self.em), self.script not in ALPHABETS)

    @property
    def space(self) -> float:
        if self.script == "han":
            return 0
        return self.length(" ") + max(self.loose, 2 * self.spacing) * self.em

    def scaled(self, factor: float) -> "Style":
        return replace(self, em=max(7, self.em * factor))

    def has(self, text: str) -> bool:
        return characters_of(self.file).issuperset(map(ord, text))

    def drawn(self, word: str) -> tuple[Image.Image, tuple[float, float], float]:
        word = word.upper() if self.capitals and self.has(word.upper()) else word
        spacing = self.spacing * self.em
        return draw_word(
            self.font, word, spacing, self.stretch, self.slant, self.invented, self.is_flipped
        )

    def ink_of(self, word: str) -> tuple[Image.Image, tuple[float, float]]:
        return self.drawn(word)[:2]

    def length(self, word: str) -> float:
        return self.drawn(word)[2]

    def width_of(self, words: list[str]) -> float:
        return sum(map(self.length, words)) + self.space * (len(words) - 1)

    def fitting(self, words: list[str], width: float) -> list[str]:
        count = len(words)
        while count and self.width_of(words[:count]) > width:
            count -= 1
        return words[:count]


class TypeCase:
    """One page's script and language. `folder` has a folder of fonts for each style or script."""

    def __init__(self, rng: random.Random, folder: Path, latin: float = 0) -> None:
        """`latin` is a further chance of that script."""
        self.rng, self.folder = rng, folder
        (script,) = rng.choices(list(SCRIPTS), [weight for weight, _ in SCRIPTS.values()])
        self.script = "latin" if rng.random() < latin else script
        self.only_font: Path | None = None
        if rng.random() < OTHER_SCRIPTS * (1 - latin):
            self.script, self.only_font = "other", rng.choice(fonts_in(folder / "other"))
            every = words_in_font(self.only_font, rng)
        else:
            languages = SCRIPTS[self.script][1]
            every = words_of(languages if isinstance(languages, range) else rng.choice(languages))
        # A few words, used again and again, are drawn only once.
        self.vocabulary = [self.dressed(word) for word in rng.sample(every, 130)]
        if self.script in ALPHABETS and rng.random() < 0.4:
            # A line must not end at these, though they leave a wide gap in it.
            self.vocabulary += rng.choices("——–-:;?!«»&", k=rng.randint(2, 10))
        self.right_to_left = self.script in RIGHT_TO_LEFT
        # Users bring scripts that the network has not seen. It must not turn their pages over.
        is_invented = self.script in ALPHABETS and not latin and rng.random() < 0.2
        self.invented = rng.randint(1, 10**9) if is_invented else 0
        self.is_flipped = self.script == "other" and rng.random() < 0.25

    def dressed(self, word: str) -> str:
        word = word.capitalize() if self.script in ALPHABETS and self.rng.random() < 0.15 else word
        signs = "，。" if self.script == "han" else ",,,..;:" * (self.script in ALPHABETS)
        return word + self.rng.choice(signs) if signs and self.rng.random() < 0.15 else word

    def style(self, kinds: str, em: float) -> Style:
        """`kinds` names the folders to choose from, for the scripts that have several."""
        kind = self.rng.choice(kinds.split())
        letters = "".join(self.vocabulary[:25])
        for attempt in range(200):
            folder = (
                self.script if self.script not in ALPHABETS else kind if attempt < 60 else "serif"
            )
            file = self.only_font or self.rng.choice(fonts_in(self.folder / folder))
            style = Style(file, em, self.script, self.invented, self.is_flipped)
            if style.has(letters):
                break
        if kind == "handwriting":
            return replace(
                style,
                by_hand=True,
                slant=self.rng.uniform(-0.1, 0.3),
                stretch=self.rng.uniform(0.8, 1.3),
            )
        return (
            replace(style, stretch=self.rng.uniform(0.7, 1.2))
            if self.rng.random() < 0.12
            else style
        )

    def words(self, count: int, style: Style) -> list[str]:
        count *= 2 if self.script == "han" else 1
        return [word for word in self.rng.choices(self.vocabulary, k=count) if style.has(word)]

    def number(self, style: Style, pattern: str = "") -> list[str]:
        pattern = pattern or self.rng.choice(NUMBERS + CODES)
        # A quantity is most often 1, which is also the easiest to miss.
        digits = "0123456789" + "1" * 6 * (pattern == "#")
        text = "".join(self.rng.choice(digits) if c == "#" else c for c in pattern)
        return [text] if style.has(text) else self.words(1, style)[:1]

    def phrase(self, most: int, style: Style) -> list[str]:
        """A few words, perhaps with numbers and codes among them."""
        words = self.words(self.rng.randint(1, most), style)
        while self.rng.random() < 0.25:
            at = self.rng.randint(0, len(words))
            words[at:at] = self.number(style)
        return words
