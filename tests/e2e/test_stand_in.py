"""The real program on the stand-in device of tests/stand_in, where it takes a GPU's branches."""

import functools
import json
import re
import signal
import subprocess

import pytest
from safetensors.numpy import load_file

from runs import BINARY, TINY, WORDS, copy_pairs, evaluate, predict, validations, wait_until

STAND_IN = BINARY.with_name("crnn_stand_in")


@pytest.fixture
def on_device(crnn, tmp_path):
    return functools.partial(crnn, binary=STAND_IN, cwd=tmp_path)


@pytest.fixture
def few(train_lines, tmp_path):
    return [f"data.train={copy_pairs(train_lines, tmp_path / 'lines', 30)}", *TINY]


def test_a_model_trained_there_reads_on_the_cpu(crnn, on_device, train_lines, val_lines, tmp_path):
    log = on_device(
        *["train", f"data.train={train_lines}", f"data.val={val_lines}", "output=run"],
        *["model.channels=64", "model.hidden=32", "train.batch_size=8", "train.steps=500"],
        *["precision=fp32", "train.val_every=250"],
    ).stderr
    assert "on standin:0" in log and "capture failed" not in log
    cer = evaluate(crnn, tmp_path / "run/last.safetensors", val_lines)["cer"]
    assert cer < 0.03 and cer == pytest.approx(validations(tmp_path / "run")[-1]["cer"], abs=1e-3)


@pytest.mark.parametrize("options", [[], ["--beam", "4", "--block", "к"]])
def test_predict_gives_the_cpus_text(crnn, on_device, model, val_lines, options):
    ours, expected = (predict(run, model, val_lines, *options) for run in (on_device, crnn))
    assert [row["text"] for row in ours] == [row["text"] for row in expected]
    assert [row["confidence"] for row in ours] == pytest.approx(
        [row["confidence"] for row in expected], abs=1e-3
    )


@pytest.mark.parametrize("freeze", ["[]", "[features]", "[features, sequence]"])
def test_a_fine_tune_in_bf16_keeps_what_it_knew(on_device, model, render, tmp_path, freeze):
    lines = render(WORDS + " кіт", 60, 3)
    log = on_device(
        *["train", f"init.from={model}", f"data.train={lines}", f"data.val={lines}", "output=run"],
        *[f"init.freeze={freeze}", "train.steps=8"],
    ).stderr
    assert "added 1 (і)" in log and "in bf16" in log and "capture failed" not in log
    first, last = (row["cer"] for row in validations(tmp_path / "run"))
    assert last < first + 0.02 < 0.15
    before, after = load_file(model), load_file(tmp_path / "run/last.safetensors")
    for part, prefix in [("features", "FeatureExtraction"), ("sequence", "SequenceModeling")]:
        same = {(before[name] == after[name]).all() for name in before if name.startswith(prefix)}
        assert same == {part in freeze}


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_a_stopped_run_on_rendered_lines_resumes_to_the_same_bits(on_device, tmp_path, precision):
    (tmp_path / "words.txt").write_text(WORDS)
    options = ["train", "data.train={synth: {text: words.txt, fonts: Noto Sans, max_words: 1}}"]
    options += ["data.val={synth: {text: words.txt, fonts: Noto Sans, max_words: 1, lines: 4}}"]
    options += [*TINY, f"precision={precision}", "train.steps=60", "train.val_every=10"]
    on_device(*options, "output=whole")
    command = [STAND_IN, *options, "output=cut", "data.workers=1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        wait_until((tmp_path / "cut/best.safetensors").exists, process)
        process.send_signal(signal.SIGTERM)
        assert "--resume" in process.stderr.read()
    on_device("train", "output=cut", "--resume")
    cut, whole = ((tmp_path / run / "last.safetensors").read_bytes() for run in ("cut", "whole"))
    assert cut == whole


def test_a_run_moves_from_the_cpu_to_fp16_with_a_full_loss_scale(crnn, on_device, few, tmp_path):
    crnn("train", *few, "train.steps=3", "output=run", cwd=tmp_path)
    on_device("train", "output=run", "train.steps=4", "precision=fp16", "--resume")
    assert load_file(tmp_path / "run/state.safetensors")["optimizer/loss_scale"][0] >= 2048
    crnn("train", "output=run", "train.steps=5", "precision=fp32", "--resume", cwd=tmp_path)
    assert validations(tmp_path / "run")[-1]["step"] == 5


def test_a_failed_capture_is_reported_and_training_goes_on(on_device, few, tmp_path):
    options = ["train", *few, "train.steps=12", "model.backbone=resnet"]
    log = on_device(*options, "output=eager", env={"STAND_IN_CAPTURE_FAILS": "1"}).stderr
    assert "warning: CUDA graph capture failed" in log
    assert "capture failed" not in on_device(*options, "output=graphs").stderr
    eager, graphs = (tmp_path / run / "last.safetensors" for run in ("eager", "graphs"))
    assert eager.read_bytes() == graphs.read_bytes()


def test_a_gpu_takes_larger_batches_at_a_higher_rate(crnn, on_device, train_lines, tmp_path):
    def plan(run, output):
        log = run("train", f"data.train={train_lines}", "train.steps=0", f"output={output}").stderr
        return map(float, re.search(r"batches of (\d+), with muon at ([\d.]+),", log).groups())

    (cpu_size, cpu_rate), (size, rate) = plan(crnn, tmp_path / "cpu"), plan(on_device, "gpu")
    assert cpu_size < size == 540 // 8 and cpu_rate < rate <= 2 * cpu_rate


@pytest.mark.parametrize(
    ("fault", "cause"), [("throws", "CUDNN_STATUS_NOT_SUPPORTED"), ("is_wrong", "relative error")]
)
def test_lstms_that_fail_in_16_bits_run_in_fp32(
    on_device, few, model, val_lines, tmp_path, fault, cause
):
    broken = {"STAND_IN_16_BIT_LSTM": fault}
    options = ["train", *few, "train.steps=4"]
    log = on_device(*options, "output=broken", env=broken).stderr
    assert re.search(f"warning: the LSTMs run in fp32.*bf16 lstm fails.*{cause}", log)
    assert "fp32" not in on_device(*options, "output=old", env={"STAND_IN_OLD_CUDNN": "1"}).stderr
    ours, expected = (tmp_path / run / "last.safetensors" for run in ("broken", "old"))
    assert ours.read_bytes() == expected.read_bytes()

    scores = on_device("eval", model, val_lines, "--precision", "fp16", "--json", env=broken)
    assert "the LSTMs run in fp32" in scores.stderr and json.loads(scores.stdout)["cer"] < 0.05


def test_unlabelled_lines_count_towards_a_gpus_batch(on_device, few, train_lines):
    options = [f"data.unlabelled={train_lines}", "train.batch_size=auto", "train.steps=0"]
    log = on_device("train", *few, *options, "output=run").stderr
    assert int(re.search(r"batches of (\d+)", log)[1]) > 60


def test_the_teacher_reads_a_quarter_of_what_its_round_takes(on_device, few, model, train_lines):
    options = [few[0], f"init.from={model}", f"data.unlabelled={train_lines}", "train.batch_size=2"]
    log = on_device("train", *options, "train.lr=0.0001", "train.steps=101", "output=run").stderr
    read, kept = map(int, re.search(r"read (\d+) unlabelled lines, and (\d+)", log).groups())
    # A round is 200 steps, and three lines in four are unlabelled.
    assert kept == pytest.approx(200 * 2 * 0.75 / 4, abs=1) and kept > read / 2
