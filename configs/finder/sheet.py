"""A rendered page that knows where its lines are."""

import random
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from type_case import Style

Points = NDArray[np.float32]  # [points, 2]
Box = tuple[float, float, float, float]  # Left, top, right and bottom.
POINTS_ON_A_LINE = 13


@dataclass
class Line:
    text: str
    baseline: Points
    outline: Points


@dataclass
class Sheet:
    """Layouts are written from left to right. A right-to-left sheet mirrors their positions."""

    rng: random.Random
    width: int
    height: int
    right_to_left: bool = False
    paper: int = 255
    lines: list[Line] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.image = Image.new("L", (self.width, self.height), self.paper)
        self.draw = ImageDraw.Draw(self.image)

    def placed(self, box: Box) -> Box:
        left, top, right, bottom = box
        if self.right_to_left:
            left, right = self.width - right, self.width - left
        return left, top, max(left, right), max(top, bottom)

    def rectangle(
        self, box: Box, fill: int | None, edge: int | None = None, width: int = 1
    ) -> None:
        self.draw.rectangle(self.placed(box), fill, edge, width)

    def paste(self, pixels: NDArray[np.uint8], left: float, top: float) -> None:
        box = self.placed((left, top, left + pixels.shape[1], top))
        self.image.paste(Image.fromarray(pixels), (round(box[0]), round(top)))

    def rule(self, left: float, right: float, y: float, style: Style, pattern: str = "") -> None:
        """A line across, which is solid or a row of signs such as dots. It is not text."""
        if pattern and style.has(pattern):
            count = int((right - left) / style.font.getlength(pattern))
            x = self.placed((left, y, right, y))[0]
            self.draw.text((x, y), pattern * count, style.ink, style.font, "ls")
        elif right > left:
            self.rectangle(
                (left, y, right, y + self.rng.choice([0, 0, 1]) * style.em / 16), style.ink
            )

    def write(
        self, words: list[str], x: float, y: float, style: Style, gap: float | None = None
    ) -> float:
        """Sets one line with its baseline at y, and gives the x of its end."""
        gap = style.space if gap is None else gap
        lengths = [style.length(word) for word in words]
        end = x + sum(lengths) + gap * (len(words) - 1)
        if not words or x < 0 or end > self.width or not style.em < y < self.height - style.em / 3:
            return x
        left, _, right, _ = self.placed((x, y, end, y))
        rise = self.rng.gauss(0, 0.12 * style.em) if style.by_hand else 0
        wave, phase = style.by_hand * self.rng.uniform(0, 0.1) * style.em, self.rng.uniform(0, 7)

        def height_at(at: float) -> float:
            return (
                y
                + rise * (at - left) / (20 * style.em)
                + wave * float(np.sin(at / (4 * style.em) + phase))
            )

        top, bottom = -0.55 * style.em, 0.12 * style.em
        for word, length in zip(words, lengths, strict=True):
            start = self.placed((x, y, x + length, y))[0]
            level = height_at(start + length / 2) + style.by_hand * self.rng.gauss(
                0, 0.03 * style.em
            )
            mask, (across, down) = style.ink_of(word)
            corner = round(start + across), round(level + down)
            self.image.paste(
                style.ink, (*corner, corner[0] + mask.width, corner[1] + mask.height), mask
            )
            top, bottom = min(top, down), max(bottom, down + mask.height)
            x += length + gap
        self.decorate(left, right, y, style)

        xs = np.linspace(left, right, POINTS_ON_A_LINE)
        baseline = np.stack([xs, [height_at(at) for at in xs]], axis=1).astype(np.float32)
        # Outlines have the margins that people leave, and that the real pages have.
        above, below = top - 0.13 * style.em, bottom + 0.13 * style.em
        outline = np.concatenate([baseline + (0, above), (baseline + (0, below))[::-1]])
        self.lines.append(Line(" ".join(words), baseline, outline.astype(np.float32)))
        return end

    def decorate(self, left: float, right: float, y: float, style: Style) -> None:
        """Now and then, underlines or strikes out a line or a part of it."""
        if self.rng.random() > style.marked:
            return
        if self.rng.random() < 0.4:
            left, right = sorted(self.rng.uniform(left, right) for _ in range(2))
        y += style.em * self.rng.choice([0.15, -0.3])
        ends = [(x, y + self.rng.uniform(-1, 1)) for x in (left, right)]
        self.draw.line(ends, style.ink, max(1, round(style.em * self.rng.uniform(0.04, 0.14))))

    def aligned(
        self, words: list[str], left: float, right: float, y: float, style: Style, side: float
    ) -> None:
        """`side` is 0 for flush left, 0.5 for centred and 1 for flush right."""
        words = style.fitting(words, right - left)
        self.write(words, left + side * (right - left - style.width_of(words)), y, style)

    def write_upwards(self, words: list[str], x: float, style: Style) -> None:
        """Sets a line on its side, as in a margin or on the axis of a chart."""
        strip = Sheet(
            self.rng,
            round(style.width_of(words)) + 4,
            round(2 * style.em),
            self.right_to_left,
            self.paper,
        )
        strip.write(words, 2, 1.3 * style.em, style)
        if not strip.lines or strip.width >= self.height:
            return
        top, upwards = self.rng.randrange(self.height - strip.width), self.rng.random() < 0.6
        left = round(self.placed((x, 0, x + strip.height, 0))[0])
        self.image.paste(strip.image.rotate(90 if upwards else -90, expand=True), (left, top))
        (line,) = strip.lines
        for points in (line.baseline, line.outline):
            xs, ys = points.T.copy()
            turned = (ys, strip.width - xs) if upwards else (strip.height - ys, xs)
            points[:] = np.stack(turned, axis=1) + (left, top)
        self.lines.append(line)
