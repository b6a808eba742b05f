"""Rendered lines: their words, fonts, shaping and damage."""

import re
import string
import unicodedata

import cv2
import numpy as np
import pytest
from checking import write_pairs
from PIL import Image, ImageStat

from runs import ROOT, evaluate, labels

PLAIN = ["synth.invented=0", "synth.boost=0"]


def ink(path):
    with Image.open(path) as image:
        return image.point(lambda value: 255 * (value < 128))


def count_blots(path):
    """The groups of columns with ink, between which the paper runs from top to bottom."""
    columns = ink(path).getprojection()[0]
    return sum(now > before for before, now in zip([0, *columns], columns, strict=False))


def test_arabic_letters_are_joined(render):
    options = ["synth.fonts=Noto Naskh Arabic", "synth.max_words=1", "synth.damage=0", *PLAIN]
    assert {count_blots(path) for path in labels(render("سمسم", 5, 1, *options))} == {1}
    apart = "\u200c".join("سمسم")
    assert min(count_blots(path) for path in labels(render(apart, 5, 1, *options))) > 1


def test_what_a_font_lacks_comes_from_another(crnn, render):
    fonts = "synth.fonts=[Noto Naskh Arabic, Noto Sans]"
    assert set(labels(render("[سمسم]cat", 3, 1, fonts, "synth.max_words=1", *PLAIN)).values()) == {
        "[سمسم]cat"
    }


def test_a_mark_without_a_base_is_never_drawn_on_a_dotted_circle(render):
    lines = render("कि िक", 30, 1, "synth.fonts=Noto Sans Devanagari", *PLAIN)
    assert {word for label in labels(lines).values() for word in label.split()} == {"कि"}


def test_a_hairline_style_leaves_ink_too(render):
    options = ["synth.fonts=Lato", "synth.max_words=1", "synth.damage=0", *PLAIN]
    lines = labels(render("шиш", 60, 1, *options))
    # One column for each stem.
    assert min(sum(ink(path).getprojection()[0]) for path in lines) >= 8


def test_boost_shows_rare_characters(render):
    def share(boost):
        lines = render(
            "aa " * 999 + "z", 200, 1, *PLAIN, "synth.max_words=1", f"synth.boost={boost}"
        )
        return list(labels(lines).values()).count("z") / 200

    # Half of the words are chosen for one of the two letters.
    assert share(0) < 0.02 and share(0.5) == pytest.approx(0.25, abs=0.08)


def test_damage_changes_the_pictures_and_not_the_labels(render):
    clean, worn = (labels(render("mill 10", 40, 1, f"synth.damage={d}")) for d in (0, 4))
    assert list(clean.values()) == list(worn.values())
    for before, after in zip(clean, worn, strict=True):
        with Image.open(before) as image:
            assert image.getpixel((0, 0)) == 255
        assert before.read_bytes() != after.read_bytes()
        with Image.open(after) as image:
            darkest, lightest = ImageStat.Stat(image).extrema[0]
            assert lightest - darkest > 20


def test_everyday_lines_are_of_each_kind(render):
    text = f"the mill stands by a river {' '.join(string.printable.strip())} £"
    options = ["synth.everyday=1", "synth.max_words=6", "synth.damage=0", *PLAIN]
    lines = labels(render(text, 3000, 1, *options)).values()
    kinds = {
        "capitals": r"^[A-Z]{3,} [A-Z]",
        "price": r"[$£]\d+\.\d\d",
        "date": r"\d\d/\d\d/\d{4}",
        "URL": r"https?://[a-z.-]+/",
        "e-mail": r"\w@[a-z]+\.",
        "code": r"[A-Z]{2}-\d{4}",
        "leader": r"\.{4,} ?\d",
        "lone": r"^\w$",
    }
    assert [k for k, form in kinds.items() if not any(re.search(form, x) for x in lines)] == []


def test_a_kind_that_the_text_cannot_spell_gives_way_to_prose(render):
    lines = labels(render("the mill stands by the river", 500, 1, "synth.everyday=1", *PLAIN))
    assert sum(len(line) == 1 for line in lines.values()) / 500 == pytest.approx(0.14, abs=0.04)


def test_a_text_without_spaces_gets_none(render):
    lao = "ມື້ນີ້ຝົນຕົກພວກເຮົາຢູ່ເຮືອນແລະອ່ານປຶ້ມນຳກັນໝົດມື້"
    options = ["synth.fonts=DejaVu Sans", "synth.max_words=4", *PLAIN]
    lines = set(labels(render(f"{lao}\n{lao}", 60, 1, *options)).values())
    assert len(lines) > 40 and max(map(len, lines)) < 40 and " " not in "".join(lines)
    # Not on a mark, and not between a consonant and the vowel that stands before it.
    assert not any(unicodedata.category(line[0]) == "Mn" or line[-1] in "ເແໂໃໄ" for line in lines)


def test_a_pen_leaves_the_dots_as_dark_as_the_strokes(render):
    options = ["synth.max_words=1", "synth.damage=0", "synth.handwritten=1", *PLAIN]
    for word, font, parts in [("ü", "Noto Sans", 3), ("خ", "Noto Naskh Arabic", 2)]:
        lines = labels(render(word, 30, 1, *options, f"synth.fonts={font}"))
        counts = [cv2.connectedComponents(np.asarray(ink(path)))[0] - 1 for path in lines]
        assert sum(count >= parts for count in counts) >= 28


def test_invented_thai_keeps_its_signs_in_order(render):
    options = ["synth.fonts=Noto Sans Thai", "synth.invented=1", "synth.damage=0"]
    lines = labels(render("น้ำเย็นจะมาแล้วไม่ดีที่นี่", 200, 1, *options)).values()
    assert not [line for line in lines if re.search("^[ะาำ]|[ะาำเแไ][่้]", line)]


def test_a_hand_joins_the_letters_of_a_word(render):
    options = ["synth.max_words=1", "synth.damage=0", *PLAIN]

    def blots(share):
        lines = labels(render("иниминим", 30, 1, *options, f"synth.handwritten={share}"))
        return sorted(map(count_blots, lines))

    assert blots(0)[0] == 8 and blots(1)[15] == 1


def test_the_text_may_be_a_folder_of_labelled_lines(render, tmp_path):
    write_pairs(tmp_path, ["one two", "three"])
    lines = render("", 20, 1, f"synth.text={tmp_path}", *PLAIN)
    assert set(" ".join(labels(lines).values()).split()) == {"one", "two", "three"}


@pytest.mark.parametrize("language", ["russian", "arabic", "hindi"])
def test_the_shipped_configs_render_every_word(crnn, tmp_path, language):
    config = f"configs/rendered/{language}.yaml"
    result = crnn("check", config, "--picture", tmp_path / "batch.png", cwd=ROOT)
    assert "warning" not in result.stderr and "only in validation" not in result.stdout


@pytest.mark.full
@pytest.mark.parametrize("language", ["arabic", "hindi"])
def test_a_script_is_learnt_from_fonts(crnn, tmp_path, language):
    config, lines = f"configs/rendered/{language}.yaml", tmp_path / "unseen"
    crnn("train", config, f"output={tmp_path / 'run'}", cwd=ROOT)
    unseen = [f"synth.text=configs/rendered/{language}-unseen.txt", *PLAIN, "seed=7"]
    unseen.append("synth.everyday=0")  # That text's own words, and no others.
    crnn("synth", config, *unseen, "--out", lines, cwd=ROOT)
    assert evaluate(crnn, tmp_path / "run/best.safetensors", lines)["cer"] < 0.02
