"""Training from Python, on the PyTorch that the tests have."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import nbclient
import nbformat
import pytest

from printed_pages import plain
from runs import ROOT, TINY, evaluate, metrics, without_checkout

SMALL = dict(setting.split("=") for setting in TINY)


@pytest.fixture
def settings(train_lines, val_lines, tmp_path):
    return {"data.train": train_lines, "data.val": [val_lines], "output": tmp_path / "run"} | SMALL


def command(site, *arguments, path=(), python=sys.executable, before=(), cwd=None):
    env = {"PATH": os.defpath, "PYTHONPATH": os.pathsep.join(map(str, [*path, site]))}
    return subprocess.run(
        [*before, python, site / "bin/crnn", *map(str, arguments)],
        env=env | {"CUDA_VISIBLE_DEVICES": ""},
        cwd=cwd,
        capture_output=True,
        text=True,
    )


def test_it_gives_the_weights_of_the_command(
    crnn, package, python_package, settings, train_lines, val_lines, tmp_path
):
    rows = []
    more = {
        "train": {"steps": 60, "extra_norms": False},
        "text.charset": {"presets": ["russian", "digits"], "chars": ",.\"'"},
    }
    run = package.train(settings, more, on_metrics=rows.append)
    flags = [f"data.train={train_lines}", f"data.val={val_lines}", *TINY, "train.steps=60"]
    flags += [
        "train.extra_norms=false",
        "text.charset={presets: [russian, digits], chars: ',.\"'''}",
    ]
    assert command(python_package, "train", *flags, f"output={tmp_path}/other").returncode == 0
    assert run.last.read_bytes() == (tmp_path / "other/last.safetensors").read_bytes()
    assert rows == run.metrics == metrics(run.folder) and "cer" in rows[-1]
    assert package.evaluate(run, val_lines).cer == evaluate(crnn, run.best, val_lines)["cer"]
    assert run.reader().charset.endswith("\"'")
    assert package.Reader(run).charset == run.reader().charset
    assert len(ElementTree.fromstring(f"<p>{run._repr_html_()}</p>").findall(".//polyline")) == 2


@pytest.mark.parametrize("how", ["signal", "exception"])
def test_an_interruption_saves_the_run(package, settings, how, request):
    # A shell's background job inherits an ignored SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def interrupt(row):
        if how == "exception":
            raise KeyboardInterrupt
        if row["step"] == 25:
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt):
        package.train(settings, {"train.steps": 10**6}, on_metrics=interrupt)
    log = (settings["output"] / "train.log").read_text()
    step = int(re.search(r"stopped at step (\d+)", log)[1])
    run = package.train(settings, {"train.steps": step + 1}, resume=True)
    assert f"resuming at step {step}" in (run.folder / "train.log").read_text()


def test_an_empty_or_misshapen_option_swallows_no_other(package, val_lines):
    greek = package.evaluate("base", val_lines, lang="el").cer
    assert package.evaluate("base", val_lines, block="", lang="el").cer == greek > 0.3
    for call in (
        lambda: package.evaluate("base", val_lines, block=["#", "@"]),
        lambda: package.Decoder(package.Reader("base"), allow=["a"]),
        lambda: package.train({}, ["train.steps=1"]),
        lambda: package.compare("runs/a"),
    ):
        with pytest.raises(TypeError):
            call()


def test_errors_are_the_commands(crnn, package, val_lines, tmp_path, caplog):
    with pytest.raises(package.Error) as raised:
        package.train({"train.minuts": 5})
    assert f"error: {raised.value}\n" == crnn("train", "train.minuts=5", code=2).stderr

    lines = shutil.copytree(val_lines, tmp_path / "-lines")
    (lines / "000000.png").write_text("no image")
    with pytest.raises(package.Error, match="1 sample"):
        package.evaluate("base", lines)
    assert package.evaluate("base", lines, errors="keep", lang=["ru", "en"]).left_out == 1
    assert "000000" in caplog.text


@pytest.mark.parametrize(
    ("version", "cuda", "built", "cause"),
    [
        ("2.14.1+cu130", "13.0", None, "built for PyTorch 2.1[01].0, but 2.14.1 is installed"),
        (None, "13.0", 12, "built for CUDA 12, but your PyTorch has CUDA 13.0"),
        (None, None, 13, "built for CUDA 13, but your PyTorch has no CUDA"),
    ],
)
def test_another_pytorch_is_refused_before_it_is_loaded(
    python_package, val_lines, tmp_path, version, cuda, built, cause
):
    site = shutil.copytree(python_package, tmp_path / "site", copy_function=os.link)
    record = site / "crnn/native/torch.json"
    own = json.loads(record.read_text())["version"]
    record.unlink()
    record.write_text(json.dumps({"version": own, "cuda": built}))
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").write_text("raise SystemExit(9)")
    (tmp_path / "torch/version.py").write_text(f"__version__, cuda = {version or own!r}, {cuda!r}")
    result = command(site, "train", f"data.train={val_lines}", path=[tmp_path])
    assert result.returncode == 2 and re.search(f"{cause}\n.*-m pip install --force", result.stderr)
    assert command(site, "predict", "base", val_lines, path=[tmp_path]).returncode == 0


@pytest.mark.skipif(not os.access("/usr/bin/python3", os.X_OK), reason="no Python without PyTorch")
def test_the_wheel_is_small_and_reads_a_pdf_with_no_pytorch(python_package, tmp_path):
    (wheel,) = python_package.parent.glob("*.whl")
    assert wheel.stat().st_size < 50_000_000

    def alone(*arguments):
        return command(
            python_package,
            *arguments,
            python="/usr/bin/python3",
            before=without_checkout(),
            cwd=tmp_path,
        )

    book = plain().save(tmp_path / "book.pdf")
    text = alone("predict", "base", book).stdout
    assert plain().lines[0][0] in text and "train" in alone("--help").stdout
    assert re.search("needs PyTorch.*\n.*pip install torch==", alone("train").stderr)
    # NumPy loads the system's C++ runtime, which may be older than ours.
    script = "import ctypes; ctypes.CDLL('libstdc++.so.6'); import crnn;"
    script += f"print(crnn.Reader('base').read_page('{book}').text)"
    python = [*without_checkout(), "/usr/bin/python3", "-c", script]
    assert subprocess.check_output(python, cwd=python_package, env={}, text=True) == text


@pytest.mark.parametrize("name", ["demo/russian", "rendered/hindi", "rendered/arabic"])
def test_an_example_config_works_from_any_folder(package, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert package.train(f"configs/{name}.yaml", SMALL | {"train.steps": 1}).best.is_relative_to(
        tmp_path
    )


def test_the_example_notebook(python_package, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(python_package))
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}:{os.defpath}")
    notebook = nbformat.read(ROOT / "docs/fonts-to-model.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    _, before, sweep, curves, page = (
        [output for output in cell.outputs if output.get("name") != "stderr"]
        for cell in notebook.cells
        if "outputs" in cell
    )
    assert float(before[0].data["text/plain"]) > 0.8
    assert ['<progress value="1.000"' in output.data["text/html"] for output in sweep[:2]] == [
        True
    ] * 2
    assert float(re.search(r"0\.004 +([\d.]+)% .* better", sweep[2].text)[1]) < 15
    assert "<polyline" in curves[0].data["text/html"]
    assert re.search("<polygon.*[ა-ჰ]{3}", page[0].data["text/html"])
