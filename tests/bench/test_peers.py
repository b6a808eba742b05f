"""The peers of the GPU check are what they claim to be, and one that fails costs only its rows."""

import subprocess

import pytest
import torch
from easyocr.model.vgg_model import Model
from easyocr_loop import Network

from runs import BINARY


def test_the_plain_network_is_easyocrs():
    theirs, ours = Model(1, 256, 256, 11), Network(11)
    tensors = zip(ours.state_dict(), theirs.state_dict().values(), strict=True)
    ours.load_state_dict(dict(tensors))
    images = torch.randn(2, 1, 64, 40)
    assert torch.equal(ours(images), theirs(images, None))


def test_a_failing_peer_of_the_loss_costs_its_own_rows():
    """cuDNN cannot take a loss on the CPU."""
    command = [BINARY.with_name("ctc_bench"), "cpu", "cudnn", "copy"]
    result = subprocess.run(command, capture_output=True, text=True)
    rows = [line.split("|") for line in result.stdout.splitlines() if line.startswith("| (")][1:]
    ratios = [(row[2].strip(), row[5].strip()) for row in rows]
    assert result.returncode == 1 and "does not hand this loss to cuDNN" in result.stderr
    assert ratios[:4] == [("cuDNN", "failed")] * 4 and len(ratios) == 8
    for _, _, peer, ours, theirs, ratio, *_ in rows[4:]:
        assert peer.strip() == "a copy" and float(theirs) > 0
        # The loss moves half as much again as a copy does.
        expected = 1.5 * float(theirs) / float(ours)
        assert float(ratio) == pytest.approx(expected, rel=0.1, abs=0.01)
