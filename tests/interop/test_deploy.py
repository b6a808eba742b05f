"""A model that we trained keeps its accuracy where it is deployed."""

import subprocess
import sys

import pytest

from runs import ROOT, WORDS, json_lines

LINES = 800


@pytest.fixture(scope="module")
def deployed(model, render):
    # So many that a few characters do not decide the comparison.
    lines = render(WORDS, LINES, 2)
    script = ROOT / "tests/interop/compare_deployed.py"
    (scores,) = json_lines(subprocess.check_output([sys.executable, script, model, lines]).decode())
    return scores


def test_reader_keeps_our_cer(deployed):
    assert deployed["reader_cer"] <= deployed["cer"] + 0.003


def test_onnx_runtime_gives_our_text(deployed):
    assert deployed["onnx_same_text"] == deployed["lines"] == LINES
