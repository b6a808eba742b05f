import importlib
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from page_files import alto, box
from review_tab import Tab
from runs import BINARY, ROOT, WORDS


@pytest.fixture
def tmp_path(tmp_path):
    """One level deeper, or another test's corrections would lie beside the pages, and count."""
    (tmp_path / "own").mkdir()
    return tmp_path / "own"


@pytest.fixture(scope="session")
def crnn(tmp_path_factory):
    """Runs the binary on the CPU with no environment activated, and checks its exit code."""
    home = tmp_path_factory.mktemp("home")

    def run(*args, stdin=None, cwd=None, env=None, code=0, binary=BINARY):
        result = subprocess.run(
            [binary, *map(str, args)],
            input=stdin or "",
            cwd=cwd or home,
            env={"HOME": str(home), "PATH": os.defpath, "CUDA_VISIBLE_DEVICES": ""} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=900,
        )
        assert result.returncode in ([0, 2] if code is None else [code]), result.stderr
        assert "frame #" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def with_toolchain():
    """Runs a command with the compilers, CMake and ccache of the build."""
    script = 'root=$0; source "$root/scripts/env/activate.sh"; activate "$(<"$root/build/variant")"'
    # Conda's linker looks for a library's own needs in its sysroot, which has no C++ runtime.
    script += '; export LDFLAGS="-Wl,-rpath-link,$prefix/lib"'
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
def render(crnn, tmp_path_factory):
    def run(words, lines, seed, *options):
        folder = tmp_path_factory.mktemp("rendered")
        (folder / "words.txt").write_text(words)
        crnn(
            *["synth", f"synth.text={folder / 'words.txt'}", "synth.fonts=Noto Sans"],
            *[f"synth.lines={lines}", "synth.max_words=2", "synth.everyday=0", f"seed={seed}"],
            *options,
            *["--out", folder / "lines"],
        )
        return folder / "lines"

    return run


@pytest.fixture(scope="session")
def train_lines(render):
    return render(WORDS, 600, 1)


@pytest.fixture(scope="session")
def val_lines(render):
    return render(WORDS, 150, 2)


@pytest.fixture(scope="session")
def trained_run(crnn, train_lines, val_lines, tmp_path_factory):
    """A small model that really reads, trained once for all the tests."""
    run = tmp_path_factory.mktemp("trained") / "run"
    crnn(
        *["train", f"data.train={train_lines}", f"data.val={val_lines}", f"output={run}"],
        *["model.channels=64", "model.hidden=32", "train.batch_size=8", "train.steps=500"],
    )
    return run


@pytest.fixture(scope="session")
def model(trained_run):
    return trained_run / "best.safetensors"


@pytest.fixture(scope="session")
def python_package(tmp_path_factory):
    """The folder that a wheel of the checkout was installed into. The wheel lies beside it."""
    folder = tmp_path_factory.mktemp("package")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-build-isolation", "--no-index", "-w", folder, ROOT], check=True
    )
    (wheel,) = folder.glob("crnn-*-py3-none-linux_*.whl")
    subprocess.run([*pip, "install", "--no-index", "--target", folder / "site", wheel], check=True)
    return folder / "site"


@pytest.fixture(scope="session")
def package(python_package):
    sys.path.append(str(python_package))
    importlib.import_module("crnn.easyocr")
    return sys.modules["crnn"]


@pytest.fixture(scope="session")
def bars(tmp_path_factory):
    """Pages whose lines are plain bars, which the built-in finder takes for no text."""
    folder, rng = tmp_path_factory.mktemp("bars"), random.Random(1)
    for number in range(5):
        image, lines = Image.new("L", (500, 400), 230), []
        for y in range(60, 360, 50):
            left, right = rng.randint(20, 150), rng.randint(300, 480)
            ImageDraw.Draw(image).rectangle((left, y - 12, right, y), 40)
            lines.append(("", box(left, y - 18, right, y + 6), [(left, y), (right, y)]))
        (folder / f"{number}.json").write_text(json.dumps([line[2] for line in lines]))
        image.save(folder / f"{number}.png")
        (folder / f"{number}.xml").write_text(
            alto(lines, image.size).replace("scan.", f"{number}.")
        )
    return folder


@pytest.fixture(scope="session")
def real_data():
    """A folder with slavonic/, nubis/ and peraire/, each with train/ and val/."""
    folder = Path(os.environ.get("CRNN_REAL_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip(f"there are no real scans in {folder}; set CRNN_REAL_DATA")
    return folder


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    options = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)


@pytest.fixture
def open_tab(browser):
    tabs = []
    yield lambda review: tabs.append(Tab(browser, review.address)) or tabs[-1]
    for tab in tabs:
        tab.page.close()
        assert tab.faults == []
