"""The stages of gpu_check.sh that train and read. The last line printed is the stage's note."""

import argparse
import math
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from gpu_runs import ROOT, Failure, Program, Row, metrics, require

NOT_RUN = 77
LEARNT = 0.2  # A CER that a working run is far below, and a broken one far above.
TARGET_CER, TARGET_SECONDS = 0.02, 15
TARGET_RATIO = 5


@dataclass(frozen=True)
class Scale:
    """How much each stage does. A trial does too little to learn, so it is not asked to."""

    must_learn: bool
    train_lines: int
    val_lines: int
    steps: int
    network: tuple[str, ...]
    g2_batch: int
    peer_steps: int
    budgets: tuple[float, ...]  # In seconds.


TINY = ("model.channels=16", "model.hidden=8")
TRIAL = Scale(False, 40, 4, 2, TINY, 2, 1, (0.5,))
FULL = Scale(True, 4000, 200, 1000, (), 32, 200, (TARGET_SECONDS, 30, 60))


class NothingToRunOn(Exception):
    pass


def lines_per_second(rows: list[Row], batch_size: int) -> float:
    """Without the first quarter, where kernels are tuned, and without the last validation."""
    timed = [row for row in rows if "cer" not in row and row["step"] >= rows[-1]["step"] / 4]
    first, last = (timed[0], timed[-1]) if timed[1:] else ({"step": 0, "seconds": 0}, rows[-1])
    return batch_size * (last["step"] - first["step"]) / (last["seconds"] - first["seconds"])


