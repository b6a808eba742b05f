"""The CTC library as other projects build and install it."""

import subprocess

import pytest

from runs import ROOT


def test_an_outside_project_finds_and_runs_the_installed_core(with_toolchain, tmp_path):
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    with_toolchain("cmake", "--install", ROOT / "build/ctc", "--prefix", prefix)
    with_toolchain("cmake", "-S", ROOT / "tests/ctc/outside", "-B", build, f"-Dcrnn_ROOT={prefix}")
    with_toolchain("cmake", "--build", build)
    assert "hwy" not in "".join(file.read_text() for file in prefix.rglob("*.cmake"))
    loss, *gradient = map(float, subprocess.check_output([build / "outside"]).split())
    assert loss == pytest.approx(2.462858, abs=1e-5)
    assert gradient == pytest.approx(
        [-0.7081 if i in (1, 7) else 0.177 for i in range(10)], abs=1e-4
    )
    assert "torch" not in with_toolchain("ldd", build / "outside")


def test_pip_says_how_to_get_highway(pip_install, tmp_path):
    damaged = tmp_path / "highway.tar.gz"
    damaged.write_text("not an archive")
    output = pip_install(tmp_path, f"-DCRNN_HIGHWAY_ARCHIVE={damaged}", succeeds=False)
    assert "-DCRNN_HIGHWAY_ARCHIVE=/its/path, or install Highway" in output
