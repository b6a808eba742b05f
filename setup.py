"""Builds libcrnn into the Python package. pyproject.toml has the rest."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        base = ROOT / "app/api/python" if self.editable_mode else Path(self.build_lib).resolve()
        target = base / "crnn/lib"
        shutil.rmtree(target, ignore_errors=True)
        (target / "crnn").mkdir(parents=True)
        with tempfile.TemporaryDirectory() as prefix:
            subprocess.run([ROOT / "scripts/install_library.sh", prefix], check=True)
            library = Path(prefix, "lib/libcrnn.so.1")
            shutil.copy(library, target)
            # A wheel holds no links, so each library goes by the one name that it is asked for.
            for name in re.findall(
                r"(\S+) =>", subprocess.check_output(["ldd", library], text=True)
            ):
                if (bundled := Path(prefix, "lib/crnn", name)).exists():
                    shutil.copy(bundled, target / "crnn")


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class WithLibrary(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython},
    distclass=WithLibrary,
    # build/ is CMake's.
    options={"build": {"build_base": "build-library/python"}},
)