@dataclass
class Stages:
    """Each public method is a stage, and gives its note."""

    crnn: Program
    device: str
    scale: Scale
    data: Path | None = None

    def train(self) -> str:
        return self._learn("train", *self.scale.network)

    def fp16(self) -> str:
        return self._learn("fp16", *self.scale.network, "precision=fp16")

    def g2(self) -> str:
        """On what EasyOCR's trainer takes: its batch size, and every line padded to 600 pixels."""
        rate_file = self.crnn.folder / "g2-rate"
        rate_file.unlink(missing_ok=True)
        options = ["model.preset=easyocr-g2", "model.padding=max_width", "model.max_width=600"]
        options += [
            f"train.batch_size={self.scale.g2_batch}",
            f"train.val_every={self.scale.steps}",
        ]
        note = self._learn("g2", *options)
        rate = lines_per_second(metrics(self.crnn.folder / "g2"), self.scale.g2_batch)
        rate_file.write_text(str(rate))
        return f"{rate:.0f} lines/s; {note}"

    def peer(self) -> str:
        arguments = [
            self._lines() / "train",
            self.device,
            self.scale.g2_batch,
            self.scale.peer_steps,
        ]
        command = [sys.executable, ROOT / "tests/bench/easyocr_loop.py", *arguments]
        loop = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True)
        require(loop.returncode == 0, f"EasyOCR's loop ended with code {loop.returncode}")
        theirs, rate_file = float(loop.stdout), self.crnn.folder / "g2-rate"
        if not rate_file.exists():
            return f"EasyOCR's loop: {theirs:.0f} lines/s; no ratio, since 'g2' has not passed"
        ours = float(rate_file.read_text())
        return (
            f"{ours / theirs:.1f} times EasyOCR's loop (H100 target {TARGET_RATIO}): "
            f"{ours:.0f} lines/s against {theirs:.0f}"
        )

    def accuracy(self) -> str:
        """The rate's schedule fits the budget, so each longer budget is a run of its own."""
        if self.data is None and self.scale.must_learn:
            raise NothingToRunOn("name a folder of labelled lines with --data")
        data = self.data or self._lines()
        split = (data / "train").is_dir() and (data / "val").is_dir()
        sources = self._sources(data) if split else [f"data.train={data}"]
        for budget in self.scale.budgets:
            start = time.monotonic()
            run = self._run(
                "accuracy", *sources, *self.scale.network, f"train.minutes={budget / 60}"
            )
            command_seconds = time.monotonic() - start
            scored = [row for row in metrics(run) if "cer" in row]
            if reached := [row for row in scored if row["cer"] <= TARGET_CER]:
                # The CPU rounds differently, which may turn a few close calls.
                cer = self.crnn.cer_on_cpu(run / "best.safetensors", data / "val") if split else 0
                require(cer <= 1.1 * TARGET_CER, f"the CPU finds a CER of {cer:.2%} in that model")
                return (
                    f"{TARGET_CER:.0%} CER after {reached[0]['seconds']:.1f} s (H100 target "
                    f"{TARGET_SECONDS} s); a budget of {budget:g} s ended at "
                    f"{scored[-1]['cer']:.2%}, and the whole command took {command_seconds:.0f} s"
                )
        note = f"CER {scored[-1]['cer']:.2%} after {budget:g} s"
        require(not self.scale.must_learn, f"{note}, and never {TARGET_CER:.0%}")
        return note

    def predict(self) -> str:
        model, lines = self._base(), self._lines() / "val"
        expected = self.crnn.texts(model, lines, "cpu")
        found = self.crnn.texts(model, lines, self.device)
        count = self.scale.val_lines
        require(len(found) == len(expected) == count, f"{len(found)} of {count} lines were read")
        require(any(expected) or not self.scale.must_learn, "the model reads nothing to compare")
        unlike = [pair for pair in zip(found, expected, strict=True) if pair[0] != pair[1]]
        for text, on_cpu in unlike:
            print(f"{text!r}, but on the CPU {on_cpu!r}")
        note = f"{count - len(unlike)} of {count} lines have the CPU's text"
        # A GPU's TF32 may turn a close call.
        require(len(unlike) <= count // 100, f"only {note}")
        return note

    def resume(self) -> str:
        """Stops a run by a signal, and goes on in fp16, whose loss scale the state lacks."""
        run, half = self.crnn.fresh("resume"), self.scale.steps // 2
        options = [*self._sources(self._lines()), *self.scale.network, "train.steps=1000000"]
        process = self.crnn.start("train", f"output={run}", f"device={self.device}", *options)
        self.crnn.stop_at_step(process, run, half)
        before = metrics(run)
        # The signal may have landed some steps after the last row.
        steps = int(before[-1]["step"]) + max(half, 50)
        self.crnn("train", f"output={run}", "--resume", f"train.steps={steps}", "precision=fp16")
        rows = metrics(run)
        went_on = rows[: len(before)] == before and len(rows) > len(before)
        require(
            went_on and rows[-1]["step"] == steps, "the run did not go on from where it stopped"
        )
        was, loss = before[-1]["loss"], rows[len(before)]["loss"]
        # Had it lost its weights, the loss would be back near the first.
        kept = loss < (was + before[0]["loss"]) / 2
        require(kept or not self.scale.must_learn, f"the loss went from {was:.3f} to {loss:.3f}")
        return f"resumed after step {before[-1]['step']}; {self._judge(run, self._lines())}"

    def finetune(self) -> str:
        base, lines = self._base(), self._lines("ukrainian")
        steps = f"train.steps={self.scale.steps // 2}"
        run = self._run("finetune", *self._sources(lines), f"init.from={base}", steps)
        before = self.crnn.cer_on_cpu(base, lines / "val")
        return f"from a CER of {before:.1%} to {self._judge(run, lines, min(LEARNT, before))}"

    def _lines(self, language: str = "russian") -> Path:
        return self.crnn.rendered(language, self.scale.train_lines, self.scale.val_lines)

    @staticmethod
    def _sources(lines: Path) -> list[str]:
        return [f"data.train={lines / 'train'}", f"data.val={lines / 'val'}"]

    def _run(self, name: str, *options: str) -> Path:
        run = self.crnn.fresh(name)
        self.crnn("train", f"output={run}", f"device={self.device}", *options)
        return run

    def _judge(self, run: Path, lines: Path, limit: float = LEARNT) -> str:
        """Of the last model, since the best may be a fine-tune's base."""
        last = metrics(run)[-1]
        require(math.isfinite(last.get("loss", math.nan)), "the last loss is not finite")
        cer = self.crnn.cer_on_cpu(run / "last.safetensors", lines / "val")
        note = f"CER {cer:.1%} after {last['step']} steps in {last['seconds']:.1f} s"
        require(
            cer < (limit if self.scale.must_learn else math.inf), f"{note}, not under {limit:.1%}"
        )
        return note

    def _learn(self, name: str, *options: str) -> str:
        lines = self._lines()
        run = self._run(name, *self._sources(lines), f"train.steps={self.scale.steps}", *options)
        return self._judge(run, lines)

    def _base(self) -> Path:
        if not (self.crnn.folder / "train/report.html").exists():
            self.train()
        return self.crnn.folder / "train/last.safetensors"


def report(stages: Stages, name: str) -> int:
    """Runs a stage, prints its note and gives its exit code."""
    try:
        note, code = getattr(stages, name)(), 0
        if not stages.scale.must_learn:
            note, code = f"no GPU; a trial on the CPU gave: {note}", NOT_RUN
    except NothingToRunOn as reason:
        note, code = str(reason), NOT_RUN
    except Failure as failure:
        note, code = f"error: {failure}", 1
    print(note, *sorted(stages.crnn.remarks), sep="; ")
    return code


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage")
    parser.add_argument("--device", choices=["cuda", "cpu"], required=True)
    for name in ("--crnn", "--fonts", "--folder"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--data", type=Path)
    given = parser.parse_args()
    crnn = Program(given.crnn, given.fonts, given.folder)
    scale = FULL if given.device == "cuda" else TRIAL
    return report(Stages(crnn, given.device, scale, given.data), given.stage)


if __name__ == "__main__":
    sys.exit(main())
