"""EasyOCR's training loop and stock network in plain PyTorch. It prints its lines per second.

It keeps the stock settings: fp32, Adadelta, clipping, and PyTorch's own CTC. Unlike crnn's, its
batches are decoded and scaled beforehand, and are not augmented. It needs no easyocr.
"""

import argparse
import itertools
import math
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import nn

HEIGHT = 64
DISTINCT_BATCHES = 8


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(256, 256, bidirectional=True, batch_first=True)
        self.linear = nn.Linear(512, 256)

    def forward(self, frames):
        return self.linear(self.lstm(frames)[0])


class Network(nn.Module):
    """The second generation's: test_peers.py holds it to EasyOCR's own."""

    def __init__(self, classes):
        super().__init__()

        def block(inputs, outputs, normed=False):
            norm = [nn.BatchNorm2d(outputs)] if normed else []
            return [nn.Conv2d(inputs, outputs, 3, padding=1, bias=not normed), *norm, nn.ReLU(True)]

        self.features = nn.Sequential(
            *[*block(1, 32), nn.MaxPool2d(2), *block(32, 64), nn.MaxPool2d(2)],
            *[*block(64, 128), *block(128, 128), nn.MaxPool2d((2, 1))],
            *[*block(128, 256, True), *block(256, 256, True), nn.MaxPool2d((2, 1))],
            *[nn.Conv2d(256, 256, 2), nn.ReLU(True)],
        )
        self.pool = nn.AdaptiveAvgPool2d((None, 1))
        self.head = nn.Sequential(Recurrent(), Recurrent(), nn.Linear(256, classes))

    def forward(self, images):
        return self.head(self.pool(self.features(images).permute(0, 3, 1, 2)).squeeze(3))


def load_line(file, padded):
    image = Image.open(file).convert("L")
    width = min(padded, math.ceil(HEIGHT * image.width / image.height))
    line = np.asarray(image.resize((width, HEIGHT), Image.Resampling.BICUBIC), np.float32)
    return torch.from_numpy(np.pad(line, ((0, 0), (0, padded - width)), "edge")[None] / 127.5 - 1)


def load_batches(folder, batch_size, width):
    """Gives them with the number of classes."""
    files = sorted(folder.glob("*.png"))[: DISTINCT_BATCHES * batch_size]
    labels = [file.with_suffix(".gt.txt").read_text("utf-8").strip() for file in files]
    classes = {c: i for i, c in enumerate(sorted(set("".join(labels))), 1)}
    batches = []
    for first in range(0, len(files) - batch_size + 1, batch_size):
        texts = labels[first : first + batch_size]
        images = torch.stack([load_line(file, width) for file in files[first : first + batch_size]])
        targets = torch.tensor([classes[c] for c in "".join(texts)])
        batches.append((images, targets, [len(text) for text in texts]))
    return batches, len(classes) + 1


def lines_per_second(folder, device, batch_size, width, steps, compiled):
    torch.backends.cudnn.benchmark = True
    batches, classes = load_batches(folder, batch_size, width)
    network = Network(classes).to(device)
    if compiled:
        # Dynamo does not trace an LSTM, so the convolutions are all that there is to compile.
        network.features.to(memory_format=torch.channels_last).compile()
    optimizer = torch.optim.Adadelta(network.parameters(), lr=1.0, rho=0.95, eps=1e-8)

    def take_steps(count):
        for images, targets, lengths in itertools.islice(itertools.cycle(batches), count):
            optimizer.zero_grad()
            scores = network(images.to(device)).log_softmax(2).transpose(0, 1)
            frames = [len(scores)] * batch_size
            # Targets in int64 keep the loss from cuDNN, which EasyOCR switches off for it.
            loss = nn.functional.ctc_loss(
                scores, targets.to(device), frames, lengths, zero_infinity=True
            )
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimizer.step()
        if not math.isfinite(loss.item()):  # This also waits for the device.
            raise SystemExit("the loss of EasyOCR's loop is not finite")

    take_steps(max(1, steps // 10))  # Kernels are compiled and tuned in these.
    start = time.perf_counter()
    take_steps(steps)
    return steps * batch_size / (time.perf_counter() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of lines, each with its .gt.txt")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--width", type=int, default=600, help="that every line is padded to")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--compiled", action="store_true", help="torch.compile, channels-last")
    print(lines_per_second(**vars(parser.parse_args())))
