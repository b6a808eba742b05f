"""Scans of any depth, and TIFFs of any layout, come out as the picture that they hold."""

import io
import struct
import subprocess

import cv2
import numpy as np
import pytest
from checking import as_seen, report
from PIL import Image

from runs import tool

# Every tone, and no symmetry.
GREY = (np.arange(32 * 96).reshape(32, 96) * 7 % 256).astype(np.uint8)
INK, CLEAR = 255 - GREY, np.zeros_like(GREY)


def scaled(plane, white):
    return np.round(plane / 255 * white).astype("<u2")


def tiff(planes, photometric, planar=False, tile=None, **extra):
    """Uncompressed. `extra` holds further tags, as `t338=[2]`."""
    blocks = list(planes) if planar else [np.stack(planes, axis=-1)]
    height, width = planes[0].shape
    if tile:
        corners = [(y, x) for y in range(0, height, tile) for x in range(0, width, tile)]
        blocks = [block[y : y + tile, x : x + tile] for block in blocks for y, x in corners]
    body, size = b"".join(block.tobytes() for block in blocks), blocks[0].nbytes
    offsets, sizes = list(range(8, 8 + len(body), size)), [size] * len(blocks)
    tags = {256: [width], 257: [height], 258: [8 * planes[0].itemsize] * len(planes)}
    tags |= {262: [photometric], 277: [len(planes)], 284: [2 if planar else 1]}
    tags |= (
        {322: [tile], 323: [tile], 324: offsets, 325: sizes} if tile else {273: offsets, 279: sizes}
    )
    tags |= {int(name[1:]): values for name, values in extra.items()}
    entries = b""
    for tag, values in sorted(tags.items()):
        packed = struct.pack(f"<{len(values)}H", *values)
        if len(packed) > 4:
            packed, body = struct.pack("<I", 8 + len(body)), body + packed
        entries += struct.pack("<HHI4s", tag, 3, len(values), packed)
    return (
        b"II*\0"
        + struct.pack("<I", 8 + len(body))
        + body
        + struct.pack("<H", len(tags))
        + entries
        + bytes(4)
    )


def bmp_with_three_masks():
    pixels = np.stack([GREY, GREY, GREY, CLEAR], axis=-1)[::-1].tobytes()
    header = struct.pack("<IiiHHI20x3I", 40, 96, 32, 1, 32, 3, 0xFF0000, 0xFF00, 0xFF)
    return b"BM" + struct.pack("<I4xI", 66 + len(pixels), 66) + header + pixels


