"""crnn outside the checkout, and what CMake says when it cannot build one."""

import json
import os
import shutil
import subprocess

import pytest

from runs import ROOT, TINY, without_checkout


@pytest.fixture(scope="module")
def prefix(with_toolchain, tmp_path_factory):
    """Moved after installing, as an archive is."""
    folder = tmp_path_factory.mktemp("installed")
    with_toolchain("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    yield (folder / "first").rename(folder / "moved here")
    shutil.rmtree(folder)


def test_an_installed_copy_renders_trains_and_reads_without_the_checkout(prefix, tmp_path):
    own = [(ROOT / ".env").resolve(), ROOT]

    def crnn(*arguments):
        result = subprocess.run(
            [*without_checkout(), prefix / "bin/crnn", *arguments],
            cwd=tmp_path,
            env={"HOME": str(tmp_path), "PATH": os.defpath, "CUDA_VISIBLE_DEVICES": ""}
            | {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(tmp_path / "loader")},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0 and "warning" not in result.stderr.lower(), result.stderr
        return result.stdout

    assert crnn("--version").startswith("crnn 0.")
    crnn("train", "configs/demo/russian.yaml", "train.steps=2", "output=run", *TINY)
    crnn("synth", "configs/rendered/arabic.yaml", "synth.lines=3", "--out", "lines")
    assert len(crnn("predict", "run/best.safetensors", "lines").splitlines()) == 3
    assert json.loads(crnn("doctor", "--json"))["devices"][0]["tests"]["lstm"]

    loaded = "".join(log.read_text() for log in tmp_path.glob("loader.*"))
    assert f"calling init: {prefix}" in loaded
    assert not any(f"calling init: {folder}/" in loaded for folder in own)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pr", ["predict"]),
        ("predict m --lm-", ["--lm-bonus", "--lm-weight"]),
        ("train train.min", ["train.minutes="]),
        ("train data.train = --p", []),
        ("info train.min", []),
    ],
)
def test_the_installed_completion(prefix, typed, offered):
    script = 'source "$0"; COMP_WORDS=(crnn "$@"); COMP_CWORD=$#; _crnn; echo "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/crnn"
    output = subprocess.check_output(["bash", "-c", script, file, *typed.split()], text=True)
    assert output.split() == offered


def test_configuring_names_what_is_missing_or_too_old(with_toolchain, tmp_path):
    def refusal(*options):
        command = ["cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja", *options]
        return " ".join(with_toolchain(*command, succeeds=False).split())

    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=" for name in ("pugixml", "CLI11")]
    message = refusal(*(option + "ON" for option in hidden))
    assert "apt: libpugixml-dev" in message and "conda-forge: cli11" in message

    header = tmp_path / "torch/include/torch/csrc/api/include/torch/version.h"
    header.parent.mkdir(parents=True)
    header.write_text('#define TORCH_VERSION \\\n  "2.4.1"\n')
    (tmp_path / "torch/lib").mkdir()
    (tmp_path / "torch/lib/libtorch.so").touch()
    (tmp_path / "torch/share/cmake").mkdir(parents=True)
    message = refusal(
        *(option + "OFF" for option in hidden), f"-DCMAKE_PREFIX_PATH={tmp_path}/torch/share/cmake"
    )
    assert "LibTorch 2.10 or later is needed" in message and "is 2.4.1" in message
