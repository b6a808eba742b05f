import re
import struct
from pathlib import Path

# ICU's locales, collation, and the Chinese and Japanese words that line breaking does not use.
# Its encodings, names and character properties stay.
UNREAD_BY_ICU = re.compile(rb"icudt\w+/((?!brkitr/).*\.res|coll/.*|brkitr/cjdict\.dict)")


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
