"""libcrnn and its Python package, as their users get them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from runs import ROOT, labels, predict, without_checkout

RUNTIME = re.compile(r"lib(c|m|dl|pthread|rt|stdc\+\+|gcc_s)\.so")
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(example C)
find_package(crnn REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE crnn::crnn)
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    subprocess.run([ROOT / "scripts/install_library.sh", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


def run_alone(*command, cwd):
    result = subprocess.run(
        [*without_checkout(), *command],
        cwd=cwd,
        env={"PATH": os.defpath},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and result.stderr == "", result.stderr
    return result.stdout


def test_it_is_small_and_exports_only_its_api(prefix, with_toolchain):
    library = prefix / "lib/libcrnn.so"
    loaded = re.findall(r"=> (\S+)", subprocess.check_output(["ldd", library], text=True))
    files = [library, *(Path(file) for file in loaded if not RUNTIME.search(file))]
    assert len(files) > 5 and sum(file.stat().st_size for file in files) < 20_000_000
    nm = shutil.which("nm") or "x86_64-conda-linux-gnu-nm"
    exported = with_toolchain(nm, "--dynamic", "--defined-only", "--just-symbols", library).split()
    declared = re.findall(r"\b(crnn_\w+)\(", (prefix / "include/crnn.h").read_text())
    assert set(exported) == set(declared)


@pytest.mark.parametrize("way", ["pkg-config", "cmake"])
def test_the_c_example_reads_without_the_checkout(
    crnn, prefix, with_toolchain, model, val_lines, tmp_path, way
):
    shutil.copy(prefix / "share/crnn/example.c", tmp_path)
    if way == "cmake":
        (tmp_path / "CMakeLists.txt").write_text(CMAKE_PROJECT)
        with_toolchain("cmake", "-G", "Ninja", f"-Dcrnn_ROOT={prefix}", ".", cwd=tmp_path)
        with_toolchain("cmake", "--build", ".", cwd=tmp_path)
    else:
        program = shutil.which("pkg-config", path=f"{ROOT}/.env/tools/bin:{os.defpath}")
        asked = [program, "--cflags", "--libs", prefix / "lib/pkgconfig/crnn.pc"]
        flags = subprocess.check_output(asked, text=True).split()
        strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
        compiler = ["sh", "-c", '"${CC:-cc}" $LDFLAGS "$@"', "cc"]
        with_toolchain(*compiler, *strict, "example.c", *flags, "-o", "example", cwd=tmp_path)
    images = list(labels(val_lines))
    expected = [f"{row['text']}\t{row['confidence']:.4f}" for row in predict(crnn, model, *images)]
    assert run_alone("./example", model, *images, cwd=tmp_path).splitlines() == expected


def test_the_wheel_reads_without_the_checkout(crnn, python_package, model, val_lines):
    image = min(labels(val_lines))
    script = (
        "import crnn, json, sys; (line,) = crnn.Reader(sys.argv[1]).read([sys.argv[2]]);"
        "print(json.dumps([line.text, line.confidence]))"
    )
    if os.access("/usr/bin/python3", os.X_OK):
        output = run_alone("/usr/bin/python3", "-c", script, model, image, cwd=python_package)
    else:  # Ours lies in the checkout.
        command = [sys.executable, "-S", "-c", script, model, image]
        output = subprocess.check_output(command, cwd=python_package)
    (row,) = predict(crnn, model, image)
    assert json.loads(output) == [row["text"], row["confidence"]]
    assert (python_package / "crnn/py.typed").exists()
