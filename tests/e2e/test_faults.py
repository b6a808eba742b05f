"""Runs that are killed, starved or tampered with lose no saved work."""

import random
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest

from runs import BINARY, copy_pairs, evaluate, metrics, validations, wait_until

# The smallest network that trains on all of our own kernels: first layer, Winograd and LSTM.
NETWORK = ["model.channels=64", "model.hidden=16", "precision=fp32", "train.batch_size=2"]
OPTIONS = ["data.train=lines", *NETWORK, "device=cpu", "train.steps=120", "train.val_every=20"]


@pytest.fixture(scope="module")
def reference(crnn, train_lines, tmp_path_factory):
    """A folder with `lines`, and an uninterrupted run on them in `whole`."""
    folder = tmp_path_factory.mktemp("reference")
    copy_pairs(train_lines, folder / "lines", 30)
    crnn("train", *OPTIONS, "output=whole", "data.cache_mb=0", cwd=folder)
    return folder


@pytest.fixture
def work(reference, tmp_path):
    return shutil.copytree(reference, tmp_path / "work")


def start(work, *options, **keywords):
    command = [BINARY, "train", *OPTIONS, *options]
    return subprocess.Popen(command, cwd=work, stderr=subprocess.PIPE, text=True, **keywords)


def assert_same_as_whole(run):
    whole = run.parent / "whole"
    for name in ("last.safetensors", "best.safetensors"):
        assert (run / name).read_bytes() == (whole / name).read_bytes()
    assert [row["cer"] for row in validations(run)] == [row["cer"] for row in validations(whole)]
    ours, theirs = ({row["step"]: row["loss"] for row in metrics(r)} for r in (run, whole))
    assert ours == pytest.approx(theirs) and len(metrics(run)) == len(ours)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_the_run_resumes_to_the_same_bits(crnn, work, stop):
    with start(work, "output=cut", "data.workers=3") as process:
        wait_until((work / "cut/best.safetensors").exists, process)
        process.send_signal(stop)
        assert "--resume" in process.stderr.read()
    assert process.returncode == 128 + stop
    assert "changed" not in crnn("train", "output=cut", "--resume", cwd=work).stderr
    assert_same_as_whole(work / "cut")


@pytest.mark.parametrize("runs", [3, pytest.param(50, marks=pytest.mark.full)])
def test_killed_runs_resume_to_the_same_bits(crnn, work, runs):
    chance = random.Random(runs)
    duration = metrics(work / "whole")[-1]["seconds"]
    during_a_save = 0
    for number in range(runs):
        run = work / f"killed-{number}"
        options = [f"output={run}", f"data.workers={chance.randint(1, 3)}"]
        with start(work, *options, "train.save_minutes=0.001") as process:
            wait_until((run / "config.yaml").exists, process)
            time.sleep(chance.uniform(0, 0.7 * duration))
            while (
                number % 2 == 0
                and process.poll() is None
                and not any(run.glob(".*.safetensors.part"))
            ):
                pass
            process.kill()
        during_a_save += (
            any(run.glob(".*.safetensors.part")) or (run / "state.next.safetensors").exists()
        )
        crnn("train", *OPTIONS, f"output={run}", "--resume", cwd=work)
        assert_same_as_whole(run)
        assert not any(run.glob(".*"))
    # Every other kill is aimed at a save, which may still finish before the signal lands.
    assert during_a_save >= max(1, runs // 4)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:-9] + b"x" + data[-8:]],
    ids=["cut", "flip"],
)
def test_a_damaged_state_falls_back_to_the_one_before(crnn, work, damage):
    run = shutil.copytree(work / "whole", work / "run")
    for name in ("state", "last"):
        file = run / f"{name}.safetensors"
        file.write_bytes(damage(file.read_bytes()))
    assert "damaged" in crnn("info", run / "last.safetensors", code=2).stderr
    log = crnn("train", "output=run", "--resume", cwd=work).stderr
    assert "the one before it" in log and "resuming at step 100" in log
    assert_same_as_whole(run)

    for file in run.glob("state*"):
        file.write_bytes(b"")
    assert "init.from=" in crnn("train", "output=run", "--resume", cwd=work, code=2).stderr


