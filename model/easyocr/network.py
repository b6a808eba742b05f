"""A network for easyocr.Reader, written by crnn. The YAML file beside it has its sizes.

It is the same for every model, so Python's cache of modules cannot serve a stale one.
"""

from collections import OrderedDict

import torch
from easyocr.model import modules
from torch import Tensor, nn
from torch.nn import functional

# Line normalisation. crnn's manual gives its steps, and its normalization_constants.h the numbers.
# Images are [rows, columns], and profiles [ROWS, cells].
ROWS, CELL = 48, 24


def resized(image: Tensor, rows: int, columns: int) -> Tensor:
    return functional.interpolate(image[None, None], (rows, columns), mode="bilinear")[0, 0]


def centers(count: int) -> Tensor:
    """Of that many equal parts of a whole."""
    return (torch.arange(count) + 0.5) / count


def sampled(image: Tensor, x: Tensor, y: Tensor, beyond: str = "zeros") -> Tensor:
    """At points given in fractions of the width and height."""
    grid = torch.stack([x + 0 * y, y + 0 * x], -1)[None] * 2 - 1  # Broadcast to one shape.
    return functional.grid_sample(image[None, None], grid, "bilinear", beyond, False)[0, 0]


def smoothed(values: Tensor, sigma: float) -> Tensor:
    """Along the last axis."""
    radius = int(3 * sigma)
    taps = torch.softmax(-0.5 * (torch.arange(-radius, radius + 1) / sigma) ** 2, 0)
    return torch.conv1d(values[..., None, :], taps[None, None], padding=radius)[..., 0, :]


def in_cells(thumbnail: Tensor) -> Tensor:
    return thumbnail.reshape(ROWS, -1, CELL)


