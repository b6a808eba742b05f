"""Beam search, word lists, n-gram models, character filters and positions, through the binary."""

import re

import cv2
import numpy as np
import pytest
import torch

from runs import WORDS, evaluate, info, labels, predict, texts


@pytest.fixture(scope="module")
def smudged(render, tmp_path_factory):
    """Lines that the model finds hard, and enough that a tenth of its errors is beyond chance."""
    folder = tmp_path_factory.mktemp("smudged")
    for image, label in labels(render(WORDS, 1000, 2)).items():
        pixels = cv2.imread(image, cv2.IMREAD_GRAYSCALE)
        cv2.imwrite(folder / image.name, cv2.GaussianBlur(pixels, (0, 0), pixels.shape[0] / 22))
        (folder / image.name).with_suffix(".gt.txt").write_text(label)
    return folder


def test_confidences_are_pytorchs_probabilities_of_the_texts(crnn, model, smudged):
    classes = {c: i for i, c in enumerate(info(crnn, model)["charset"], 1)}
    files = sorted(smudged.glob("*.png"))[:20]
    rows = predict(crnn, model, *files, "--logits", "--n-best", 4)
    for row in rows + predict(crnn, model, *files, "--logits"):
        logits = torch.tensor(row["logits"], dtype=torch.float64).log_softmax(1)
        for reading in [row, *row.get("alternatives", [])]:
            target = torch.tensor([classes[c] for c in reading["text"]], dtype=torch.long)
            loss = torch.nn.functional.ctc_loss(
                logits, target, [len(logits)], [len(target)], reduction="sum"
            )
            assert reading["confidence"] == pytest.approx(torch.exp(-loss).item(), abs=1e-4)
    for row in rows:
        scores = [other["score"] for other in row["alternatives"]]
        assert len(scores) == 4 and scores == sorted(scores, reverse=True)
        assert row["alternatives"][0]["text"] == row["text"]


