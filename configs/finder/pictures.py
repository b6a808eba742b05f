"""Things on a page that are not text. Each function gives grey pixels [height, width]."""

import random

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Field = NDArray[np.float32]


def noise(rng: random.Random, width: int, height: int, grain: float) -> Field:
    """Has a deviation near 1, and varies smoothly over `grain` pixels."""
    shape = int(height / grain) + 2, int(width / grain) + 2
    coarse = np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)
    return np.asarray(
        cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.float32
    )


def to_pixels(tones: NDArray[np.floating]) -> Pixels:
    return np.asarray(np.clip(tones, 0, 255), np.uint8)


def photo(rng: random.Random, width: int, height: int) -> Pixels:
    tones = rng.uniform(80, 170) + sum(
        noise(rng, width, height, grain) * rng.uniform(0, most)
        for grain, most in [(2, 8), (6, 20), (20, 30), (70, 60)]
    )
    image = to_pixels(np.asarray(tones))
    for _ in range(rng.randrange(12)):
        centre, axes = (
            (rng.randrange(width), rng.randrange(height)),
            (rng.randint(2, 60), rng.randint(2, 60)),
        )
        cv2.ellipse(
            image,
            centre,
            axes,
            rng.uniform(0, 180),
            0,
            360,
            (rng.randrange(256),),
            rng.choice([-1, 2]),
        )
    return image


def halftone(rng: random.Random, width: int, height: int) -> Pixels:
    """The finder enlarges what looks like small text, so it meets dots as large as letters."""
    zoom = rng.choice([1, 1, rng.uniform(1, 2.5), rng.uniform(2.5, 5)])
    across, down = int(width / zoom) + 4, int(height / zoom) + 4
    ys, xs = np.mgrid[:down, :across].astype(np.float32) * 2 * np.pi / rng.uniform(3.5, 14)
    angle = rng.choice([0, 0, np.pi / 4, rng.random()])
    screen = np.sin(ys * np.cos(angle) - xs * np.sin(angle))
    screen += np.sin(xs * np.cos(angle) + ys * np.sin(angle)) * rng.choice([0, 1, 1, 1, 1])
    smooth = 128 + 60 * noise(rng, across, down, rng.uniform(100, 500))
    tones = photo(rng, across, down).astype(np.float32) if rng.random() < 0.4 else smooth
    dots = to_pixels(128 + rng.choice([4, 40, 400]) * (tones - 128 + 60 * screen))
    return np.asarray(cv2.resize(dots, (width, height)), np.uint8)


def drawing(rng: random.Random, width: int, height: int) -> Pixels:
    image = np.full((height, width), 255, np.uint8)
    for _ in range(rng.randint(3, 25)):
        corners = np.array(
            [(rng.randrange(width), rng.randrange(height)) for _ in range(rng.randint(2, 5))]
        )
        if rng.random() < 0.3:
            cv2.circle(
                image, corners[0].tolist(), rng.randint(3, 70), (0,), rng.randint(1, 3), cv2.LINE_AA
            )
        else:
            cv2.polylines(
                image, [corners], rng.random() < 0.5, (0,), rng.randint(1, 3), cv2.LINE_AA
            )
    return image


def contours(rng: random.Random, width: int, height: int) -> Pixels:
    """Like an engraving, a map or marbled paper."""
    return to_pixels(
        200 + 300 * np.sin(noise(rng, width, height, rng.uniform(15, 90)) * rng.uniform(4, 20))
    )


def ornament(rng: random.Random, width: int, height: int) -> Pixels:
    side = rng.randint(6, 22)
    quarter = to_pixels(160 + 500 * noise(rng, side, side, rng.uniform(2, 5)))
    tile = np.block([[quarter, quarter[:, ::-1]], [quarter[::-1], quarter[::-1, ::-1]]])
    return (
        np.tile(tile, (height // side, width // side))[:height, :width]
        if min(width, height) > 2 * side
        else tile[:height, :width]
    )


def bar_code(rng: random.Random, width: int, height: int) -> Pixels:
    """Bars, or the squares of a QR code."""
    module = rng.choice([2, 3, 4])
    rows = 1 if width > 1.5 * height else height // module + 1
    bits = np.random.default_rng(rng.getrandbits(32)).integers(
        0, 2, (rows, width // module + 1), np.uint8
    )
    return np.asarray(
        cv2.resize(bits * 255, (width, height), interpolation=cv2.INTER_NEAREST), np.uint8
    )


def specks(rng: random.Random, width: int, height: int) -> Pixels:
    return to_pixels(400 * (rng.uniform(0.8, 2.2) - noise(rng, width, height, rng.uniform(1.5, 6))))


def any_picture(rng: random.Random, width: float, height: float) -> Pixels:
    kind = rng.choice(
        [photo, photo, halftone, halftone, drawing, contours, ornament, bar_code, specks]
    )
    return kind(rng, max(4, int(width)), max(4, int(height)))
