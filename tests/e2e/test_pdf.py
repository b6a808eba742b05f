"""PDFs are drawn as a viewer shows them, and their text layer lies on the ink, once."""

import io
import math
import re
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw

from page_files import (
    TOLERANCE,
    alto,
    box,
    error_rate,
    pdf_image,
    pdf_text,
    pdf_words,
    save_book,
    visible,
    write_pdf,
)
from printed_pages import Sheet, font, plain
from runs import predict, tool

DRAW = "450 0 0 260 0 0 cm /I Do"
BOX = "/MediaBox [0 0 450 260]"
TYPE = "BT /F 18 Tf 40 200 Td 30 TL (seven geese behind the barn) Tj (winter market) ' ET"


def sizes(file):
    listing = subprocess.check_output([tool("pdfinfo"), "-l", "999", file], text=True)
    return [(float(x), float(y)) for x, y in re.findall(r"size: +([\d.]+) x ([\d.]+)", listing)]


def drawn(file):
    command = [tool("pdftoppm"), "-cropbox", "-gray", "-scale-to", "900", file]
    return Image.open(io.BytesIO(subprocess.check_output(command)))


def ink_under_words(file):
    """The fraction of the first page's ink that the words' boxes cover, as Poppler sees both."""
    image = drawn(file)
    covered = Image.new("1", image.size)
    for _, edges in pdf_words(file):
        ImageDraw.Draw(covered).rectangle(
            [e * s for e, s in zip(edges, image.size * 2, strict=True)], 1
        )
    return np.asarray(covered)[np.asarray(image) < 128].mean()


GEOMETRY = {
    "plain": (DRAW, BOX),
    "an open q": ("450 0 0 260 0 0 cm q /I Do", BOX),
    "a Q too many": (DRAW + " Q", BOX),
    "a crop box beyond the page": (DRAW, BOX + " /CropBox [-300 -200 900 700]"),
    "a crop box": (DRAW, "/MediaBox [-90 -70 600 400] /CropBox [0 0 450 260]"),
    "swapped corners": (DRAW, "/MediaBox [450 260 0 0]"),
    "a unit": ("45 0 0 26 0 0 cm /I Do", "/MediaBox [0 0 45 26] /UserUnit 10"),
    "half a turn": ("-450 0 0 -260 450 260 cm /I Do", BOX + " /Rotate 180"),
    "a quarter": ("0 450 -260 0 260 0 cm /I Do", "/MediaBox [0 0 260 450] /Rotate 90"),
    "a quarter back": ("0 -450 260 0 0 450 cm /I Do", "/MediaBox [0 0 260 450] /Rotate -90"),
}


@pytest.mark.parametrize("name", GEOMETRY)
def test_the_text_lies_on_its_ink_under_any_box_rotation_and_unit(crnn, tmp_path, name):
    scan = write_pdf(tmp_path / "in.pdf", pdf_image(plain().image), *GEOMETRY[name])
    crnn("predict", "base", scan, "-o", tmp_path / "out.pdf")
    assert error_rate(plain(), pdf_text(tmp_path / "out.pdf")) < TOLERANCE
    assert drawn(tmp_path / "out.pdf").tobytes() == drawn(scan).tobytes()
    if "quarter" not in name:  # There pdftotext swaps the page's sides, but not the words'.
        assert ink_under_words(tmp_path / "out.pdf") > 0.95


def test_type_is_drawn_at_the_true_size_of_its_unit(crnn, tmp_path):
    contents, entries = ".1 0 0 .1 0 0 cm " + TYPE, "/MediaBox [0 0 45 26] /UserUnit 10"
    file = write_pdf(tmp_path / "in.pdf", pdf_image(plain().image), contents, entries)
    assert crnn("predict", "base", file).stdout.split()[:3] == ["seven", "geese", "behind"]


