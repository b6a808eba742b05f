"""Real scans, which are other people's and so are not in the repository."""

import shutil

import pytest

from runs import evaluate, validations


def test_base_reads_french_print_by_its_given_lines(crnn, real_data):
    scores = evaluate(crnn, "base", real_data / "nubis/val")
    assert scores["samples"] > 500 and scores["cer"] < 0.06


def test_found_lines_read_nearly_as_well_as_given_ones(crnn, real_data, tmp_path):
    for xml in sorted((real_data / "nubis/val").glob("*.xml"))[::4]:
        for file in (xml, xml.with_suffix(".jpg")):
            shutil.copy(file, tmp_path)
    given, found = (
        evaluate(crnn, "base", tmp_path, "--pages", "--lines", lines)
        for lines in ("given", "found")
    )
    assert given["samples"] == found["samples"] == 5
    assert given["cer"] < 0.08 and found["cer"] < given["cer"] + 0.03


@pytest.mark.parametrize(("name", "most"), [("slavonic", 0.06), ("peraire", 0.25)])
def test_a_short_fine_tune_learns_a_new_script_or_hand(crnn, real_data, tmp_path, name, most):
    data = [f"data.{part}={real_data / name / part}" for part in ("train", "val")]
    crnn("train", *data, "train.steps=150", "train.val_every=150", f"output={tmp_path / 'run'}")
    before, after = validations(tmp_path / "run")
    assert after["cer"] < min(most, 0.7 * before["cer"])
    scores = evaluate(crnn, tmp_path / "run/best.safetensors", real_data / name / "val")
    assert scores["cer"] == pytest.approx(after["cer"], abs=1e-4)
