"""A model that we trained keeps its accuracy where it is deployed."""

import runpy
import subprocess
import sys

import cv2
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from PIL import Image

from line_changes import write_changed
from runs import ROOT, TINY, WORDS, copy_pairs, json_lines

# So many that a few characters do not decide the comparison.
LINES = 800


def deployed(model, *folders):
    script = ROOT / "tests/interop/compare_deployed.py"
    return json_lines(subprocess.check_output([sys.executable, script, model, *folders]).decode())


def first_layers_input(file):
    """A session whose second output is the line as the network gets it."""
    graph = onnx.load(file)
    onnx.checker.check_model(graph, full_check=True)
    first_layer = next(node for node in graph.graph.node if ".weight" in "".join(node.input))
    graph.graph.output.append(onnx.helper.make_empty_tensor_value_info(first_layer.input[0]))
    return onnxruntime.InferenceSession(graph.SerializeToString())


@pytest.fixture(scope="module")
def lines(render):
    return render(WORDS, LINES, 2)


def test_the_exports_normalize_as_we_do(model, lines, tmp_path):
    few = copy_pairs(lines, tmp_path / "few", 200)
    changes = ["neighbours, tilt, shadow", "margin, tilt, light on dark"]
    given, *changed = deployed(
        model, lines, *(write_changed(few, tmp_path / c, c) for c in changes)
    )
    for export in ("reader", "onnx_pixels"):
        assert given[f"{export}_cer"] <= given["cer"] + 0.003
    for scores in changed:
        assert scores["reader_cer"] <= scores["cer"] + 0.01
        assert scores["onnx_pixels_cer"] <= scores["cer"] + 0.01


def test_without_normalizing_onnx_runtime_gives_our_text(crnn, model, train_lines, lines, tmp_path):
    options = [f"init.from={model}", f"data.train={train_lines}", "model.normalize=false"]
    crnn("train", *options, "train.steps=200", "train.batch_size=8", f"output={tmp_path}/run")
    (scores,) = deployed(tmp_path / "run/last.safetensors", lines)
    assert scores["onnx_image_same_text"] == scores["lines"] == LINES
    assert scores["onnx_pixels_cer"] <= scores["cer"] + 0.003
    assert scores["reader_cer"] <= scores["cer"] + 0.003


@pytest.mark.parametrize(
    "options",
    [
        ["model.color=true"],
        ["model.resize=bilinear", "model.padding=height_multiple"],
        ["model.normalize=true", "model.padding=max_width", "model.max_width=100"],
        ["model.padding=stretch", "model.max_width=100"],
    ],
)
def test_raw_pixels_get_the_models_preprocessing(crnn, train_lines, tmp_path, options):
    folder = copy_pairs(train_lines, tmp_path / "lines", 1)
    if "color" in options[0]:
        tinted = cv2.imread(folder / "000000.png") * (0.6, 0.8, 0.8) + (0, 0, 50)
        cv2.imwrite(folder / "000000.png", tinted.astype(np.uint8))
    data = [f"data.train={folder}", f"data.val={folder}", *options]
    crnn("train", *data, *TINY, "train.steps=0", "output=run", cwd=tmp_path)
    crnn(
        "export",
        tmp_path / "run/last.safetensors",
        "--to=onnx",
        "--out",
        tmp_path,
    )
    crnn("check", *data, *TINY, "data.augment=0", "--picture", tmp_path / "ours.png")

    session = first_layers_input(tmp_path / "crnn_model.onnx")
    pixels, ours = (np.array(Image.open(f)) for f in (folder / "000000.png", tmp_path / "ours.png"))
    theirs = (session.run(None, {"pixels": pixels})[1][0].transpose(1, 2, 0).squeeze() + 1) * 127.5
    # The picture is a batch, whose width is rounded up.
    assert 0 <= ours.shape[1] - theirs.shape[1] < 16
    assert np.abs(theirs - ours[:, : theirs.shape[1]]).mean() < 0.1 * ours.std()
    for tiny in (pixels[:1, :1], pixels[:1], pixels[:, :1], np.zeros_like(pixels)):
        assert np.isfinite(session.run(None, {"pixels": tiny.copy()})[0]).all()


