"""Makes small stand-ins for the large files of the pack, of which a GPU check needs little."""

import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts/wheel"))
from icu_data import blank_unread_icu_data

# Linked by OpenCV, and never called by the check.
UNCALLED = re.compile(r"lib(cblas|lapack)\.so.*")

STUB = """
#include <stdio.h>
#include <stdlib.h>
extern "C" void crnn_left_out() {{
  fputs("error: {name} was called, but tests/gpu/shrink.py left it out of the pack\\n", stderr);
  abort();
}}
"""


def tool(name: str, *arguments: str | Path, stdin: str = "") -> str:
    """Runs a program of the packed environment's toolchain."""
    command = [f"x86_64-conda-linux-gnu-{name}", *arguments]
    return subprocess.check_output(command, input=stdin, text=True)


def replace_with_stub(library: Path) -> None:
    """The stub loads in its place, and each of its functions ends the program with a message."""
    (soname,) = re.findall(r"\(SONAME\).*\[(.+)\]", tool("readelf", "-d", library))
    symbols = re.findall(r" [TW] (\w+)(?:@@(\S+))?$", tool("nm", "-D", library), re.MULTILINE)
    source = STUB.format(name=soname) + "".join(
        f'extern "C" void {name}() __attribute__((alias("crnn_left_out")));\n'
        for name, _ in symbols
        if name not in ("_init", "_fini")  # The loader would call these.
    )
    options = ["-shared", "-fPIC", "-nostdlib", "-fno-builtin", f"-Wl,-soname,{soname}"]
    script = library.with_name("versions.map")
    if versions := {version for _, version in symbols if version}:
        (version,) = versions
        script.write_text(f"{version} {{ global: *; }};")
        options.append(f"-Wl,--version-script={script}")
    tool("g++", *options, "-o", library, "-x", "c++", "-", "-lc", stdin=source)
    script.unlink(missing_ok=True)


def drop_decimal_arithmetic(archive: Path) -> None:
    """Its tables are most of libgcc.a."""
    members = tool("ar", "t", archive).split()
    tool("ar", "ds", archive, *(name for name in members if re.match(r"bid|_\w+_[sdt]d\b", name)))


def shrink(file: Path) -> None:
    if UNCALLED.fullmatch(file.name):
        replace_with_stub(file)
    elif file.name.startswith("libicudata."):
        blank_unread_icu_data(file)
    elif file.name == "libgcc.a":
        drop_decimal_arithmetic(file)
