"""`predict`, `eval` and `lines` on whole pages."""

import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET

import pytest
from PIL import Image, ImageOps
from test_ranks import two_ranks

from page_files import (
    TOLERANCE,
    alto,
    describe,
    error_rate,
    named,
    page,
    pdf_text,
    save_book,
    visible,
)
from printed_pages import PITCH, RUSSIAN, Sheet, font, plain, two_columns, with_notes
from runs import BINARY, evaluate, labels, peak_memory, predict, texts, tool


@pytest.mark.parametrize("layout", [plain, two_columns, with_notes])
@pytest.mark.parametrize("degrees", [0, 2, -7])
def test_lines_are_found_in_reading_order(crnn, tmp_path, layout, degrees):
    sheet = layout(seed=abs(degrees))
    rows = predict(crnn, "base", sheet.save(tmp_path / "a.png", degrees), "--pages")
    assert len(rows) == len(sheet.lines)
    assert error_rate(sheet, " ".join(row["text"] for row in rows)) < TOLERANCE


@pytest.mark.parametrize("change", ["small", "large", "negative"])
def test_size_and_polarity_do_not_matter(crnn, tmp_path, change):
    sheet = plain()
    image = {
        "small": lambda: sheet.image.resize((560, 324), Image.LANCZOS),
        "large": lambda: sheet.image.resize((3600, 2080), Image.BICUBIC),
        "negative": lambda: sheet.image.point(lambda tone: 255 - tone),
    }[change]()
    image.save(tmp_path / "a.png")
    assert error_rate(sheet, crnn("predict", "base", tmp_path / "a.png", "--pages").stdout) < 0.08


def test_spaces_that_fall_in_line_are_no_gutter(crnn, tmp_path):
    sheet = Sheet(size=(1000, 760))
    for i in range(13):
        left, right = (
            ("when an old book", "comes from its shelf")
            if i % 2
            else ("with notes along", "the narrow margins")
        )
        half_gap = 14 if i == 6 else 4
        sheet.line(left, 430 - half_gap - font(28).getlength(left), 100 + PITCH * i)
        sheet.line(right, 430 + half_gap, 100 + PITCH * i)
    rows = predict(crnn, "base", sheet.save(tmp_path / "a.png"), "--pages")
    assert len(rows) == 13


def test_words_have_their_boxes(crnn, tmp_path):
    sheet = plain()
    sheet.line("left", 80, 490)
    sheet.line("right", 155, 490)
    rows = predict(crnn, "base", sheet.save(tmp_path / "a.png"), "--pages")
    assert all(" ".join(word["text"] for word in row["words"]) == row["text"] for row in rows)
    for word, (_, drawn) in zip(rows[-1]["words"], sheet.lines[-2:], strict=True):
        x, y, width, height = word["box"]
        assert [x, y, x + width, y + height] == pytest.approx(drawn, abs=4)
        assert 0 < word["confidence"] <= 1


def test_a_blank_page_has_no_lines_and_a_page_read_as_a_line_is_warned_of(crnn, tmp_path):
    Image.effect_noise((800, 1000), 6).point(lambda tone: tone + 100).save(tmp_path / "a.png")
    assert crnn("predict", "base", tmp_path / "a.png", "--pages").stdout == ""
    assert "--pages" in crnn("predict", "base", tmp_path / "a.png").stderr


