"""Runs the `crnn` program that is in the package.

Training has a process of its own. So it gives the same bits as the command, changes no setting of
the caller's PyTorch, and frees the card's memory when it ends.
"""

import json
import logging
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from . import _torch
from ._native import Error

PROGRAM = _torch.NATIVE / "bin/crnn"
REFUSED = 2


def _environment() -> dict[str, str]:
    own = {k: v for k, v in os.environ.items() if not k.startswith("CRNN_TORCH_")}
    # scripts/wheel/gather.py leaves IPP out, and OpenCV would warn that it is off.
    return own | _torch.variables() | {"OPENCV_IPP": "disabled", "OPENCV_LOG_LEVEL": "SILENT"}


def main() -> None:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(PROGRAM, ["crnn", *sys.argv[1:]], _environment())


def _forward_log(lines: Iterable[str]) -> list[str]:
    """Logs each line at the level of its message, and gives the errors."""
    errors: list[str] = []
    kind = None
    for line in lines:
        text = line.rstrip("\n")
        if not text.startswith(" "):
            prefix = re.match("(warning|error): ", text)
            kind, text = (prefix[1], text[prefix.end() :]) if prefix else (None, text)
        if kind == "error":
            errors.append(text)
        else:
            logging.getLogger("crnn").log(logging.WARNING if kind else logging.INFO, "%s", text)
    return errors


@dataclass
class Outcome:
    code: int
    output: str
    errors: str

    def check(self) -> str:
        if self.code == 0:
            return self.output
        if self.code in (-signal.SIGINT, 128 + signal.SIGINT):
            raise KeyboardInterrupt
        message = self.errors or f"crnn ended with the code {self.code}"
        raise (Error if self.code == REFUSED else RuntimeError)(message)


def run(arguments: Iterable[str], on_event: Callable[[Any], None] | None = None) -> Outcome:
    """`on_event` gets each line of JSON. If it raises, or on Ctrl-C, the program first saves."""
    output = []
    with (
        subprocess.Popen(
            [PROGRAM, *arguments],
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        assert child.stdout is not None and child.stderr is not None
        errors = pool.submit(_forward_log, child.stderr)
        try:
            for line in child.stdout:
                if on_event:
                    on_event(json.loads(line))
                else:
                    output.append(line)
        except BaseException:
            child.terminate()
            try:
                child.stdout.read()
            finally:
                child.kill()  # It has ended by now, unless a second Ctrl-C cut the wait short.
            raise
        return Outcome(child.wait(), "".join(output), "\n".join(errors.result()))


def _flow(value: object) -> str:
    """As YAML on one line."""
    if isinstance(value, Mapping):
        pairs = (
            f"{k if str(k).isidentifier() else _flow(k)}: {_flow(v)}" for k, v in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_flow, value)) + "]"
    return json.dumps(text_of(value), ensure_ascii=False)


def text_of(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        return _flow(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return (
        "auto" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )


def flags_of(options: Mapping[str, object]) -> list[str]:
    """`n_best=2` becomes `--n-best=2`, and a list becomes its items with commas between them."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in ("allow", "block", "pattern") and not isinstance(value, str | None):
            raise TypeError(f"{name} must be a str, and not {type(value).__name__}")
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False:
            items = value if isinstance(value, list | tuple) else [value]
            flags.append(f"{flag}={','.join(map(text_of, items))}")
    return flags
