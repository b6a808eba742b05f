"""TensorBoard's files, the curve of a short run, and `crnn compare`."""

import io
import json
import re
import shutil

import numpy as np
import pytest
import yaml
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from runs import TINY, edit_distance, evaluate, json_lines, labels, metrics, texts, validations


def events(run):
    return EventAccumulator(str(run), {"scalars": 0, "images": 0, "tensors": 0}).Reload()


def test_tensorboard_reads_the_metrics_and_the_lines(trained_run, val_lines):
    read, rows = events(trained_run), metrics(trained_run)
    for tag, key in {"train/loss": "loss", "train/lr": "lr", "val/cer": "cer"}.items():
        expected = [
            (row["step"], pytest.approx(row[key])) for row in rows if row.get(key) is not None
        ]
        assert [(event.step, event.value) for event in read.Scalars(tag)] == expected
    speed = 8 * (rows[1]["step"] - rows[0]["step"]) / (rows[1]["seconds"] - rows[0]["seconds"])
    assert read.Scalars("train/lines_per_second")[1].value == pytest.approx(speed)
    assert Image.open(io.BytesIO(read.Images("lines/1")[-1].encoded_image_string)).height == 32
    caption = read.Tensors("readings/1")[-1].tensor_proto.string_val[0].decode()
    assert caption.startswith(f"    label: {next(iter(labels(val_lines).values()))}\n    read:")


def test_tensorboard_forgets_the_steps_that_a_resumed_run_takes_again(crnn, val_lines, tmp_path):
    run = tmp_path / "run"
    train = ["train", f"data.train={val_lines}", f"output={run}", *TINY, "train.val_every=30"]
    crnn(*train, "train.steps=90")
    shutil.copy(run / "state.previous.safetensors", run / "state.safetensors")
    crnn(*train, "train.steps=120", "--resume")
    assert [e.step for e in events(run).Scalars("train/lr")] == [r["step"] for r in metrics(run)]


def test_a_run_with_no_time_to_validate_still_has_a_curve(crnn, train_lines, val_lines, tmp_path):
    data = [f"data.train={val_lines}", f"data.val={train_lines}", f"output={tmp_path}"]
    lines = crnn("train", *data, "train.minutes=0.3", "--json").stdout
    rows = metrics(tmp_path)
    assert [event["metrics"] for event in json_lines(lines) if "metrics" in event] == rows
    curve = [row["sample_cer"] for row in rows if "sample_cer" in row]
    assert len(curve) > len(validations(tmp_path)) + 1
    assert len(events(tmp_path).Scalars("val/sample_cer")) == len(curve)


@pytest.fixture(scope="module")
def early_run(crnn, train_lines, val_lines, tmp_path_factory):
    run = tmp_path_factory.mktemp("early") / "run"
    crnn(
        *["train", f"data.train={train_lines}", f"data.val={val_lines}", f"output={run}"],
        *["model.channels=64", "model.hidden=32", "train.batch_size=8", "train.steps=150"],
    )
    return run


def test_the_interval_is_that_of_an_independent_bootstrap(crnn, trained_run, early_run, val_lines):
    runs = [trained_run, early_run]
    record = json.loads(crnn("compare", *runs, "--json").stdout)
    assert record == json.loads(crnn("compare", *runs, "--json", "--data", val_lines).stdout)
    assert record["settings"] == {"train.steps": ["500", "150"]} and record["samples"] == 150

    truths = list(labels(val_lines).values())
    first, second = (
        np.array([*map(edit_distance, truths, texts(crnn, run / "best.safetensors", val_lines))])
        for run in runs
    )
    lengths, draws = (
        np.array([*map(len, truths)]),
        np.random.default_rng(1).integers(0, 150, (20_000, 150)),
    )
    low, high = np.percentile((second - first)[draws].sum(1) / lengths[draws].sum(1), [2.5, 97.5])
    own = record["runs"][1]
    assert own["cer"] == evaluate(crnn, early_run / "best.safetensors", val_lines)["cer"]
    assert own["interval"] == pytest.approx([low, high], abs=0.06 * (high - low))
    table = crnn("compare", *runs, trained_run).stdout
    assert re.search(r"train\.steps.*\n.* 500 .*\n.* 150 .*worse\n.*may be noise\n", table)


def test_runs_with_no_line_in_common_need_data(crnn, trained_run, train_lines, tmp_path):
    crnn("train", f"data.train={train_lines}", f"output={tmp_path}/other", "train.steps=1", *TINY)
    for other in (tmp_path / "other", "base"):
        assert "add --data" in crnn("compare", trained_run, other, code=2).stderr


def test_differing_data_is_shown_as_its_path(crnn, trained_run, val_lines, tmp_path):
    run = tmp_path / "other"
    data = [f"data.train=[{{path: {val_lines}, weight: 2}}]", f"data.val={val_lines}"]
    crnn("train", *data, f"output={run}", "train.steps=1", *TINY)
    settings = json.loads(crnn("compare", trained_run, run, "--json").stdout)["settings"]
    first, second = map(yaml.safe_load, settings["data.train"])
    assert isinstance(first[0], str) and second == [{"path": str(val_lines), "weight": 2}]
