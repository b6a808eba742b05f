"""Helpers for tests that go through the real binary."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "build/bin/crnn"

WORDS = "кот том мак рот сок крот маска трасса комета 2024 10 35 торт, осока."
# Small enough to take a step in milliseconds.
TINY = ["model.channels=16", "model.hidden=8", "train.batch_size=4"]


def tool(*names):
    """The first of these programs, from the build's environment or else the system's."""
    folder = ROOT / ".env" / (ROOT / "build/variant").read_text().strip() / "bin"
    return next(filter(None, (shutil.which(n, path=f"{folder}:/usr/bin") for n in names)))


def without_checkout():
    """Goes before a command, and covers the checkout and its environments with empty folders."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    hide = 'mount -t tmpfs none "$0" && mount -t tmpfs none "$1" && shift && exec "$@"'
    can_hide = subprocess.run([*unshare, "true"], capture_output=True).returncode == 0
    return [*unshare, "sh", "-c", hide, (ROOT / ".env").resolve(), ROOT] if can_hide else []


def run_crnn(*arguments):
    """For the benchmarks, which run outside pytest. Gives the standard output."""
    command = [BINARY, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def metrics(run):
    return json_lines((run / "metrics.jsonl").read_text())


def validations(run):
    return [row for row in metrics(run) if "cer" in row or "line_f1" in row]


def labels(folder):
    """Each image of a folder of pairs, in order, with its label."""
    return {
        image: image.with_suffix(".gt.txt").read_text().strip()
        for image in sorted(folder.glob("*.png"))
    }


def copy_pairs(source, target, count):
    target.mkdir(parents=True)
    for image in list(labels(source))[:count]:
        shutil.copy(image, target)
        shutil.copy(image.with_suffix(".gt.txt"), target)
    return target


def as_easyocr_folder(source, target):
    target.mkdir(parents=True)
    rows = ["filename,words"]
    for image, label in labels(source).items():
        shutil.copy(image, target)
        rows.append(f"{image.name},{label}")
    (target / "labels.csv").write_text("\n".join(rows) + "\n")
    return target


def predict(crnn, model, *arguments, **options):
    return json_lines(crnn("predict", model, *arguments, "--format", "jsonl", **options).stdout)


def texts(crnn, model, *arguments):
    return [row["text"] for row in predict(crnn, model, *arguments)]


def info(crnn, model, *arguments):
    return json.loads(crnn("info", model, "--json", *arguments).stdout)


def evaluate(crnn, model, data, *arguments, **options):
    return json.loads(crnn("eval", model, data, "--json", *arguments, **options).stdout)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


def peak_memory(command):
    """Runs a command, and gives its output and its largest resident size in megabytes."""
    # A process's peak counts that of the one that started it, so a small one stands in between.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
    )
    result = subprocess.run(
        [sys.executable, "-Sc", script, *map(str, command)], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout, int(result.stderr.split()[-1]) / 1024


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        previous, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(previous[j] + (x != y), previous[j + 1] + 1, row[j] + 1))
    return row[-1]


def cer(truths, predictions):
    pairs = list(zip(truths, predictions, strict=True))
    return sum(edit_distance(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)
