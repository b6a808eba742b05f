"""A word keeps to one script, and a reading to the letters of its languages."""

import re

import pytest

from runs import TINY, copy_pairs, info, labels, texts

MIXED_WORD = re.compile("[a-zA-Z][а-яА-Я]|[а-яА-Я][a-zA-Z]")


def untrained_copy_of_base(crnn, lines, run, *options):
    crnn(
        "train",
        f"data.train={lines}",
        "init.head=union",
        "train.steps=0",
        f"output={run}",
        *options,
    )
    return run / "last.safetensors"


def test_a_reading_has_one_script_to_a_word(crnn, render, tmp_path):
    lines = render("Samsung Apple PDF кабель порт Excel хорошо", 150, 1, "synth.max_words=4")

    def mixed(setting):
        model = untrained_copy_of_base(
            crnn, lines, tmp_path / setting, f"text.one_script={setting}"
        )
        return [
            sum(bool(MIXED_WORD.search(t)) for t in texts(crnn, model, lines, *search))
            for search in ([], ["--beam", 8])
        ]

    free, settled = mixed("false"), mixed("true")
    assert min(free) >= 5 and max(settled) <= min(free) // 3


def test_labels_that_mix_scripts_on_purpose_are_respected(crnn, train_lines, tmp_path):
    def one_script(lines, name):
        crnn("train", f"data.train={lines}", *TINY, "train.steps=0", f"output={tmp_path / name}")
        return info(crnn, tmp_path / name / "last.safetensors")["text"]["one_script"]

    lines = copy_pairs(train_lines, tmp_path / "lines", 20)
    assert one_script(lines, "plain")
    # Chechen is often typed with a Latin I.
    (lines / "000000.gt.txt").write_text("кIа")
    assert not one_script(lines, "mixed")


def test_lang_limits_the_letters(crnn, render):
    lines = render("Straße 12, déjà ещё λόγος łódź", 40, 1, "synth.invented=0", "synth.damage=0")

    def letters(*options):
        return set("".join(texts(crnn, "base", lines, *options)))

    assert set("ßéщłλ1") <= letters()
    french_or_german = letters("--lang", "fr,de")
    assert set("ßéS1,") <= french_or_german and not set("щłλź") & french_or_german
    assert letters("--lang", "fra+DEU") == french_or_german
    assert letters("--lang", "fre,ger-Latn") == french_or_german
    assert letters("--lang", "fr_CA,de-AT") == french_or_german
    russian = letters("--lang", "ru")
    assert set("щё1") <= russian and not re.search("[a-zA-Zλ]", "".join(russian))
    assert "ß" not in letters("--lang", "de", "--block", "ß")


@pytest.mark.parametrize(
    ("lang", "message"),
    [
        ("xx", "'xx' is not"),
        ("fr,", "'' is not"),
        ("", "'' is not"),
        ("French", "write fr"),
        ("ar", "no letter of ar"),
    ],
)
def test_a_language_that_cannot_be_read_is_refused(crnn, val_lines, lang, message):
    image = next(iter(labels(val_lines)))
    assert message in crnn("predict", "base", image, "--lang", lang, code=2).stderr


def test_an_empty_allow_is_refused(crnn, val_lines):
    assert "leave no character" in crnn("predict", "base", val_lines, "--allow", "", code=2).stderr
