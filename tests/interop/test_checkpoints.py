"""Checkpoints saved by PyTorch come through bit for bit, or are refused by name."""

import json
import os
import subprocess
import sys
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import easyocr
import numpy as np
import pytest
import torch
from networks import CHARACTERS, NETWORKS, Sizes, make_network, save, write_charset
from safetensors import safe_open
from safetensors.torch import load_file, save_file

Crnn = Callable[..., subprocess.CompletedProcess[str]]
State = dict[str, torch.Tensor]
ROOT = Path(__file__).resolve().parents[2]


def prefixed(state: State, prefix: str = "module.") -> State:
    return OrderedDict((prefix + name, tensor) for name, tensor in state.items())


def in_one_storage(state: State) -> State:
    """Views at offsets, as cuDNN leaves an LSTM's weights, with the axes in reverse order too."""
    floats = {name: tensor for name, tensor in state.items() if tensor.is_floating_point()}
    storage = torch.empty(sum(tensor.numel() for tensor in floats.values()))
    pieces = storage.split([tensor.numel() for tensor in floats.values()])
    views = dict(state)
    for (name, tensor), piece in zip(floats.items(), pieces, strict=True):
        views[name] = piece.view(tensor.shape[::-1]).permute(*reversed(range(tensor.dim())))
        views[name].copy_(tensor)
    return views


def assert_comes_through(crnn: Crnn, checkpoint: Path, state: State) -> State:
    folder = checkpoint.parent
    charset = write_charset(folder)
    crnn("export", checkpoint, "--to", "easyocr", "--out", folder / "out", "--charset", charset)
    exported: State = torch.load(folder / "out/crnn_model.pth", weights_only=True)
    assert exported.keys() == prefixed(state).keys()
    for name, tensor in prefixed(state).items():
        if tensor.is_floating_point():
            assert exported[name].isfinite().all(), name
            bits = tensor.float().view(torch.int32)
            assert torch.equal(exported[name].view(torch.int32), bits), name
    return exported


def refusal(crnn: Crnn, checkpoint: Path) -> str:
    charset = write_charset(checkpoint.parent)
    message = crnn("info", checkpoint, "--json", "--charset", charset, code=2).stderr
    assert checkpoint.name in message
    return message


@pytest.mark.parametrize("backbone", ["vgg", "resnet"])
@pytest.mark.parametrize("legacy", [False, True], ids=["zip", "legacy"])
def test_checkpoint_from_a_gpu(
    crnn: Crnn, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, backbone: str, legacy: bool
) -> None:
    network = make_network(Sizes(backbone))
    state = network.state_dict()
    monkeypatch.setattr(torch.serialization, "location_tag", lambda _: "cuda:0")
    checkpoint = save(tmp_path, prefixed(in_one_storage(state)), legacy)
    assert b"cuda:0" in checkpoint.read_bytes()
    exported = assert_comes_through(crnn, checkpoint, state)
    torch.nn.DataParallel(network).load_state_dict(exported, strict=True)


@pytest.mark.parametrize(("legacy", "protocol"), [(False, 5), (True, 2)])
def test_every_precision(crnn: Crnn, tmp_path: Path, legacy: bool, protocol: int) -> None:
    state = make_network(Sizes()).state_dict()
    precisions = [torch.float16, torch.bfloat16, torch.float64]
    for i, (name, tensor) in enumerate(state.items()):
        if tensor.is_floating_point():
            state[name] = (tensor.double() / 3).to(precisions[i % 3])
    assert_comes_through(crnn, save(tmp_path, state, legacy, protocol), state)


@pytest.mark.parametrize("legacy", [False, True], ids=["zip", "legacy"])
def test_parameters_wrapped_with_an_optimiser(crnn: Crnn, tmp_path: Path, legacy: bool) -> None:
    network = make_network(Sizes())
    optimiser = torch.optim.Adam(network.parameters())
    network(torch.randn(1, 1, 32, 32), None).sum().backward()
    optimiser.step()
    contents = {
        "epoch": 3,
        "loss": torch.tensor(0.5),
        "rng": torch.get_rng_state(),
        "optimizer": optimiser.state_dict(),
        "model": {"state_dict": prefixed(network.state_dict(keep_vars=True), "_orig_mod.module.")},
    }
    assert_comes_through(crnn, save(tmp_path, contents, legacy), network.state_dict())


