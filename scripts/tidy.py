"""Runs clang-tidy on every C++ file of a build, skipping those that passed with the same inputs.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def own_includes(file: Path, found: set[Path]) -> set[Path]:
    """The file and all of ours that it includes. Includes are written from the root."""
    if file.is_file() and file not in found:
        found.add(file)
        for name in INCLUDE.findall(file.read_text()):
            own_includes(ROOT / name, found)
    return found


def fingerprint(file: Path, command: str, toolchain: str) -> str:
    parts = [toolchain, command.replace(str(ROOT), "")]
    parts += [path.read_text() for path in sorted(own_includes(file, set()))]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def main(build: Path, cache: Path) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    # The packages' versions stand for every header that is not ours.
    variant = (build / "variant").read_text().strip()
    packages = sorted(path.name for path in ROOT.glob(f".env/{variant}/conda-meta/*.json"))
    version = subprocess.check_output(["clang-tidy", "--version"], text=True).split("\n")[:2]
    toolchain = "\n".join([*version, *packages, (ROOT / ".clang-tidy").read_text()])

    entries = json.loads((build / "compile_commands.json").read_text())
    # A file that is built several ways is checked once.
    unique = {entry["file"]: entry for entry in entries if entry["file"].endswith(".cpp")}
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(unique.values())))

    def passes(file: str) -> bool:
        stamp = cache / fingerprint(Path(file), unique[file]["command"], toolchain)
        if stamp.exists():
            return True
        # GCC's own warnings are the build's business, and its OpenMP header is not Clang's.
        options = ["--quiet", "--extra-arg=-w", "--extra-arg=-fno-openmp"]
        result = subprocess.run(
            ["clang-tidy", "-p", database, *options, file], capture_output=True, text=True
        )
        if result.returncode == 0:
            stamp.touch()
        else:
            print(result.stdout + result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, unique))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