@pytest.mark.parametrize("options", [[], ["--beam", 8]])
def test_characters_are_placed_in_the_files_own_pixels(crnn, model, render, tmp_path, options):
    parts = [
        cv2.imread(
            next(render(word, 1, 5, "synth.max_words=1", "synth.invented=0").glob("*.png")), 0
        )
        for word in ("кот", "маска")
    ]
    parts = [cv2.resize(part, (100 * part.shape[1] // part.shape[0], 100)) for part in parts]
    parts[0] = np.pad(parts[0], ((0, 0), (0, 20)), mode="edge")
    cv2.imwrite(tmp_path / "line.png", np.hstack(parts))
    (row,) = predict(crnn, model, tmp_path / "line.png", *options)
    assert "".join(c["char"] for c in row["characters"]) == row["text"]
    assert all(0 < c["confidence"] <= 1 for c in row["characters"])
    xs = [c["x"] for c in row["characters"] if c["char"] != " "]
    assert len(xs) == 8 and xs == sorted(set(xs))
    assert (
        xs[2] < parts[0].shape[1] < xs[4] and xs[-1] > parts[0].shape[1] + 0.7 * parts[1].shape[1]
    )


def test_characters_can_be_allowed_and_blocked(crnn, model, val_lines):
    assert set("".join(texts(crnn, model, val_lines, "--allow", "0123 к", "--block", "3"))) == set(
        "012 к"
    )
    assert "о" not in "".join(texts(crnn, model, val_lines, "--block", "о", "--beam", 4))
    assert "'Z' (U+005A)" in crnn("predict", model, val_lines, "--block", "Z").stderr
    assert "no character" in crnn("predict", model, val_lines, "--allow", "Z", code=2).stderr


def test_presets_and_ranges_have_a_spelling_of_their_own(crnn, model, val_lines):
    def read(allowed):
        return texts(crnn, model, val_lines, "--allow", allowed)

    assert read("{digits}{к-м} ") == read("0123456789клм ") != read("{0-2}клм ")
    for typed in ("latin", "Russian,digits", "[:greek:]", "a-z", "0-9 ", "{latn}", "{9-0}"):
        assert "--allow: " in crnn("predict", model, val_lines, "--allow", typed, code=2).stderr
    assert "presets" in crnn("train", "text.charset=latin", "--print-config", code=2).stderr


def test_a_pattern_mends_the_lines_that_break_it(crnn, model, smudged):
    word = "|".join(map(re.escape, WORDS.split()))
    pattern = f"({word})( ({word}))?"
    truths = list(labels(smudged).values())
    free, within = (texts(crnn, model, smudged, *flags) for flags in ([], ["--pattern", pattern]))
    fits = re.compile(pattern).fullmatch
    assert all(map(fits, within)) and not all(map(fits, free))
    assert all(a == b for a, b in zip(free, within, strict=True) if fits(a))
    kept = [i for i, truth in enumerate(truths) if fits(truth)]
    assert sum(within[i] == truths[i] for i in kept) > sum(free[i] == truths[i] for i in kept)
    (row,) = predict(crnn, model, min(labels(smudged)), "--pattern", "к{400}")
    assert (row["text"], row["confidence"]) == ("", 0)


def test_a_preset_in_a_pattern_matches_no_space(crnn, model, val_lines):
    def read(pattern):
        return texts(crnn, model, val_lines, "--pattern", pattern)

    assert read("[[:russian:]]+") == read("[а-я]+") != read("[[:russian:] ]+") == read("[а-я ]+")


def test_a_look_alike_counts_as_the_patterns_letter(crnn, render):
    lines = render("оса", 3, 1, "synth.max_words=1", "synth.invented=0", "synth.damage=0")
    for pattern, word in [("[a-z]{3}", "oca"), ("[а-я]{3}", "оса")]:
        rows = predict(crnn, "base", lines, "--pattern", pattern)
        assert all(row["text"] == word and row["confidence"] > 0.3 for row in rows)


@pytest.mark.parametrize(
    "pattern",
    ["", "(к", "к)", "[к", "*к", "к{3,1}", "(?=к)", r"\bк", "Z", "[:digits:]", "(.{99}){9}"],
)
def test_a_bad_pattern_is_refused(crnn, model, val_lines, pattern):
    assert "--pattern: " in crnn("predict", model, val_lines, "--pattern", pattern, code=2).stderr


def test_only_listed_words_are_read(crnn, model, val_lines, tmp_path):
    (tmp_path / "words.txt").write_text("кот\r\nмаска торт\nzebra\n", encoding="utf-8-sig")
    free = texts(crnn, model, val_lines)
    listed = texts(crnn, model, val_lines, "--words", tmp_path / "words.txt")
    assert set(re.findall(r"[^\W\d]+", " ".join(listed))) == {"кот", "маска", "торт"}
    assert all(a == b for a, b in zip(free, listed, strict=True) if a in ("кот", "2024", "торт,"))


def test_an_ngram_model_from_training_text_lowers_the_cer(
    crnn, model, train_lines, smudged, tmp_path
):
    crnn("lm", model, train_lines, "--out", tmp_path / "a.arpa")
    (tmp_path / "text.txt").write_text("\n".join(labels(train_lines).values()))
    crnn("lm", model, tmp_path / "text.txt", "--out", tmp_path / "b.arpa")
    assert (tmp_path / "a.arpa").read_bytes() == (tmp_path / "b.arpa").read_bytes()
    greedy = evaluate(crnn, model, smudged)["cer"]
    assert evaluate(crnn, model, smudged, "--lm", tmp_path / "a.arpa")["cer"] < 0.9 * greedy


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("some words", "not an ARPA file"),
        ("\\1-grams:\n-1\t<unk>\n-1\tword\n\\end\\\n", "lm.arpa:3: "),
        ("\\1-grams:\nnan\t<unk>\n\\end\\\n", "lm.arpa:2: "),
        ("\\1-grams:\n-1\ta\n\\end\\\n", "no <unk>"),
        ("# crnn: normalize=nfc direction=rtl lowercase=false\n", "other text settings"),
    ],
)
def test_a_bad_ngram_model_is_refused(crnn, model, val_lines, tmp_path, content, message):
    (tmp_path / "lm.arpa").write_text(content)
    assert message in crnn("predict", model, val_lines, "--lm", tmp_path / "lm.arpa", code=2).stderr
