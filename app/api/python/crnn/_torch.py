"""Finds the user's PyTorch without loading it, and checks it against the one of the build.

setup.py runs this file by itself, so it imports nothing of the package.
"""

import importlib.metadata
import importlib.util
import json
import re
import runpy
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

NATIVE = Path(__file__).with_name("native")


class Torch(NamedTuple):
    folder: str
    version: str
    cuda: str | None

    @property
    def cuda_major(self) -> int | None:
        return int(self.cuda.split(".")[0]) if self.cuda else None

    def library_folders(self) -> list[Path]:
        # Under conda, the package has only links to the libraries.
        own = Path(self.folder, "lib/libc10.so").resolve().parent
        nvidia = Path(self.folder).with_name("nvidia")
        runtimes = [nvidia / f"cu{self.cuda_major}/lib", nvidia / "cuda_runtime/lib"]
        return [own, *filter(Path.is_dir, runtimes)]


def find_torch() -> Torch | None:
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    folder = Path(spec.origin).parent
    facts = runpy.run_path(str(folder / "version.py"))
    version = re.sub(r"(\d+\.\d+\.\d+).*", r"\1", facts["__version__"])
    return Torch(str(folder), version, facts.get("cuda"))


def built_for() -> tuple[str, int | None]:
    """PyTorch's version, and the major version of CUDA."""
    facts = json.loads((NATIVE / "torch.json").read_text())
    return facts["version"], facts["cuda"]


def _pip(*arguments: str) -> str:
    return shlex.join([sys.executable, "-m", "pip", "install", *arguments])


def rebuild_command() -> str:
    """It builds from where this copy came from, unless that was a wheel."""
    origins = (
        d.read_text("direct_url.json") for d in importlib.metadata.distributions(name="crnn")
    )
    origin = json.loads(next(origins, None) or "{}")
    source = "PATH_OR_GIT_URL_OF_CRNN"
    if "vcs_info" in origin:
        source = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    elif "dir_info" in origin:
        source = origin["url"]
    return _pip("--force-reinstall", "--no-deps", "--no-cache-dir", source)


def fault_of(torch: Torch | None) -> str | None:
    """Why the trainer cannot run on this PyTorch, and what to do."""
    version, cuda = built_for()
    install = _pip(f"torch=={version}")
    if torch is None:
        return f"this needs PyTorch, which is not installed\n  run: {install}"
    rebuild = f"to build crnn for your PyTorch, run: {rebuild_command()}"
    if torch.version != version:
        return (
            f"crnn was built for PyTorch {version}, but {torch.version} is installed\n"
            f"  {rebuild}\n  or to change PyTorch, run: {install}"
        )
    if cuda not in (None, torch.cuda_major):
        has = f"CUDA {torch.cuda}" if torch.cuda else "no CUDA"
        return f"crnn was built for CUDA {cuda}, but your PyTorch has {has}\n  {rebuild}"
    return None


def variables() -> dict[str, str]:
    """What the program must know about PyTorch. app/cli/without_libtorch.cpp reads them."""
    torch = find_torch()
    if fault := fault_of(torch):
        return {"CRNN_TORCH_FAULT": fault}
    assert torch is not None
    return {
        "CRNN_TORCH_LIBRARIES": ":".join(map(str, torch.library_folders())),
        "CRNN_REBUILD": f"install a PyTorch with CUDA, and run: {rebuild_command()}",
    }
