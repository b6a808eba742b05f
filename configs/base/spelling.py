"""Restores what word lists leave out, and respells modern words as older books have them."""

import random
import re
import unicodedata

VOWELS = "аеиоуыюяѣѧѡꙋєї"
ELIDED = ["δ", "δ", "δ", "τ", "γ", "μ", "σ", "θ", "ἀλλ", "ἐπ", "ἐφ", "ἀπ", "ὑπ", "κατ", "οὐδ"]


def sometimes(share: float, pattern: str, replacement: str, word: str) -> str:
    return re.sub(
        pattern, lambda m: m.expand(replacement) if random.random() < share else m[0], word
    )


def as_printed(word: str, language: str) -> str:
    word = re.sub(r"σ$", "ς", word)
    if language in ("fr", "it") and word[0] in "aeéiouh" and random.random() < 0.3:
        word = random.choice(["l", "l", "d", "d", "qu", "s", "n", "c"]) + "'" + word
    if language == "en":
        word = re.sub(r"^i(?='|$)", "I", word)
    if language == "lat":
        word = sometimes(0.5, "ae", "æ", word)
    if language == "grc":
        # Within a sentence, an acute on the last syllable is a grave.
        word = sometimes(
            0.7, "\u0301([^αεηιουω]*)$", "\u0300\\1", unicodedata.normalize("NFD", word)
        )
        # Verse elides a last short vowel every few words, most often that of a particle.
        word = sometimes(0.15, "(?<=[βγδθκλμνπρστφχ])[αεο][\u0300\u0301]?$", "’", word)
        if random.random() < 0.04:
            word = random.choice(ELIDED) + "’"
    if language in ("ru", "uk") and random.random() < 0.001:
        word = re.sub(r"([аеиоуыя])", "\\1\u0301", word, count=1)
    return unicodedata.normalize("NFC", word.replace("'", random.choice("'’")))


def with_long_s(word: str) -> str:
    return re.sub(r"s(?=\w)", "ſ", word)


def before_1918(word: str) -> str:
    word = re.sub(r"([бвгджзклмнпрстфхцчшщ])$", r"\1ъ", word.replace("ё", "е"))
    word = sometimes(0.6, "ого$", "аго", sometimes(0.5, "([ыи])е$", "\\1я", word))
    word = sometimes(0.2, "(?<=.)е", "ѣ", re.sub(r"и(?=[аеийоюя])", "і", word))
    return sometimes(0.1, "(?<=[см])и(?=[нр])", "ѵ", sometimes(0.3, "ф", "ѳ", word))


def church_slavonic(word: str) -> str:
    word = re.sub("^от", "ѿ", before_1918(word).replace("э", "е").replace("і", "ї"))
    word = re.sub("^е", "є", re.sub("^я", "ꙗ", re.sub("^о", random.choice("ѡѻ"), word)))
    word = re.sub("(?<=.)у", "ꙋ", word.replace("я", "ѧ").replace("кс", "ѯ").replace("пс", "ѱ"))
    for share, usual, other in [(0.12, "о", "ѡ"), (0.05, "е", "є"), (0.1, "з", "ѕ")]:
        word = sometimes(share, usual, other, word)
    word = re.sub(f"^([{VOWELS}ꙗѻ])", "\\1\u0486", word).replace("у\u0486", "оу\u0486")
    vowels = list(re.finditer(f"[{VOWELS}ꙗѻ](?!у\u0486)\u0486?", word))
    if len(word) > 4 and len(vowels) > 1 and random.random() < 0.1:
        # An abbreviation drops a vowel, and has a titlo, perhaps over a raised letter.
        start, end = vowels[-2].span()
        titlo = random.choice(["\u0483", "\u0483", "\u2ded\u0487", "\u2de3", "\u2dea\u0487"])
        word = word[:start] + titlo + word[end:] if start > 0 else word
    elif vowels and len(word) > 2:
        end = random.choice(vowels).end()
        accent = "\u0300" if end == len(word) else random.choice("\u0301" * 9 + "\u0311")
        word = (word[:end] + accent + word[end:]).replace("ї" + accent, "і" + accent)
    return unicodedata.normalize("NFC", word)


def capitals(word: str) -> str:
    """Greek ones go without accents."""
    bare = re.sub("(?<=[α-ω])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).upper()
