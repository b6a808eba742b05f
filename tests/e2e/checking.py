"""Helpers for the tests of `crnn check`."""

import json
import random

from PIL import Image


def picture(path=None, size=(160, 32), seed=None):
    """Noise of its own for each name."""
    noise = random.Random(seed or path.name).randbytes(size[0] * size[1])
    image = Image.frombytes("L", size, noise)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path)
    return image


def write_pairs(folder, labels):
    for number, label in enumerate(labels):
        picture(folder / f"{number}.png", seed=f"{folder.name} {number}")
        (folder / f"{number}.gt.txt").write_text(label)
    return folder


def report(crnn, *arguments, **options):
    return json.loads(crnn("check", *arguments, "--json", **options).stdout)


def findings(result, kind):
    return [finding for finding in result["findings"] if finding["kind"] == kind]


def listed(crnn, *arguments, **options):
    lines = crnn("check", *arguments, "--list", **options).stdout.split("\n")[:-1]
    return dict(line.split("\t", 1) for line in lines)


def as_seen(crnn, data, output, *settings):
    """The samples as the network gets them, without normalising or augmentation."""
    crnn("check", data, "model.normalize=false", "data.augment=0", *settings, "--picture", output)
    with Image.open(output) as image:
        return image.copy()
