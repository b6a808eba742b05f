"""Several processes under mpirun, on this machine alone."""

import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from runs import (
    BINARY,
    ROOT,
    TINY,
    copy_pairs,
    evaluate,
    metrics,
    predict,
    tool,
    validations,
    wait_until,
)

LOCAL = {
    "UCX_TLS": "self,sm",
    "FI_PROVIDER": "tcp",
    "FI_TCP_IFACE": "lo",
    "CUDA_VISIBLE_DEVICES": "",
}

pytestmark = pytest.mark.skipif(
    not (ROOT / "build/lib/libcrnn_mpi.so").exists(), reason="this build has no MPI"
)


def launch(*arguments, cwd=None):
    return subprocess.Popen(
        [
            tool("mpiexec.hydra"),
            "-launcher",
            "fork",
            "-localhost",
            "127.0.0.1",
            "-n",
            "2",
            BINARY,
            *map(str, arguments),
        ],
        cwd=cwd,
        env={"PATH": os.defpath} | LOCAL,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def two_ranks(*arguments, cwd=None, stdin="", code=0):
    with launch(*arguments, cwd=cwd) as job:
        try:
            output, log = job.communicate(stdin, timeout=300)
        finally:
            job.terminate()
    assert job.returncode == code, log
    return output, log


def descendants(pid):
    children = [int(p) for p in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return children + [below for child in children for below in descendants(child)]


def last_rank(job):
    programs = {p: Path(f"/proc/{p}/exe").resolve().name for p in descendants(job.pid)}
    return [p for p, name in programs.items() if name == "crnn-torch"][-1]


@pytest.fixture
def options(train_lines, tmp_path):
    lines = copy_pairs(train_lines, tmp_path / "lines", 50)
    return ["train", f"data.train={lines}", *TINY, "threads=1"]


def test_ranks_and_accumulation_give_one_process_gradient(
    crnn, model, train_lines, val_lines, tmp_path
):
    # With no momentum Adam's mean is the gradient, and freezing the features holds the batch norms.
    options = ["train", f"init.from={model}", f"data.train={train_lines}", f"data.val={val_lines}"]
    options += ["init.freeze=features", "init.head=reset", "train.optimizer=adam", "train.beta1=0"]
    options += ["train.steps=1", "train.clip=0", "precision=fp32"]
    crnn(*options, "train.batch_size=8", "output=one", cwd=tmp_path)
    two_ranks(*options, "train.batch_size=2", "train.accumulate=2", "output=two", cwd=tmp_path)

    one, two = (load_file(tmp_path / run / "state.safetensors") for run in ("one", "two"))
    gradients = [name for name in one if name.endswith("/mean")]
    assert len(gradients) == 22 and all(np.abs(one[name]).max() > 1e-5 for name in gradients)
    error = max(np.abs(one[name] - two[name]).max() / np.abs(one[name]).max() for name in gradients)
    print(f"largest relative difference: {error:.1e}")
    assert error < 1e-5
    assert metrics(tmp_path / "two")[-1]["loss"] == pytest.approx(
        metrics(tmp_path / "one")[-1]["loss"], rel=1e-5
    )


def test_a_signal_to_one_rank_stops_all_and_they_resume_exactly(crnn, options, tmp_path):
    options += ["train.steps=200", "train.val_every=20"]
    _, log = two_ranks(*options, "output=whole", cwd=tmp_path)
    assert log.count("done:") == 1 and "a step learns from 8 lines" in log
    with launch(*options, "output=cut", cwd=tmp_path) as job:
        wait_until((tmp_path / "cut/best.safetensors").exists, job)
        os.kill(last_rank(job), signal.SIGTERM)
        job.communicate(timeout=300)
    assert job.returncode == 143 and metrics(tmp_path / "cut")[-1]["step"] < 200
    two_ranks("train", "output=cut", "--resume", cwd=tmp_path)
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    assert (cut / "last.safetensors").read_bytes() == (whole / "last.safetensors").read_bytes()
    assert [row["cer"] for row in validations(cut)] == [row["cer"] for row in validations(whole)]


def test_a_killed_rank_ends_the_job(options, tmp_path):
    with launch(*options, "train.steps=10000000", "output=run", cwd=tmp_path) as job:
        wait_until((tmp_path / "run/config.yaml").exists, job)
        os.kill(last_rank(job), signal.SIGKILL)
        try:
            job.communicate(timeout=120)
        finally:
            job.terminate()
    assert job.returncode != 0


def test_predict_and_eval_give_what_one_process_gives(crnn, model, val_lines):
    paths = [*map(str, sorted(val_lines.glob("*.png"))[:41]), "missing.png"]
    listed = "\n".join(paths)
    output, _ = two_ranks("predict", model, "-", "--format", "jsonl", stdin=listed, code=1)
    rows = [json.loads(line) for line in output.splitlines()]
    alone = predict(crnn, model, "-", stdin=listed, code=1)
    assert [row["path"] for row in rows] == paths
    assert [row.get("text") for row in rows] == [row.get("text") for row in alone]
    assert json.loads(two_ranks("eval", model, val_lines, "--json")[0]) == evaluate(
        crnn, model, val_lines
    )


def test_refused_input_ends_every_rank(tmp_path):
    assert "no such file" in two_ranks("train", "data.train=nowhere", cwd=tmp_path, code=2)[1]