def lone_comma():
    return cv2.putText(np.full((56, 40), 240, np.uint8), ",", (12, 42), cv2.FONT_ITALIC, 2, 0, 5)


def heavy_strokes():
    image = np.full((48, 300), 230, np.uint8)
    for x in range(20, 270, 70):
        image[8:40, x : x + 28] = 20
    return image


def printed():
    paper = np.full((60, 400), 240, np.uint8)
    return cv2.putText(paper, "minimum query", (10, 40), cv2.FONT_HERSHEY_COMPLEX, 1.4, 0, 3)


def struck_out():
    return cv2.line(printed(), (10, 30), (370, 30), 0, 3)


def condensed():
    return cv2.resize(printed(), (200, 60), interpolation=cv2.INTER_AREA)


def button():
    return np.pad(255 - printed(), 10, constant_values=240)


def value_in_a_box():
    image = cv2.rectangle(np.full((70, 240), 240, np.uint8), (2, 2), (237, 67), 0, 2)
    return cv2.putText(image, "17", (20, 45), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 0, 2)


def long_leader():
    image = np.pad(printed()[:, :120], ((0, 0), (0, 1600)), constant_values=240)
    for x in range(130, 1700, 10):
        image[35:40, x : x + 5] = 0
    return image


def tight_heavy_letters():
    ink = cv2.putText(
        np.zeros((80, 400), np.uint8), "MEMBER", (10, 60), cv2.FONT_HERSHEY_SIMPLEX, 1.5, 255, 9
    )
    x, y, width, height = cv2.boundingRect(ink)
    return 255 - ink[y : y + height, x : x + width]


@pytest.mark.parametrize(
    "draw, change",
    [(draw, 0.6) for draw in (lone_comma, heavy_strokes)]
    + [
        (draw, 0.4)
        for draw in (
            struck_out,
            condensed,
            button,
            value_in_a_box,
            long_leader,
            tight_heavy_letters,
        )
    ],
)
def test_the_exports_keep_each_version_of_normalizing(crnn, tmp_path, draw, change):
    (tmp_path / "lines").mkdir()
    cv2.imwrite(tmp_path / "lines/1.png", draw())
    (tmp_path / "lines/1.gt.txt").write_text("a")
    normalize_line = runpy.run_path(ROOT / "model/easyocr/network.py")["normalize_line"]

    def three_ways(version):
        data = ["data.train=lines", "data.val=lines", f"model.normalization_version={version}"]
        out = tmp_path / str(version)
        crnn("train", *data, *TINY, "train.steps=0", f"output={out}", cwd=tmp_path)
        crnn("export", out / "last.safetensors", "--to=onnx", "--out", out)
        crnn("check", *data, "data.augment=0", "--picture", out / "ours.png", cwd=tmp_path)
        graph = first_layers_input(out / "crnn_model.onnx").run(None, {"pixels": draw()})[1]
        module = normalize_line(torch.tensor(draw(), dtype=torch.float32), 32, version)
        return np.array(Image.open(out / "ours.png")), (graph[0, 0] + 1) * 127.5, module.numpy()

    def difference(a, b):
        """As a fraction of their ink."""
        a, b = (255.0 - x[:, : min(a.shape[1], b.shape[1])] for x in (a, b))
        return np.abs(a - b).sum() / (a.sum() + b.sum() + 2550)

    first, second = three_ways(1), three_ways(2)
    assert difference(first[0], second[0]) > change
    assert max(difference(ours, other) for ours, *rest in (first, second) for other in rest) < 0.15


def test_onnx_takes_pixels_and_refuses_scaled_images_that_it_would_misread(crnn, model, tmp_path):
    export = ["export", model, "--to", "onnx", "--out", tmp_path]
    assert "would misread" in crnn(*export, "--input", "image", code=2).stderr
    assert not any(tmp_path.iterdir())
    crnn(*export)
    (given,) = onnxruntime.InferenceSession(tmp_path / "crnn_model.onnx").get_inputs()
    assert (given.name, given.type, given.shape) == ("pixels", "tensor(uint8)", ["height", "width"])
