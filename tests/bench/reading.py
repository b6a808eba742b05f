"""Times `crnn predict` and its peers in turn, from files to text, and prints the median rates.

MODEL is trained with model.normalize=false, so that the peers' preprocessing is one call of OpenCV.
Each FOLDER holds images with NAME.gt.txt files. Run it with .env/tools/bin/python, after
scripts/test.sh, on an idle machine. It installs the peers into .env/.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import unicodedata
from pathlib import Path

from peers import python_with

from runs import BINARY, cer, run_crnn

CPU = Path("/proc/cpuinfo").read_text()
READERS = ["crnn fp32", "crnn int8", "ORT fp32", "ORT int8", "OpenVINO fp32", "OpenVINO int8"]
READERS += ["OpenVINO bf16", "OpenVINO int8+bf16"] * ("avx512_bf16" in CPU) + ["Reader int8"]
TOLERANCE = 0.001  # Of the CER, above fp32's.


def read(reader, model, exports, files, threads):
    """Lines per second, and the texts. Only our time includes starting."""
    name, precision = reader.split()
    listing = "".join(f"{file}\n" for file in files)
    if name != "crnn":
        python = sys.executable if name == "Reader" else python_with("runtimes")
        command = [
            python,
            Path(__file__).with_name("reading_peers.py"),
            reader,
            exports,
            str(threads),
        ]
        result = subprocess.run(command, input=listing, text=True, capture_output=True, timeout=300)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout.splitlines()[-1]).values()
    command = [BINARY, "predict", model, *files, "--device", "cpu", "--precision", precision]
    start = time.perf_counter()
    rows = subprocess.check_output([*command, "--threads", str(threads)], text=True).splitlines()
    return len(files) / (time.perf_counter() - start), [row.split("\t")[1] for row in rows]


def print_start_up(model, file):
    """The process is looked at while it waits for a second path."""
    times, sizes = [], []
    for _ in range(21):
        start = time.perf_counter()
        command = [BINARY, "predict", model, "-", "--device", "cpu"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            os.write(process.stdin.fileno(), f"{file}\n".encode())
            assert process.stdout.readline()
            times.append(time.perf_counter() - start)
            sizes.append(
                int(
                    re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
                )
            )
    milliseconds, megabytes = statistics.median(times) * 1000, max(sizes) / 1024
    print(f"Start to the first line's text: {milliseconds:.0f} ms, {megabytes:.0f} MB")


def print_ratios(rates, errors):
    def fastest(ours, keep):
        near = [r for r in rates if errors[r] <= errors["crnn fp32"] + TOLERANCE and keep(r)]
        side = [r for r in near if r.startswith("crnn") == ours and not r.startswith("Reader")]
        return max(side, key=lambda reader: statistics.median(rates[reader]))

    pairs = [
        [fastest(ours, keep) for ours in (True, False)] for keep in (lambda r: "fp32" in r, bool)
    ]
    for ours, theirs in [*pairs, *[(pairs[1][0], r) for r in rates if r.startswith("Reader")]]:
        ratio = statistics.median(a / b for a, b in zip(rates[ours], rates[theirs], strict=True))
        print(f"{ours} against {theirs}: {ratio:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--lines", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--readers", nargs="+", choices=READERS, default=READERS)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    images = [
        f for folder in options.folders for f in sorted(folder.iterdir()) if f.suffix != ".txt"
    ]
    labels = {f: f.with_suffix(".gt.txt").read_text().strip() for f in images[: options.lines]}
    truths = [unicodedata.normalize("NFC", label) for label in labels.values()]
    rates, errors = {reader: [] for reader in options.readers}, {}
    with tempfile.TemporaryDirectory() as exports:
        for target in (["easyocr"], ["onnx", "--input", "image"]):
            run_crnn("export", options.model, "--to", *target, "--out", exports)
        for reader in options.readers * options.rounds:
            rate, texts = read(reader, options.model, exports, list(labels), options.threads)
            rates[reader].append(rate)
            if reader not in errors:
                errors[reader] = cer(truths, [unicodedata.normalize("NFC", t) for t in texts])
    print(
        re.search(r"model name\s*: (.*)", CPU)[1], "\n\n| Reader | Lines/s | CER |\n|---|---|---|"
    )
    for reader in options.readers:
        print(f"| {reader} | {statistics.median(rates[reader]):.0f} | {errors[reader]:.2%} |")
    print_ratios(rates, errors)
    print_start_up(options.model, images[0])


if __name__ == "__main__":
    main()
