"""What a person typed reaches every output, and our XML can be read back."""

import csv
import io
import json
import re
import shutil
import xml.etree.ElementTree as ET

import pytest
from PIL import Image

from page_files import alto, describe, named, page, pdf_text, pdf_words, save_book, visible
from printed_pages import plain
from reviewing import Review
from runs import copy_pairs, evaluate, labels, predict, texts

TYPED = "ꙮ <many> eyes & Ўsé"  # The model lacks some of these characters.


def correct(data, *arguments, number=2, text=TYPED):
    with Review("base", data, *arguments) as review:
        review.decide(review.ask(f"line/{number}"), "accept", text)


def words_in(file):
    if file.suffix == ".pdf":
        return pdf_text(file, "-raw").split()
    if file.suffix in (".xml", ".hocr"):
        root = ET.parse(file).getroot()
        return [
            *(e.get("CONTENT") for e in named(root, "String")),
            *(named(e, "Unicode")[0].text for e in named(root, "Word")),
            *(e.text for e in named(root, "span") if e.get("class") == "ocrx_word"),
        ]
    if file.suffix == ".jsonl":
        return [
            word["text"]
            for row in file.read_text().splitlines()
            for word in json.loads(row)["words"]
        ]
    if file.suffix == ".csv":
        return " ".join(
            row["text"] for row in csv.DictReader(io.StringIO(file.read_text()))
        ).split()
    return file.read_text().split()


@pytest.mark.parametrize("road", ["alto", "page", "review --pages", "lines"])
def test_a_correction_reaches_every_output(crnn, tmp_path, road):
    scans = tmp_path / "scans"
    scans.mkdir()
    plain().save(scans / "scan.png")
    if road == "lines":
        crnn("lines", scans, "--out", tmp_path / "cut")
        correct(tmp_path / "cut")
    elif road == "review --pages":
        correct(scans, "--pages")
    else:
        describe(plain(), scans, {"alto": alto, "page": page}[road])
        correct(scans)
    lines = texts(crnn, "base", scans, "--pages", "--text", "read")
    assert TYPED not in lines
    lines[2] = TYPED
    for form in ("txt", "jsonl", "csv", "alto", "page", "hocr", "pdf"):
        crnn("predict", "base", scans, "--pages", "--format", form, "-o", f"{tmp_path}/out/{form}/")
        (file,) = (path for path in tmp_path.glob(f"out/{form}/scan.*") if path.suffix != ".png")
        assert words_in(file) == " ".join(lines).split(), form
    rows = predict(crnn, "base", scans, "--pages")
    assert [i for i, row in enumerate(rows) if row.get("typed")] == [2]


def test_a_corrected_line_image_keeps_its_text(crnn, val_lines, tmp_path):
    lines = copy_pairs(val_lines, tmp_path / "lines", 4)
    correct(lines)
    assert texts(crnn, "base", lines)[2] == TYPED != texts(crnn, "base", lines, "--text", "read")[2]
    assert TYPED in crnn("predict", "base", lines, "--format", "txt").stdout
    (lines / "000002.gt.txt").write_text("typed later")
    assert texts(crnn, "base", lines)[2] == "typed later"


@pytest.mark.parametrize("write", [alto, page])
def test_given_text_gets_the_boxes_of_its_words(crnn, tmp_path, write):
    xml = describe(plain(), tmp_path, write)
    read = predict(crnn, "base", xml)
    xml.write_text(re.sub(r"\bpeople\b", "pеѡplé", xml.read_text()).replace("book", "bk"))
    given = predict(crnn, "base", xml, "--text", "given")
    expected = [text.replace("people", "pеѡplé").replace("book", "bk") for text, _ in plain().lines]
    assert [row["text"] for row in given] == expected != [row["text"] for row in read]
    for ours, theirs in zip(given, read, strict=True):
        assert [word["box"] for word in ours["words"]] == [word["box"] for word in theirs["words"]]
    assert "--text given" in crnn("predict", "base", xml).stderr
    crnn("predict", "base", xml, "--text", "given", "--lines", "found", code=2)


