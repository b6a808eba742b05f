"""Times `crnn train` and EasyOCR's loop, stock and compiled, in turn. Prints the median ratios.

Run it with .env/tools/bin/python, after scripts/test.sh, on an idle machine. torch.compile needs
a C++ compiler on the PATH.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import cv2

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from runs import BINARY, ROOT, copy_pairs, metrics, peak_memory, run_crnn  # noqa: E402

HEIGHT, BATCH = 64, 32


def render(folder, lines, words, width):
    run_crnn(
        *["synth", f"synth.text={ROOT}/configs/demo/russian.txt", "synth.fonts=DejaVu Serif"],
        *[f"synth.lines={lines}", f"synth.max_words={words}", "--out", folder],
    )
    for file in folder.glob("*.png"):
        cv2.imwrite(file, cv2.resize(cv2.imread(file, cv2.IMREAD_GRAYSCALE), (width, HEIGHT)))


class Bench:
    """Each method gives lines per second and peak megabytes."""

    def __init__(self, folder, options):
        self.folder, self.options = folder, options

    def peer(self, *flags):
        script = Path(__file__).with_name("easyocr_loop.py")
        output, memory = peak_memory(
            ["env", f"OMP_NUM_THREADS={self.options.threads}", sys.executable, script]
            + [self.folder / "lines", f"--steps={self.options.steps}", *flags]
        )
        return float(output), memory

    def train(self, data, precision):
        """With our recipe, on lines of the peer's sizes. It includes a validation on one line."""
        run = self.folder / "run"
        shutil.rmtree(run, ignore_errors=True)
        _, memory = peak_memory(
            [BINARY, "train", f"data.train={self.folder / data}", f"data.val={self.folder / 'one'}"]
            + [f"output={run}", "model.preset=easyocr-g2", f"train.batch_size={BATCH}"]
            + [f"train.steps={self.options.steps}", f"threads={self.options.threads}"]
            + ["device=cpu", f"precision={precision}", "model.normalize=false"]
        )
        return self.options.steps * BATCH / metrics(run)[-1]["seconds"], memory

    def round(self):
        precisions = self.options.precisions
        results = {(n, p): self.train(n, p) for n in ("lines", "words") for p in precisions}
        # The peer pads both sets to one width, so one timing serves for both.
        return results | {"stock": self.peer(), "compiled": self.peer("--compiled")}


def print_table(rounds, precisions):
    titles = {"stock": "PyTorch, stock", "compiled": "PyTorch, compiled and channels-last"} | {
        (data, precision): f"`crnn` on {title}, in {precision}"
        for data, title in [("lines", "lines of 64x600"), ("words", "words of 64x256")]
        for precision in precisions
    }
    print("| Trainer | Lines/s | Times stock | Times compiled | MB |")
    print("|---|---|---|---|---|")
    for name, title in titles.items():
        rate = statistics.median(r[name][0] for r in rounds)
        stock, compiled = (
            statistics.median(r[name][0] / r[peer][0] for r in rounds)
            for peer in ("stock", "compiled")
        )
        memory = max(r[name][1] for r in rounds)
        print(f"| {title} | {rate:.1f} | {stock:.2f} | {compiled:.2f} | {memory:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    native = ["fp32", "bf16"] if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else ["fp32"]
    parser.add_argument("--precisions", nargs="+", default=native, help="of our training")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        render(folder / "lines", options.steps * BATCH, 3, 600)
        render(folder / "words", options.steps * BATCH, 1, 256)
        copy_pairs(folder / "words", folder / "one", 1)
        bench = Bench(folder, options)
        print_table([bench.round() for _ in range(options.rounds)], options.precisions)


if __name__ == "__main__":
    main()
