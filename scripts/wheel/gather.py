"""Copies a build into the Python package, with what it loads from its environment, but LibTorch.

Usage: gather.py BUILD ENVIRONMENT FOLDER
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from icu_data import blank_unread_icu_data

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ["bin/crnn", "libexec/crnn-torch"]
LIBRARIES = ["lib/libcrnn.so.1", "lib/libcrnn_pdf.so", "lib/libcrnn_pdfium.so"]
FROM_PYTORCH = re.compile(r"lib(torch|c10|cudart)")
# OpenCV calls these only for large matrices, which we never give it. They are most of a wheel's
# size, and a copy of ours would hide PyTorch's.
LINEAR_ALGEBRA = ["libcblas.so.3", "liblapack.so.3"]
# The regular faces of the families that the example configs name.
FONTS = re.compile(
    r"DejaVu(Sans|Serif)\.ttf|(Amiri|Cousine|Lato|NotoNaskhArabic|NotoSansArabic|OpenSans|Roboto"
    r"|Noto(Sans|Serif)(Devanagari)?)-Regular\.ttf"
)


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def binutil(name: str) -> str:
    return shutil.which(f"x86_64-conda-linux-gnu-{name}") or name


def drop_linear_algebra(library: Path) -> None:
    """A call of one of its functions then ends the program."""
    called = re.findall(r" U (cblas_\w+|[a-z]+_)$", run(binutil("nm"), "-Du", library), re.M)
    with tempfile.NamedTemporaryFile("w") as names:
        print(*(f"{name} abort" for name in called), sep="\n", file=names, flush=True)
        run("patchelf", "--rename-dynamic-symbols", names.name, library)
    for name in LINEAR_ALGEBRA:
        run("patchelf", "--remove-needed", name, library)


def refuse_linear_algebra(program: Path) -> None:
    """These functions of OpenCV hand large matrices to the libraries that are dropped."""
    imported = run(binutil("nm"), "-DuC", program)
    if call := re.search(
        r"cv::(gemm|SVD|solve|invert|Mat::inv|operator\*\(cv::Mat\w* const&, cv::Mat)", imported
    ):
        sys.exit(f"{program} calls {call[0]}, which needs BLAS or LAPACK")


def blank_ipp(library: Path) -> None:
    """Intel's IPP is two thirds of OpenCV's image processing, and the package turns it off."""
    sections = run(binutil("readelf"), "--sections", "--wide", library)
    ((address, offset),) = re.findall(r" \.text +PROGBITS +(\w+) (\w+)", sections)
    content = bytearray(library.read_bytes())
    symbols = run(binutil("nm"), "--print-size", library)
    for start, size in re.findall(r"^(\w+) (\w+) [tT] icv_(?:y8|l9|k0)_", symbols, re.M):
        first, count = int(start, 16) - int(address, 16) + int(offset, 16), int(size, 16)
        content[first : first + count] = b"\xcc" * count  # A trap, which compresses to nothing.
    library.write_bytes(content)


def copy_binary(source: Path, target: Path, environment: Path, libraries: Path) -> None:
    """A wheel holds no links, so each library goes by the one name that it is asked for."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    if target.name.startswith("libopencv_imgproc."):
        blank_ipp(target)
    run(binutil("strip"), "--strip-unneeded", target)
    if target.name.startswith("libopencv_core."):
        drop_linear_algebra(target)
    elif target.name.startswith("libicudata."):
        blank_unread_icu_data(target)
    for name in run("patchelf", "--print-needed", target).split():
        found = [
            *environment.glob(f"lib/{name}"),
            *environment.glob(f"lib/*/*/pypdfium2_raw/{name}"),
        ]
        if found and not FROM_PYTORCH.match(name) and not (libraries / name).exists():
            copy_binary(found[0], libraries / name, environment, libraries)


def main(build: Path, environment: Path, folder: Path) -> None:
    libraries = folder / "lib/crnn"
    shutil.copytree(build / "lib/crnn", libraries)
    for name in PROGRAMS + LIBRARIES:
        refuse_linear_algebra(build / name)
        copy_binary(build / name, folder / name, environment, libraries)
    for file in [
        *(folder / name for name in PROGRAMS + LIBRARIES),
        libraries / "libcrnn_builtin.so",
    ]:
        run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib/crnn", file)
    shutil.copy(build / "torch.json", folder)

    shared = folder / "share/crnn"
    shutil.copytree(
        ROOT / "configs", shared / "configs", ignore=shutil.ignore_patterns("base", "finder")
    )
    if fonts := [file for file in environment.glob("fonts/**/*") if FONTS.fullmatch(file.name)]:
        (shared / "fonts").mkdir()
        for file in fonts:
            shutil.copy(file, shared / "fonts")
        shutil.copy(ROOT / "cmake/fonts.conf", shared)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
