"""The network gets the picture that a viewer shows. Pillow is the viewer."""

import io
import struct
import zlib

import pytest
from checking import as_seen, listed, picture, report
from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat


def drawing():
    """No flip or turn leaves it the same."""
    image = Image.new("L", (96, 32), 255)
    ImageDraw.Draw(image).rectangle((8, 0, 39, 15), fill=0)
    ImageDraw.Draw(image).rectangle((56, 16, 63, 31), fill=0)
    return image


def on_transparent_black(mode):
    image = Image.new(mode, (96, 32))
    image.putalpha(ImageOps.invert(drawing()))
    return image


def palette_with_transparency():
    image = drawing().point(lambda value: value // 255).convert("P")
    image.putpalette([0, 0, 0, 0, 0, 0])
    return image, {"transparency": 1}


def turned(image, orientation):
    """What a camera stores for a viewer to show as `image`."""
    exif = Image.Exif()
    exif[0x0112] = orientation
    for step in Image.Transpose:
        stored = image.transpose(step)
        stored.info["exif"] = exif.tobytes()
        if ImageOps.exif_transpose(stored).tobytes() == image.tobytes() and (
            stored.height > stored.width
        ) == (orientation > 4):
            return stored, {"exif": exif}
    raise AssertionError(orientation)


GREY_ON_KEY = drawing().point(lambda value: value // 255)
CASES = {
    "rgba.png": (on_transparent_black("RGBA"), {}),
    "grey-alpha.png": (on_transparent_black("LA"), {}),
    "colour-key.png": (GREY_ON_KEY.convert("RGB"), {"transparency": (1, 1, 1)}),
    "grey-key.png": (GREY_ON_KEY, {"transparency": 1}),
    "rgba.webp": (on_transparent_black("RGBA"), {"lossless": True}),
    "rgba.tif": (on_transparent_black("RGBA"), {}),
    "grey-alpha.tif": (on_transparent_black("LA"), {}),
    "palette.png": palette_with_transparency(),
    "palette.gif": palette_with_transparency(),
    "palette.tif": (drawing().convert("P"), {}),
    "one-bit.png": (drawing().convert("1"), {}),
    "one-bit.tif": (drawing().convert("1"), {"compression": "group4"}),
    "one-bit.bmp": (drawing().convert("1"), {}),
    "one-bit.pbm": (drawing().convert("1"), {}),
    "16-bit.png": (drawing().convert("I").point(lambda v: v * 256 + 200).convert("I;16"), {}),
    "16-bit.tif": (drawing().convert("I").point(lambda v: v * 256 + 200).convert("I;16"), {}),
    "cmyk.jpg": (drawing().convert("CMYK"), {"quality": 95}),
    "cmyk.tif": (drawing().convert("CMYK"), {}),
    "progressive.jpg": (drawing(), {"progressive": True}),
    "lossy.webp": (drawing(), {}),
    "grey.jp2": (drawing(), {}),
    "turned.jpg": turned(drawing(), 6),
    "turned.tif": turned(drawing(), 8),
    "turned.webp": turned(drawing(), 3),
} | {f"turned-{n}.png": turned(on_transparent_black("RGBA"), n) for n in range(2, 9)}


@pytest.mark.parametrize("name", CASES)
def test_the_network_sees_what_a_viewer_shows(crnn, tmp_path, name):
    image, options = CASES[name]
    image.save(tmp_path / name, **options)
    (tmp_path / "labels.csv").write_text(f"{name},a\n")
    if name.endswith(".gif"):
        (tmp_path / "both.csv").write_text(f"{name},a\nother.png,a\n")
        picture(tmp_path / "other.png")
        if "cannot read a GIF" in crnn("check", tmp_path / "both.csv").stdout:
            pytest.skip("OpenCV reads GIFs from 4.11 on")
    seen = as_seen(crnn, tmp_path / "labels.csv", tmp_path / "seen.png").crop((0, 0, 96, 32))
    assert ImageStat.Stat(ImageChops.difference(seen, drawing())).mean[0] < 3


def test_extreme_shapes_are_padded_or_read_whole(crnn, tmp_path):
    for number, size in enumerate([(1, 1), (5, 128), (20000, 64)]):
        picture(tmp_path / f"{number}.png", size)
        (tmp_path / f"{number}.gt.txt").write_text("a")
    assert report(crnn, tmp_path)["samples"] == 3
    result = report(crnn, tmp_path, "model.normalize=false")
    assert result["scaled_width"] == {"least": 9, "median": 40, "most": 10008}


def test_a_folder_gives_every_kind_of_image_and_names_the_rest(crnn, tmp_path):
    kinds = {"a.j2k": "JPEG2000", "b.jpf": "JPEG2000", "c.pnm": "PPM", "d.jfif": "JPEG"}
    for name, form in (kinds | {"e.pcx": "PCX"}).items():
        drawing().save(tmp_path / name, form)
    result = crnn("predict", "base", ".", cwd=tmp_path)
    assert [row.split("\t")[0][2:] for row in result.stdout.splitlines()] == list(kinds)
    assert "passed over 1 file(s)" in result.stderr and "e.pcx" in result.stderr


def encoded(form):
    content = io.BytesIO()
    picture(seed=form).save(content, form)
    return content.getvalue()


def test_damaged_files_are_named_and_the_rest_goes_on(crnn, tmp_path):
    files = {"empty.png": b"", "text.png": b"not a picture", "whole.png": encoded("png")}
    for form in ("jpeg", "png", "tiff", "bmp", "gif", "webp", "ppm"):
        files[f"cut.{form}"] = encoded(form)[: len(encoded(form)) // 2]
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "labels.csv").write_text("".join(f"{name},a\n" for name in files))
    assert listed(crnn, tmp_path) == {"whole.png": "a"}
    named = {row["reason"].split(": ")[0] for row in report(crnn, tmp_path)["rejected"]}
    assert named == {str(tmp_path / name) for name in files if name != "whole.png"}


def test_a_header_that_claims_a_billion_pixels_is_refused(crnn, tmp_path):
    def patched(form, offset, layout):
        content = bytearray(encoded(form))
        struct.pack_into(layout, content, offset, 32000, 32000)
        return content

    png = patched("png", 16, ">II")
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    tags = b"".join(struct.pack("<HHII", tag, 4, 1, 32000) for tag in (256, 257))
    files = {
        "a.png": png,
        "a.jpg": patched("jpeg", encoded("jpeg").index(b"\xff\xc0") + 5, ">HH"),
        "a.bmp": patched("bmp", 18, "<ii"),
        "a.gif": patched("gif", 6, "<HH"),
        "a.jp2": patched("jpeg2000", encoded("jpeg2000").index(b"\xff\x4f\xff\x51") + 8, ">II"),
        "a.tif": b"II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4),
        "a.pgm": b"P5\n# 1 1\n32000 32000\n255\n",
        "a.webp": b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0"
        + bytes(4)
        + (31999).to_bytes(3, "little") * 2,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "labels.csv").write_text("".join(f"{name},a\n" for name in files))
    reasons = [row["reason"] for row in report(crnn, tmp_path, code=2)["rejected"]]
    assert len(reasons) == len(files)
    assert all("32000x32000 pixels, over the limit of 100000000" in reason for reason in reasons)
