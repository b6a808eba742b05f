"""Our network and preprocessing compute what EasyOCR's own classes do."""

import math

import cv2
import numpy as np
import pytest
import torch
from easyocr.recognition import AlignCollate
from easyocr.utils import get_image_list
from networks import NETWORKS, Sizes, make_network, save, write_charset
from PIL import Image, ImageOps

from runs import labels, predict


@pytest.fixture
def crops(val_lines, tmp_path):
    """Lines, with a tall one, a square one, a pale one and a coloured one among them."""
    images = [Image.open(path).convert("L") for path in list(labels(val_lines))[:4]]
    line = images[0]
    odd = [line.resize((23, 90)), line.resize((50, 50)), line.point(lambda value: 150 + value // 5)]
    odd.append(ImageOps.colorize(line, "navy", "wheat"))
    paths = []
    for index, image in enumerate([*images, *odd, line.resize((900, 71))]):
        paths.append(tmp_path / f"crop{index}.png")
        image.save(paths[-1])
    return paths


def assert_logits_match(rows, network, batches):
    for row, batch in zip(rows, batches, strict=True):
        with torch.no_grad():
            expected = network(batch, None)[0].numpy()
        np.testing.assert_allclose(row["logits"], expected, atol=1e-4, rtol=0, equal_nan=False)


def as_reader_prepares(path, height):
    """From the pixels. Given a colour PNG's name, it lets libpng round the grey down."""
    grey = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2GRAY)
    box = [0, grey.shape[1], 0, grey.shape[0]]
    ((_, crop),), width = get_image_list([box], [], grey, model_height=height)
    collate = AlignCollate(imgH=height, imgW=math.ceil(width), keep_ratio_with_pad=True)
    return collate([Image.fromarray(crop)])


@pytest.mark.parametrize(
    ("sizes", "height"),
    [*((sizes, 64) for sizes in NETWORKS.values()), (Sizes(channels=256, hidden=256), 32)],
    ids=[*NETWORKS, "full_size"],
)
def test_a_checkpoint_gives_readers_logits(crnn, crops, tmp_path, sizes, height):
    if sizes.input_channels == 3:  # We give such a model the colours, which Reader cannot.
        crops = [path for path in crops if Image.open(path).mode == "L"]
    network = make_network(sizes)
    options = ["--charset", write_charset(tmp_path), "--height", height, "--logits"]
    rows = predict(crnn, save(tmp_path, network.state_dict()), *crops, *options)
    batches = [as_reader_prepares(path, height) for path in crops]
    assert_logits_match(rows, network, [b.repeat(1, sizes.input_channels, 1, 1) for b in batches])


@pytest.mark.parametrize(("pad", "contrast"), [(True, 0), (True, 0.5), (False, 0)])
def test_an_easyocr_config_prepares_as_its_trainer(crnn, crops, val_lines, tmp_path, pad, contrast):
    network = make_network(Sizes())
    (tmp_path / "c.yaml").write_text(
        f"lang_char: '0123456789 абв'\ntrain_data: {val_lines}\nnum_iter: 0\nimgH: 48\nimgW: 200\n"
        f"PAD: {pad}\ncontrast_adjust: {contrast}\n"
        f"saved_model: {save(tmp_path, network.state_dict())}"
    )
    crnn("train", "c.yaml", cwd=tmp_path)
    rows = predict(crnn, tmp_path / "saved_models/c/last.safetensors", *crops, "--logits")

    def prepared(path):
        grey = Image.open(path).convert("L")
        if pad:
            return AlignCollate(48, 200, True, adjust_contrast=contrast)([grey])
        pixels = np.array(grey.resize((200, 48), Image.Resampling.BICUBIC))
        return torch.from_numpy(pixels)[None, None] / 127.5 - 1

    assert_logits_match(rows, network, [prepared(path) for path in crops])