@pytest.mark.parametrize("degrees", [2, -5, 9])
def test_the_text_follows_tilted_lines(crnn, tmp_path, degrees):
    scan = plain().save(tmp_path / "a.png", degrees)
    crnn("predict", "base", scan, "--pages", "-o", tmp_path / "a.pdf")
    assert error_rate(plain(), pdf_text(tmp_path / "a.pdf", "-raw")) < TOLERANCE
    assert ink_under_words(tmp_path / "a.pdf") > 0.9


def test_the_text_follows_a_curved_baseline(crnn, tmp_path):
    sheet, words = Sheet(size=(900, 300)), ["the", "people", "have", "pages", "and", "not", "lines"]
    baseline = [(60 + 115 * i, 100 + 45 * math.sin(math.pi * i / 6)) for i in range(7)]
    for word, (x, y) in zip(words, baseline, strict=True):
        sheet.line(word, x - font(28).getlength(word) / 2, y)
    baseline = [(10, 100), *baseline, (820, 100)]
    outline = [(x, y - 30) for x, y in baseline] + [(x, y + 10) for x, y in reversed(baseline)]
    sheet.save(tmp_path / "scan.png")
    (tmp_path / "a.xml").write_text(alto([(" ".join(words), outline, baseline)], (900, 300)))
    crnn("predict", "base", "a.xml", "--text", "given", "-o", "a.pdf", cwd=tmp_path)
    found = dict(pdf_words(tmp_path / "a.pdf"))
    for word, (_, y) in zip(words, baseline[1:], strict=False):
        assert found[word][3] * 300 == pytest.approx(y + 10, abs=12)


