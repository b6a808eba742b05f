import importlib.util
import sys

import pytest

from runs import ROOT


@pytest.fixture(scope="session")
def pip_install(with_toolchain):
    def run(target, *variables, succeeds=True):
        options = ["--no-build-isolation", "--no-deps", "--no-index", "--target", target]
        pip = [sys.executable, "-m", "pip", "install", *options, ROOT / "ctc"]
        return with_toolchain("env", *variables, *pip, succeeds=succeeds)

    return run


@pytest.fixture(scope="session")
def crnn_ctc(request, tmp_path_factory):
    """The module as pip installs it: the one that Python finds already, or else a fresh one."""
    if importlib.util.find_spec("crnn_ctc") is None:
        site = tmp_path_factory.mktemp("site")
        request.getfixturevalue("pip_install")(site)
        sys.path.insert(0, str(site))
    return importlib.import_module("crnn_ctc")
