"""Reading in int8, and the files that hold it."""

import numpy as np
import safetensors.numpy

from runs import TINY, evaluate, info, labels, predict


def test_it_reads_as_well_and_a_line_does_not_depend_on_its_batch(crnn, model, val_lines):
    exact, rounded = (evaluate(crnn, model, val_lines, "--precision", p) for p in ("fp32", "int8"))
    assert rounded["cer"] <= exact["cer"] + 0.005
    together = predict(crnn, model, val_lines, "--precision", "int8")
    assert together != predict(crnn, model, val_lines)
    alone = ["--batch-size", 1, "--threads", 1]
    assert together == predict(crnn, model, val_lines, "--precision", "int8", *alone)
    refusal = crnn("predict", model, val_lines, "--precision", "int8", "--device", "cuda", code=2)
    assert "int8 is for the CPU" in refusal.stderr


def test_an_export_reads_in_int8_and_serves_as_any_model(crnn, model, val_lines, tmp_path):
    for _ in range(2):
        crnn("export", model, "--to", "int8", "--out", tmp_path)
    (small,) = tmp_path.iterdir()
    assert small.stat().st_size < 0.33 * model.stat().st_size
    facts = info(crnn, small)
    assert (facts["format_version"], facts["weights"]) == (4, "int8")
    assert facts["calibration"] == info(crnn, model)["calibration"] is not None

    original, stored = (safetensors.numpy.load_file(file) for file in (model, small))
    name = max(original, key=lambda key: original[key].size)
    restored = (stored[name].T * stored[name + ".scale"]).T
    assert stored[name].dtype == np.int8
    assert np.abs(restored - original[name]).max() < np.abs(original[name]).max() / 250

    found, expected = (
        predict(crnn, small, val_lines),
        predict(crnn, small, val_lines, "--precision", "int8"),
    )
    assert found == expected != predict(crnn, small, val_lines, "--precision", "fp32")
    assert (
        evaluate(crnn, small, val_lines)["cer"] <= evaluate(crnn, model, val_lines)["cer"] + 0.005
    )
    run = tmp_path / "run"
    crnn(
        "train",
        f"data.train={val_lines}",
        f"init.from={small}",
        TINY[-1],
        "train.steps=1",
        f"output={run}",
    )
    assert info(crnn, run / "last.safetensors")["weights"] == "fp32"
    refusal = crnn("export", model, "--to", "int8", "--out", run, "--name", "last", code=2)
    assert "would replace a model" in refusal.stderr and len(labels(val_lines)) == len(found)
