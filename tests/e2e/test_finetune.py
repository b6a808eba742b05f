"""Fine-tuning a model of ours."""

import pytest
from safetensors.numpy import load_file

from runs import info, labels, texts, validations


@pytest.fixture
def finetune(crnn, model, train_lines, val_lines, tmp_path):
    def run(name, *options):
        data = [f"data.train={train_lines}", f"data.val={val_lines}"]
        return crnn("train", f"init.from={model}", *data, f"output={tmp_path / name}", *options)

    return run


def test_a_shuffled_larger_charset_reads_as_the_base(crnn, finetune, model, val_lines, tmp_path):
    charset = "ї" + "".join(reversed(info(crnn, model)["charset"]))
    log = finetune("run", f"text.charset={charset}", "train.steps=0").stderr
    assert "added 1 (ї), dropped 0" in log
    resized = tmp_path / "run/last.safetensors"
    assert info(crnn, resized)["charset"] == list(charset)
    assert texts(crnn, resized, val_lines) == texts(crnn, model, val_lines)


def test_a_fine_tune_that_gets_worse_keeps_the_base_as_best(finetune, model, tmp_path):
    log = finetune("run", "train.steps=10", "train.lr=3", "train.warmup_steps=0").stderr
    assert "worse than its base" in log
    assert (tmp_path / "run/best.safetensors").read_bytes() == model.read_bytes()


def test_frozen_parts_do_not_move(finetune, model, tmp_path):
    finetune("run", "train.steps=3", "init.freeze=[features, sequence]")
    before, after = load_file(model), load_file(tmp_path / "run/last.safetensors")
    moved = {name for name in before if (before[name] != after[name]).any()}
    assert moved == {"Prediction.weight", "Prediction.bias"}


def test_a_kept_head_learns_new_letters_sooner_than_a_reset_one(crnn, finetune, render, tmp_path):
    words = "кот мак рот сок крот маска трасса комета 2024 10 35 торт, осока. кіт її тік їм"
    plain = ["synth.damage=0", "synth.invented=0"]
    train, val = render(words, 400, 3, *plain), render(words, 60, 4, *plain)

    def curve(head, steps):
        data = [f"data.train={train}", f"data.val={val}"]
        finetune(head, *data, f"init.head={head}", f"train.steps={steps}", "train.val_every=10")
        return [row["cer"] for row in validations(tmp_path / head)]

    kept, reset = curve("union", 300), curve("reset", 60)
    assert kept[0] > 0.05 and kept[-1] < 0.03
    assert all(ours < theirs for ours, theirs in zip(kept[:3], reset, strict=False))
    assert info(crnn, tmp_path / "union/last.safetensors")["charset"][-2:] == ["і", "ї"]
    # The new letters are a few percent of the text, so a low CER alone does not show them learnt.
    read = texts(crnn, tmp_path / "union/last.safetensors", val)
    for letter in "ії":
        pairs = zip(labels(val).values(), read, strict=True)
        right = [label == text for label, text in pairs if letter in label]
        assert len(right) >= 5 and sum(right) >= 0.8 * len(right)
