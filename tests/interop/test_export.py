"""Exported models compute in easyocr.Reader and ONNX Runtime what EasyOCR's classes compute."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import easyocr
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from networks import CHARACTERS, NETWORKS, Sizes, make_network, save, write_charset
from PIL import Image

from runs import TINY

Crnn = Callable[..., subprocess.CompletedProcess[str]]
pytestmark = pytest.mark.filterwarnings("ignore:.*pin_memory", "ignore::DeprecationWarning")


@pytest.fixture(autouse=True)
def undo_readers_globals(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Reader leaves behind a line height, a search path and the module that it imported."""
    monkeypatch.setattr(easyocr.easyocr, "imgH", easyocr.easyocr.imgH)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("crnn_model", None)


def export(
    crnn: Crnn, network: torch.nn.Module, out: Path, *options: str, characters: str = CHARACTERS
) -> str:
    checkpoint = save(out.parent, network.state_dict())
    charset = write_charset(out.parent, characters)
    return crnn("export", checkpoint, "--out", out, "--charset", charset, *options).stdout


def open_reader(folder: Path, quantize: bool = False) -> Any:
    return easyocr.Reader(
        ["en"],
        gpu=False,
        recog_network="crnn_model",
        model_storage_directory=str(folder),
        user_network_directory=str(folder),
        detector=False,
        download_enabled=False,
        quantize=quantize,
    )


def noise() -> Any:
    return np.random.default_rng(0).integers(0, 256, (40, 200), dtype=np.uint8)


