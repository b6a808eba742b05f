"""Builds the programs and libcrnn into the Python package. pyproject.toml has the rest."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
PACKAGE = ROOT / "app/api/python/crnn"
# That of scripts/env/. It is also the oldest that crnn can be built for.
DEFAULT_TORCH = "2.10.0"

# pip hides the user's packages from a build through these.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONNOUSERSITE")}


def own_torch() -> list[str]:
    """The folder, the version and the CUDA of the user's PyTorch. Empty if none can be used."""
    script = (
        "import json, runpy, sys; print(json.dumps(runpy.run_path(sys.argv[1])['find_torch']()))"
    )
    command = [sys.executable, "-c", script, str(PACKAGE / "_torch.py")]
    found = json.loads(subprocess.check_output(command, env=ENVIRONMENT))
    is_usable = found and [*map(int, found[1].split("."))] >= [*map(int, DEFAULT_TORCH.split("."))]
    return [*filter(None, found)] if is_usable else []


TORCH = own_torch()


class BuildWithPrograms(build_py):
    def run(self) -> None:
        package = PACKAGE if self.editable_mode else Path(self.build_lib, "crnn").resolve()
        shutil.rmtree(package / "native" if self.editable_mode else package, ignore_errors=True)
        super().run()
        command = [str(ROOT / "scripts/wheel/build.sh"), str(package / "native"), *TORCH]
        if subprocess.run(command, env=ENVIRONMENT | {"PYTHON": sys.executable}).returncode != 0:
            raise SystemExit("error: crnn could not be built, for the reason given above")


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class WithPrograms(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    cmdclass={"build_py": BuildWithPrograms, "bdist_wheel": WheelForAnyPython},
    distclass=WithPrograms,
    # PyTorch's C++ interface changes with each release, so the trainer runs on that one alone.
    extras_require={"train": [f"torch=={TORCH[1] if TORCH else DEFAULT_TORCH}"]},
    # build/ is CMake's.
    options={"build": {"build_base": "build-wheel/python"}},
)
