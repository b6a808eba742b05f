"""Runs crnn for the learning stages of gpu_check.sh, and reads what its runs leave."""

import json
import math
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

ROOT = Path(__file__).resolve().parents[2]
# The warnings of a run that goes on in a slower way.
FALLBACKS = ("CUDA graph capture failed", "the LSTMs run in fp32", "the network runs in fp32")
STOPPED_BY_SIGTERM = 143

Row = dict[str, float]


class Failure(Exception):
    """Its message is the stage's note."""


class NotLearnt(Failure):
    """A run went to its end, and its model is too poor."""


def require(condition: bool, otherwise: str, kind: type[Failure] = Failure) -> None:
    if not condition:
        raise kind(otherwise)


def metrics(run: Path) -> list[Row]:
    """The whole rows so far. JSON has null for a number that is not finite, and this has NaN."""
    file = run / "metrics.jsonl"
    rows = map(json.loads, file.read_text().split("\n")[:-1] if file.exists() else [])
    return [{key: math.nan if v is None else v for key, v in row.items()} for row in rows]


@dataclass
class Program:
    binary: Path
    fonts: Path
    folder: Path
    remarks: set[str] = field(default_factory=set)  # For the note, whatever the stage comes to.

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        print("$ crnn", *arguments, flush=True)
        command = [str(part) for part in (self.binary, *arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def finish(self, process: subprocess.Popen[str], expected: int = 0) -> str:
        """Gives the standard output. The log is passed on as it comes, in case of a hang."""
        assert process.stdout and process.stderr
        with ThreadPoolExecutor() as pool:
            output = pool.submit(process.stdout.read)
            errors = []
            for line in process.stderr:
                print(" ", line, end="", flush=True)
                self.remarks.update(words for words in FALLBACKS if words in line)
                if line.startswith("error: "):
                    errors.append(line.removeprefix("error: ").strip())
        code = process.wait()
        require(code == expected, ": ".join([f"crnn ended with code {code}", *errors[:1]]))
        return output.result()

    def __call__(self, *arguments: object) -> str:
        return self.finish(self.start(*arguments))

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def rendered(self, language: str, words: int, counts: dict[str, int]) -> Path:
        """A folder with a subfolder of so many lines for each of `counts`. Stages share it."""
        lines = self.folder / "-".join(map(str, [language, words, *counts.values()]))
        if not lines.exists():
            partial = self.fresh("partial")
            synth = ["synth", f"synth.text={ROOT}/configs/demo/{language}.txt"]
            synth += [f"synth.fonts={self.fonts}", f"synth.max_words={words}"]
            for seed, (part, count) in enumerate(counts.items(), 1):
                self(*synth, f"synth.lines={count}", f"seed={seed}", "--out", partial / part)
            partial.rename(lines)
        return lines

    def with_swapped_letters(self, lines: Path, letters: str) -> Path:
        """A copy of `lines` in whose labels two letters have changed places."""
        copy = shutil.copytree(lines, self.fresh("swapped"), copy_function=os.link)
        for file in list(copy.rglob("*.gt.txt")):
            label = file.read_text("utf-8").translate(str.maketrans(letters, letters[::-1]))
            file.unlink()  # It is a link to the original.
            file.write_text(label, "utf-8")
        return copy

    def cer_on_cpu(self, model: Path | str, lines: Path) -> float:
        """On the CPU, so that a fault of the GPU cannot cancel itself out."""
        cer = json.loads(self("eval", model, lines, "--device", "cpu", "--json"))["cer"]
        return math.nan if cer is None else float(cer)

    def page_scores(self, finder: Path, pages: Path, device: str) -> Row:
        options = ["--pages", "--finder", finder, "--device", device, "--json"]
        scores: Row = json.loads(self("eval", "base", pages, *options))
        return scores

    def texts(self, model: Path, lines: Path, device: str) -> list[str]:
        output = self("predict", model, lines, "--device", device, "--format", "jsonl")
        return [json.loads(line)["text"] for line in output.split("\n") if line]

    def stop_at_step(self, process: subprocess.Popen[str], run: Path, step: int) -> None:
        """Sends SIGTERM once the run has recorded that step."""

        def watch() -> None:
            while process.poll() is None and all(row["step"] < step for row in metrics(run)):
                time.sleep(0.01)
            process.terminate()

        Thread(target=watch, daemon=True).start()
        self.finish(process, STOPPED_BY_SIGTERM)
