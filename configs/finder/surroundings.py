"""What a library's camera sees beside a page. None of it is the page's text."""

import random

import cv2
import numpy as np
from pictures import Pixels, noise, to_pixels
from scanning import Scan, bend


def ruler(rng: random.Random, length: int) -> Pixels:
    """It lies across, with ticks and numbers along one edge or both."""
    width, step = rng.randint(45, 130), rng.uniform(2.2, 7)
    ground, ink = rng.choice([(235, 20), (235, 20), (200, 40), (25, 230)])
    font = rng.choice([cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_COMPLEX])
    image = np.full((width, length), ground, np.uint8)
    for _ in range(rng.choice([1, 2])):
        first, unit, reach = rng.randrange(12), rng.choice([1, 10]), width * rng.uniform(0.08, 0.16)
        size = min(step / 7, width / 130) * rng.uniform(0.7, 1.1)
        for tick in range(int(length / step)):
            x, height = round(tick * step), reach * (1 + (tick % 5 == 0) / 2 + (tick % 10 == 0) / 2)
            cv2.line(image, (x, 0), (x, round(height)), (ink,), 1, cv2.LINE_AA)
            if tick % 10 == 0:
                number = str(unit * (first + tick // 10))
                at = x - round(9 * size * len(number)), round(height + 26 * size)
                cv2.putText(image, number, at, font, size, (ink,), 1, cv2.LINE_AA)
        image = np.ascontiguousarray(image[::-1, ::-1])
    return image


def colour_chart(rng: random.Random, length: int) -> Pixels:
    side = rng.randint(18, 60)
    tones = np.random.default_rng(rng.getrandbits(32)).integers(
        0, 256, (rng.randint(1, 3), length // side + 1), np.uint8
    )
    patch = np.pad(np.ones((side - 4, side - 4), np.uint8), 2)
    return np.asarray(np.kron(tones, patch)[:, :length], np.uint8)


def attach(scan: Scan, strip: Pixels, side: int) -> None:
    """`strip` lies across. `side` is 0 below the page, and then to its right, above and left."""
    strip = np.rot90(strip, side)
    parts = [scan.pixels, strip] if side < 2 else [strip, scan.pixels]
    scan.pixels = np.concatenate(parts, axis=side % 2)
    if side >= 2:
        shift = (strip.shape[1], 0) if side == 3 else (0, len(strip))
        scan.move_lines(lambda points: points + shift)


def add_scale(rng: random.Random, scan: Scan) -> None:
    """A ruler or a colour chart, on the bed beside the page."""
    side = rng.randrange(4)
    length = scan.pixels.shape[1 - side % 2]
    scale = rng.choice([ruler, ruler, ruler, colour_chart])(rng, int(length * rng.uniform(0.5, 1)))
    start = rng.randint(0, length - scale.shape[1])
    margins = (rng.randint(5, 50), rng.randint(0, 40)), (start, length - scale.shape[1] - start)
    attach(scan, np.pad(scale, margins, constant_values=rng.choice([10, 25, 60, 200])), side)


def add_facing_page(rng: random.Random, scan: Scan, facing: Scan) -> None:
    """The ends of its lines, which the image cuts off, beyond the shadow of the spine."""
    if not facing.lines:
        return
    is_on_left, height = rng.random() < 0.5, len(scan.pixels)
    bend(rng, facing)
    # From here on, the spine is at the facing page's left.
    pixels = facing.pixels[:, ::-1] if is_on_left else facing.pixels
    xs = [line.outline[:, 0] for line in facing.lines]
    starts = [pixels.shape[1] - x.max() if is_on_left else x.min() for x in xs]
    start = max(0, int(np.median(starts)))
    sliver = pixels[:, max(0, start - rng.randint(10, 130)) : start + rng.randint(15, 100)]
    size = max(8, round(sliver.shape[1] * rng.uniform(0.55, 1))), height
    sliver = np.asarray(cv2.resize(sliver, size, interpolation=cv2.INTER_AREA), np.uint8)
    page = scan.pixels[:, ::-1] if is_on_left else scan.pixels
    from_spine = np.abs(np.arange(-page.shape[1], size[0]))
    shadow = rng.uniform(0.15, 0.6) * np.exp(-from_spine / rng.uniform(6, 40))
    shadow += rng.uniform(0.1, 0.4) * np.exp(-from_spine / rng.uniform(1, 3))
    light = 1 - shadow * (1 + 0.15 * noise(rng, 1, height, 200))
    both = to_pixels(np.hstack([page, sliver * rng.uniform(0.75, 1)]) * light)
    scan.pixels = np.ascontiguousarray(both[:, ::-1]) if is_on_left else both
    scan.move_lines(lambda points: points + (size[0] * is_on_left, 0))
