"""Times `crnn train` and EasyOCR's loop in turn, and prints the median ratios.

Run it with .env/tools/bin/python, after scripts/test.sh, on an idle machine.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import cv2
from training_peer import BATCH, HEIGHT

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from runs import BINARY, ROOT, copy_pairs, metrics, peak_memory, run_crnn  # noqa: E402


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

    def peer(self, data):
        script = Path(__file__).with_name("training_peer.py")
        output, memory = peak_memory(
            [sys.executable, script, self.folder / data, self.options.threads, self.options.steps]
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
        return results | {"trainer": self.peer("lines")}


def print_table(rounds, precisions):
    rows = [
        (f"Training on {title}, in {precision}", (data, precision), "trainer")
        for data, title in [("lines", "lines of 64x600"), ("words", "words of 64x256")]
        for precision in precisions
    ]
    print("| Job | Ours, lines/s | Peer | Ratio | Ours, MB | Peer |")
    print("|---|---|---|---|---|---|")
    for title, ours, peer in rows:
        rate, peer_rate = (statistics.median(r[name][0] for r in rounds) for name in (ours, peer))
        memory, peer_memory = (max(r[name][1] for r in rounds) for name in (ours, peer))
        ratio = statistics.median(r[ours][0] / r[peer][0] for r in rounds)
        print(
            f"| {title} | {rate:.1f} | {peer_rate:.1f} | {ratio:.2f} | {memory:.0f} "
            f"| {peer_memory:.0f} |"
        )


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