def closed(plane: Tensor, rows: int, columns: int) -> Tensor:
    window = (rows, columns), 1, (rows // 2, columns // 2)
    return -functional.max_pool2d(-functional.max_pool2d(plane[None], *window), *window)[0]


def is_light_on_dark(thumbnail: Tensor, version: int) -> bool:
    deviation = (in_cells(thumbnail) - in_cells(thumbnail).mean((0, 2), keepdim=True)).flatten(1)
    variance, skew, border = (deviation**2).mean(), (deviation**3).mean(), deviation[[0, -1]].mean()
    if version < 2:
        return bool(skew > 0.5 * variance * border)
    tones = deviation - deviation.mean(1, keepdim=True)
    in_rows = (tones**2).mean() / (variance + 1e-6)
    evidence = skew + 4 * (1 - in_rows) * (tones**3).mean() - 1.5 * in_rows**2 * variance * border
    return bool(evidence > 0.5 * variance.sqrt() * (tones[[0, -1]] ** 2).mean())


def find_ink(image: Tensor, version: int) -> tuple[Tensor, Tensor]:
    """From 0 to 1, in the image and in its thumbnail."""
    cells = max(1, int(2 * image.shape[1] / image.shape[0] + 0.5))
    thumbnail = resized(image, ROWS, cells * CELL)
    if is_light_on_dark(thumbnail, version):
        image, thumbnail = 255 - image, 255 - thumbnail
    brightest = functional.max_pool2d(thumbnail[None], 4)[0]
    paper = closed(brightest, 5, 5)
    if version >= 2:
        wide = closed(brightest, 9, 9)
        paper = paper.lerp(wide, ((0.6 - (paper + 8) / (wide + 8)) / 0.2).clamp(0, 1))

    def darkness(tones: Tensor) -> Tensor:
        light = resized(paper, *tones.shape)
        return ((light - tones) / (light + 8)).relu()

    dark = darkness(thumbnail)
    floor = dark[dark <= dark.mean() + 1e-6].mean()
    squares, cubes = (in_cells((dark - floor).relu() ** n).sum((0, 2)) for n in (2, 3))
    local = smoothed(cubes, 3) / (smoothed(squares, 3) + 1e-6)
    level = 1.1 * local.maximum(0.6 * cubes.sum() / (squares.sum() + 1e-6)).clamp(min=0.04)

    def ink(tones: Tensor) -> Tensor:
        return ((darkness(tones) - floor) / resized(level[None], *tones.shape)).clamp(0, 1)

    return ink(image), ink(thumbnail)


def find_profiles(solid: Tensor, edges: Tensor, version: int) -> Tensor:
    """Of the letters, without a box's sides, a stroke through them, or a dot leader."""
    if version < 2:
        return in_cells(edges).sum(2)
    struck = ((in_cells(solid).mean(2) - 0.75) / 0.2).clamp(0, 1)
    ruled = ((struck.amax(0).mean() - 0.4) / 0.2).clamp(0, 1)
    sides = ((functional.max_pool1d(solid, 5, 1, 2).mean(0) - 0.7) / 0.15).clamp(0, 1)
    profiles = in_cells(edges * (1 - 0.95 * ruled * sides)).sum(2)
    profiles = profiles.lerp(closed(profiles, 9, 1), struck)
    heights = (profiles.sum(0) ** 2 / ((profiles**2).sum(0) + 1e-6)).clamp(max=12)
    return profiles * ((heights / (heights.max() + 1e-6) - 0.5) / 0.3).clamp(0, 1)


def shifted(profiles: Tensor, shifts: Tensor) -> Tensor:
    return sampled(profiles, centers(len(shifts)), centers(ROWS)[:, None] + shifts / ROWS)


def find_course(profiles: Tensor) -> Tensor:
    """The shifts along the tilt, and then the bow, that give the sharpest profile."""
    cells = profiles.shape[1]
    along = centers(cells) - 0.5
    tilt = min(0.9 * ROWS, 0.09 * cells * CELL) * along
    bow = min(0.5 * ROWS, 0.04 * cells * CELL) * (4 * along**2 - 1 / 3)
    smooth, fractions, shifts = smoothed(profiles.T, 1).T, torch.linspace(-1, 1, 21), 0 * along
    for limit in (tilt, bow):
        sums = torch.stack([shifted(smooth, shifts + f * limit).sum(1) for f in fractions])
        scores = ((sums**2).sum(1) + 1e-3) * (1 - 0.03 * fractions**2)
        shifts = shifts + fractions[scores.argmax()] * limit
    return shifts


def find_body(profile: Tensor) -> tuple[Tensor, Tensor]:
    """The middle and the spread of the central peak, in rows."""
    prior = 1 - ((torch.arange(ROWS) - 23.5) / 30) ** 2
    peak = int((smoothed(profile, 3) * prior).argmax())

    def running_minimum(values: Tensor) -> Tensor:
        upwards = values[: peak + 1].flip(0).cummin(0).values.flip(0)
        return torch.cat([upwards[:-1], values[peak:].cummin(0).values])

    smooth = smoothed(profile, 2) + 1e-6
    kept = running_minimum(running_minimum(smooth) / smooth / 0.9).clamp(max=1)
    profile = profile * kept**4 + 1e-3
    before = profile.cumsum(0) - profile
    top, bottom = (((q * profile.sum() - before) / profile).clamp(0, 1).sum() for q in (0.2, 0.8))
    return (top + bottom) / 2, (bottom - top) / 1.68


def find_center(profiles: Tensor) -> tuple[Tensor, Tensor]:
    """The centre line, [1, cells], and the spread around it, in fractions of the height."""
    shifts = find_course(profiles)
    for _ in range(2):
        straight = shifted(profiles, shifts)
        middle, spread = find_body(straight.sum(1))
        distance = centers(ROWS) * ROWS - middle
        window = torch.exp(-0.5 * (distance / (1.5 * spread)) ** 2)
        weights, moments = window @ straight, window * distance @ straight
        damping = 0.2 * weights.mean() + 1e-3
        shifts = shifts + 1.3 * smoothed(moments, 3) / (smoothed(weights, 3) + damping)
    middle, spread = find_body(shifted(profiles, shifts).sum(1))
    return (shifts + middle)[None] / ROWS, (spread / ROWS).clamp(0.05, 0.3)


def find_stretch(edges: Tensor, distance: Tensor, spread: Tensor) -> Tensor:
    """`distance` is each pixel's from the centre line."""
    counts = (edges * torch.exp(-0.5 * (distance / (1.5 * spread)) ** 2)).sum(0)
    density = counts @ smoothed(counts, 1.5 * ROWS * float(spread)) / (counts.sum() + 1e-3)
    return (density / 2.7).clamp(1, 1.5)


def normalize_line(image: Tensor, height: int, version: int) -> Tensor:
    """Dark ink on white, level, centred and of one size. Tones are from 0 to 255."""
    ink, thumbnail = find_ink(image, version)
    solid = ((thumbnail - 0.25) / 0.35).clamp(0, 1)
    edges = functional.pad(solid, (1, 0)).diff().abs()
    center, spread = find_center(find_profiles(solid, edges, version))
    columns = thumbnail.shape[1]
    distance = (centers(ROWS)[:, None] - resized(center, 1, columns)).abs()
    inked = ((thumbnail > 0.3) & (distance < 2.5 * spread)).any(0).nonzero()
    stretch = find_stretch(edges, distance, spread) if version >= 2 else 1
    left, right = (int(inked[0]), int(inked[-1]) + 1) if len(inked) else (0, columns)
    length = (right - left) / ROWS
    spread = spread.clamp(min=0.18 * (1 - length))
    aspect = image.shape[1] / image.shape[0]
    if version >= 2:
        lone = (5 - length / spread).clamp(0, 1)
        center = center + lone * (0.5 - center)
        spread = spread.lerp((0.8 * spread).clamp(min=0.16), lone)
        aspect *= float(lone + (1 - lone) * stretch)

    width = max(1, int(aspect * height / (5.2 * spread) + 0.5))
    start, end = left * width // columns - height // 4, -(-right * width // columns) + height // 4
    x = (start + (end - start) * centers(2 * (end - start)))[None] / width
    u = 2 * centers(2 * height)[:, None] - 1
    y = sampled(center, x, torch.tensor(0.5), "border") + spread * (2.6 * u + 0.7 * u**3)
    return 255 * (1 - functional.avg_pool2d(sampled(ink, x, y)[None], 2)[0])


def without_padding(image: Tensor) -> Tensor:
    """Reader repeats the last column, which draws a dash where a stroke touches the edge."""
    changed = (image != image[:, -1:]).any(0).nonzero()
    return image[:, : int(changed[-1]) + 2] if len(changed) else image


class ResVgg(nn.Module):
    """crnn's own backbone: a VGG with three residual blocks."""

    def __init__(self, inputs: int, c: int) -> None:
        super().__init__()
        layers = OrderedDict[str, nn.Module]()

        def add_plain(name: str, inputs: int, outputs: int, pool: tuple[int, int]) -> None:
            layers[name] = nn.Conv2d(inputs, outputs, 3, padding=1)
            layers[name + "_pool"] = nn.Sequential(nn.MaxPool2d(pool), nn.ReLU())

        add_plain("conv1", inputs, c // 6, (2, 2))
        add_plain("conv2", c // 6, c // 3, (2, 2))
        layers["block1"] = modules.BasicBlock(c // 3, c // 3)
        add_plain("conv3", c // 3, c // 2, (2, 1))
        layers["block2"] = modules.BasicBlock(c // 2, c // 2)
        layers["block3"] = modules.BasicBlock(c // 2, c // 2)
        add_plain("conv4", c // 2, 5 * c // 6, (2, 1))
        layers["conv5"] = nn.Conv2d(5 * c // 6, c, 2)
        self.ConvNet = nn.Sequential(layers)

    def forward(self, image: Tensor) -> Tensor:
        return torch.relu(self.ConvNet(image))


BACKBONES = {
    "VGG": modules.VGG_FeatureExtractor,
    "ResNet": modules.ResNet_FeatureExtractor,
    "ResVGG": ResVgg,
}


class Model(nn.Module):
    def __init__(
        self,
        num_class: int,
        input_channel: int,
        output_channel: int,
        hidden_size: int,
        backbone: str = "VGG",
        pad_to_width: int = 0,
        normalize_to_height: int = 0,
        normalization_version: int = 1,
        shrink_to_height: int = 0,
    ) -> None:
        super().__init__()
        self.input_channel = input_channel
        self.pad_to_width = pad_to_width
        self.normalize_to_height = normalize_to_height
        self.normalization_version = normalization_version
        self.shrink_to_height = shrink_to_height
        # The names of these three attributes are the prefixes of the checkpoint's keys.
        self.FeatureExtraction = BACKBONES[backbone](input_channel, output_channel)
        layer_inputs = (output_channel, hidden_size) if hidden_size else ()
        self.SequenceModeling = nn.Sequential(
            *(modules.BidirectionalLSTM(size, hidden_size, hidden_size) for size in layer_inputs)
        )
        self.Prediction = nn.Linear(hidden_size or output_channel, num_class)

    def normalized(self, images: Tensor) -> Tensor:
        height, version = self.normalize_to_height, self.normalization_version
        tones = (images[:, 0].cpu() + 1) * 127.5
        lines = [normalize_line(without_padding(line), height, version) for line in tones]
        width = max(line.shape[1] for line in lines) + height // 4
        lines = [functional.pad(line, (0, width - line.shape[1]), value=255) for line in lines]
        return torch.stack(lines)[:, None].to(images.device) / 127.5 - 1

    def forward(self, image: Tensor, text: object = None) -> Tensor:
        """[batch, channels, height, width] to logits, [batch, frames, classes]."""
        if self.normalize_to_height:
            image = self.normalized(image)
        if self.shrink_to_height:
            width = image.shape[3] * self.shrink_to_height // image.shape[2]
            image = functional.adaptive_avg_pool2d(image, (self.shrink_to_height, width))
        missing = self.pad_to_width - image.shape[3]
        if missing > 0:
            image = functional.pad(image, (0, missing, 0, 0), mode="replicate")
        # Reader gives one grey channel even to a colour model.
        features = self.FeatureExtraction(image.expand(-1, self.input_channel, -1, -1))
        frames = features.mean(dim=2).transpose(1, 2)
        logits: Tensor = self.Prediction(self.SequenceModeling(frames))
        return logits
