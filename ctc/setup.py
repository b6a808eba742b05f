"""Builds crnn_ctc's operator library with CMake, against the torch of the Python that runs this.

CMAKE_ARGS in the environment adds to CMake's options.
"""

import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

try:
    import torch
    from torch.utils import cpp_extension
except ImportError as error:
    raise SystemExit(
        f"error: crnn_ctc is compiled against your own torch, which it cannot import: {error}\n"
        "  install torch first, and give pip the option --no-build-isolation"
    ) from None


def find_cmake() -> str:
    # pip's own CMake is not on PATH when its environment is not activated.
    cmake = shutil.which("cmake", path=sysconfig.get_path("scripts")) or shutil.which("cmake")
    if cmake is None:
        raise SystemExit("error: crnn_ctc is built with CMake 3.25 or later\n  pip install cmake")
    return cmake


def cmake_options() -> list[str]:
    options = {
        "CRNN_PYTHON": "ON",
        "CRNN_CUDA": "ON" if torch.version.cuda else "OFF",
        "TORCH_CUDA_VERSION": torch.version.cuda or "none",
        "TORCH_INCLUDE_DIRS": ";".join(filter(os.path.isdir, cpp_extension.include_paths())),
        "TORCH_LIBRARY_DIR": cpp_extension.TORCH_LIB_PATH,
    }
    defaults = [f"-D{name}={value}" for name, value in options.items()]
    return defaults + shlex.split(os.environ.get("CMAKE_ARGS", ""))


def run(*command: str | Path) -> None:
    if subprocess.run(command).returncode != 0:
        raise SystemExit("error: CMake could not build crnn_ctc, for the reason given above")


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        cmake = find_cmake()
        package = Path(self.get_ext_fullpath(extension.name)).parent
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
        # A fresh folder, as CMake would remember the compilers and torch of an earlier build.
        with tempfile.TemporaryDirectory() as build:
            run(cmake, "-S", Path(__file__).parent, "-B", build, *cmake_options())
            run(cmake, "--build", build, "--parallel", jobs)
            run(cmake, "--install", build, "--prefix", package, "--strip")
        (package / "torch_version.txt").write_text(torch.__version__)


setup(
    ext_modules=[Extension("crnn_ctc.operator", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
)
