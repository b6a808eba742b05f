"""Rendered lines: their words, fonts, shaping and damage."""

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
    crnn("synth", config, *unseen, "--out", lines, cwd=ROOT)
    assert evaluate(crnn, tmp_path / "run/best.safetensors", lines)["cer"] < 0.02
