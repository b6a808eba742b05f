"""Exports a model both ways, and scores it in crnn, easyocr.Reader and ONNX Runtime.

Usage: compare_deployed.py MODEL FOLDER_OF_PAIRS. The model must have the default preprocessing.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

import cv2
import easyocr
import numpy as np
import onnxruntime

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from runs import BINARY, cer, json_lines  # noqa: E402


def crnn(*arguments):
    return subprocess.check_output([BINARY, *arguments], encoding="utf-8")


def read_with_reader(folder, images, quantize):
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
    return [unicodedata.normalize("NFC", reader.recognize(image)[0][1]) for image in images]


def read_with_onnx(path, images):
    """Uses nothing but the file: the charset and the height come from its metadata."""
    session = onnxruntime.InferenceSession(path)
    metadata = session.get_modelmeta().custom_metadata_map
    classes = ["", *json.loads(metadata["charset"])]
    height = json.loads(metadata["preprocessing"])["height"]
    for image in images:
        width = max(1, int(height * image.shape[1] / image.shape[0] + 0.5))
        method = cv2.INTER_AREA if height < image.shape[0] else cv2.INTER_LINEAR
        line = cv2.resize(image, (width, height), interpolation=method)
        line = np.pad(line, ((0, 0), (0, height // 4)), mode="edge").astype(np.float32)
        (logits,) = session.run(None, {"image": line[None, None] / 127.5 - 1})
        text = "".join(classes[index] for index, _ in itertools.groupby(logits[0].argmax(1)))
        yield unicodedata.normalize("NFC", text)


def main(model, data):
    truths, images, ours = [], [], []
    for row in json_lines(crnn("predict", model, data, "--format", "jsonl")):
        if label := Path(row["path"]).with_suffix(".gt.txt").read_text().strip():
            truths.append(unicodedata.normalize("NFC", label))
            images.append(cv2.imread(row["path"], cv2.IMREAD_GRAYSCALE))
            ours.append(row["text"])
    with tempfile.TemporaryDirectory() as folder:
        for target in ("easyocr", "onnx"):
            crnn("export", model, "--to", target, "--out", folder)
        onnx = read_with_onnx(f"{folder}/crnn_model.onnx", images)
        scores = {
            "lines": len(truths),
            "cer": cer(truths, ours),
            "reader_cer": cer(truths, read_with_reader(folder, images, quantize=False)),
            "quantized_reader_cer": cer(truths, read_with_reader(folder, images, quantize=True)),
            "onnx_same_text": sum(a == b for a, b in zip(ours, onnx, strict=True)),
        }
    print(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
