"""Exports a model each way, and scores it in crnn, easyocr.Reader and ONNX Runtime.

Usage: compare_deployed.py MODEL FOLDER_OF_PAIRS... It prints a line of JSON for each folder.
"""

import itertools
import json
import sys
import tempfile
import unicodedata
from pathlib import Path

import cv2
import easyocr
import numpy as np
import onnxruntime

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from runs import cer, json_lines, run_crnn  # noqa: E402


def in_reader(folder, quantize):
    reader = easyocr.Reader(
        ["en"],
        gpu=False,
        recog_network="crnn_model",
        model_storage_directory=folder,
        user_network_directory=folder,
        detector=False,
        download_enabled=False,
        quantize=quantize,
        verbose=False,
    )
    return lambda image: reader.recognize(image)[0][1]


def scaled(image, height):
    """The default scaling and padding, as a user of the `image` input writes them."""
    width = max(1, int(height * image.shape[1] / image.shape[0] + 0.5))
    method = cv2.INTER_AREA if height < image.shape[0] else cv2.INTER_LINEAR
    line = cv2.resize(image, (width, height), interpolation=method)
    line = np.pad(line, ((0, 0), (0, height // 4)), mode="edge").astype(np.float32)
    return line[None, None] / 127.5 - 1


def in_onnx(path):
    """Uses nothing but the file: the charset and the height come from its metadata."""
    session = onnxruntime.InferenceSession(path)
    metadata = session.get_modelmeta().custom_metadata_map
    classes = ["", *json.loads(metadata["charset"])]
    height = json.loads(metadata["preprocessing"])["height"]
    name = session.get_inputs()[0].name

    def read(image):
        (logits,) = session.run(None, {name: image if name == "pixels" else scaled(image, height)})
        return "".join(classes[index] for index, _ in itertools.groupby(logits[0].argmax(1)))

    return read


def compare(model, data, readers):
    truths, images, ours = [], [], []
    for row in json_lines(run_crnn("predict", model, data, "--format", "jsonl")):
        if label := Path(row["path"]).with_suffix(".gt.txt").read_text().strip():
            truths.append(unicodedata.normalize("NFC", label))
            # Asked for grey, libpng would mix a colour line's channels in linear light.
            images.append(cv2.cvtColor(cv2.imread(row["path"]), cv2.COLOR_BGR2GRAY))
            ours.append(row["text"])
    scores = {"lines": len(truths), "cer": cer(truths, ours)}
    for name, read in readers.items():
        theirs = [unicodedata.normalize("NFC", read(image)) for image in images]
        scores[f"{name}_cer"] = cer(truths, theirs)
        scores[f"{name}_same_text"] = sum(a == b for a, b in zip(ours, theirs, strict=True))
    return scores


def main(model, *folders):
    with tempfile.TemporaryDirectory() as out:
        run_crnn("export", model, "--to", "easyocr", "--out", out)
        readers = {"reader": in_reader(out, False), "quantized_reader": in_reader(out, True)}
        normalizes = json.loads(run_crnn("info", model, "--json"))["preprocessing"]["normalize"]
        for name in ["pixels"] if normalizes else ["image", "pixels"]:
            run_crnn("export", model, "--to", "onnx", "--input", name, "--name", name, "--out", out)
            readers[f"onnx_{name}"] = in_onnx(f"{out}/{name}.onnx")
        for folder in folders:
            print(json.dumps(compare(model, folder, readers)))


if __name__ == "__main__":
    main(*sys.argv[1:])
