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
    """Compiles other source with the real kernels' options. Headers in tmp_path come first."""

    def run(source, succeeds=True, output=("-code=sm_90", "-c")):
        (tmp_path / "kernel.cu").write_text(source)
        nvcc, *options = nvcc_command[: nvcc_command.index("-c")]
        options = [option for option in options if "arch=" not in option]
        command = [nvcc, f"-I{tmp_path}", *options, "-arch=compute_90", *output, "kernel.cu"]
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


@pytest.fixture
def wide_accesses(compile_for_sm_90, tmp_path):
    """For each row kernel and type, how many 16-byte loads and stores its PTX has."""

    def count():
        compile_for_sm_90('#include "ctc/cuda/loss.cu"', output=["-ptx"])
        counts = {}
        for entry in (tmp_path / "kernel.ptx").read_text().split(".entry ")[1:]:
            if name := re.match(r"\w+?(Softmax|Gradient)Kernel\w+?(Fp32|Bf16|Fp16)", entry):
                found = re.findall(r"\b(ld|st)\.global\S*\.(?:v4\.\w32|v2\.\w64)\b", entry)
                counts[name.groups()] = found.count("ld"), found.count("st")
        assert len(counts) == 6
        return counts

    return count


def test_rows_are_read_and_written_16_bytes_at_a_time(wide_accesses):
    # The softmax reads its row twice. The gradient reads it once, and computes or fills its own.
    least = {"Softmax": (2, 0), "Gradient": (1, 2)}
    for (kernel, element), (loads, stores) in wide_accesses().items():
        assert loads >= least[kernel][0] and stores >= least[kernel][1], (kernel, element)


def test_narrow_accesses_would_be_noticed(wide_accesses, tmp_path):
    header = tmp_path / "ctc/cuda/chunk.h"
    header.parent.mkdir(parents=True)
    header.write_text((ROOT / "ctc/cuda/chunk.h").read_text().replace("alignas(kChunkBytes)", ""))
    assert set(wide_accesses().values()) == {(0, 0)}