def test_a_full_disk_costs_no_saved_work(crnn, work):
    before = {file: file.read_bytes() for file in work.glob("whole/*.safetensors")}
    limit = (work / "whole/state.safetensors").stat().st_size - 1000

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    with start(
        work,
        "output=whole",
        "train.steps=130",
        "train.lr=0",
        "train.save_minutes=0",
        "--resume",
        preexec_fn=fill_the_disk,
    ) as process:
        log = process.stderr.read()
    assert process.returncode == 1 and "cannot be written" in log and "free space" in log
    assert {file: file.read_bytes() for file in work.glob("whole/*.safetensors*")} == before
    crnn("train", "output=whole", "--resume", cwd=work)


def test_an_image_deleted_mid_run_is_named_and_the_run_is_saved(crnn, work):
    with start(work, "output=run", "data.cache_mb=0") as process:
        wait_until((work / "run/config.yaml").exists, process)
        (work / "lines/000007.png").rename(work / "aside")
        log = process.stderr.read()
    assert process.returncode == 1 and "000007.png" in log and "is saved, for --resume" in log
    (work / "aside").rename(work / "lines/000007.png")
    crnn("train", "output=run", "--resume", cwd=work)
    assert_same_as_whole(work / "run")


def test_a_second_trainer_is_kept_out(crnn, work):
    with start(work, "output=run", "train.steps=100000") as process:
        try:
            wait_until((work / "run/state.safetensors").exists, process)
            for flags in ([], ["--resume"]):
                log = crnn("train", *OPTIONS, "output=run", *flags, cwd=work, code=2).stderr
                assert "another trainer" in log
        finally:
            process.kill()


def test_changes_are_reported_on_resuming(crnn, work):
    assert "budget is spent" in crnn("train", "output=whole", "--resume", cwd=work).stderr
    label = work / "lines/000003.gt.txt"
    label.write_text(label.read_text()[::-1].strip() + "т")
    log = crnn("train", "output=whole", "train.steps=150", "--resume", cwd=work).stderr
    assert "train.steps: 120 -> 150" in log and "80% of 150 steps is spent" in log
    assert "the data has changed" in log and log.count("config has changed") == 1
    assert metrics(work / "whole")[-1]["step"] == 150


def test_running_out_of_memory_names_a_batch_size_to_try(work):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))

    large = ["model.height=128", "model.channels=2048", "train.batch_size=40", "threads=32"]
    with start(work, "output=run", *large, preexec_fn=limit_memory) as process:
        log = process.stderr.read()
    advice = re.search(r"on (\d+) lines .*\n  try train.batch_size=(\d+) train.accumulate=\d", log)
    assert process.returncode == 1 and advice and int(advice[2]) == int(advice[1]) // 2, log
    assert not any(work.glob("run/*.safetensors"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_repeated_signal_still_saves(work, stop):
    with start(work, "output=cut", "train.steps=100000") as process:
        wait_until((work / "cut/best.safetensors").exists, process)
        for _ in range(20):
            process.send_signal(stop)
            time.sleep(0.001)
        assert "stopped at step" in process.stderr.read()


@pytest.mark.parametrize("content", [None, b"cut"])
def test_a_lost_best_model_is_noticed_at_the_start(crnn, work, content):
    best = work / "whole/best.safetensors"
    lost = best.read_bytes()
    best.unlink()
    if content:
        best.write_bytes(content)
    log = crnn("train", "output=whole", "--resume", cwd=work).stderr
    assert "the best model is lost" in log
    assert best.read_bytes() == lost
    assert metrics(work / "whole")[-1]["lr"] == metrics(work / "whole")[-2]["lr"] > 0


def test_the_best_model_is_scored_again_on_new_validation_data(crnn, trained_run, val_lines, work):
    shutil.copytree(trained_run, work / "learnt")
    (copy_pairs(val_lines, work / "new", 7) / "000000.gt.txt").write_text("кот том мак рот")
    log = crnn("train", "output=learnt", "--resume", "data.val=new", cwd=work).stderr
    cer = evaluate(crnn, work / "learnt/best.safetensors", work / "new")["cer"]
    assert "on the new validation data" in log and f"best CER {cer:.2%}" in log


def test_an_edit_of_the_runs_own_config_is_logged_and_kept(crnn, work):
    config = work / "whole/config.yaml"
    edited = config.read_text().replace("steps: 120", "steps: 121  # One more.")
    config.write_text(edited)
    assert "train.steps: 120 -> 121" in crnn("train", "output=whole", "--resume", cwd=work).stderr
    assert (work / "whole/config.earlier-1.yaml").read_text() == edited
