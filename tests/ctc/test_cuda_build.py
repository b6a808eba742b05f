"""What nvcc made of the kernels. None of this needs a GPU."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from runs import ROOT

BUILD = ROOT / "build"
OLDEST = 75

# 128 values stay live across a barrier, in a kernel that may have only 32 registers.
SPILLING_KERNEL = """
__global__ void __launch_bounds__(1024, 2) spill(volatile float* data) {
  float kept[128];
  _Pragma("unroll") for (int i = 0; i < 128; ++i) kept[i] = data[i];
  __syncthreads();
  _Pragma("unroll") for (int i = 0; i < 128; ++i) data[i] = kept[127 - i];
}
"""


@pytest.fixture(scope="module")
def nvcc_command():
    """How the real kernels were compiled."""
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        if entry["file"].endswith("ctc/cuda/loss.cu"):
            return shlex.split(entry["command"])
    pytest.skip("built with CRNN_CUDA=OFF")


@pytest.fixture
def compile_for_sm_90(nvcc_command, with_toolchain, tmp_path):
    """Compiles other source with the real kernels' options."""

    def run(source, succeeds=True):
        (tmp_path / "kernel.cu").write_text(source)
        options = [part for part in nvcc_command[: nvcc_command.index("-c")] if "arch=" not in part]
        command = [*options, "-arch=compute_90", "-code=sm_90", "-c", "kernel.cu"]
        return with_toolchain(*command, cwd=tmp_path, succeeds=succeeds)

    return run


def architectures(*command):
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return {int(number) for number in re.findall(r"\bsm_(\d+)\b", output)}


def gaps(binary, nvcc):
    """The cards that nvcc knows and that have no machine code in it, and then its want of PTX."""
    cuobjdump = Path(sys.executable).with_name("cuobjdump")
    built = architectures(cuobjdump, "--list-elf", binary)
    cards = sorted(card for card in architectures(nvcc, "--list-gpu-code") if card >= OLDEST)
    # Machine code also runs on the later minor versions of its major.
    missing = [card for card in cards if built.isdisjoint(range(card // 10 * 10, card + 1))]
    return missing + ([] if architectures(cuobjdump, "--list-ptx", binary) else ["PTX"])


def test_the_library_has_machine_code_for_every_card_and_ptx(nvcc_command):
    assert gaps(BUILD / "ctc/cuda/libcrnn_ctc_cuda.a", nvcc_command[0]) == []


def test_a_missing_architecture_would_be_noticed(nvcc_command, compile_for_sm_90, tmp_path):
    compile_for_sm_90("__global__ void nothing() {}")
    missing = gaps(tmp_path / "kernel.o", nvcc_command[0])
    assert {75, 89, 120, "PTX"} <= set(missing) and 90 not in missing


def test_a_register_spill_fails_the_build(compile_for_sm_90):
    if "CRNN_WERROR:BOOL=ON" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("built with CRNN_WERROR=OFF, where a spill is only a warning")
    assert "Registers are spilled" in compile_for_sm_90(SPILLING_KERNEL, succeeds=False)
