"""`crnn check --model` finds wrong labels."""

import json
import random

import torch

from runs import WORDS, copy_pairs, info, labels, predict


def suspects(crnn, model, data):
    return json.loads(crnn("check", data, "--model", model, "--json").stdout)["suspects"]


def test_typos_come_first_even_where_the_model_has_learnt_them(crnn, model, train_lines, tmp_path):
    data, chance = copy_pairs(train_lines, tmp_path / "lines", 100), random.Random(1)
    truth = labels(data)
    changed = chance.sample(list(truth), 5)
    for image in changed:
        label = truth[image]
        at = chance.choice([i for i, c in enumerate(label) if c != " "])
        typo = chance.choice(sorted(set(WORDS) - {" ", label[at]}))
        image.with_suffix(".gt.txt").write_text(label[:at] + typo + label[at + 1 :])
    run = tmp_path / "run"
    settings = [f"data.train={data}", f"data.val={data}", f"init.from={model}", "train.steps=150"]
    crnn("train", *settings, f"output={run}")

    found = suspects(crnn, run / "last.safetensors", data)
    assert {row["file"]: row["label"] for row in found} == {
        str(image): label for image, label in labels(data).items()
    }
    assert [row["score"] for row in found] == sorted((row["score"] for row in found), reverse=True)
    assert len({row["file"] for row in found[:10]} & set(map(str, changed))) >= 4
    assert found[0]["file"] in crnn("check", data, "--model", run / "last.safetensors").stdout


def test_a_score_is_near_the_difference_of_pytorchs_losses(crnn, model, render, tmp_path):
    lines = render("кот маска", 4, 1, "synth.invented=0", "synth.damage=0", "synth.min_words=2")
    data = copy_pairs(lines, tmp_path / "lines", 4)
    (data / "000002.gt.txt").write_text("торт 2024 осока")
    charset = info(crnn, model)["charset"]
    logits = predict(crnn, model, data / "000002.png", "--logits")[0]["logits"]

    def loss(text):
        frames = torch.tensor(logits).double().log_softmax(1)
        classes = torch.tensor([charset.index(c) + 1 for c in text])
        return torch.nn.functional.ctc_loss(frames, classes, [len(frames)], [len(text)], 0, "sum")

    wrong, *right = suspects(crnn, model, data)
    assert wrong["text"] == labels(lines)[lines / "000002.png"]
    assert 0.7 < wrong["score"] / (loss(wrong["label"]) - loss(wrong["text"])) < 1.3
    assert all(row["score"] < 0 for row in right)


def test_no_model_no_suspects(crnn, val_lines):
    assert "suspects" not in json.loads(crnn("check", val_lines, "--json").stdout)
