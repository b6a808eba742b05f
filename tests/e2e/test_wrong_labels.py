"""Training on a few labels, of which some are wrong."""

import re
import shutil

import pytest
from safetensors.numpy import load_file

from printed_pages import ENGLISH
from runs import copy_pairs, evaluate, labels, texts, validations

PLAINLY = ["synth.invented=0", "synth.min_words=4", "synth.max_words=6", "synth.damage=0.5"]


@pytest.fixture(scope="module")
def english(render):
    return render(ENGLISH, 30, 1, *PLAINLY)


def left_out(log):
    summary = re.search(r"were left out:\n(.*?)\n  mend", log, re.DOTALL)
    return [name[-10:] for name in summary[1].split()] if summary else []


def test_labels_that_do_not_fit_are_named_and_not_learnt(crnn, english, tmp_path):
    data = copy_pairs(english, tmp_path / "lines", 30)
    truth = list(labels(data).values())
    planted = {3: truth[3].rsplit(" ", 2)[0], 11: truth[20], 17: f"{truth[17]} {truth[2]}"}
    for number, text in planted.items():
        (data / f"{number:06}.gt.txt").write_text(text)
    train = [
        "train",
        f"data.train={data}",
        f"data.val={english}",
        "train.steps=70",
        "train.decay=0",
    ]
    log = crnn(*train, "output=whole", cwd=tmp_path).stderr
    assert left_out(log) == [f"{number:06}.png" for number in planted]
    read = texts(crnn, tmp_path / "whole/last.safetensors", data)
    assert all(read[number].split()[-2:] == truth[number].split()[-2:] for number in planted)

    crnn(*train, "train.steps=30", "output=parts", cwd=tmp_path)
    crnn(*train, "output=parts", "--resume", cwd=tmp_path)
    whole, parts = (load_file(tmp_path / run / "last.safetensors") for run in ("whole", "parts"))
    assert all((whole[name] == parts[name]).all() for name in whole)


def test_a_rare_script_is_no_wrong_label(crnn, english, render, tmp_path):
    data = copy_pairs(english, tmp_path / "lines", 30)
    for image in labels(render("წიგნი ქალაქი მდინარე", 3, 1, *PLAINLY, "synth.fonts=DejaVu Sans")):
        for file in (image, image.with_suffix(".gt.txt")):
            shutil.copy(file, data / f"georgian{file.name}")
    assert (
        left_out(crnn("train", f"data.train={data}", "train.steps=70", cwd=tmp_path).stderr) == []
    )


def test_the_model_that_is_kept_has_learnt_the_held_out_lines(crnn, render, tmp_path):
    """Six lines of a new script lack some of the words that the other six have."""
    words = "წიგნი ქალაქი მდინარე ზღვა ცხენი ბავშვი ფული ჭიქა ძაღლი ტყე პური ჯვარი ჰაერი კაცი"
    data = render(words, 12, 1, "synth.invented=0", "synth.fonts=DejaVu Sans")
    train = [
        f"data.train={data}",
        "data.val_fraction=0.5",
        "train.steps=180",
        "data.render_labels=0",
    ]
    log = crnn("train", *train, "output=run", cwd=tmp_path).stderr
    best, last = (
        evaluate(crnn, tmp_path / f"run/{name}.safetensors", data)["cer"]
        for name in ("best", "last")
    )
    assert best < 0.7 * last
    assert f"CER {validations(tmp_path / 'run')[-1]['cer']:.2%} before the held-out" in log


@pytest.mark.parametrize(
    ("held_out", "claim"), [(1, "at least 5 more are needed"), (20, "CER fell")]
)
def test_a_gain_is_claimed_only_on_enough_lines(crnn, render, tmp_path, held_out, claim):
    data = render("წიგნი ქალაქი მთა", 40, 1, "synth.invented=0", "synth.fonts=DejaVu Sans")
    log = crnn(
        "train",
        f"data.train={data}",
        f"data.val_fraction={held_out / 40}",
        "train.steps=40",
        cwd=tmp_path,
    ).stderr
    assert claim in log and ("cannot show a gain" in log) == (held_out == 1)
