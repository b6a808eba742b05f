"""Writes the text that the base model's lines are rendered from: a file for each script.

Usage: write_text.py WORD_LISTS OUT SEED, where WORD_LISTS holds Tesseract's as LANGUAGE.txt.

The words are real and their order is random. Capitals, numbers and punctuation are added at about
their rates in books, and the rarer signs more often than that.
"""

import random
import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import wordfreq

# Thousands of words. Two letters name a list of wordfreq, and three one of Tesseract.
LANGUAGES = {
    "latin": "en:50 fr:45 de:25 deu:8 es:20 it:20 lat:20 pt:14 nl:10 pl:14 cs:12 hu:8 ro:6 sv:6 "
    "da:4 fi:4 tr:6 sh:4 sk:4 sl:2 lt:4 lv:4 is:3 ca:3",
    "cyrillic": "ru:80 uk:30 bg:12 mk:6 bel:10 srp:10 kaz:14 mon:4 tgk:4 kir:3",
    "greek": "el:40 grc:80",
}
LETTERS = {
    "latin": "a-zß-öø-ž\u0219\u021b",
    "cyrillic": "а-џґғҗқңүұҳҷһәӣөӯ",
    "greek": "ά-ώΐἀ-ὼᾀ-ᾴᾶᾷῂῃῄῆῇῒῖῢῤῥῦῲῳῴῶῷ",
}
ENDINGS = {",": 70, ".": 50, ";": 7, ":": 7, "?": 4, "!": 4, "-": 12, "...": 1, "*": 1, ".,": 2}
ENDINGS |= {" ;": 2, " :": 2, " !": 1, " ?": 1, " —": 4, " –": 1, " -": 2, "’": 1, "·": 1}
PAIRS = ["(_)", "(_)", "(_),", "[_]", "«_»", "« _ »", "“_”", "„_“", '"_"', "‘_’", "'_'"]
NUMBERS = ["#", "##", "##", "###", "1###", "1###", "20##", "#.#", "#,##", "##-##", "#/#", "##%"]
NUMBERS += ["(#)", "###.", "##:##", "# ###", "##°"]
SIGNS = list("&&§№$€£+=//#@_|<>{}†×")
RAREST = 6  # A letter that occurs less often could not be learnt.
STRAY_MARK = re.compile("[\u0300\u0302-\u036f]")  # Left behind by Greek capitals.


def draw_words(language: str, count: int, letters: str, lists: Path) -> list[str]:
    if len(language) == 2:
        # The power gives rare words, and so rare spellings, more than their share.
        weights = {w: f**0.85 for w, f in wordfreq.get_frequency_dict(language).items()}
    else:
        # These have no frequencies, and short words are the common ones.
        listed = (lists / f"{language}.txt").read_text().lower().split()
        weights = {word: max(len(word), 3) ** -2.0 for word in listed}
    spelt = re.compile(f"[{letters}]+('[{letters}]+)?")
    words = [word for word in weights if spelt.fullmatch(word) and len(word) < 18]
    drawn = random.choices(words, [weights[word] for word in words], k=count)
    return [respell(word, language) for word in drawn]


def respell(word: str, language: str) -> str:
    """Restores what the lists leave out, and now and then an older spelling."""
    word = re.sub(r"σ$", "ς", word)
    if language in ("fr", "it") and word[0] in "aeéiouh" and random.random() < 0.3:
        word = random.choice(["l", "l", "d", "d", "qu", "s", "n", "c"]) + "'" + word
    if language in ("fr", "lat", "deu") and random.random() < 0.08:
        word = re.sub(r"s(?=\w)", "ſ", word)
    if language == "lat" and random.random() < 0.5:
        word = word.replace("ae", "æ")
    if language == "ru" and random.random() < 0.12:
        word = re.sub(r"и(?=[аеийоюя])", "і", re.sub(r"([бвгдзклмнпрстхц])$", r"\1ъ", word))
        word = word.replace("е", "ѣ", 1).replace("ф", "ѳ", random.randrange(2))
    if language == "grc" and random.random() < 0.7:
        # Within a sentence, an acute on the last syllable is a grave.
        word = re.sub("\u0301([^αεηιουω]*)$", "\u0300\\1", unicodedata.normalize("NFD", word))
        word = unicodedata.normalize("NFC", word)
    if language == "kaz" and random.random() < 0.15:
        word = word.replace("ж", "җ").replace("х", "һ")  # As in Tatar, which has no list.
    if language in ("ru", "uk") and random.random() < 0.03:
        word = re.sub(r"([аеиоуыя])", "\\1\u0301", word, count=1)
    return word.replace("'", random.choice("'’"))


def capitals(word: str) -> str:
    """Greek ones go without accents."""
    bare = re.sub("(?<=[α-ω])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).upper()


def number() -> str:
    if random.random() < 0.1:
        return "".join(random.choice(part.split(",")) for part in (",X,XX,L,C", "I,II,IV,V,VI,IX"))
    return re.sub("#", lambda _: random.choice("0123456789"), random.choice(NUMBERS))


def punctuated(words: list[str]) -> str:
    """One sentence."""
    in_capitals = random.random() < 0.05
    tokens = []
    for i, word in enumerate(words):
        if in_capitals or random.random() < 0.01:
            word = capitals(word)
        elif i == 0 or random.random() < 0.08:
            word = word.capitalize()
        luck = random.random()
        if luck < 0.035:
            tokens.append(number())
        elif luck < 0.043:
            tokens.append(random.choice(SIGNS))
        elif luck < 0.055:
            tokens.append(word[0].upper() + ".")
        elif luck < 0.07:
            word += "-" + random.choice(words)
        elif luck < 0.1:
            word = random.choice(PAIRS).replace("_", word)
        if random.random() < 0.19:
            word += random.choices(list(ENDINGS), list(ENDINGS.values()))[0]
        tokens.append(word)
    return unicodedata.normalize("NFC", " ".join(tokens))


def write_script(script: str, lists: Path, out: Path) -> None:
    sentences = []
    for language, thousands in (entry.split(":") for entry in LANGUAGES[script].split()):
        words = draw_words(language, 1000 * int(thousands), LETTERS[script], lists)
        sentences += [punctuated(words[i : i + 12]) for i in range(0, len(words), 12)]
    counts = Counter("".join(sentences))
    unusable = {c for c in counts if counts[c] < RAREST or STRAY_MARK.match(c)}
    lines = (" ".join(w for w in line.split() if unusable.isdisjoint(w)) for line in sentences)
    (out / f"{script}.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    random.seed(int(sys.argv[3]))
    for name in LANGUAGES:
        write_script(name, Path(sys.argv[1]), Path(sys.argv[2]))