@pytest.mark.parametrize("text", ["שלום עולם גדול", "aaaa " * 300 + "end", "字"])
def test_any_typed_text_is_placed_inside_its_line(crnn, tmp_path, text):
    sheet = plain()
    sheet.lines = [(text, sheet.lines[0][1])]
    xml = describe(sheet, tmp_path, alto)
    (row,) = predict(crnn, "base", xml, "--text", "given")
    assert [word["text"] for word in row["words"]] == text.split()
    lefts = [word["box"][0] for word in row["words"]]
    assert lefts == sorted(lefts, reverse="ש" in text)
    assert row["box"][0] <= min(lefts) <= max(lefts) < row["box"][0] + row["box"][2]
    if len(text) < 100:
        crnn("predict", "base", xml, "--text", "given", "-o", tmp_path / "a.pdf")
        assert text in re.sub("[\u202a-\u202e]", "", pdf_text(tmp_path / "a.pdf"))
        assert len(pdf_words(tmp_path / "a.pdf")) == len(text.split())


@pytest.mark.parametrize("form", ["alto", "page"])
@pytest.mark.parametrize("name", ["book.tif", "book.pdf"])
def test_xml_of_a_book_has_an_image_for_each_page_and_can_be_trained_on(crnn, tmp_path, name, form):
    book = save_book(tmp_path / name, [plain(1), plain(2)], resolution=150)
    command = ["predict", "base", book, "--pages", "--format", form, "-o"]
    assert "several" in crnn(*command, tmp_path / "book.xml", code=2).stderr
    crnn(*command, tmp_path / "out")
    read = texts(crnn, "base", book, "--pages")
    book.unlink()
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert '"book.0002.png"' in (moved / "book.0002.xml").read_text().replace(">", '"').replace(
        "<", '"'
    )
    assert (
        texts(crnn, "base", moved, "--pages") == read and evaluate(crnn, "base", moved)["cer"] == 0
    )

    shutil.copy(moved / "book.0001.png", moved / "book.0002.png")
    for command in (["predict", "base", moved, "--pages"], ["eval", "base", moved]):
        assert "not the image that its XML file was made from" in crnn(*command, code=1).stderr


def test_xml_that_names_a_file_of_several_pages_is_refused(crnn, tmp_path):
    xml = describe(plain(), tmp_path, alto)
    save_book(tmp_path / "scan.png", [plain(2), plain()], format="TIFF")
    assert "several pages" in crnn("predict", "base", xml, code=1).stderr
    assert "several pages" in crnn("eval", "base", xml, code=2).stderr


def test_xml_names_its_copy_of_the_scan_and_no_page_is_doubled(crnn, tmp_path):
    for seed, folder in enumerate(["scans/one", "scans/two"]):
        (tmp_path / folder).mkdir(parents=True)
        plain(seed).save(tmp_path / folder / "a.jpg")
    read = texts(crnn, "base", tmp_path / "scans", "--pages")
    for _ in range(2):
        crnn(
            "predict",
            "base",
            "scans",
            "--pages",
            "--format",
            "alto",
            "-o",
            "scans/xml",
            cwd=tmp_path,
        )
        assert visible(tmp_path / "scans/xml") == ["a-2.jpg", "a-2.xml", "a.jpg", "a.xml"]
    assert named(ET.parse(tmp_path / "scans/xml/a.xml"), "fileName")[0].text == "a.jpg"
    assert sorted(texts(crnn, "base", tmp_path / "scans", "--pages")) == sorted(read)


def test_an_image_of_the_users_is_not_replaced_by_a_copy(crnn, tmp_path):
    (tmp_path / "out").mkdir()
    mine = plain(2).save(tmp_path / "out/a.png").read_bytes()
    scan = plain().save(tmp_path / "a.png")
    crnn("predict", "base", scan, "--pages", "--format", "alto", "-o", tmp_path / "out", code=1)
    assert visible(tmp_path / "out") == ["a.png"] and (tmp_path / "out/a.png").read_bytes() == mine


