import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _notebook, _program
from ._images import FilePath
from ._native import Error
from ._reader import Reader, best_of

Settings: TypeAlias = Mapping[str, Any]
Metrics: TypeAlias = dict[str, Any]


class Run:
    """The folder of a training run, finished or not."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).absolute()
        if not (self.folder / "metrics.jsonl").is_file():
            raise Error(f"{folder}: this is not the folder of a run")
        self.best = self.folder / "best.safetensors"
        self.last = self.folder / "last.safetensors"

    @property
    def metrics(self) -> list[Metrics]:
        """The rows of metrics.jsonl. Those of validations have `cer`."""
        *whole, _ = (self.folder / "metrics.jsonl").read_text("utf-8").split("\n")
        return [json.loads(row) for row in whole]

    def reader(self, **options: Any) -> Reader:
        """Opens the best model, with the options of `Reader`."""
        return Reader(self.best, **options)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        return _notebook.curves(str(self.folder), self.metrics)


@dataclass(frozen=True, slots=True)
class Scores:
    """The fields of `crnn eval --json`. Rates are fractions, and None where they do not apply."""

    samples: int
    left_out: int
    cer: float | None = None
    wer: float | None = None
    accuracy: float | None = None
    norm_ed: float | None = None
    calibration_error: float | None = None
    line_f1: float | None = None
    line_precision: float | None = None
    line_recall: float | None = None


def _config_arguments(config: FilePath | Settings, overrides: Settings | None) -> list[str]:
    if not isinstance(overrides, Mapping | None):
        raise TypeError('overrides must be a dict, such as {"train.steps": 100}')
    arguments = [] if isinstance(config, Mapping) else [os.fspath(config)]
    for settings in (config if isinstance(config, Mapping) else {}, overrides or {}):
        for key, value in settings.items():
            is_section = isinstance(value, Mapping) and "." not in key
            pairs = {f"{key}.{k}": v for k, v in value.items()} if is_section else {key: value}
            arguments += [f"{k}={_program.text_of(v)}" for k, v in pairs.items()]
    return ["--", *arguments]


def train(
    config: FilePath | Settings,
    overrides: Settings | None = None,
    *,
    resume: bool = False,
    on_metrics: Callable[[Metrics], object] | None = None,
    progress: bool = True,
) -> Run:
    """As `crnn train`. `config` is a YAML file, or keys such as "train.minutes" with their values.

    `on_metrics` gets each row of metrics. On Ctrl-C, or if it raises, the run is saved for
    `resume`. In a notebook, `progress` shows a bar.
    """
    folders = []
    bar = _notebook.ProgressBar(progress)

    def on_event(event: dict[str, Any]) -> None:
        if "folder" in event:
            folders.append(event["folder"])
        bar.update(event)
        if "metrics" in event and on_metrics:
            on_metrics(event["metrics"])

    flags = _program.flags_of({"json": True, "resume": resume})
    _program.run(["train", *flags, *_config_arguments(config, overrides)], on_event).check()
    bar.finish()
    return Run(folders[0])


def synth(config: FilePath | Settings, overrides: Settings | None = None, *, out: FilePath) -> Path:
    """As `crnn synth`: renders labelled lines into the new folder `out`."""
    flags = _program.flags_of({"out": out})
    _program.run(["synth", *flags, *_config_arguments(config, overrides)]).check()
    return Path(out)


def evaluate(
    model: FilePath | Run,
    data: FilePath,
    *,
    errors: Literal["raise", "keep"] = "raise",
    **options: object,
) -> Scores:
    """As `crnn eval`, whose flags are the options: `pages=True`, `lang="fr"`.

    A labelled line that cannot be read raises `Error`. With `errors="keep"` it is `left_out`.
    """
    paths = [os.fspath(best_of(model)), os.fspath(data)]
    outcome = _program.run(["eval", "--json", *_program.flags_of(options), "--", *paths])
    record = json.loads(outcome.output or outcome.check())
    if outcome.code != 0 and errors != "keep":
        raise Error(
            outcome.errors
            or f"{data}: {record['left_out']} sample(s) are left out, for the reasons in the log\n"
            '  errors="keep" scores the rest'
        )
    return Scores(**{field.name: record.get(field.name) for field in fields(Scores)})


def compare(runs: Iterable[FilePath], data: FilePath | None = None, **options: object) -> str:
    """The table of `crnn compare`, or with `json=True`, its JSON."""
    if isinstance(runs, str | os.PathLike):
        raise TypeError("runs must be a list of runs or of their folders")
    flags = _program.flags_of({"data": data, **options})
    return _program.run(["compare", *flags, "--", *(os.fspath(run) for run in runs)]).check()