def test_deflated_archive_is_read_unless_it_is_a_bomb(crnn: Crnn, tmp_path: Path) -> None:
    state = make_network(Sizes()).state_dict()
    checkpoint = save(tmp_path, state)
    with zipfile.ZipFile(checkpoint) as archive:
        records = {name: archive.read(name) for name in archive.namelist()}

    def deflate(replacements: dict[str, bytes]) -> Path:
        with zipfile.ZipFile(checkpoint, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in (records | replacements).items():
                archive.writestr(name, data)
        return checkpoint

    assert_comes_through(crnn, deflate({}), state)
    assert "expands the file" in refusal(crnn, deflate({"base/data/0": bytes(20 << 20)}))


@pytest.mark.parametrize("name", NETWORKS)
def test_architecture_comes_from_the_shapes(crnn: Crnn, tmp_path: Path, name: str) -> None:
    checkpoint = save(tmp_path, make_network(NETWORKS[name]).state_dict())
    info = json.loads(
        crnn("info", checkpoint, "--json", "--charset", write_charset(tmp_path)).stdout
    )
    assert info["architecture"].items() >= asdict(NETWORKS[name]).items()
    assert (info["classes"], info["charset"]) == (len(CHARACTERS) + 1, list(CHARACTERS))


@pytest.mark.parametrize(("legacy", "protocol"), [(False, 2), (False, 4), (True, 2)])
def test_code_is_refused_and_not_run(
    crnn: Crnn, tmp_path: Path, legacy: bool, protocol: int
) -> None:
    marker = tmp_path / "executed"

    class Payload:
        def __reduce__(self) -> tuple[Any, ...]:
            return os.mkdir, (str(marker),)

    contents = {"state_dict": make_network(Sizes()).state_dict(), "note": Payload()}
    checkpoint = save(tmp_path, contents, legacy, protocol)
    assert "posix.mkdir" in refusal(crnn, checkpoint)
    assert not marker.exists()
    torch.load(checkpoint, weights_only=False)
    assert marker.exists(), "the payload must be one that works"


@pytest.mark.parametrize("legacy", [False, True], ids=["zip", "legacy"])
def test_whole_model_is_refused(crnn: Crnn, tmp_path: Path, legacy: bool) -> None:
    message = refusal(crnn, save(tmp_path, make_network(Sizes()), legacy))
    assert "easyocr.model.vgg_model.Model" in message
    assert "state_dict()" in message


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_torchscript_is_refused(crnn: Crnn, tmp_path: Path) -> None:
    torch.jit.script(torch.nn.Linear(2, 2)).save(tmp_path / "script.pth")
    assert "TorchScript" in refusal(crnn, tmp_path / "script.pth")


def test_two_state_dicts_are_refused(crnn: Crnn, tmp_path: Path) -> None:
    network = make_network(Sizes())
    contents = {"model": network.state_dict(), "ema": network.state_dict()}
    assert "['model'], ['ema']" in refusal(crnn, save(tmp_path, contents))


def test_builtin_table_is_current() -> None:
    command = [sys.executable, str(ROOT / "scripts/builtin_models.py"), "--check"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


# Devanagari has duplicates and code points that NFC rewrites; Thai starts with word separators.
@pytest.mark.parametrize("name", ["cyrillic_g2", "devanagari_g1", "thai_g1"])
def test_builtin_charset_is_readers(crnn: Crnn, tmp_path: Path, name: str) -> None:
    reader = easyocr.Reader(
        ["en"],
        gpu=False,
        recog_network=name,
        detector=False,
        recognizer=False,
        download_enabled=False,
        model_storage_directory=str(tmp_path),
        user_network_directory=str(tmp_path),
    )
    checkpoint = save(tmp_path, make_network(Sizes(), len(reader.character) + 1).state_dict())
    info = json.loads(crnn("info", checkpoint, "--json", "--charset", name).stdout)
    assert info["charset"] == list(reader.character)


@pytest.mark.parametrize("protocol", [2, 4])
def test_a_trainers_wrapping_is_passed_over(crnn: Crnn, tmp_path: Path, protocol: int) -> None:
    network = make_network(Sizes())
    schedule = torch.optim.lr_scheduler.MultiStepLR(torch.optim.SGD(network.parameters()), [3])
    contents = {
        "state_dict": prefixed(network.state_dict(), "model.net."),
        "scheduler": schedule.state_dict(),
        "device": torch.device("cpu"),
        "best": np.float64(0.5),
    }
    assert_comes_through(crnn, save(tmp_path, contents, False, protocol), network.state_dict())


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float32])
def test_safetensors_of_other_types(crnn: Crnn, model: Path, tmp_path: Path, dtype: Any) -> None:
    state = make_network(Sizes()).to(dtype).state_dict()
    save_file(state, tmp_path / "state.safetensors")
    assert_comes_through(crnn, tmp_path / "state.safetensors", state)

    with safe_open(model, "pt") as file:
        cast = {name: tensor.to(dtype) for name, tensor in load_file(model).items()}
        save_file(cast, tmp_path / "cast.safetensors", file.metadata())
    assert crnn("info", tmp_path / "cast.safetensors").stdout == crnn("info", model).stdout
