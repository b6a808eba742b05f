"""scripts/gpu_check.sh, and that its trial without a card can fail."""

import json
import os
import re
import subprocess
import sys

import pytest

from runs import BINARY, ROOT

SCRIPTS = ROOT / "scripts"


def rows(out):
    """Each stage's result and note."""
    lines = (out / "table.md").read_text().splitlines()[4:]
    cells = [[cell.strip() for cell in line.split("|")] for line in lines]
    return {row[1]: (row[2], row[5]) for row in cells}


@pytest.fixture
def check(tmp_path):
    """Runs the check with a shell script in place of the built program."""

    def run(program, *arguments):
        crnn = tmp_path / "work/crnn/bin/crnn"
        crnn.parent.mkdir(parents=True, exist_ok=True)
        crnn.write_text(f"#!/bin/sh\n{program}\n")
        crnn.chmod(0o755)
        command = [SCRIPTS / "gpu_check.sh", *arguments, "--out", tmp_path / "out"]
        chosen = {"CRNN_CHECK_FOLDER": str(tmp_path / "work"), "PYTHON": sys.executable}
        return subprocess.run(command, env=os.environ | chosen, capture_output=True).returncode

    return run


def test_the_output_folder_is_current_after_every_stage(check, tmp_path):
    out = tmp_path / "out"
    program = f"cp -rT {out} {tmp_path}/during-$1; echo 'error: planted' >&2; exit 3"
    assert check(program, "doctor", "train") == 1
    during = rows(tmp_path / "during-synth")
    assert (during["doctor"][0], during["train"][0]) == ("FAILED", "STARTED")
    assert "planted" in (tmp_path / "during-synth/stages.log").read_text()
    assert rows(out)["train"] == ("FAILED", "error: crnn ended with code 3: planted")
    assert sorted(file.name for file in out.iterdir()) == ["stages.log", "table.md"]


def test_a_hang_ends_within_the_commands_time(check, tmp_path):
    assert check("sleep 100", "doctor", "train", "--seconds", "2") == 1
    assert [result for result, _ in rows(tmp_path / "out").values()] == ["FAILED", "NO TIME"]


@pytest.mark.parametrize("arguments", [["trian"], ["--seconds", "1m"], ["--data", "/nowhere"]])
def test_bad_arguments_are_refused_before_any_work(check, tmp_path, arguments):
    assert check("", *arguments) == 2 and not (tmp_path / "out").exists()


def run_stage(stage, folder, cer, loss=0.1):
    """With a program whose every run ends in that CER and loss, whatever its rate."""
    row = json.dumps({"step": 1000, "seconds": 1, "loss": loss})
    (folder / "crnn").write_text(f"""#!/bin/bash
case $1 in
  synth) mkdir -p "${{@: -1}}" ;;
  train) mkdir "${{2#output=}}"; echo '{row}' >"${{2#output=}}/metrics.jsonl"
         echo 'warning: CUDA graph capture failed, so the steps go on without' >&2 ;;
  eval) echo '{json.dumps({"cer": cer})}' ;;
esac""")
    (folder / "crnn").chmod(0o755)
    command = [sys.executable, ROOT / "tests/gpu/learning.py", stage, "--device", "cuda"]
    command += ["--crnn", folder / "crnn", "--fonts", folder, "--folder", folder]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("cer", "loss", "code"), [(0.01, 0.1, 0), (0.9, 0.1, 1), (None, 0.1, 1), (0.01, None, 1)]
)
def test_training_is_judged_and_a_failed_capture_is_noted(tmp_path, cer, loss, code):
    result = run_stage("train", tmp_path, cer, loss)
    assert result.returncode == code, result.stderr
    assert "init.from=none" in result.stdout
    assert result.stdout.endswith("; CUDA graph capture failed\n")


@pytest.mark.parametrize(
    ("loss", "cause"), [(0.1, "'train' passes at a rate of zero"), (None, "loss is not finite")]
)
def test_the_control_accepts_only_a_failure_to_learn(tmp_path, loss, cause):
    result = run_stage("control", tmp_path, 0.01, loss)
    assert result.returncode == 1 and "train.lr=0" in result.stdout and cause in result.stdout


@pytest.fixture
def hollow_cudnn(with_toolchain, tmp_path):
    """An environment in which the loader takes a cuDNN that has no functions."""
    library = tmp_path / "libcudnn.so.9"
    options = ["-shared", "-Wl,-soname,libcudnn.so.9", "-o", library, "-x", "c", os.devnull]
    with_toolchain("sh", "-c", '"${CC:-cc}" "$@"', "-", *options)
    return {"LD_PRELOAD": str(library)}


def test_doctor_finds_a_broken_cuda_library_without_a_card(crnn, hollow_cudnn):
    if (BINARY.parents[1] / "variant").read_text().strip() == "cpu":
        pytest.skip("built with CRNN_CUDA=OFF")
    report = json.loads(crnn("doctor", "--json", env=hollow_cudnn, code=1).stdout)
    assert {finding["code"] for finding in report["findings"]} == {"libraries_do_not_load"}


@pytest.mark.full
def test_the_trial_fails_on_a_broken_cuda_library(hollow_cudnn, tmp_path):
    built = ROOT / "build-gpu-check/crnn/bin/crnn"
    if not built.exists():
        pytest.skip("scripts/gpu_trial.sh has not built crnn")
    crnn = tmp_path / "work/crnn/bin/crnn"
    crnn.parent.mkdir(parents=True)

    def doctor(preload):
        crnn.write_text(f'#!/bin/sh\nLD_PRELOAD="{preload}" exec "{built}" "$@"\n')
        crnn.chmod(0o755)
        command = [SCRIPTS / "gpu_trial.sh", "doctor", "--out", tmp_path / "out"]
        result = subprocess.run(command, env=os.environ | {"CRNN_CHECK_FOLDER": tmp_path / "work"})
        return result.returncode, rows(tmp_path / "out")["doctor"][1]

    assert doctor("")[0] == 0
    code, note = doctor(hollow_cudnn["LD_PRELOAD"])
    assert code == 1 and "do not load" in note and "cudnn" in note

    # An intact library from elsewhere loads, but is not what torch was tested with.
    cache = (ROOT / "build-gpu-check/crnn/CMakeCache.txt").read_text()
    (runtime,) = re.findall(r"^CUDA_cudart_LIBRARY:FILEPATH=(.*)", cache, re.MULTILINE)
    code, note = doctor(runtime)
    assert code == 1 and "libcudart" in note


@pytest.mark.parametrize("program", [BINARY, ROOT / "build-gpu-check/crnn/bin/crnn"])
def test_no_library_is_loaded_from_the_working_folder(program, tmp_path, monkeypatch):
    if not program.exists():
        pytest.skip("scripts/gpu_trial.sh has not built crnn")
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)  # Importing cv2 gives it an empty entry.
    (tmp_path / "libm.so.6").write_text("This is no library. " * 100)
    result = subprocess.run([program, "doctor"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
