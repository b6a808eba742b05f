"""Checks that crnn loaded the very files of CUDA that this Python's torch loads.

A copy from elsewhere, or a library that crnn never found, may only fail once a kernel is launched.

Usage: libraries.py RECORD...     what the loader wrote for crnn under LD_DEBUG=libs
"""

import importlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path

# Those that training needs. torch may load more, such as solvers.
NEEDED = re.compile(r"lib(torch_cuda|cudart|cudnn|cublas|cublasLt|nvrtc|nvrtc-builtins|nvJitLink)")


def by_name(paths: Iterable[str]) -> dict[str, Path]:
    files = {Path(path).name.split(".so")[0]: Path(path).resolve() for path in paths}
    return {name: file for name, file in files.items() if NEEDED.fullmatch(name)}


def differences(ours: dict[str, Path], torchs: dict[str, Path]) -> list[str]:
    if "libtorch_cuda" not in torchs:
        return ["this Python's torch has no CUDA"]
    return [
        f"torch loads {file}, but crnn loads {ours.get(name, 'no ' + name)}"
        for name, file in sorted(torchs.items())
        if ours.get(name) != file
    ]


def main(records: list[str]) -> int:
    log = "".join(Path(record).read_text() for record in records)
    ours = by_name(re.findall(r"calling init: (/.*)", log))
    importlib.import_module("torch")
    torchs = by_name(re.findall(r" (/.*)", Path("/proc/self/maps").read_text()))
    print(*ours.values(), sep="\n")
    found = differences(ours, torchs)
    for difference in found:
        print(f"error: {difference}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
