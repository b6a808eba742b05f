"""A model that we trained keeps its accuracy where it is deployed."""

import subprocess
import sys

import pytest

from runs import ROOT, json_lines


@pytest.fixture(scope="module")
def deployed(model, val_lines):
    script = ROOT / "tests/interop/compare_deployed.py"
    (scores,) = json_lines(
        subprocess.check_output([sys.executable, script, model, val_lines]).decode()
    )
    return scores


def test_reader_keeps_our_cer(deployed):
    assert deployed["reader_cer"] <= deployed["cer"] + 0.003


def test_onnx_runtime_gives_our_text(deployed):
    assert deployed["onnx_same_text"] == deployed["lines"] == 150
