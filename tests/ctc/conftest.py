import importlib.util
import sys

import pytest

from runs import ROOT


@pytest.fixture(scope="session")
def pip_install(with_toolchain):
    # The CPU variant has no nvcc, and without conda its torch is a CUDA wheel all the same.
    cuda = "-DCRNN_CUDA=OFF" if (ROOT / "build/variant").read_text().strip() == "cpu" else ""

    def run(target, cmake_option="", succeeds=True):
        options = ["--no-build-isolation", "--no-deps", "--no-index", "--target", target]
        pip = [sys.executable, "-m", "pip", "install", *options, ROOT / "ctc"]
        return with_toolchain("env", f"CMAKE_ARGS={cuda} {cmake_option}", *pip, succeeds=succeeds)

    return run


@pytest.fixture(scope="session")
def crnn_ctc(request, tmp_path_factory):
    """The module as pip installs it: the one that Python finds already, or else a fresh one."""
    if importlib.util.find_spec("crnn_ctc") is None:
        site = tmp_path_factory.mktemp("site")
        request.getfixturevalue("pip_install")(site)
        sys.path.insert(0, str(site))
    return importlib.import_module("crnn_ctc")