def assert_same_logits(actual: torch.Tensor, expected: torch.Tensor) -> None:
    torch.testing.assert_close(actual, expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", NETWORKS)
@torch.no_grad()
def test_reader_runs_the_same_network(crnn: Crnn, tmp_path: Path, name: str) -> None:
    sizes = NETWORKS[name]
    network = make_network(sizes)
    export(crnn, network, tmp_path / "out", "--to", "easyocr", "--height", "48")
    reader = open_reader(tmp_path / "out")
    calls = []
    reader.recognizer.register_forward_hook(lambda _, inputs, out: calls.append((inputs[0], out)))
    (text,) = reader.recognize(noise(), detail=0, contrast_ths=0)

    ((image, logits),) = calls
    assert image.shape == (1, 1, 48, 240)
    expected = network(image.repeat(1, sizes.input_channels, 1, 1), None)
    assert_same_logits(logits, expected)
    classes = expected[0].argmax(dim=1).unique_consecutive().tolist()
    assert text == "".join(CHARACTERS[i - 1] for i in classes if i != 0) != ""


@torch.no_grad()
def test_readers_options(crnn: Crnn, tmp_path: Path) -> None:
    network = make_network(Sizes())
    export(crnn, network, tmp_path / "out", "--to", "easyocr")
    quantised = open_reader(tmp_path / "out", quantize=True)
    assert quantised.recognize(noise(), detail=0) != [""]

    # What the export adds for a model trained with PAD.
    with (tmp_path / "out/crnn_model.yaml").open("a", encoding="utf-8") as file:
        file.write("  pad_to_width: 100\n")
    padding = open_reader(tmp_path / "out").recognizer.eval()
    image = torch.randn(2, 1, 64, 128)
    assert_same_logits(padding(image, None), network(image, None))
    padded = image[..., torch.arange(100).clamp(max=63)]
    assert_same_logits(padding(image[..., :64], None), network(padded, None))


@torch.no_grad()
def test_reader_keeps_hairlines_that_its_own_scaling_skips(crnn, train_lines, tmp_path):
    data = [f"data.train={train_lines}", "model.normalize=false", "train.steps=0"]
    crnn("train", *data, *TINY, "output=run", cwd=tmp_path)
    crnn("export", tmp_path / "run/last.safetensors", "--to=easyocr", "--out", tmp_path)
    reader = open_reader(tmp_path)
    seen = []
    features = reader.recognizer.FeatureExtraction
    features.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    # Scaled straight to 32 rows, only rows 1 and 2 of each 4 are looked at.
    line = np.full((128, 512), 255, np.uint8)
    line[::4] = 0
    reader.recognize(line, contrast_ths=0)
    averaged = cv2.resize(line, (128, 32), interpolation=cv2.INTER_AREA)
    np.testing.assert_allclose((seen[0][0, 0] + 1) * 127.5, averaged, atol=1, equal_nan=False)


def test_printed_lines_run_and_text_stays_text(
    crnn: Crnn, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    characters = "!#: \"'\\{}%&*\x7f\x85\xa0\u2028\u200f\ufeff\uffffe\u0301שב\U0001d11e00"
    network = make_network(Sizes(), len(characters) + 1)
    out = tmp_path / 'it\'s "{ё}" \\n\n#'
    code = export(crnn, network, out, "--to", "easyocr", characters=characters)
    Image.fromarray(noise()).save(tmp_path / "line.png")
    monkeypatch.chdir(tmp_path)
    scope: dict[str, Any] = {}
    exec(code, scope)

    reader = scope["reader"]
    assert Path(scope["folder"]) == out
    assert reader.character == characters
    assert set(characters) <= set(reader.lang_char), "Reader must mask nothing"
    assert capsys.readouterr().out == f"{reader.recognize('line.png', detail=0)}\n"


def test_name_of_a_builtin_is_refused(crnn: Crnn, tmp_path: Path) -> None:
    checkpoint = save(tmp_path, make_network(Sizes()).state_dict())
    options = ["--to", "easyocr", "--charset", write_charset(tmp_path), "--name", "latin"]
    assert "--name" in crnn("export", checkpoint, "--out", tmp_path, *options, code=2).stderr
    assert not list(tmp_path.glob("latin.*"))


@pytest.mark.parametrize(
    ("name", "height"),
    [
        ("vgg", 32),
        ("vgg", 64),
        ("resnet", 32),
        ("resnet", 75),
        ("resvgg", 32),
        ("colour_odd_sizes", 50),
        ("no_sequence", 48),
    ],
)
@torch.no_grad()
def test_onnx_gives_the_same_logits(crnn: Crnn, tmp_path: Path, name: str, height: int) -> None:
    sizes = NETWORKS[name]
    network = make_network(sizes)
    export(crnn, network, tmp_path / "out", "--to=onnx", "--input=image", "--height", str(height))
    path = str(tmp_path / "out/crnn_model.onnx")
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    assert session.get_inputs()[0].shape == ["batch", sizes.input_channels, height, "width"]
    assert session.get_outputs()[0].shape == ["batch", "frames", len(CHARACTERS) + 1]
    metadata = session.get_modelmeta().custom_metadata_map
    assert json.loads(metadata["charset"]) == list(CHARACTERS)
    assert json.loads(metadata["preprocessing"])["height"] == height

    for batch, width in [(1, 8), (3, 101), (2, 600)]:
        image = torch.rand(batch, sizes.input_channels, height, width) * 2 - 1
        (logits,) = session.run(["logits"], {"image": image.numpy()})
        expected = network(image, None)
        assert_same_logits(torch.from_numpy(logits), expected)
        assert (network(-image, None) - expected).abs().max() > 1e-2, "the image must matter"


def test_the_printed_code_puts_right_to_left_text_in_reading_order(
    crnn: Crnn, tmp_path: Path
) -> None:
    readings = {
        "(םלוע) םולש": "שלום (עולם)",
        "PDF ץבוק": "קובץ PDF",
        "12 בא": "אב 12",
        "a (b)": "a (b)",
    }
    Image.fromarray(noise()).save(tmp_path / "a.png")
    (tmp_path / "a.gt.txt").write_text("אב")
    sizes = ["model.channels=16", "model.hidden=8", "train.steps=0"]
    crnn("train", "data.train=.", *sizes, "output=run", cwd=tmp_path)
    code = crnn(
        "export", "run/last.safetensors", "--to", "easyocr", "--out", "out", cwd=tmp_path
    ).stdout
    scope: dict[str, Any] = {}
    exec(code.replace("line.png", str(tmp_path / "a.png")), scope)
    assert {shown: scope["reading_order"](shown) for shown in readings} == readings
