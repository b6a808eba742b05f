"""Measures the time and memory of a long label list, and the memory of a long run.

Usage: data_scale.py
"""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

CRNN = Path(__file__).resolve().parents[2] / "build/bin/crnn"
TEXT = Path(__file__).resolve().parents[2] / "configs/demo/russian.txt"
WORDS = 1000


def measure(title, *arguments):
    started = time.monotonic()
    process = subprocess.Popen(
        [CRNN, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    log = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, log
    phases = "".join(re.findall(r"read the labels.*", log))
    print(f"{title}: {time.monotonic() - started:.1f} s, {usage.ru_maxrss // 1024} MB. {phases}")


def write_list(folder, rows):
    """Links give each row a path of its own, without a million files."""
    labels = [path.read_text() for path in sorted(folder.glob("words/*.gt.txt"))]
    with (folder / f"{rows}.txt").open("w") as file:
        for part in range(rows // WORDS):
            link = folder / f"{rows}-{part:04}"
            link.symlink_to("words")
            file.writelines(f"{link.name}/{i:06}.png\t{label}" for i, label in enumerate(labels))
    return folder / f"{rows}.txt"


def watch_memory(folder):
    data = f"data.train={{path: {folder / 'words'}, fraction: 0.018}}"
    sizes = ["model.channels=16", "model.hidden=8", "train.batch_size=8"]
    command = [CRNN, "train", data, *sizes, "train.epochs=1000", f"output={folder / 'run'}"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    pages = []
    while process.poll() is None:
        pages.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]))
        time.sleep(0.1)
    assert process.returncode == 0
    tenths = [pages[len(pages) * tenth // 10] for tenth in range(1, 10)]
    print("1,000 epochs, MB at each tenth:", *(n * os.sysconf("SC_PAGESIZE") >> 20 for n in tenths))


def main(folder):
    words = [f"synth.text={TEXT}", "synth.fonts=Noto Sans", "synth.max_words=1"]
    subprocess.run([CRNN, "synth", *words, "--out", folder / "words"], check=True)
    measure("Starting alone", "--version")
    tenth = write_list(folder, 100_000)
    measure("100,000 rows", "check", tenth, "--list")
    measure("1,000,000 rows", "check", write_list(folder, 1_000_000), "--list")
    measure("100,000 rows, decoding every copy", "check", tenth, "--list", "data.cache_mb=0")
    watch_memory(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
