"""The stages of gpu_check.sh that train and read. The last line printed is the stage's note."""

import argparse
import math
import re
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from marked_pages import write_pages
from program import ROOT, Failure, NotLearnt, Program, Row, metrics, require

NOT_RUN = 77
LEARNT = 0.2  # A CER that a working run is far below, and a broken one far above.
TARGET_CER, TARGET_SECONDS = 0.02, 15
TARGET_RATIO = 5
FOUND = 0.8  # A line F1 that a working finder is far above.
LEARNING_STAGES = (
    *("train", "g2", "accuracy", "fp16", "resume"),
    *("base", "finetune", "teacher", "finder"),
)


@dataclass(frozen=True)
class Budget:
    """How much each stage does. The commands and the pass rules are the same on every device."""

    words: int  # The most in a line.
    train_lines: int
    val_lines: int
    steps: int
    batch_size: str
    g2_batch_size: int
    g2_width: int
    peer_steps: int
    seconds: tuple[int, ...]  # Of the runs of `accuracy`.
    finder_steps: int


BUDGETS = {
    "cuda": Budget(4, 4000, 200, 1000, "auto", 32, 600, 200, (TARGET_SECONDS, 30, 60), 500),
    "cpu": Budget(1, 2000, 100, 340, "8", 8, 128, 1, (30, 60, 120), 120),
}


def lines_per_second(rows: list[Row], batch_size: int) -> float:
    """Without the first quarter, where graphs are captured, and without the last validation."""
    first, *_, last = (r for r in rows if "cer" not in r and r["step"] >= rows[-1]["step"] / 4)
    return batch_size * (last["step"] - first["step"]) / (last["seconds"] - first["seconds"])


