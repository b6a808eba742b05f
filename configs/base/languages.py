"""The world's written languages, with their letters and some words.

They are CLDR's, through ICU. CLDR has few of the languages written in Cyrillic, so the others come
from Google's gflanguages, which also has a sample text for most. Run as a script, this prints
data/text/language_table.inc.
"""

import re
import unicodedata
from dataclasses import dataclass, field

import gflanguages
import icu

MOST_LETTERS = 400  # Chinese, Japanese, Korean and Yi have too many to list.
# These letters cannot be told from quotation marks.
AS_SEEN = str.maketrans("ʼʻʽˮꞌꞋ", "’‘‘”''")


@dataclass
class Language:
    code: str  # Of ISO 639.
    script: str  # Of ISO 15924.
    name: str
    letters: set[str]  # Small ones, each perhaps with marks that do not compose.
    words: list[str] = field(default_factory=list)


def letters_among(exemplars: list[str], script: str) -> set[str]:
    def belongs(letter: str) -> bool:
        own = icu.Script.getScript(letter[0]).getShortName()
        return unicodedata.category(letter[0])[0] in "LM" and own in (script, "Zinh")

    forms = (
        unicodedata.normalize("NFC", x.strip("{}◌").translate(AS_SEEN).lower()) for x in exemplars
    )
    return {form for form in forms if form and belongs(form)}


def words_of(text: str, letters: set[str]) -> list[str]:
    text = unicodedata.normalize("NFC", text.translate(AS_SEEN).lower())
    known = set("".join(letters)) | set("’‘'-")
    return [word for word in re.split(r"[\s.,;:!?()«»“”]+", text) if word and set(word) <= known]


def cldr_languages() -> dict[tuple[str, str], Language]:
    found: dict[tuple[str, str], Language] = {}
    places = [icu.Locale("und", country) for country in icu.Locale.getISOCountries()]
    for tag in sorted(icu.Locale.getAvailableLocales()):
        locale = icu.Locale(tag)
        locale.addLikelySubtags()
        code, script = locale.getLanguage(), locale.getScript()
        if (code, script) in found:
            continue
        letters = letters_among(list(icu.LocaleData(tag).getExemplarSet(0, 0)), script)
        names = " ".join(place.getDisplayCountry(locale) for place in places)
        name = locale.getDisplayLanguage(icu.Locale("en"))
        words = [word for word in words_of(names, letters) if len(word) > 2]
        found[code, script] = Language(code, script, name, letters, words)
    return found


def older_languages(found: dict[tuple[str, str], Language]) -> list[Language]:
    greek, russian = found["el", "Grek"], found["ru", "Cyrl"]
    extended = [c for c in map(chr, range(0x1F00, 0x1FFD)) if c.islower() and c.isalpha()]
    # Not the marks of length, which only dictionaries print.
    polytonic = letters_among(extended, "Grek") - set("ᾰᾱῐῑῠῡ")
    return [
        Language("grc", "Grek", "Ancient Greek", greek.letters | polytonic, list(greek.words)),
        Language("la", "Latn", "Latin", found["en", "Latn"].letters | set("æœëāēīōū")),
        Language("ru-petr1708", "Cyrl", "Russian before 1918", russian.letters | set("іѣѳѵ")),
    ]


def all_languages() -> list[Language]:
    found = cldr_languages()
    found |= {(older.code, older.script): older for older in older_languages(found)}
    for entry in gflanguages.LoadLanguages().values():
        key = entry.language, entry.script
        if key not in found and entry.script == "Cyrl" and entry.exemplar_chars.base:
            letters = letters_among(entry.exemplar_chars.base.split(), entry.script)
            found[key] = Language(*key, re.sub(r"[,(].*", "", entry.name).strip(), letters)
        if key in found:
            sample = " ".join(text for _, text in entry.sample_text.ListFields())
            found[key].words += words_of(sample, found[key].letters)
    return [x for _, x in sorted(found.items()) if 0 < len(x.letters) <= MOST_LETTERS]


def table_row(language: Language) -> str:
    letters = "".join(sorted(set("".join(language.letters))))
    # Escaped, since a mark or a right-to-left letter would garble its row in an editor.
    if language.script not in ("Latn", "Cyrl", "Grek"):
        letters = "".join(
            f"\\U{ord(c):08X}" if ord(c) > 0xFFFF else f"\\u{ord(c):04X}" for c in letters
        )
    long_code = "" if "-" in language.code else icu.Locale(language.code).getISO3Language()
    cells = [language.code, long_code, language.script, language.name, letters]
    return "{" + ", ".join(f'"{cell}"' for cell in cells) + "},"


if __name__ == "__main__":
    print("// Written by configs/base/languages.py, from Unicode's CLDR and Google's gflanguages.")
    print("// A language's code, its code of three letters, its script, its name and its letters.")
    print("\n".join(map(table_row, all_languages())))