def test_upright_lines_can_be_searched(crnn, tmp_path):
    sheet = plain()
    sheet.image.transpose(Image.ROTATE_90).save(tmp_path / "scan.png")
    lines = [
        (text, box(b - 4, 896 - c, d + 4, 904 - a), [(d, 900 - a), (d, 900 - c)])
        for text, (a, b, c, d) in sheet.lines
    ]
    (tmp_path / "a.xml").write_text(alto(lines, (520, 900)))
    crnn("predict", "base", "a.xml", "-o", "a.pdf", cwd=tmp_path)
    found = pdf_text(tmp_path / "a.pdf").splitlines()
    assert sum(text in found for text, _ in sheet.lines) >= 7


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.jpg"])
@pytest.mark.parametrize("dpi", [(600, 600), (204, 102)])
def test_a_page_has_the_size_of_its_resolution_and_is_read_with_square_pixels(
    crnn, tmp_path, name, dpi
):
    image = plain().image.resize((900, 520 * dpi[1] // dpi[0]), Image.LANCZOS)
    image.save(tmp_path / name, dpi=dpi, quality=95) if name == "a.jpg" else image.save(
        tmp_path / name, dpi=dpi
    )
    crnn("predict", "base", name, "--pages", "-o", "a.pdf", cwd=tmp_path)
    assert sizes(tmp_path / "a.pdf")[0] == pytest.approx(
        (900 * 72 / dpi[0], 520 * 72 / dpi[0]), 1e-3
    )
    assert error_rate(plain(), pdf_text(tmp_path / "a.pdf")) < TOLERANCE
    assert ink_under_words(tmp_path / "a.pdf") > 0.95


def test_a_jpeg_that_viewers_cannot_decode_is_stored_as_pixels(crnn, tmp_path):
    command = [tool("cjpeg"), "-arithmetic", "-outfile", tmp_path / "a.jpg"]
    subprocess.run([*command, plain().save(tmp_path / "a.pgm")], check=True)
    crnn("predict", "base", "a.jpg", "--pages", "-o", "a.pdf", cwd=tmp_path)
    assert b"DCTDecode" not in (tmp_path / "a.pdf").read_bytes()
    assert error_rate(plain(), crnn("predict", "base", tmp_path / "a.pdf").stdout) < TOLERANCE


def test_a_fax_in_jbig2_is_read_whole(crnn, tmp_path):
    black = plain().image.point(lambda tone: 255 * (tone < 128)).convert("1")
    black.save(tmp_path / "a.tif", compression="group4", tiffinfo={278: 520})
    with Image.open(tmp_path / "a.tif") as fax:
        coded = (tmp_path / "a.tif").read_bytes()[fax.tag_v2[273][0] :][: fax.tag_v2[279][0]]
    size = (900).to_bytes(4) + (520).to_bytes(4)
    segments = [(48, size + bytes(11)), (38, size + bytes(9) + b"\1" + coded)]
    data = b"".join(
        i.to_bytes(4) + bytes([kind, 0, 1]) + len(body).to_bytes(4) + body
        for i, (kind, body) in enumerate(segments)
    )
    image = pdf_image(black, data, "/JBIG2Decode").replace(b"Component 8", b"Component 1")
    text = crnn("predict", "base", write_pdf(tmp_path / "a.pdf", image, DRAW, BOX)).stdout
    assert error_rate(plain(), text) < TOLERANCE


def damaged_scans():
    image, jpeg = plain().image, io.BytesIO()
    image.save(jpeg, "JPEG")
    data = jpeg.getvalue()
    return {
        "a cut JPEG": pdf_image(image, data[: len(data) // 2], "/DCTDecode"),
        "zeros": pdf_image(image, bytes(len(data)), "/DCTDecode"),
        "too few pixels": pdf_image(image.crop((0, 0, 900, 260))).replace(b"t 260", b"t 520"),
        "not deflated": pdf_image(image, b"no such data"),
    }


@pytest.mark.parametrize("name", ["a cut JPEG", "zeros", "too few pixels", "not deflated"])
def test_a_damaged_scan_is_an_error_that_names_its_page(crnn, tmp_path, name):
    write_pdf(tmp_path / "in.pdf", damaged_scans()[name], DRAW, BOX)
    log = crnn("predict", "base", "in.pdf", "-o", "out.pdf", cwd=tmp_path, code=1).stderr
    assert "in.pdf: page 1 is damaged" in log and visible(tmp_path) == ["in.pdf"]


def test_text_is_never_there_twice(crnn, tmp_path):
    scan = pdf_image(plain().image)
    write_pdf(tmp_path / "typed.pdf", scan, TYPE, BOX)
    log = crnn("predict", "base", "typed.pdf", "-o", "a.pdf", cwd=tmp_path).stderr
    assert "already have text" in log
    assert pdf_text(tmp_path / "a.pdf") == pdf_text(tmp_path / "typed.pdf")

    stamp = "BT /F 14 Tf 40 240 Td (Received) Tj ET"
    write_pdf(tmp_path / "stamped.pdf", scan, f"q {DRAW} Q {stamp}", BOX)
    crnn("predict", "base", "stamped.pdf", "-o", "b.pdf", cwd=tmp_path)
    once = pdf_text(tmp_path / "b.pdf")
    assert (
        once.count("Received") == 1
        and error_rate(plain(), once.replace("Received", "")) < TOLERANCE
    )
    for choice in ("keep", "replace"):
        crnn("predict", "base", "b.pdf", "--existing-text", choice, "-o", "c.pdf", cwd=tmp_path)
        assert pdf_text(tmp_path / "c.pdf").split() == once.split()


@pytest.mark.parametrize("mode", [3, 0], ids=["invisible", "under the scan"])
def test_an_earlier_layer_is_kept_or_replaced(crnn, tmp_path, mode):
    old = (
        f"q BT {mode} Tr /F 12 Tf 40 210 Td 23 TL "
        + "(wrong words from an earlier tool) ' " * 8
        + "ET Q "
    )
    write_pdf(tmp_path / "in.pdf", pdf_image(plain().image), old + DRAW, BOX)
    log = crnn("predict", "base", "in.pdf", "-o", "a.pdf", cwd=tmp_path).stderr
    assert "--existing-text replace" in log
    crnn("lines", "in.pdf", "--out", "cut", cwd=tmp_path)
    (tmp_path / "cut/crnn.corrections").write_text(
        '{"image":"in_001.png","action":"accept","text":"a"}'
    )
    log = crnn("predict", "base", "in.pdf", "-o", "a.pdf", cwd=tmp_path).stderr
    assert "1 corrected line(s) are not written" in log
    (tmp_path / "cut/crnn.corrections").unlink()
    assert pdf_text(tmp_path / "a.pdf") == pdf_text(tmp_path / "in.pdf")
    crnn("predict", "base", "in.pdf", "--existing-text", "replace", "-o", "a.pdf", cwd=tmp_path)
    assert error_rate(plain(), pdf_text(tmp_path / "a.pdf")) < TOLERANCE


def test_a_signature_is_dropped_only_on_request(crnn, tmp_path):
    field = "<< /FT /Sig /T (s) /V << /Type /Sig /ByteRange [0 1 2 3] /Contents <00> >> >>"
    file = write_pdf(
        tmp_path / "in.pdf",
        pdf_image(plain().image),
        DRAW,
        BOX,
        2,
        "/AcroForm << /Fields [7 0 R] >>",
    )
    # The second page's object becomes the field.
    data = file.read_bytes().replace(b"[6 0 R 7 0 R] /Count 2", b"[6 0 R      ] /Count 1")
    file.write_bytes(
        re.sub(rb"(?<=7 0 obj\n).*", lambda old: field.encode().ljust(len(old[0])), data)
    )
    command = ["predict", "base", file, "-o", tmp_path / "out.pdf"]
    assert "--drop-signature" in crnn(*command, code=2).stderr and visible(tmp_path) == ["in.pdf"]
    crnn(*command, "--drop-signature")
    assert b"ByteRange" not in (tmp_path / "out.pdf").read_bytes()
    assert len(predict(crnn, "base", file)) == 8


def test_shared_resources_are_not_copied_for_each_page(crnn, tmp_path):
    sheet, gains = Sheet(size=(300, 80)), []
    sheet.line("the people", 40, 50)
    for pages in (10, 60):
        entries = "/MediaBox [0 0 72 19]"
        file = write_pdf(
            tmp_path / "in.pdf", pdf_image(sheet.image), "72 0 0 19 0 0 cm /I Do", entries, pages
        )
        crnn("predict", "base", file, "-o", tmp_path / "out.pdf")
        assert pdf_text(tmp_path / "out.pdf").count("people") == pages
        gains.append(((tmp_path / "out.pdf").stat().st_size - file.stat().st_size) / pages)
    assert gains[1] < 1.1 * gains[0]


def test_several_inputs_give_one_pdf_in_order(crnn, tmp_path):
    (tmp_path / "scans").mkdir()
    plain(1).save(tmp_path / "scans/2.jpg")
    save_book(tmp_path / "scans/9.pdf", [plain(2), plain(3)], resolution=150)
    save_book(tmp_path / "scans/10.tif", [plain(4), plain(5)])
    (tmp_path / "scans/11.heic").write_text("another format")
    command = ["predict", "base", "scans", "--pages", "-o", "scans/book.pdf"]
    for _ in range(2):
        log = crnn(*command, cwd=tmp_path).stderr
        assert "passed over 1 file(s)" in log and "11.heic" in log
        pages = pdf_text(tmp_path / "scans/book.pdf").split("\f")[:-1]
        assert [error_rate(plain(i), text) < TOLERANCE for i, text in enumerate(pages, 1)] == [
            True
        ] * 5

    (tmp_path / "scans/book.pdf").unlink()
    (tmp_path / "scans/3.png").write_bytes(b"\x89PNG and no more")
    assert "book.pdf is not written" in crnn(*command, cwd=tmp_path, code=1).stderr
    assert "book.pdf" not in visible(tmp_path / "scans")
