"""model/ as a library: it reads without LibTorch, and takes a new family."""

import functools

import numpy as np
import onnxruntime
from PIL import Image

from runs import BINARY, evaluate, info, labels, predict


def test_reading_on_a_cpu_loads_no_libtorch(crnn, model, val_lines):
    def loads_libtorch(*arguments):
        return "libtorch" in crnn(*arguments, env={"LD_DEBUG": "libs"}).stderr

    assert not loads_libtorch("predict", model, val_lines, "--device", "cpu")
    assert not loads_libtorch("eval", model, val_lines, "--precision", "int8")
    assert loads_libtorch("predict", model, min(labels(val_lines)), "--precision", "bf16")


def test_a_new_family_trains_reads_and_exports(crnn, train_lines, val_lines, tmp_path):
    toy = functools.partial(crnn, binary=BINARY.with_name("crnn_toy_family"), cwd=tmp_path)
    options = [f"data.train={train_lines}", f"data.val={val_lines}", "model.backbone=toy"]
    assert "one of vgg, resnet, resvgg\n" in crnn("train", *options, code=2).stderr
    toy(
        *["train", *options, "model.channels=32", "model.hidden=32", "output=run"],
        *["train.batch_size=8", "train.steps=400", "train.val_every=400", "model.normalize=false"],
    )
    model = tmp_path / "run/last.safetensors"
    assert info(toy, model)["architecture"]["backbone"] == "toy"
    assert evaluate(toy, model, val_lines)["cer"] < 0.2
    toy("train", "output=run", "train.steps=401", "--resume")
    toy("train", *options[:2], f"init.from={model}", "init.freeze=features", "train.steps=1")

    pixels = np.random.default_rng(1).integers(0, 256, (32, 61), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "noise.png")
    toy("export", model, "--to", "onnx", "--input", "image", "--out", ".")
    image = np.pad(pixels, [(0, 0), (0, 8)], "edge")[None, None] / np.float32(127.5) - 1
    session = onnxruntime.InferenceSession(tmp_path / "crnn_model.onnx")
    expected = session.run(None, {"image": image})[0][0]
    (row,) = predict(toy, model, "noise.png", "--logits")
    np.testing.assert_allclose(row["logits"], expected, atol=1e-3, equal_nan=False)
    refusal = toy("export", model, "--to", "easyocr", "--out", ".", code=2).stderr
    assert "EasyOCR has no toy network" in refusal