@dataclass
class Stages:
    """Each public method is a stage, and gives its note."""

    crnn: Program
    device: str
    budget: Budget
    data: Path | None = None
    frozen: bool = False  # Trains at a rate of zero, into folders of its own.

    def train(self) -> str:
        return self._learn("train")

    def fp16(self) -> str:
        return self._learn("fp16", "precision=fp16")

    def g2(self) -> str:
        """On what EasyOCR's trainer takes: its batch size, and every line padded to one width."""
        rate_file = self.crnn.folder / f"{self._name('g2')}-rate"
        rate_file.unlink(missing_ok=True)
        budget = self.budget
        note = self._learn(
            "g2",
            *["model.preset=easyocr-g2", "model.padding=max_width"],
            *[f"model.max_width={budget.g2_width}", f"train.batch_size={budget.g2_batch_size}"],
            f"train.val_every={budget.steps}",
        )
        rate = lines_per_second(metrics(self.crnn.folder / self._name("g2")), budget.g2_batch_size)
        rate_file.write_text(str(rate))
        return f"{rate:.0f} lines/s; {note}"

    def peer(self) -> str:
        budget = self.budget
        command = [sys.executable, ROOT / "tests/bench/easyocr_loop.py", self._lines() / "train"]
        command += [f"--device={self.device}", f"--batch-size={budget.g2_batch_size}"]
        command += [f"--width={budget.g2_width}", f"--steps={budget.peer_steps}"]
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
        data = self.data or self._lines()
        split = (data / "train").is_dir() and (data / "val").is_dir()
        sources = self._sources(data) if split else [f"data.train={data}"]
        for seconds in self.budget.seconds:
            start = time.monotonic()
            run = self._run("accuracy", *sources, "init.from=none", f"train.minutes={seconds / 60}")
            command_seconds = time.monotonic() - start
            scored = [row for row in metrics(run) if "cer" in row]
            note = f"a budget of {seconds} s ended at {scored[-1]['cer']:.2%}"
            if reached := [row for row in scored if row["cer"] <= TARGET_CER]:
                # The CPU rounds differently, which may turn a few close calls.
                cer = self.crnn.cer_on_cpu(run / "best.safetensors", data / "val") if split else 0
                require(cer <= 1.1 * TARGET_CER, f"the CPU finds a CER of {cer:.2%} in that model")
                return (
                    f"{TARGET_CER:.0%} CER after {reached[0]['seconds']:.1f} s (H100 target "
                    f"{TARGET_SECONDS} s); {note}, and the command took {command_seconds:.0f} s"
                )
            if scored[-1]["cer"] > 0.9:
                break  # It reads nothing, and more time would not mend that.
        raise NotLearnt(f"{note}, and never reached {TARGET_CER:.0%}")

    def predict(self) -> str:
        model, lines = self._trained_model(), self._lines() / "val"
        expected = self.crnn.texts(model, lines, "cpu")
        found = self.crnn.texts(model, lines, self.device)
        count = self.budget.val_lines
        require(len(found) == len(expected) == count, f"{len(found)} of {count} lines were read")
        require(any(expected), "the model reads nothing to compare")
        unlike = [pair for pair in zip(found, expected, strict=True) if pair[0] != pair[1]]
        for text, on_cpu in unlike:
            print(f"{text!r}, but on the CPU {on_cpu!r}")
        note = f"{count - len(unlike)} of {count} lines have the CPU's text"
        # A GPU adds in another order, which may turn a close call.
        require(len(unlike) <= count // 100, f"only {note}")
        return note

    def resume(self) -> str:
        """Stops a run by a signal, and goes on in fp16, whose loss scale the state lacks."""
        run, lines = self.crnn.fresh(self._name("resume")), self._lines()
        options = [*self._sources(lines), "init.from=none", *self._steps(10 * self.budget.steps)]
        process = self.crnn.start(*self._command(run, *options))
        self.crnn.stop_at_step(process, run, self.budget.steps * 3 // 4)
        before = metrics(run)
        # The signal may have landed some steps after the last row.
        steps = int(before[-1]["step"]) + self.budget.steps // 4
        self.crnn("train", f"output={run}", "--resume", f"train.steps={steps}", "precision=fp16")
        rows = metrics(run)
        went_on = rows[: len(before)] == before and len(rows) > len(before)
        require(went_on and rows[-1]["step"] == steps, "the run did not go on from its last row")
        note = f"resumed after step {before[-1]['step']}; {self._judge(run, lines)}"
        was, loss = before[-1]["loss"], rows[len(before)]["loss"]
        # Had it lost its weights, the loss would be back near the first.
        require(loss < (was + before[0]["loss"]) / 2, f"the loss went from {was:.3f} to {loss:.3f}")
        return note

    def base(self) -> str:
        """The base reads these lines already, so their labels get a new convention."""
        return self._fine_tune("base", "base", self.crnn.with_swapped_letters(self._lines(), "оа"))

    def finetune(self) -> str:
        return self._fine_tune("finetune", self._trained_model(), self._lines("ukrainian"))

    def teacher(self) -> str:
        unlabelled = self._lines() / "unlabelled"
        note = self._learn("teacher", f"data.unlabelled={unlabelled}")
        log = (self.crnn.folder / self._name("teacher") / "train.log").read_text("utf-8")
        counts = re.search(r"read (\d+) unlabelled lines, and (\d+)", log)
        read, kept = map(int, counts.groups()) if counts else (0, 0)
        note += f"; the teacher was sure of {kept} of {read} lines"
        require(kept > read / 10, note)
        return note

    def finder(self) -> str:
        """The built-in base then reads the found lines, on the device and on the CPU."""
        text, counts = ROOT / "configs/demo/russian.txt", {"train": 16, "val": 4}
        pages = write_pages(self.crnn.fresh("pages"), text, self.crnn.fonts, counts)
        steps = self.budget.finder_steps
        options = ["task=lines", *self._sources(pages), "init.from=none", f"train.steps={steps}"]
        run = self._run("finder", *options, f"train.val_every={steps}")
        found, expected = (
            self.crnn.page_scores(run / "last.safetensors", pages / "val", device)
            for device in (self.device, "cpu")
        )
        seconds = metrics(run)[-1]["seconds"]
        note = f"line F1 {expected['line_f1']:.2f} after {steps} steps in {seconds:.1f} s"
        require(expected["line_f1"] > FOUND, f"{note}, not over {FOUND}", NotLearnt)
        note += f"; page CER {found['cer']:.2%}, and {expected['cer']:.2%} on the CPU"
        require(abs(found["cer"] - expected["cer"]) < 0.002, note)
        return note

    def control(self) -> str:
        """A stage that passed with no updates would prove nothing."""
        for stage in LEARNING_STAGES:
            try:
                note = getattr(replace(self, frozen=True), stage)()
            except NotLearnt as failure:
                print(f"'{stage}' fails, as it should: {failure}")
            else:
                raise Failure(f"'{stage}' passes at a rate of zero: {note}")
        return f"each of {len(LEARNING_STAGES)} learning stages fails at a rate of zero"

    def _name(self, stage: str) -> str:
        return f"{stage}-frozen" if self.frozen else stage

    def _lines(self, language: str = "russian") -> Path:
        train, val = self.budget.train_lines, self.budget.val_lines
        counts = {"train": train, "val": val, "unlabelled": train // 2}
        return self.crnn.rendered(language, self.budget.words, counts)

    @staticmethod
    def _sources(lines: Path) -> list[str]:
        return [f"data.train={lines / 'train'}", f"data.val={lines / 'val'}"]

    def _steps(self, steps: int) -> list[str]:
        return [f"train.steps={steps}", f"train.batch_size={self.budget.batch_size}"]

    def _command(self, run: Path, *options: str) -> list[str]:
        rate = ["train.lr=0"] if self.frozen else []
        return ["train", f"output={run}", f"device={self.device}", *options, *rate]

    def _run(self, stage: str, *options: str) -> Path:
        run = self.crnn.fresh(self._name(stage))
        self.crnn(*self._command(run, *options))
        return run

    def _judge(self, run: Path, lines: Path, limit: float = LEARNT) -> str:
        """Of the last model, since the best may be a fine-tune's base."""
        last = metrics(run)[-1]
        require(math.isfinite(last.get("loss", math.nan)), "the last loss is not finite")
        cer = self.crnn.cer_on_cpu(run / "last.safetensors", lines / "val")
        note = f"CER {cer:.1%} after {last['step']} steps in {last['seconds']:.1f} s"
        require(cer < limit, f"{note}, not under {limit:.1%}", NotLearnt)
        return note

    def _learn(self, stage: str, *options: str) -> str:
        lines = self._lines()
        usual = [*self._sources(lines), "init.from=none", *self._steps(self.budget.steps)]
        return self._judge(self._run(stage, *usual, *options), lines)

    def _fine_tune(self, stage: str, model: Path | str, lines: Path) -> str:
        """The run must start with the model's errors, and halve them."""
        before = self.crnn.cer_on_cpu(model, lines / "val")
        options = [*self._sources(lines), f"init.from={model}", *self._steps(self.budget.steps)]
        run = self._run(stage, *options)
        start = metrics(run)[0]["cer"]
        require(start < before + 0.05, f"it starts at a CER of {start:.1%}, and not {before:.1%}")
        return f"from a CER of {before:.1%} to {self._judge(run, lines, min(LEARNT, before / 2))}"

    def _trained_model(self) -> Path:
        if not (self.crnn.folder / "train/report.html").exists():
            replace(self, frozen=False).train()
        return self.crnn.folder / "train/last.safetensors"


def report(stages: Stages, name: str) -> int:
    """Runs a stage, prints its note and gives its exit code."""
    try:
        note, code = getattr(stages, name)(), 0
        if stages.device == "cpu":
            note, code = f"no GPU; it passed on the CPU: {note}", NOT_RUN
    except Failure as failure:
        note, code = f"error: {failure}", 1
    print(note, *sorted(stages.crnn.remarks), sep="; ")
    return code


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage")
    parser.add_argument("--device", choices=BUDGETS, required=True)
    for name in ("--crnn", "--fonts", "--folder"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--data", type=Path)
    given = parser.parse_args()
    crnn = Program(given.crnn, given.fonts, given.folder)
    return report(Stages(crnn, given.device, BUDGETS[given.device], given.data), given.stage)


if __name__ == "__main__":
    sys.exit(main())
