"""Small networks built from EasyOCR's own classes, and their files."""

import runpy
from dataclasses import dataclass
from pathlib import Path

import torch
from easyocr.model import model as resnet_model
from easyocr.model import vgg_model
from torch import nn

from runs import ROOT

CHARACTERS = "0123456789 абв"


@dataclass(frozen=True)
class Sizes:
    """Named as in the `architecture` of `crnn info --json`."""

    backbone: str = "vgg"
    input_channels: int = 1
    channels: int = 32
    hidden: int = 12


NETWORKS = {
    "vgg": Sizes(),
    "resnet": Sizes("resnet"),
    "resvgg": Sizes("resvgg", channels=50),
    "colour_odd_sizes": Sizes(input_channels=3, channels=21, hidden=7),
    "no_sequence": Sizes(hidden=0),
}


def make_network(sizes: Sizes, classes: int = len(CHARACTERS) + 1) -> nn.Module:
    """In eval mode, with logits of about 1 that depend on the image and on every tensor."""
    torch.manual_seed(0)
    package = resnet_model if sizes.backbone == "resnet" else vgg_model
    network: nn.Module = package.Model(
        sizes.input_channels, sizes.channels, sizes.hidden or sizes.channels, classes
    )
    if sizes.backbone == "resvgg":
        # EasyOCR has no such class, so this is the one that the export gives it.
        ours = runpy.run_path(str(ROOT / "model/easyocr/network.py"))["ResVgg"]
        network.FeatureExtraction = ours(sizes.input_channels, sizes.channels)
    if sizes.hidden == 0:
        network.SequenceModeling = nn.Identity()
    for name, tensor in network.state_dict().items():
        if tensor.dim() > 1:
            nn.init.kaiming_normal_(tensor)
        elif name.endswith(("running_var", "weight")):
            tensor.uniform_(0.6, 1.4)
        elif tensor.is_floating_point():
            tensor.normal_(std=0.1)
    # Statistics near the true ones keep the image's signal alive through a deep network.
    with torch.no_grad():
        for _ in range(10):
            network(torch.rand(2, sizes.input_channels, 32, 32) * 2 - 1, None)
    return network.eval()


def write_charset(folder: Path, characters: str = CHARACTERS) -> Path:
    path = folder / "characters.txt"
    path.write_text(characters, encoding="utf-8")
    return path


def save(folder: Path, contents: object, legacy: bool = False, protocol: int = 2) -> Path:
    path = folder / "base.pth"
    torch.save(contents, path, pickle_protocol=protocol, _use_new_zipfile_serialization=not legacy)
    return path
