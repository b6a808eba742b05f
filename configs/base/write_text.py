"""Writes the text that the base model's lines are rendered from, and the model's charset.

Usage: write_text.py WORD_LISTS REAL_LINES OUT, where WORD_LISTS has Tesseract's as LANGUAGE.txt.

The words are real and their order is random. A language's words stand together, so that a rendered
line keeps to one. Capitals, numbers and punctuation are added at about their rates in books, and
the rarer signs more often than that.
"""

import random
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import spelling
import wordfreq
from languages import Language, all_languages

# Thousands of words. Two letters name a list of wordfreq, and three one of Tesseract.
LISTS = {
    "Latn": "en:130 fr:45 de:25 deu:10 es:25 it:20 lat:20 pt:16 vi:22 nl:10 pl:14 cs:12 hu:8 ro:6 "
    "sv:6 da:4 nb:3 fi:5 tr:8 sh:4 sk:4 sl:3 lt:4 lv:4 is:3 ca:3 id:5 ms:3 aze:3 est:2 cym:1 "
    "epo:1 gle:1 mlt:1 sqi:1 yor:1",
    "Cyrl": "ru:150 uk:32 bg:12 mk:6 bel:10 srp:12 kaz:12 mon:4 tgk:4 kir:3",
    "Grek": "el:50 grc:80",
}
# Those that are written again in an older spelling.
OLDER: dict[str, list[tuple[str, int, Callable[[str], str]]]] = {
    "Latn": [(code, 5, spelling.with_long_s) for code in ("en", "fr", "lat", "deu")],
    "Cyrl": [("ru", 45, spelling.before_1918)],
    "Grek": [],
}
# These get a file of their own too, so that base.yaml can weight them. The real lines have almost
# no English handwriting, and Vietnamese has 134 letters that differ only in small marks.
OWN_FILES = {"english": ("en", 150), "vietnamese": ("vi", 60)}
WORDS_OF_EACH_LANGUAGE = {"Latn": 350, "Cyrl": 600, "Grek": 300}
LATIN_SHARE = {"grc": 0.25}  # Of the words among Cyrillic or Greek ones. Commentaries mix freely.
USUAL_LATIN_SHARE = 0.03
RUSSIAN_SHARE = 0.008  # Of the words among Latin ones, as in a dictionary or a bibliography.
# Written in Latin letters in any language. Most look Cyrillic or Greek, so they must be known.
ABBREVIATIONS = "OK PC TV IT HP XP PR HR CEO ATM MAC TCP HTTP MP3 CD DVD SMS PDF USB GPS BMW KIA"
ABBREVIATION_SHARE = 0.016

ENDINGS = {",": 70, ".": 50, ";": 7, ":": 7, "?": 4, "!": 4, "-": 14, "...": 2, "*": 1, ".,": 2}
ENDINGS |= {" ;": 2, " :": 2, " !": 1, " ?": 1, " —": 5, "—": 2, " –": 1, " -": 2, "’": 1, "·": 1}
PAIRS = ["(_)", "(_)", "(_),", "[_]", "«_»", "«_»,", "« _ »", "“_”", "„_“", '"_"', "‘_’", "'_'"]
PAIRS += ["“_", "_,”", "_.”", '"_', "«_", "_».", "_]", "‹_›", "¿_?", "¡_!"]
NUMBERS = ["#", "##", "##", "###", "1###", "1###", "20##", "#.#", "#,##", "##-##", "#/#", "##%"]
NUMBERS += ["(#)", "###.", "##:##", "# ###", "##°", "##,", "#)", "##–##", "1###–1###"]
SIGNS = "&&&§№$€£¥¢₽₴₹+=//\\#@_|<>{}†×±©®™~^`•½¼¾¶≤≥≠≈→÷‰··"
RAISED_DIGITS = "⁰¹¹²²³³⁴⁵⁶⁷⁸⁹"  # The marks of footnotes.
# What word lists lack, where the shapes alone mislead: `I` looks like `l`, `б` like 6 and `О` like
# 0. `_` is a word, `#` a digit, and `@` a capital that Cyrillic has too.
TERMS = {
    "Latn": "1st,#1st,2nd,3rd,#th,1#th,1er,#e,1#e,# μm,## μg,## kΩ,_-α,β-_,γ-_,α,β,γ,π,Δ,Ω,H₂O,CO₂,"
    "NH₃,CH₄,x₁,t₀,I,II,II,III,(i),(ii),(iii),AI,API,ID,UI,FBI,PIN,IBAN,McI_,_In,McD_,#,@#,#@,@#@,"
    "@#@@,#@#,@#@#,@@#",
    "Cyrl": "1###г.,20##г.,###р.,##к.,#б,##а,#Б,##А,#в,#-й,##-го,##-е,#кг,##м,##см,#шт.,д. #,"
    "кв. ##,ул.,пр.,стр. ##,т.е.,т.д.,б/н,##-ФЗ,ООО,ООО,ОАО,ЗАО,АО,ИНН,ОГРН,НДС,СССР,РСФСР,ВОЗ,"
    "ТОВ,_-##М,#,#,#,#,#,#,#,#.,##,#а,#шт,##кг,###г,##мм,#л,№#,№ #,№###,гл. #,с. #",
    "Grek": "_·,_·,_·,_·,_·,_·,_·,_·,#ο,#η,##ος,#α,κ.,σ. ##,π.Χ.,μ.Χ.,Α.Ε.,ΑΦΜ,ΦΠΑ,ΟΤΕ,#,##ο",
}
RAREST = 8  # A character that occurs less often in real labels could not be learnt.