def test_the_reading_order_is_obeyed(crnn, tmp_path):
    xml = describe(plain(), tmp_path, page)
    head, *lines, end = xml.read_text().split("\n")
    order = "".join(f'<pc:RegionRefIndexed index="{i}" regionRef="r{i}"/>' for i in (1, 0))
    regions = [
        f'<pc:TextRegion id="r{i}">{"".join(lines[4 * i : 4 * i + 4])}</pc:TextRegion>'
        for i in (1, 0)
    ]
    order = f"<pc:ReadingOrder><pc:OrderedGroup>{order}</pc:OrderedGroup></pc:ReadingOrder>"
    xml.write_text(
        head.replace("<pc:TextRegion>", order)
        + "".join(regions)
        + end.replace("</pc:TextRegion>", "")
    )
    assert texts(crnn, "base", xml, "--text", "given") == [text for text, _ in plain().lines]
    assert evaluate(crnn, "base", xml, "--pages")["cer"] < 0.05


def test_unchanged_words_keep_their_markup(crnn, tmp_path):
    first, second, *rest = plain().lines[0][0].split()
    xml = describe(plain(), tmp_path, alto)
    old = f'<String CONTENT="{second}"/>'
    xml.write_text(
        xml.read_text().replace(
            old, old.replace("/>", ' STYLE="bold"><ALTERNATIVE>x</ALTERNATIVE></String>'), 1
        )
    )
    correct(tmp_path, number=0, text=" ".join(["two", "more", second, *rest]))
    crnn("predict", "base", xml, "-o", tmp_path / "a.xml")
    (bold,) = (e for e in named(ET.parse(tmp_path / "a.xml"), "String") if e.get("STYLE"))
    assert bold.get("CONTENT") == second and named(bold, "ALTERNATIVE")

    (tmp_path / "a.xml").unlink()
    describe(plain(), tmp_path, page)
    tag = f"textStyle {{offset:{len(first) + 1}; length:{len(second)}; bold:true;}}"
    xml.write_text(xml.read_text().replace('id="l0"', f'id="l0" custom="{tag}"'))
    crnn("correct", tmp_path, "--out", tmp_path / "fixed")
    assert f"offset:9; length:{len(second)};" in (tmp_path / "fixed/scan.xml").read_text()


def test_a_space_at_the_end_of_an_alto_line_says_nothing_of_the_others(crnn, tmp_path):
    xml = describe(plain(), tmp_path, alto)
    xml.write_text(xml.read_text().replace("<SP/>", "").replace("</TextLine>", "<SP/></TextLine>"))
    assert texts(crnn, "base", xml, "--text", "given") == [text for text, _ in plain().lines]


def test_every_command_leaves_out_text_that_training_takes_for_ocr(crnn, tmp_path):
    xml = describe(plain(), tmp_path, page)
    xml.write_text(xml.read_text().replace('index="1"', 'index="0"', 5))
    crnn("lines", xml, "--out", tmp_path / "cut")
    assert len(list(tmp_path.glob("cut/*.gt.txt"))) == evaluate(crnn, "base", xml)["samples"] == 5
    assert "3 of its 8 lines have no text" in crnn("eval", "base", xml, "--pages").stderr
    crnn("lines", xml, "--text-index", 1, "--out", tmp_path / "all")
    assert list(labels(tmp_path / "all").values()) == [text for text, _ in plain().lines]


def test_a_thumbnail_is_no_page(crnn, tmp_path):
    small = plain().image.resize((90, 52))
    page_image = plain().image
    page_image.encoderinfo = {"tiffinfo": {254: 0}}
    small.save(tmp_path / "a.tif", save_all=True, append_images=[page_image], tiffinfo={254: 1})
    with Image.open(tmp_path / "a.tif") as file:
        assert file.tag_v2[254] == 1 and file.n_frames == 2
    rows = predict(crnn, "base", tmp_path / "a.tif", "--pages")
    assert [row["page"] for row in rows] == [1] * 8


