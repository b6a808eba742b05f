"""How another detector, scanner or camera would have given a line. Images are grey arrays."""

import shutil

import cv2
import numpy as np


def paper_of(line):
    return int(np.percentile(line, 75))


def with_margins(line, above, below, sides):
    """In shares of the height."""
    top, bottom, side = (round(share * len(line)) for share in (above, below, sides))
    return np.pad(line, ((top, bottom), (side, side)), constant_values=paper_of(line))


def displaced(line, shifts):
    """Moves each column down by its shift, in a box that holds them all."""
    shifts = shifts - shifts.min()
    x, y = np.meshgrid(np.arange(line.shape[1]), np.arange(len(line) + round(shifts.max())))
    maps = x.astype("f"), (y - shifts).astype("f")
    return cv2.remap(line, *maps, cv2.INTER_CUBIC, borderValue=paper_of(line))


def tilted(line, degrees):
    """In its upright box."""
    height, width = line.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    size = np.abs(turn[:, :2]) @ (width, height)
    turn[:, 2] += (size - (width, height)) / 2
    box = tuple(np.ceil(size).astype(int).tolist())
    return cv2.warpAffine(line, turn, box, flags=cv2.INTER_CUBIC, borderValue=paper_of(line))


def curved(line):
    """Sags by a fortieth of its length, and by at most 40% of its height."""
    height, width = line.shape
    return displaced(line, -min(0.4 * height, width / 40) * np.linspace(-1, 1, width) ** 2)


def with_neighbours(line):
    """A third of a line above and below. Those are the line itself, moved along."""
    third, width = len(line) // 3, line.shape[1]
    above, below = np.roll(line, width // 3, 1), np.roll(line, -width // 4, 1)
    return np.vstack([above[len(line) - third :], line, below[:third]])


def lit(line, left, right):
    return (line * np.linspace(left, right, line.shape[1])).round().astype(np.uint8)


CHANGES = {
    "as given": lambda line: line,
    "margin 10%": lambda line: with_margins(line, 0.1, 0.1, 0.1),
    "margin 25%": lambda line: with_margins(line, 0.25, 0.25, 0.25),
    "margin 50%": lambda line: with_margins(line, 0.5, 0.5, 0.5),
    "30% above": lambda line: with_margins(line, 0.3, 0, 0),
    "30% below": lambda line: with_margins(line, 0, 0.3, 0),
    "tilt 1": lambda line: tilted(line, 1),
    "tilt 2": lambda line: tilted(line, -2),
    "curved": curved,
    "neighbours": with_neighbours,
    "light on dark": lambda line: 255 - line,
    "dim": lambda line: lit(line, 0.35, 0.35),
    "shadow": lambda line: lit(line, 1, 0.35),
    "neighbours, tilt, shadow": lambda line: lit(tilted(with_neighbours(line), 1), 0.4, 1),
    "margin, tilt, light on dark": lambda line: 255 - tilted(with_margins(line, 0.2, 0.3, 1), 1.5),
}


def write_changed(source, target, change):
    """Copies a folder of pairs, with the change made to each image."""
    target.mkdir()
    for label in source.glob("*.gt.txt"):
        stem = label.name.removesuffix(".gt.txt")
        image = next(file for file in source.glob(f"{stem}.*") if file != label)
        cv2.imwrite(
            target / f"{stem}.png", CHANGES[change](cv2.imread(image, cv2.IMREAD_GRAYSCALE))
        )
        shutil.copy(label, target)
    return target