def draw_words(code: str, count: int, letters: set[str], lists: Path) -> list[str]:
    if len(code) == 2:
        # The power gives rare words, and so rare spellings, more than their share.
        weights = {w: f**0.8 for w, f in wordfreq.get_frequency_dict(code).items()}
    else:
        # These have no frequencies, and short words are the common ones.
        listed = unicodedata.normalize("NFC", (lists / f"{code}.txt").read_text().lower()).split()
        weights = {word: max(len(word), 3) ** -2.0 for word in listed}
    known = letters | {"'"}
    words = [w for w in weights if known.issuperset(w) and w[0].isalpha() and len(w) < 18]
    drawn = random.choices(words, [weights[word] for word in words], k=count)
    return [spelling.as_printed(word, code) for word in drawn]


def words_of(language: Language) -> list[str]:
    """Its sample's words, and then each of its letters put into some, since a sample lacks many."""
    letters = sorted(letter for letter in language.letters if letter[0].isalpha())
    count = WORDS_OF_EACH_LANGUAGE[language.script]
    made_up = ["".join(random.choices(letters, k=random.randint(3, 8))) for _ in range(count)]
    has_sample = len(set(language.words)) >= 20
    known = sorted(set(language.words)) if has_sample else made_up
    words = random.choices(known, k=count if has_sample else count // 4)
    for letter in sorted(language.letters):
        if not letter.isascii() and letter not in "".join(words):
            for word in random.choices(known, k=6):
                place = random.randint(1, len(word))
                words.insert(random.randrange(len(words)), word[:place] + letter + word[place:])
    return words


def with_digits(pattern: str, digits: str = "0123456789") -> str:
    return re.sub("#", lambda _: random.choice(digits), pattern)


def term(pattern: str, word: str) -> str:
    """The digits that look like letters are the commonest in it."""
    pattern = re.sub("@", lambda _: random.choice("ABCEHKMPTX"), pattern)
    return with_digits(pattern, "0123456789" + "0333").replace("_", word)


def number() -> str:
    if random.random() < 0.1:
        return "".join(random.choice(part.split(",")) for part in (",X,XX,L,C", "I,II,IV,V,VI,IX"))
    return with_digits(random.choice(NUMBERS))


def punctuated(words: list[str], plain: bool = False, code: str = "") -> Iterator[str]:
    starts_sentence = True
    for word in words:
        luck = random.random()
        # Where there is a dotless i, the other keeps its dot as a capital.
        dotted = word.replace("i", "İ") if code in ("tr", "aze") else word
        if luck < 0.015:
            word = spelling.capitals(dotted)
        # A word of one letter takes a capital only where a book would give it one. Otherwise the
        # Ukrainian `З` is commoner among words than a 3.
        elif starts_sentence if len(word) == 1 else luck < 0.17:
            word = (dotted[0] + word[1:]).capitalize()
        luck = 1 if plain else random.random()
        if luck < 0.035:
            yield number()
        elif luck < 0.043:
            yield random.choice(SIGNS)
        elif luck < 0.058:
            yield word[0].upper() + "."
        elif luck < 0.073:
            word += "-" + random.choice(words)
        elif luck < 0.11:
            word = random.choice(PAIRS).replace("_", word)
        if random.random() < 0.19:
            word += (
                random.choice(",,,.:")
                if plain
                else random.choices(*zip(*ENDINGS.items(), strict=True))[0]
            )
        if not plain and random.random() < 0.006:
            word += "".join(random.choices(RAISED_DIGITS, k=random.randint(1, 2)))
        starts_sentence = word.endswith((".", "?", "!"))
        yield word


def with_terms(words: Iterable[str], script: str) -> Iterator[str]:
    terms = TERMS[script].split(",")
    for word in words:
        yield word
        is_in_script = word.isascii() == (script == "Latn")
        if is_in_script and word.isalpha() and random.random() < 0.03:
            yield term(random.choice(terms), word)


def with_foreign_words(words: list[str], foreign: list[str], share: float) -> Iterator[str]:
    for word in words:
        yield word
        while random.random() < share:
            yield random.choice([str.lower, str.lower, str.capitalize, str.capitalize, str.upper])(
                random.choice(foreign)
            )
        if share == USUAL_LATIN_SHARE and random.random() < ABBREVIATION_SHARE:
            yield random.choice(ABBREVIATIONS.split())


def passages(
    script: str, languages: list[Language], lists: Path
) -> Iterator[tuple[str, list[str]]]:
    letters = set("".join(letter for language in languages for letter in language.letters))
    for code, thousands in (entry.split(":") for entry in LISTS[script].split()):
        yield code, draw_words(code, 1000 * int(thousands), letters, lists)
    for code, amount, respell in OLDER[script]:
        yield code, list(map(respell, draw_words(code, 1000 * amount, letters, lists)))
    for language in languages:
        yield language.code, words_of(language)


def with_every_capital(words: list[str]) -> list[str]:
    """Adds, beside a word with a letter whose capital is missing, that word from the capital on."""
    present = set("".join(words))
    missing = {
        c for c in present if c.isalpha() and len(c.upper()) == 1 and c.upper() not in present
    }
    result = []
    for word in words:
        result.append(word)
        for letter in sorted(missing.intersection(word)):
            result.append(word[word.index(letter) :].capitalize())
            missing.remove(letter)
    return result


def write(words: list[str], file: Path) -> set[str]:
    """Gives the file's characters."""
    rows = (" ".join(words[i : i + 12]) for i in range(0, len(words), 12))
    text = unicodedata.normalize("NFC", "\n".join(rows) + "\n")
    file.write_text(text)
    return set(text) - {"\n"}


def write_own_files(languages: list[Language], lists: Path, out: Path) -> set[str]:
    characters: set[str] = set()
    for name, (code, thousands) in OWN_FILES.items():
        letters = set("".join(next(x for x in languages if x.code == code).letters))
        words = draw_words(code, 1000 * thousands, letters, lists)
        characters |= write(list(with_terms(punctuated(words), "Latn")), out / f"{name}.txt")
    return characters


def write_marked_capitals(characters: set[str], out: Path) -> None:
    """Running text has so few capitals such as Ś and Ỗ that they would be read as small letters."""
    words = "".join((out / f"{name}.txt").read_text() for name in ("latin", "vietnamese")).split()
    latin = (word for word in words if word.isalpha() and not re.search("[Ѐ-ӿ]", word))
    capitals = map(spelling.capitals, latin)
    marked = [word for word in capitals if not word.isascii() and characters.issuperset(word)]
    write(marked, out / "capitals.txt")


def write_all(lists: Path, real: Path, out: Path) -> None:
    ascii_letters = set("abcdefghijklmnopqrstuvwxyz")
    latin = [
        w
        for code in ("en", "en", "lat", "de")
        for w in draw_words(code, 5000, ascii_letters, lists)
    ]
    latin = [word for word in latin if len(word) > 2]
    russian = draw_words("ru", 40_000, set("абвгдеёжзийклмнопрстуфхцчшщъыьэюя"), lists)
    # A short one may look wholly Latin.
    long_russian = [word for word in russian if len(word) > 3]
    languages = all_languages()
    characters: set[str] = set()
    for script, name in [("Latn", "latin"), ("Cyrl", "cyrillic"), ("Grek", "greek")]:
        words: list[str] = []
        for code, own in passages(script, [x for x in languages if x.script == script], lists):
            if script == "Latn":
                mixed = with_foreign_words(own, long_russian, RUSSIAN_SHARE)
            else:
                mixed = with_foreign_words(own, latin, LATIN_SHARE.get(code, USUAL_LATIN_SHARE))
            passage = punctuated(list(mixed), code=code)
            words += with_terms(passage, script)
        characters |= write(with_every_capital(words), out / f"{name}.txt")
    slavonic = [spelling.church_slavonic(word) for word in russian if word.isalpha()]
    characters |= write(list(punctuated(slavonic, plain=True)), out / "slavonic.txt")
    characters |= write_own_files(languages, lists, out)
    write_marked_capitals(characters, out)

    labels = Counter("".join(file.read_text() for file in real.glob("*/train/*/*.gt.txt")))
    characters |= {c for c, count in labels.items() if count >= RAREST and c != "\n"}
    (out / "charset.txt").write_text("".join(sorted(characters)) + "\n")


if __name__ == "__main__":
    random.seed(1)
    write_all(*map(Path, sys.argv[1:4]))