def test_refusals_name_their_cause(crnn, tmp_path):
    book = save_book(tmp_path / "book.pdf", [plain(), plain()], resolution=150)
    assert "add --pages" in crnn("review", "base", book, code=2).stderr
    book.with_suffix(".txt").write_text("Title" + ("\f" + "some words here\n" * 3500) * 2)
    assert "the text has 3 pages" in crnn("lines", book, "--out", tmp_path / "cut", code=1).stderr


@pytest.mark.parametrize("form", ["alto", "page"])
def test_our_xml_remembers_what_was_typed_and_an_edit_there_wins(crnn, tmp_path, form):
    (tmp_path / "scans").mkdir()
    plain().save(tmp_path / "scans/a.png")
    correct(tmp_path / "scans", "--pages", text="first")
    crnn("predict", "base", "scans", "--pages", "--format", form, "-o", "xml", cwd=tmp_path)
    xml = tmp_path / "xml/a.xml"
    assert texts(crnn, "base", xml, "--corrections", "none")[2] == "first"
    correct(tmp_path / "scans", "--pages", text="second")
    assert texts(crnn, "base", xml)[2] == "second"
    xml.write_text(re.sub('(?<=[">])first(?=["<])', "third", xml.read_text()))
    result = crnn("predict", "base", xml)
    assert "\nthird\n" in result.stdout and "edited after their review" in result.stderr
    crnn("predict", "base", xml, "--text", "read", "-o", tmp_path / "anew.xml")
    assert not any(
        row.get("typed")
        for row in predict(crnn, "base", tmp_path / "anew.xml", "--corrections", "none")
    )


def test_what_crnn_made_in_a_folder_is_no_further_page(crnn, tmp_path):
    (tmp_path / "scans").mkdir()
    plain(1).save(tmp_path / "scans/1.png")
    save_book(tmp_path / "scans/2.pdf", [plain(2), plain(3)], resolution=150)
    read = texts(crnn, "base", tmp_path, "--pages")
    for command in (
        "lines scans --out cut",
        "predict base scans --pages -o scans/all.pdf",
        "predict base scans/1.png --pages --picture scans/found.png",
        "predict base scans --pages --format alto -o scans/alto",
    ):
        crnn(*command.split(), cwd=tmp_path)
        assert texts(crnn, "base", tmp_path, "--pages") == read, command


def test_a_book_that_got_shorter_leaves_no_page_behind(crnn, tmp_path):
    for pages, names in [
        (3, ["a.0001", "a.0002", "a.0003"]),
        (2, ["a.0001", "a.0002"]),
        (1, ["a"]),
        (2, ["a.0001", "a.0002"]),
    ]:
        book = save_book(tmp_path / "a.pdf", [plain(i) for i in range(pages)], resolution=150)
        crnn("predict", "base", book, "--format", "alto", "-o", tmp_path / "out", "--resume")
        assert visible(tmp_path / "out") == [
            f"{name}.{kind}" for name in names for kind in ("png", "xml")
        ]


def test_xml_that_is_kept_aside_keeps_its_image(crnn, tmp_path):
    for seed, folder in enumerate(["one", "two"]):
        (tmp_path / folder).mkdir()
        plain(seed).save(tmp_path / folder / "1.png")
        crnn("predict", "base", folder, "--pages", "--format", "alto", "-o", "out", cwd=tmp_path)
    scores = evaluate(crnn, "base", tmp_path / "out")
    assert (scores["samples"], scores["cer"]) == (16, 0)


@pytest.mark.parametrize("name", ["a.pdf", "a.tsv"])
def test_a_book_is_not_read_as_one_line(crnn, tmp_path, name):
    book = save_book(tmp_path / "book.tif", [plain(), plain()])
    assert "add --pages" in crnn("predict", "base", book, "-o", tmp_path / name, code=1).stderr