@pytest.mark.parametrize("write", [alto, page])
def test_given_lines_are_read_as_in_training_and_written_back(crnn, tmp_path, write):
    xml = describe(plain(), tmp_path, write)
    extras = '<!-- note --><x:odd xmlns:x="urn:x" a="&lt;1"> kept </x:odd>'
    xml.write_text(re.sub(r"(</(pc:)?TextLine>)", extras + r"\1", xml.read_text()))
    original = xml.read_bytes()
    alone = texts(crnn, "base", *[f"{tmp_path}/scan.png#l{i}" for i in range(8)])
    assert texts(crnn, "base", xml) == texts(crnn, "base", tmp_path, "--pages") == alone

    options = ["predict", "base", xml, "--format", write.__name__, "-o"]
    assert "one of the inputs" in crnn(*options, tmp_path, code=2).stderr
    crnn(*options, tmp_path / "out")
    written = tmp_path / "out/scan.xml"
    assert xml.read_bytes() == original and written.read_text().count("<!-- note -->") == 8
    assert evaluate(crnn, "base", written)["cer"] == 0

    def skeleton(file):
        root = ET.parse(file).getroot()
        for line in named(root, "TextLine"):
            line[:] = [e for e in line if not re.search("(String|SP|Word|TextEquiv)$", e.tag)]
        return ET.canonicalize(ET.tostring(root))

    assert skeleton(written) == skeleton(xml)


@pytest.mark.parametrize("form", ["alto", "page"])
def test_found_lines_are_written_so_that_they_read_back(crnn, tmp_path, form):
    scan = two_columns().save(tmp_path / "a <&\"'>.png")
    crnn("predict", "base", scan, "--pages", "--format", form, "-o", tmp_path / "out")
    (written,) = tmp_path.glob("out/*.xml")
    ids = [
        e.get("ID") or e.get("id") for e in ET.parse(written).iter() if {"ID", "id"} & {*e.attrib}
    ]
    assert len(ids) == len(set(ids)) > 100
    assert texts(crnn, "base", written) == texts(crnn, "base", scan, "--pages")
    assert evaluate(crnn, "base", written)["cer"] == 0


def test_markup_in_the_text_stays_text(crnn, tmp_path):
    sheet = plain()
    sheet.line('salt & pepper < "more" > less', 80, 480)
    options = ["predict", "base", sheet.save(tmp_path / "a.png"), "--pages", "--format"]
    words = crnn(*options, "txt").stdout.split()
    assert "&" in words
    hocr = ET.fromstring(crnn(*options, "hocr").stdout)
    assert [e.text for e in named(hocr, "span") if e.get("class") == "ocrx_word"] == words
    strings = named(ET.fromstring(crnn(*options, "alto").stdout), "String")
    assert [string.get("CONTENT") for string in strings] == words
    in_page = named(ET.fromstring(crnn(*options, "page").stdout), "Word")
    assert [named(word, "Unicode")[0].text for word in in_page] == words


@pytest.mark.parametrize("name", ["book.tif", "book.pdf"])
def test_every_page_of_a_book_is_read_and_becomes_searchable(crnn, tmp_path, name):
    sheets = [plain(1), plain(2, RUSSIAN), two_columns()]
    book = save_book(tmp_path / name, sheets, resolution=150)
    read = crnn("predict", "base", book, "--pages").stdout.split("\f")
    assert all(error_rate(*pair) < TOLERANCE for pair in zip(sheets, read, strict=True))
    crnn("predict", "base", book, "--pages", "-o", tmp_path / "searchable.pdf")
    words = " ".join(read).split()
    assert pdf_text(tmp_path / "searchable.pdf", "-raw").split() == words
    # Without -raw it orders the columns by its own lights.
    assert sorted(pdf_text(tmp_path / "searchable.pdf").split()) == sorted(words)
    crnn("predict", "base", book, "--pages", "--format", "page", "-o", tmp_path / "out")
    names = [f"book.000{i}.{kind}" for i in (1, 2, 3) for kind in ("png", "xml")]
    assert visible(tmp_path / "out") == names


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.pdf"])
def test_the_pdf_holds_the_untouched_scan_with_each_word_in_its_place(crnn, tmp_path, name):
    scan = plain().save(tmp_path / name)
    crnn("predict", "base", scan, "--pages", "-o", tmp_path / "out.pdf")
    subprocess.run([tool("pdfimages"), "-all", tmp_path / "out.pdf", tmp_path / "in"], check=True)
    (inside,) = tmp_path.glob("in-*")
    if name == "a.png":
        assert Image.open(inside).convert("L").tobytes() == Image.open(scan).tobytes()
    else:
        assert inside.read_bytes() in scan.read_bytes()
    boxes = ET.fromstring(pdf_text(tmp_path / "out.pdf", "-bbox"))
    scale = 900 / float(named(boxes, "page")[0].get("width"))
    first = named(boxes, "word")[0]
    left, top, _, bottom = plain().lines[0][1]
    assert float(first.get("xMin")) * scale == pytest.approx(left, abs=4)
    assert top < (float(first.get("yMin")) + float(first.get("yMax"))) / 2 * scale < bottom


