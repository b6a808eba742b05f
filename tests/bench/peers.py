"""What against_peers.py times beside crnn. Each job prints its lines per second.

Usage: peers.py JOB FOLDER THREADS COUNT
"""

import itertools
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

HEIGHT, PADDED_WIDTH, BATCH = 64, 600, 32


def padded(line, width):
    line = np.pad(line, ((0, 0), (0, width - line.shape[1])), mode="edge")
    return line[None].astype(np.float32) / 127.5 - 1


def train(folder, threads, steps):
    """EasyOCR's network and stock settings. Unlike ours, its batches are ready beforehand."""
    import cv2
    import torch
    from easyocr.model.vgg_model import Model

    torch.set_num_threads(threads)
    files = sorted(folder.glob("*.png"))[: steps * BATCH]
    labels = [file.with_suffix(".gt.txt").read_text().strip() for file in files]
    classes = {c: i for i, c in enumerate(sorted(set("".join(labels))), 1)}
    images = np.stack(
        [padded(cv2.imread(file, cv2.IMREAD_GRAYSCALE), PADDED_WIDTH) for file in files]
    )
    model = Model(1, 256, 256, len(classes) + 1)
    optimizer = torch.optim.Adadelta(model.parameters(), lr=1.0, rho=0.95, eps=1e-8)
    start = time.perf_counter()
    for first in range(0, len(files), BATCH):
        texts = labels[first : first + BATCH]
        logits = model(torch.from_numpy(images[first : first + BATCH]), None)
        loss = torch.nn.functional.ctc_loss(
            logits.log_softmax(2).transpose(0, 1),
            torch.tensor([classes[c] for c in "".join(texts)]),
            [logits.size(1)] * len(texts),
            [len(text) for text in texts],
            zero_infinity=True,
        )
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimizer.step()
    return len(files) / (time.perf_counter() - start)


def reader(folder, threads, count):
    """As it comes, but for its second try at unsure lines, which a trained model seldom needs."""
    import easyocr
    import torch

    torch.set_num_threads(threads)
    model = easyocr.Reader(
        ["en"],
        gpu=False,
        recog_network="crnn_model",
        model_storage_directory=str(folder.parent),
        user_network_directory=str(folder.parent),
        detector=False,
        download_enabled=False,
        verbose=False,
    )
    start = time.perf_counter()
    for file in sorted(folder.glob("*.png"))[:count]:
        model.recognize(str(file), contrast_ths=0)
    return count / (time.perf_counter() - start)


def onnx(folder, threads, count, lines_at_once=1):
    """Never in batches, since the graph has no mask and padding would change a line's text."""
    import cv2
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads // lines_at_once
    session = onnxruntime.InferenceSession(folder.parent / "crnn_model.onnx", options)
    classes = ["", *json.loads(session.get_modelmeta().custom_metadata_map["charset"])]
    height = session.get_inputs()[0].shape[2]

    def read(file):
        image = cv2.imread(file, cv2.IMREAD_GRAYSCALE)
        width = round(height * image.shape[1] / image.shape[0])
        line = padded(cv2.resize(image, (width, height)), width + height // 4)
        (logits,) = session.run(None, {"image": line[None]})
        return "".join(classes[i] for i, _ in itertools.groupby(logits[0].argmax(1)))

    start = time.perf_counter()
    with ThreadPoolExecutor(lines_at_once) as workers:
        texts = list(workers.map(read, sorted(folder.glob("*.png"))[:count]))
    return len(texts) / (time.perf_counter() - start)


def onnx_parallel(folder, threads, count):
    """A line to each thread."""
    return onnx(folder, threads, count, lines_at_once=threads)


if __name__ == "__main__":
    job = {job.__name__: job for job in (train, reader, onnx, onnx_parallel)}[sys.argv[1]]
    print(job(Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])))
