"""Training through the binary: what a run leaves, its budgets, and its refusals."""

import pytest
import yaml
from safetensors import safe_open

from runs import TINY, cer, copy_pairs, evaluate, info, labels, metrics, texts, validations


@pytest.fixture
def train(crnn, train_lines, tmp_path):
    lines = copy_pairs(train_lines, tmp_path / "lines", 30)

    def run(*options, **keywords):
        return crnn("train", f"data.train={lines}", *TINY, *options, cwd=tmp_path, **keywords)

    return run


def test_predict_eval_and_the_trainer_agree_on_a_good_cer(crnn, trained_run, model, val_lines):
    best = min(row["cer"] for row in validations(trained_run))
    scores = evaluate(crnn, model, val_lines)
    assert scores["samples"] == 150
    assert scores["cer"] == best == cer(labels(val_lines).values(), texts(crnn, model, val_lines))
    assert best < 0.03


def test_a_run_leaves_its_record(crnn, trained_run, model, train_lines):
    steps = [row["step"] for row in metrics(trained_run)]
    assert steps == sorted(set(steps)) and steps[-1] == 500
    assert all(row["seconds"] > 0 and row["loss"] >= 0 for row in metrics(trained_run))
    assert "label:" in (trained_run / "train.log").read_text()
    saved = trained_run / "config.yaml"
    assert crnn("train", saved, "--print-config").stdout == saved.read_text()

    described = info(crnn, model)
    assert described["charset"] == sorted(set("".join(labels(train_lines).values())))
    assert described["classes"] == len(described["charset"]) + 1
    with safe_open(model, "np") as file:
        assert file.metadata()["format_version"] == str(described["format_version"])
        assert file.get_tensor("Prediction.weight").shape == (described["classes"], 32)


def test_runs_get_their_own_folders_and_are_never_overwritten(train, tmp_path):
    assert "3 training lines are held out" in train("train.steps=0").stderr
    train("train.epochs=2")
    assert [row["step"] for row in validations(tmp_path / "runs/lines")] == [0]
    assert metrics(tmp_path / "runs/lines-2")[-1]["step"] == 14
    assert "--resume" in train("output=runs/lines", code=2).stderr


def test_one_line_is_enough_to_take_a_step(crnn, train_lines, tmp_path):
    lines = copy_pairs(train_lines, tmp_path / "lines", 1)
    log = crnn("train", f"data.train={lines}", "train.steps=1", f"output={tmp_path}").stderr
    assert log.count("also in the training data") == 2
    assert (tmp_path / "last.safetensors").exists()


@pytest.mark.parametrize(
    "options",
    [
        ["model.color=true", "model.height=40", "precision=bf16", "train.minutes=0.01"],
        ["model.backbone=resnet", "model.hidden=0", "train.optimizer=adam", "train.steps=2"],
    ],
)
def test_other_networks_train_and_read(crnn, train, tmp_path, options):
    train("output=run", *options)
    scores = evaluate(crnn, tmp_path / "run/last.safetensors", tmp_path / "lines")
    assert scores["samples"] == 30


def test_patience_stops_a_run_that_does_not_improve(train, tmp_path):
    log = train("output=run", "train.lr=0", "train.val_every=2", "train.patience=3").stderr
    assert "stopping early" in log
    assert metrics(tmp_path / "run")[-1]["step"] == 8


def test_a_run_that_learns_nothing_says_why(train):
    log = train(
        "train.lr=0", "train.steps=560", "train.batch_size=1", "train.val_every=9999"
    ).stderr
    assert "after 550 steps the loss is still flat" in log and "only blanks" in log


def test_a_diverging_run_stops_with_a_remedy(train):
    log = train("train.lr=1e30", "train.steps=100", "train.val_every=100", code=1).stderr
    assert "diverged" in log and "train.lr" in log


def test_an_override_replaces_the_files_budget(crnn, tmp_path):
    (tmp_path / "c.yaml").write_text("train: {epochs: 3}\ndata: {train: nowhere}")
    printed = crnn("train", tmp_path / "c.yaml", "train.minutes=2", "--print-config").stdout
    budget = yaml.safe_load(printed)["train"]
    assert (budget["epochs"], budget["minutes"]) == ("auto", 2)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("train.epoch=3", "did you mean train.epochs?"),
        ("data.val=nowhere", "nowhere: no such file"),
        ("device=cuda", "the device is cuda, but"),
        ("model.height=16", "at least 32"),
        ("text.charset=abc", "text.charset"),
        ("init.from=cyrillic_g2", "download https://"),
        ("--resume", "no saved run"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(train, tmp_path, option, message):
    assert message in train(option, code=2).stderr
    assert not (tmp_path / "runs").exists()
