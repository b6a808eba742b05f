"""Makes small stand-ins for the large files of the pack, of which a GPU check needs little."""

import re
import struct
import subprocess
from pathlib import Path

# Linked by OpenCV, and never called by the check.
UNCALLED = re.compile(r"lib(cblas|lapack)\.so.*")
# ICU's locales, collation and word lists. Its encodings, names and character properties stay.
UNREAD_BY_ICU = re.compile(rb"icudt\w+/((?!brkitr/).*\.res|.*\.dict|coll/.*)")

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


def blank_unread_icu_data(library: Path) -> None:
    """Zeros compress to nothing, and ICU takes an item of zeros for one that it cannot open."""
    content = bytearray(library.read_bytes())
    # The header starts with its own size, 12 bytes before the format's name. The table after it is
    # a count, and then each item's name and data as offsets from the table.
    header = content.index(b"CmnD") - 12
    table = header + struct.unpack_from("<H", content, header)[0]
    (count,) = struct.unpack_from("<I", content, table)
    offsets = [
        table + offset for offset in struct.unpack_from(f"<{2 * count}I", content, table + 4)
    ]
    for name, start, end in zip(offsets[::2], offsets[1::2], offsets[3::2], strict=False):
        if UNREAD_BY_ICU.fullmatch(content[name : content.index(0, name)]):
            content[start:end] = bytes(end - start)
    library.write_bytes(content)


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
