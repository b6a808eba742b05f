"""What happens to a sheet on its way into an image file. Its lines move with its pixels."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from pictures import Field, Pixels, any_picture, noise, to_pixels
from sheet import Line, Points


@dataclass
class Scan:
    pixels: Pixels
    lines: list[Line]

    def move_lines(self, move: Callable[[Points], NDArray[np.floating]]) -> None:
        for line in self.lines:
            line.baseline, line.outline = (
                move(points).astype(np.float32) for points in (line.baseline, line.outline)
            )


def age(rng: random.Random, pixels: Pixels) -> Pixels:
    """Uneven ink, the other side's text showing through, stains and specks."""
    height, width = pixels.shape
    ink: Field = np.asarray(1 - pixels / np.float32(255), np.float32)
    if rng.random() < 0.35:
        blurred = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.5, 0.9))
        rough = blurred + noise(rng, width, height, 2) * rng.uniform(0, 0.25) * np.minimum(
            1, 4 * blurred
        )
        ink = np.clip((rough - rng.uniform(0.02, 0.3)) * rng.uniform(1.5, 3), 0, 1)
    if rng.random() < 0.4:
        ink *= np.clip(
            1 - np.abs(noise(rng, width, height, rng.uniform(30, 300))) * rng.uniform(0, 0.4),
            0.3,
            1,
        )
    if rng.random() < 0.15:  # A thermal printer's dead dots.
        ink *= np.clip(1.3 - np.abs(noise(rng, width, 1, rng.uniform(1, 8))) * 0.4, 0.2, 1)
    if rng.random() < 0.3:
        back = np.roll(
            cv2.GaussianBlur(ink[:, ::-1], (0, 0), rng.uniform(0.4, 2)),
            (rng.randint(-150, 150), rng.randint(-60, 60)),
            (0, 1),
        )
        ink = np.maximum(ink, back * rng.uniform(0.08, 0.38))
    paper = rng.uniform(165, 255) + noise(rng, width, height, rng.uniform(1.5, 8)) * rng.uniform(
        0, 5
    )
    if rng.random() < 0.3:
        paper -= np.clip(noise(rng, width, height, rng.uniform(20, 200)) - 1, 0, 0.4) * rng.uniform(
            30, 150
        )
    aged = to_pixels(paper * (1 - ink * rng.uniform(0.55, 1)))
    for _ in range(rng.choice([0, 0, 5, 40, 400])):
        centre = rng.randrange(width), rng.randrange(height)
        cv2.circle(aged, centre, int(rng.expovariate(0.9)), (rng.randint(0, 150),), -1)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):  # Folds, and strokes of a pen.
        corners = np.array(
            [(rng.randrange(width), rng.randrange(height)) for _ in range(rng.randint(2, 3))]
        )
        cv2.polylines(
            aged, [corners], False, (rng.randint(40, 190),), rng.randint(1, 2), cv2.LINE_AA
        )
    return aged


def bend(rng: random.Random, scan: Scan) -> None:
    """Curls the page into its spine, or crumples it. Pixels move only up and down."""
    height, width = scan.pixels.shape
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    if rng.random() < 0.65:
        near = np.exp(-(xs if rng.random() < 0.5 else width - xs) / (width * rng.uniform(0.1, 0.4)))
        shift = near * rng.uniform(-110, 110) * (ys / height * rng.uniform(0, 2) - 1)
        scan.pixels = to_pixels(scan.pixels * (1 - near * rng.uniform(0, 0.5)))
    else:
        shift = noise(rng, width, height, rng.uniform(120, 400)) * rng.uniform(2, 7)
    scan.pixels = np.asarray(
        cv2.remap(
            scan.pixels,
            xs,
            (ys + shift).astype(np.float32),
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        ),
        np.uint8,
    )

    def moved(points: Points) -> Points:
        x, y = points.T
        for _ in range(4):
            y = (
                points[:, 1]
                - shift[np.clip(y, 0, height - 1).astype(int), np.clip(x, 0, width - 1).astype(int)]
            )
        return np.stack([x, y], axis=1)

    scan.move_lines(moved)


def lay_down(
    rng: random.Random, scan: Scan, tilt: float, keystone: float, margin: float, ground: int | None
) -> None:
    """Puts the page on a scanner's bed of tone `ground`, or else on a table."""
    height, width = scan.pixels.shape
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    turn = cv2.getRotationMatrix2D((0, 0), tilt, 1)[:, :2]
    placed = corners @ turn.T + [
        (rng.uniform(-1, 1) * keystone * width, rng.uniform(-1, 1) * keystone * height)
        for _ in range(4)
    ]
    placed += np.array(
        [rng.uniform(0, margin) * width, rng.uniform(0, margin) * height]
    ) - placed.min(axis=0)
    size = placed.max(axis=0) + [rng.uniform(0, margin) * width, rng.uniform(0, margin) * height]
    across, down = int(size[0]) + 1, int(size[1]) + 1
    if ground is None:
        under = np.asarray(
            cv2.resize(any_picture(rng, across / 3, down / 3), (across, down)), np.uint8
        ) // rng.randint(1, 3)
    else:
        under = np.full((down, across), ground, np.uint8)
    warp = cv2.getPerspectiveTransform(corners, placed.astype(np.float32))
    scan.pixels = np.asarray(
        cv2.warpPerspective(
            scan.pixels, warp, (across, down), under, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT
        ),
        np.uint8,
    )
    scan.move_lines(
        lambda points: np.asarray(cv2.perspectiveTransform(points[None], warp)[0], np.float32)
    )


def spread(rng: random.Random, left: Scan, right: Scan) -> Scan:
    ground = rng.choice([10, 60, 230])
    for page in (left, right):
        lay_down(rng, page, rng.gauss(0, 2.5), 0, 0, ground)
    height = max(len(page.pixels) for page in (left, right))
    right.move_lines(lambda points: points + (left.pixels.shape[1], 0))
    halves = [
        np.pad(page.pixels, ((0, height - len(page.pixels)), (0, 0)), constant_values=ground)
        for page in (left, right)
    ]
    return Scan(np.hstack(halves), left.lines + right.lines)


def capture(rng: random.Random, scan: Scan) -> None:
    """A scanner or a camera."""
    if rng.random() < 0.25:
        bend(rng, scan)
    kind = rng.random()
    if kind < 0.2:
        lay_down(rng, scan, rng.gauss(0, 4), rng.uniform(0, 0.13), 0.15, None)
        height, width = scan.pixels.shape
        scan.pixels = to_pixels(scan.pixels * (0.85 + 0.12 * noise(rng, width, height, 500)))
    elif kind < 0.45:
        lay_down(
            rng,
            scan,
            rng.gauss(0, 1),
            0,
            rng.choice([0.04, 0.04, 0.4]),
            rng.choice([0, 20, 70, 255]),
        )
    if kind > 0.2 and rng.random() < 0.12:
        threshold, _ = cv2.threshold(scan.pixels, 0, 255, cv2.THRESH_OTSU)
        local = cv2.blur(scan.pixels, (41, 41))
        scan.pixels = (
            (scan.pixels > np.minimum(threshold + 25, 0.88 * local)) & (local > 30)
        ).astype(np.uint8) * 255
