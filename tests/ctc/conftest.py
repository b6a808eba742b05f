import importlib.util
import subprocess
import sys

import pytest

from runs import ROOT


@pytest.fixture(scope="session")
def with_toolchain():
    """Runs a command with the compilers, CMake and ccache of the build."""
    script = 'root=$0; source "$root/scripts/env/activate.sh"; activate "$(<"$root/build/variant")"'
    script += '; CMAKE_CXX_COMPILER_LAUNCHER=ccache exec "$@"'

    def run(*command, succeeds=True, cwd=None):
        result = subprocess.run(
            ["bash", "-c", script, ROOT, *command], cwd=cwd, capture_output=True, text=True
        )
        output = result.stdout + result.stderr
        assert (result.returncode == 0) == succeeds, output
        return output

    return run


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
