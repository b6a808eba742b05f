"""What a machine without a usable card is told. tests/model/diagnosis_test.cpp has other cases."""

import json
import subprocess
from pathlib import Path

import pytest

from runs import BINARY, ROOT

UNSHARE = ["unshare", "--map-root-user", "--mount"]

pytestmark = pytest.mark.skipif(
    Path("/dev/nvidiactl").exists(), reason="this machine has NVIDIA's driver"
)


def examine(*prefix):
    """The doctor's exit code and finding, after a check that `train` gives the same reason."""

    def run(*arguments):
        return subprocess.run([*prefix, BINARY, *arguments], env={}, capture_output=True, text=True)

    result = run("doctor", "--json")
    report = json.loads(result.stdout)
    (cpu,) = report["devices"]
    assert cpu["tests"] == {"convolution": True, "lstm": True, "ctc": True}
    (finding,) = report["findings"]
    refusal = run("train", "device=cuda", "data.train=nowhere")
    assert refusal.returncode == 2
    assert finding["cause"] in refusal.stderr and finding["remedy"] in refusal.stderr
    assert f"using the CPU, since {finding['cause']}" in run("train").stderr
    return result.returncode, report["healthy"], finding["code"]


def test_a_machine_with_no_card_is_healthy():
    vendors = Path("/sys/bus/pci/devices").glob("*/vendor")
    if any(file.read_text().strip() == "0x10de" for file in vendors):
        pytest.skip("this machine has NVIDIA hardware")
    assert examine() == (0, True, "no_card")


def test_a_card_that_cannot_be_used_is_not(tmp_path):
    card = tmp_path / "pci/devices/0000:01:00.0"
    card.mkdir(parents=True)
    (card / "vendor").write_text("0x10de\n")
    (card / "class").write_text("0x030200\n")
    with_card = [*UNSHARE, "sh", "-c", 'mount --bind "$0" /sys/bus && exec "$@"', tmp_path]
    if subprocess.run([*with_card, "true"], capture_output=True).returncode != 0:
        pytest.skip("a card cannot be faked without a mount namespace")
    has_cuda = "CRNN_CUDA:BOOL=ON" in (ROOT / "build/CMakeCache.txt").read_text()
    assert examine(*with_card) == (1, False, "no_driver" if has_cuda else "cpu_build")
