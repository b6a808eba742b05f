"""Models and runs of every released format version still open."""

import json
import shutil

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from runs import ROOT, info, metrics, predict

FIXTURES = ROOT / "tests/fixtures"
# Format 3 is only exported, so it has no run.
VERSIONS = [run.parent for run in sorted(FIXTURES.glob("format-*/run"))]


def test_the_current_version_has_a_fixture(crnn, model):
    assert FIXTURES / f"format-{info(crnn, model)['format_version']}" in VERSIONS


@pytest.mark.parametrize("fixture", VERSIONS, ids=lambda path: path.name)
def test_a_saved_model_gives_its_recorded_logits(crnn, fixture):
    expected = json.loads((fixture / "expected.json").read_text())
    (row,) = predict(crnn, "run/last.safetensors", expected["path"], "--logits", cwd=fixture)
    assert row["text"] == expected["text"]
    np.testing.assert_allclose(row["logits"], expected["logits"], atol=1e-4, equal_nan=False)


def test_a_saved_int8_model_gives_its_recorded_logits(crnn):
    fixture = FIXTURES / "format-3"
    expected = json.loads((fixture / "expected.json").read_text())
    options = ["--logits", "--precision", "fp32"]
    (row,) = predict(crnn, "model.safetensors", expected["path"], *options, cwd=fixture)
    assert row["text"] == expected["text"]
    assert row["calibrated_confidence"] == pytest.approx(expected["calibrated_confidence"], 1e-3)
    np.testing.assert_allclose(row["logits"], expected["logits"], atol=1e-4, equal_nan=False)


@pytest.mark.parametrize("fixture", VERSIONS, ids=lambda path: path.name)
def test_a_saved_run_resumes(crnn, fixture, tmp_path):
    copy = shutil.copytree(fixture, tmp_path / "copy")
    before = metrics(copy / "run")
    crnn("train", "output=run", f"train.steps={before[-1]['step'] + 2}", "--resume", cwd=copy)
    *kept, added = metrics(copy / "run")
    assert kept == before and added["step"] == before[-1]["step"] + 2
    assert added["loss"] < 2 * before[-1]["loss"]


def test_a_model_names_its_kind_and_another_kind_is_refused(crnn, model, val_lines, tmp_path):
    metadata = safe_open(model, "np").metadata()
    assert metadata["kind"] == info(crnn, VERSIONS[0] / "run/last.safetensors")["kind"]
    save_file(load_file(model), tmp_path / "other", metadata | {"kind": "line_finder"})
    refusal = crnn("predict", tmp_path / "other", val_lines, code=2).stderr
    assert "kind is 'line_finder', and a 'recognizer' is needed" in refusal
