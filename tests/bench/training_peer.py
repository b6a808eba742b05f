"""What training.py times beside crnn. It prints its lines per second.

Usage: training_peer.py FOLDER THREADS STEPS
"""

import sys
import time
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


if __name__ == "__main__":
    print(train(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