def bmp_in_runs(bits):
    """Each row is literal pixels and then runs. With 4 bits it is given as 16 tones."""
    rows = b""
    for row in (GREY if bits == 8 else GREY // 17)[::-1]:
        literal = row[:8] if bits == 8 else row[:8:2] * 16 + row[1:8:2]
        rows += b"\0\x08" + literal.tobytes()
        rows += b"".join(bytes([1, value << 8 - bits]) for value in row[8:]) + b"\0\0"
    palette = b"".join(bytes([i * 255 // (2**bits - 1)] * 4) for i in range(2**bits))
    header = struct.pack("<IiiHHI20x", 40, 96, 32, 1, bits, 1 if bits == 8 else 2) + palette
    return b"BM" + struct.pack("<8xI", 14 + len(header)) + header + rows + b"\0\1"


def saved(planes, form, mode=None, **options):
    image, file = Image.fromarray(np.squeeze(np.stack(planes, axis=-1))), io.BytesIO()
    image.convert(mode or image.mode).save(file, form, **options)
    return file.getvalue()


DEEP, DEEP_INK, DEEP_CLEAR = (scaled(plane, 65535) for plane in (GREY, INK, CLEAR))
HALF = np.full_like(GREY, 128)
FILES = {
    "white-is-zero.tif": tiff([DEEP_INK], 0),
    "planar.tif": tiff([DEEP] * 3, 2, planar=True),
    "stated-12-bit.tif": tiff([scaled(GREY, 4095)], 1, t281=[4095]),
    "unstated-12-bit.tif": tiff([scaled(GREY, 4095)] * 3, 2),
    "tiles.tif": tiff([GREY], 1, tile=16),
    "deep-tiles.tif": tiff([DEEP], 1, tile=16),
    "deep-alpha.tif": tiff([DEEP_CLEAR, DEEP_INK], 1, t338=[2]),
    "planar-alpha.tif": tiff([CLEAR, INK], 1, planar=True, t338=[2]),
    "turned-alpha.tif": tiff([np.rot90(CLEAR), np.rot90(INK)], 1, t338=[2], t274=[6]),
    "palette-alpha.tif": tiff([CLEAR, INK], 3, t338=[2], t320=[0] * 768),
    "padding.tif": tiff([GREY] * 3 + [CLEAR], 2, t338=[0]),
    "float.tif": tiff([GREY.astype("<f4")], 1, t339=[3]),
    "padding.bmp": bmp_with_three_masks(),
    "runs.bmp": bmp_in_runs(8),
    "runs-of-4-bits.bmp": bmp_in_runs(4),
    "palette.bmp": saved([GREY], "BMP", "P"),
    "interlaced.gif": saved([GREY], "GIF", interlace=True),
    "alpha.jp2": saved([CLEAR, INK], "JPEG2000"),
    "deep.jp2": saved([DEEP], "JPEG2000"),
    "alpha.webp": saved([CLEAR] * 3 + [INK], "WEBP", lossless=True),
    "cmyk.jpg": saved([GREY], "JPEG", "CMYK", quality=100),
    "12-bit.pgm": b"P5 96 32 4095\n" + scaled(GREY, 4095).astype(">u2").tobytes(),
    "7-bit.pgm": b"P5 96 32 100\n" + scaled(GREY, 100).astype("u1").tobytes(),
    "text.pgm": b"P2 96 32 100\n" + b"".join(b"%d\n" % v for v in scaled(GREY, 100).flat),
}
HALF_CLEAR = {
    "straight.tif": tiff([GREY] * 3 + [HALF], 2, t338=[2]),
    "premultiplied.tif": tiff([GREY // 2] * 3 + [HALF], 2, t338=[1]),
    "planar-straight.tif": tiff([GREY] * 3 + [HALF], 2, planar=True, t338=[2]),
}


@pytest.mark.parametrize("name", FILES | HALF_CLEAR)
def test_the_network_sees_the_picture(crnn, tmp_path, name):
    (tmp_path / name).write_bytes((FILES | HALF_CLEAR)[name])
    (tmp_path / "labels.csv").write_text(f"{name},a\n")
    seen = np.array(as_seen(crnn, tmp_path / "labels.csv", tmp_path / "seen.png"), dtype=int)
    expected = 255 - INK / 2 if name in HALF_CLEAR else GREY
    if name == "runs-of-4-bits.bmp":
        expected = GREY // 17 * 17
    assert np.abs(seen[:32, :96] - expected).max() <= 2


def test_deep_flat_ink_on_transparency_stays_dark(crnn, tmp_path):
    ink = np.full_like(DEEP, 0x3C3C)
    cv2.imwrite(tmp_path / "a.png", np.stack([ink, ink, ink, DEEP_INK], axis=-1))
    (tmp_path / "labels.csv").write_text("a.png,a\n")
    seen = np.array(as_seen(crnn, tmp_path / "labels.csv", tmp_path / "seen.png"), dtype=int)
    assert np.abs(seen[:32, :96] - (255 - INK / 255 * (255 - 0x3C))).max() <= 2


def test_a_lossless_colour_jpeg_is_read(crnn, tmp_path):
    command = [tool("cjpeg"), "-lossless", "1", "-outfile", tmp_path / "a.jpg"]
    made = subprocess.run(command, input=saved([GREY] * 3, "PPM"), capture_output=True)
    if made.returncode != 0:
        pytest.skip("libjpeg-turbo has lossless JPEG from 3.0 on")
    (tmp_path / "labels.csv").write_text("a.jpg,a\n")
    seen = np.array(as_seen(crnn, tmp_path / "labels.csv", tmp_path / "seen.png"), dtype=int)
    assert np.abs(seen[:32, :96] - GREY).max() <= 2


def test_an_unsupported_form_is_not_called_damaged(crnn, tmp_path):
    (tmp_path / "a.tif").write_bytes(tiff([DEEP] * 4, 5))
    Image.fromarray(GREY).convert("CMYK").save(tmp_path / "a.jp2")
    (tmp_path / "labels.csv").write_text("a.tif,a\na.jp2,a\n")
    reasons = [row["reason"] for row in report(crnn, tmp_path, code=2)["rejected"]]
    assert ["not supported" in reason for reason in reasons] == [True, True]
