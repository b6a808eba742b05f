"""Times crnn and its peers in turn, on the easyocr-g2 network, and prints the median ratios.

Run it with .env/tools/bin/python, after scripts/test.sh, on an idle machine.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import cv2
from peers import BATCH, HEIGHT

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from runs import BINARY, ROOT, copy_pairs, metrics, peak_memory, run_crnn  # noqa: E402

# Of a forward pass, for each pixel of width, if every convolution were done directly.
MULTIPLY_ADDS = 3.72e6


def render(folder, lines, words, width=None):
    """Gives the lines' mean width at the model's height."""
    run_crnn(
        *["synth", f"synth.text={ROOT}/configs/demo/russian.txt", "synth.fonts=DejaVu Serif"],
        *[f"synth.lines={lines}", f"synth.max_words={words}", "--out", folder],
    )
    widths = []
    for file in folder.glob("*.png"):
        image = cv2.imread(file, cv2.IMREAD_GRAYSCALE)
        widths.append(width or HEIGHT * image.shape[1] / image.shape[0])
        if width:
            cv2.imwrite(file, cv2.resize(image, (width, HEIGHT)))
    return statistics.mean(widths)


class Bench:
    """Each method gives lines per second and peak megabytes."""

    def __init__(self, folder, options):
        self.folder, self.options = folder, options

    def peer(self, job, data, count):
        script = Path(__file__).with_name("peers.py")
        output, memory = peak_memory(
            [sys.executable, script, job, self.folder / data, self.options.threads, count]
        )
        return float(output), memory

    def train(self, data, precision):
        """With our default recipe. The time includes a validation on one line."""
        run = self.folder / "run"
        shutil.rmtree(run, ignore_errors=True)
        _, memory = peak_memory(
            [BINARY, "train", f"data.train={self.folder / data}", f"data.val={self.folder / 'one'}"]
            + [f"output={run}", "model.preset=easyocr-g2", f"train.batch_size={BATCH}"]
            + [f"train.steps={self.options.steps}", f"threads={self.options.threads}"]
            + ["device=cpu", f"precision={precision}"]
        )
        return self.options.steps * BATCH / metrics(run)[-1]["seconds"], memory

    def predict(self, precision):
        """From the program's start to its end. The peers' start-up is not counted."""
        start = time.perf_counter()
        _, memory = peak_memory(
            [BINARY, "predict", self.folder / "run/last.safetensors", self.folder / "files"]
            + ["--device", "cpu", "--threads", self.options.threads]
            + ["--precision", precision]
        )
        return self.options.files / (time.perf_counter() - start), memory

    def round(self):
        precisions = self.options.precisions
        results = {(n, p): self.train(n, p) for n in ("lines", "words") for p in precisions}
        # The peer pads both sets to one width, so one timing serves for both.
        results["trainer"] = self.peer("train", "lines", self.options.steps)
        for target in ("easyocr", "onnx"):
            run_crnn(
                "export", self.folder / "run/last.safetensors", "--to", target, "--out", self.folder
            )
        results |= {("predict", p): self.predict(p) for p in precisions}
        return results | {
            job: self.peer(job, "files", self.options.files) for job in ("reader", "onnx")
        }


def print_table(rounds, precision, file_width, peak_rate):
    print(f"In {precision}:\n")
    print("| Job | Ours, lines/s | Peer | Ratio | Ours, MB | Peer | Share of matrix rate |")
    print("|---|---|---|---|---|---|---|")
    for title, job, peer, work in [
        ("Training, lines of 64x600", "lines", "trainer", 3 * 600),
        ("Training, words of 64x256", "words", "trainer", 3 * 256),
        ("`predict` against `Reader`", "predict", "reader", file_width),
        ("`predict` against ONNX Runtime", "predict", "onnx", file_width),
    ]:
        ours = job, precision
        rate, peer_rate = (statistics.median(r[name][0] for r in rounds) for name in (ours, peer))
        memory, peer_memory = (max(r[name][1] for r in rounds) for name in (ours, peer))
        ratio = statistics.median(r[ours][0] / r[peer][0] for r in rounds)
        print(
            f"| {title} | {rate:.1f} | {peer_rate:.1f} | {ratio:.2f} | {memory:.0f} "
            f"| {peer_memory:.0f} | {rate * work * MULTIPLY_ADDS / peak_rate:.0%} |"
        )
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    native = ["fp32", "bf16"] if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else ["fp32"]
    parser.add_argument("--precisions", nargs="+", default=native, help="ours; the peers' is fp32")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        render(folder / "lines", options.steps * BATCH, 3, 600)
        render(folder / "words", options.steps * BATCH, 1, 256)
        copy_pairs(folder / "words", folder / "one", 1)
        file_width = render(folder / "files", options.files, 2)
        bench = Bench(folder, options)
        rounds = [bench.round() for _ in range(options.rounds)]
        peak_rate = bench.peer("matmul", "files", 10)[0]
    for precision in options.precisions:
        print_table(rounds, precision, file_width, peak_rate)
    print(f"Mean file width {file_width:.0f}; fp32 matrix rate {2e-9 * peak_rate:.0f} GFLOP/s.")


if __name__ == "__main__":
    main()
