"""Packs what a build needs from a conda environment into one small archive.

Usage: gpu_pack.py ENVIRONMENT ARCHIVE
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from shrink import shrink, tool

ROOT = Path(__file__).resolve().parents[2]
# The pack is uploaded to each host, so a new library must not swell it unnoticed.
LIMIT = 45 << 20
PLACEHOLDER = b"@CRNN_PACK@"  # gpu_check.sh turns it into the folder that it unpacked to.

LISTS = ("scripts/env/library.txt", "scripts/env/common.txt")
# Of those. The host has its own CMake, and a check on one GPU needs no MPI.
LEFT_OUT = {"cmake", "ninja", "ccache", "mpich"}
# Needed to compile, but not named there.
ADDED = {
    "binutils_impl_linux-64",
    "gcc_impl_linux-64",
    "gxx_impl_linux-64",
    "kernel-headers_linux-64",
    "ld_impl_linux-64",
    "libgcc",
    "libgcc-devel_linux-64",
    "libgomp",
    "libstdcxx",
    "libstdcxx-devel_linux-64",
    "sysroot_linux-64",
}
# Of those packages' files. What these link to or load comes with them.
WANTED = re.compile(
    r"""(.*/)?(include|include-fixed|cmake)/.*
    | lib/[^/]+\.so[.\d]*
    | lib/gcc/.*/(specs|crt\w+\.o|libgcc(_eh)?\.a|libgomp\.(so|spec))
    | libexec/gcc/.*/(as|cc1plus|collect2|ld|liblto_plugin\.so)
    | [^/]+/sysroot/(lib|lib64|usr/lib|(usr/)?lib64/[^/]+)
    | [^/]+/bin/(as|ld)
    | bin/x86_64-conda-linux-gnu-(as|g\+\+|ld)
    | fonts/DejaVu(Sans|Serif)\.ttf""",
    re.VERBOSE,
)
UNWANTED = re.compile(
    r".*/(plugin|install-tools)/.*|.*/lib(c|m-[\d.]+|mvec)\.a|lib/lib(\w+san|cc1)\..*"
)
# Nothing links these, but CMake packages insist that they exist, so they are packed empty.
HOLLOW = re.compile(
    r"lib/lib(opencv_(?!(core|imgproc)\.)\w+|hwy_\w+|harfbuzz-\w+|icu(io|test|tu))\.so.*"
)


@dataclass
class Package:
    files: list[str]
    depends: list[str]


def name_in(spec: str) -> str:
    return re.split(r"[ =<>]", spec)[0]


def read_packages(prefix: Path) -> dict[str, Package]:
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    return {r["name"]: Package(r["files"], list(map(name_in, r["depends"]))) for r in records}


def with_its_parts(name: str, packages: dict[str, Package]) -> Iterator[Package]:
    """conda-forge splits a library into packages such as freetype and libfreetype6."""
    pending = [name]
    while pending:
        package = packages[pending.pop()]
        pending += [other for other in package.depends if name in other]
        yield package


def chosen_files(prefix: Path) -> set[str]:
    lines = [line for name in LISTS for line in (ROOT / name).read_text().splitlines()]
    names = {name_in(line) for line in lines if line and not line.startswith("#")}
    packages = read_packages(prefix)
    return {
        file
        for name in (names - LEFT_OUT) | ADDED
        for package in with_its_parts(name, packages)
        for file in package.files
        if WANTED.fullmatch(file) and not UNWANTED.fullmatch(file)
    }


def copy(file: str, prefix: Path, staging: Path) -> None:
    """Copies one file, and then whatever it links to or loads."""
    source, target = prefix / file, staging / file
    if target.is_symlink() or target.exists() or not source.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if HOLLOW.fullmatch(file):
        target.touch()
    elif source.is_symlink():
        real = source.resolve().relative_to(prefix)
        target.symlink_to((staging / real).relative_to(target.parent, walk_up=True))
        if source.is_file():
            copy(str(real), prefix, staging)
    else:
        content = source.read_bytes()
        is_text = b"\0" not in content
        target.write_bytes(content.replace(bytes(prefix), PLACEHOLDER) if is_text else content)
        shutil.copymode(source, target)
        shrink(target)
        if content.startswith(b"!<arch>"):
            tool("strip", "--strip-debug", target)
        if content.startswith(b"\x7fELF") and source.suffix != ".o":
            tool("strip", "--strip-unneeded", target)
            for library in re.findall(r"\(NEEDED\).*\[(.+)\]", tool("readelf", "-d", target)):
                copy(f"lib/{library}", prefix, staging)


def fingerprint(prefix: Path) -> str:
    """Of all that decides what the archive holds. A package's record is named for its build."""
    digest = hashlib.sha256(" ".join(sorted(os.listdir(prefix / "conda-meta"))).encode())
    for name in ("tests/gpu/pack.py", "tests/gpu/shrink.py", "scripts/wheel/icu_data.py", *LISTS):
        digest.update((ROOT / name).read_bytes())
    return digest.hexdigest()


def write_archive(prefix: Path, archive: Path) -> None:
    with tempfile.TemporaryDirectory() as staging:
        for file in sorted(chosen_files(prefix)):
            copy(file, prefix, Path(staging))
        compress = "--use-compress-program=xz -T0 --block-size=140MiB --x86 --lzma2=dict=64MiB"
        subprocess.run(
            ["tar", compress, "--sort=name", "-cf", archive, "-C", staging, "."], check=True
        )


def main(prefix: Path, archive: Path) -> int:
    stamp = archive.with_name("fingerprint")
    if not (archive.exists() and stamp.exists() and stamp.read_text() == fingerprint(prefix)):
        archive.parent.mkdir(exist_ok=True)
        stamp.unlink(missing_ok=True)
        write_archive(prefix, archive)
        stamp.write_text(fingerprint(prefix))
    size = archive.stat().st_size
    print(f"{archive}: {size / 2**20:.1f} MiB")
    if size > LIMIT:
        print(
            f"error: that is over {LIMIT >> 20} MiB\n  add what the check can do without to"
            " LEFT_OUT in tests/gpu/pack.py, or to UNCALLED in tests/gpu/shrink.py",
            file=sys.stderr,
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