def test_a_right_to_left_page_is_read_from_the_right_and_can_be_searched(crnn, render, tmp_path):
    clean = ["synth.fonts=DejaVu Sans", "synth.invented=0", "synth.damage=0", "synth.min_words=2"]
    lines = render("كتاب قلم مدرسة بيت شمس قمر بحر جبل", 200, 1, *clean)
    crnn("train", f"data.train={lines}", "train.steps=150", f"output={tmp_path / 'run'}")
    sheet = Sheet(size=(900, 700))
    for i, (file, text) in enumerate(list(labels(lines).items())[:16]):
        line = ImageOps.invert(Image.open(file).convert("L"))
        line = line.crop(line.getbbox())
        place = (820 - 420 * (i // 8) - line.width, 60 + 72 * (i % 8))
        sheet.image.paste(30, place, line)
        sheet.lines.append((text, place))
    options = ["predict", tmp_path / "run/best.safetensors", sheet.save(tmp_path / "a.png")]
    # Such short lines make a table, whose rows also start at the right.
    right, left = crnn(*options, "--pages").stdout.splitlines()[1].split("\t")
    options += ["--order", "columns"]
    columns = crnn(*options, "--pages").stdout
    assert error_rate(sheet, columns) < 0.15
    assert [right, left] == list(filter(None, columns.splitlines()))[1::8]
    crnn(*options, "--pages", "-o", tmp_path / "a.pdf")
    first_line = crnn(*options, "--pages").stdout.splitlines()[0]
    assert first_line in re.sub("[\u202a-\u202e]", "", pdf_text(tmp_path / "a.pdf"))


@pytest.fixture
def shelf(tmp_path):
    """Four good inputs, two of them with one stem."""
    for i, name in enumerate(["a.png", "b.png", "more/a.jpg", "more/c.pdf"]):
        (tmp_path / "shelf" / name).parent.mkdir(exist_ok=True)
        plain(i).save(tmp_path / "shelf" / name)
    return tmp_path / "shelf"


def test_a_damaged_or_encrypted_file_costs_only_itself(crnn, shelf, tmp_path):
    (shelf / "bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    lock = [tool("qpdf"), "--encrypt", "u", "o", "256", "--", shelf / "more/c.pdf"]
    subprocess.run([*lock, shelf / "locked.pdf"], check=True)
    book = save_book(shelf / "cut.tif", [plain(), plain()])
    book.write_bytes(book.read_bytes()[:-1000])
    log = crnn("predict", "base", shelf, "--pages", "-o", tmp_path / "out", code=1).stderr
    assert visible(tmp_path / "out") == ["a-2.txt", "a.txt", "b.txt", "c.txt"]
    assert "locked.pdf: the PDF is encrypted" in log and "bad.pdf" in log and "cut.tif" in log
    rows = predict(crnn, "base", shelf, "--pages", code=1)
    # The first page of the cut book is whole.
    assert sum("error" in row for row in rows) == 3 and len(rows) == 3 + 5 * 8


def test_resuming_reads_only_what_is_left_and_a_correction_is_kept(crnn, shelf, tmp_path):
    options = ["predict", "base", shelf, "--pages", "-o"]
    crnn(*options, tmp_path / "out")
    (tmp_path / "out/a.txt").write_text("corrected")
    (tmp_path / "out/b.txt").unlink()
    assert "after 3 finished" in crnn(*options, tmp_path / "out", "--resume").stderr
    assert error_rate(plain(1), (tmp_path / "out/b.txt").read_text()) < TOLERANCE
    crnn(*options, tmp_path / "out")
    assert [file.read_text() for file in tmp_path.glob("out/*earlier*")] == ["corrected"]

    records = tmp_path / "all.jsonl"
    crnn(*options, records)
    whole = records.read_bytes()
    for cut in (0, 10, len(whole) // 2, len(whole) - 1, len(whole)):
        records.write_bytes(whole[:cut])
        crnn(*options, records, "--resume")
        assert records.read_bytes() == whole


def test_ranks_share_the_inputs(crnn, shelf, tmp_path):
    options = ["predict", "base", shelf, "--pages"]
    assert two_ranks(*options)[0] == crnn(*options).stdout
    two_ranks(*options, "-o", tmp_path / "out")
    assert len(visible(tmp_path / "out")) == 4


def test_the_picture_shows_the_lines(crnn, tmp_path):
    crnn("predict", "base", plain().save(tmp_path / "a.png"), "--pages", "--picture", tmp_path)
    picture = Image.open(tmp_path / "a.lines.png")
    assert picture.size == (900, 520) and picture.getchannel(0) != picture.getchannel(2)


def test_pages_are_scored_against_xml_or_plain_text(crnn, tmp_path):
    sheet = two_columns()
    describe(sheet, tmp_path, alto)
    read = crnn("predict", "base", tmp_path / "scan.png", "--pages").stdout
    scores = evaluate(crnn, "base", tmp_path, "--pages")
    assert scores["samples"] == 1 and scores["cer"] == pytest.approx(error_rate(sheet, read))
    (tmp_path / "scan.xml").unlink()
    (tmp_path / "scan.txt").write_text("more " + sheet.text())
    shutil.copy(tmp_path / "scan.png", tmp_path / "unlabelled.png")
    plain_scores = evaluate(crnn, "base", tmp_path, "--pages")
    assert plain_scores["left_out"] == 1 and scores["cer"] < plain_scores["cer"] < TOLERANCE


def test_lines_are_cut_with_their_labels(crnn, tmp_path):
    sheet = plain()
    crnn("lines", describe(sheet, tmp_path, page), "--out", tmp_path / "out")
    assert list(labels(tmp_path / "out").values()) == [text for text, _ in sheet.lines]
    assert evaluate(crnn, "base", tmp_path / "out")["cer"] < TOLERANCE
    assert (
        "not an empty folder" in crnn("lines", tmp_path, "--out", tmp_path / "out", code=2).stderr
    )


@pytest.mark.parametrize("between", ["\n", " "])
def test_a_transcription_is_aligned_and_the_unsure_lines_are_listed(crnn, tmp_path, between):
    sheet = two_columns()
    sheet.line("Nobody ever transcribed this footer", 100, 1050)
    sheet.save(tmp_path / "a.png")
    truth = [text for text, _ in sheet.lines[:-1]]
    (tmp_path / "a.txt").write_text(between.join(truth))
    log = crnn("lines", tmp_path / "a.png", "--out", tmp_path / "out").stderr
    assert list(labels(tmp_path / "out").values()) == truth and "1 more have no sure" in log
    assert "footer" in (tmp_path / "out/.unsure/unsure.tsv").read_text()
    assert json.loads(crnn("check", tmp_path / "out", "--json").stdout)["samples"] == len(truth)


@pytest.mark.full
def test_memory_is_flat_over_a_thousand_pages(tmp_path):
    peaks = []
    for count in (50, 1000):
        book = save_book(tmp_path / "book.tif", [plain()] * count, compression="tiff_lzw")
        command = [BINARY, "predict", "base", book, "--pages", "--format", "alto", "-o", tmp_path]
        peaks.append(peak_memory(command)[1])
        assert (
            sum(file.read_text().count("<TextLine") for file in tmp_path.glob("*.xml")) == 8 * count
        )
    assert peaks[1] < 1.2 * peaks[0]
