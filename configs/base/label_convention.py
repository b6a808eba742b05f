"""Maps the labels of many sets to one convention: the characters that the eye sees.

- Text is NFC, with single spaces.
- A hyphen at a line's end is `-`, whatever its shape.
- An ellipsis is three full stops.
- Raised letters are plain letters.
- Print has `’` and keeps the long s. A hand or a typewriter has `'`, and a hand's long s is `s`.
- A line is left out if its label marks something as struck out, illegible or supplied.
"""

import re
import unicodedata
from dataclasses import dataclass

SAME_SHAPE = str.maketrans("¬⸗ӓӧӒӦᗅᗞᑕ\uf1acᵃᵇᶜᵈᵉᵒʳˢᵗϰϑ", "--äöÄÖADC;abcdeorstκθ")
# Alphabets of the 1930s have Latin letters for which transcribers typed Cyrillic ones.
LATIN_FOR_CYRILLIC = str.maketrans("ьЬвВєЄзәөӡ", "ƅƄʙBꞓꞒɜəɵʒ")
# In every set. A raised digit is `¹` in some, so a marked one could be mapped only by guessing.
MARKUP = re.compile(r"[<>⟦⟧⎀‸◌]|\^\d")
# Print has brackets of its own, but in a manuscript they are nearly always the editor's.
EDITORS_BRACKETS = re.compile(r"[\[\]]")
SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "MODIFIER", "COMBINING", "MASCULINE", "FEMININE")


@dataclass(frozen=True, kw_only=True)
class Habits:
    """How a set was transcribed."""

    kind: str  # handwriting, typewritten or print
    markup: str = ""  # A pattern for marks of its own, whose lines are left out.
    underlines_marked: bool = False  # By a `_` before each word.
    long_s_lost: bool = False  # Its print has the long s inside words, and its labels do not.
    cyrillic_stand_ins: bool = False


def is_learnable(character: str) -> bool:
    category = unicodedata.category(character)[0]
    return (
        unicodedata.name(character, "").startswith(SCRIPTS) if category in "LM" else category != "C"
    )


def map_label(label: str, habits: Habits) -> str | None:
    """None if the line cannot be mapped, or has no text."""
    label = unicodedata.normalize("NFC", " ".join(label.split())).translate(SAME_SHAPE)
    if MARKUP.search(label) or (habits.markup and re.search(habits.markup, label)):
        return None
    if habits.kind == "handwriting":
        if EDITORS_BRACKETS.search(label):
            return None
        label = label.replace("ſ", "s")
    if habits.underlines_marked:
        label = re.sub(r"_(?=[^\s_])", "", label)
    if habits.long_s_lost:
        label = re.sub(r"s(?=[^\W\d_])", "ſ", label)
    if habits.cyrillic_stand_ins:
        label = label.translate(LATIN_FOR_CYRILLIC)
        if re.search("[\u0400-\u04ff]", label):
            return None  # A real Cyrillic word, which that may have spoilt.
    label = re.sub("['’]", "’" if habits.kind == "print" else "'", label.replace("^", ""))
    label = re.sub(r"(?<=[^\W\d_])=$", "-", label.replace("…", "..."))
    label = unicodedata.normalize("NFC", " ".join(label.split()))
    return label if label and all(map(is_learnable, label)) else None
