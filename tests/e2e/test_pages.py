"""Lines cut from pages by ALTO and PAGE XML."""

import json
import math
from itertools import groupby

import pytest
from checking import as_seen, findings, listed, picture, report
from PIL import Image, ImageDraw, ImageStat

from page_files import SIZE, alto, box, page
from runs import evaluate, labels


@pytest.fixture
def scan(tmp_path):
    Image.effect_noise(SIZE, 40).save(tmp_path / "scan.png")
    return tmp_path


@pytest.mark.parametrize("write", [alto, page])
def test_a_model_reads_lines_cut_from_a_skewed_and_shrunk_page(
    crnn, model, val_lines, tmp_path, write
):
    def turned(corners):
        cos, sin = math.cos(math.radians(8)), math.sin(math.radians(8))
        around = [(x - 450, y - 350) for x, y in corners]
        return [(2 * (450 + x * cos + y * sin), 2 * (350 - x * sin + y * cos)) for x, y in around]

    sheet, lines, top = Image.new("L", SIZE, 255), [], 80
    for path, label in list(labels(val_lines).items())[:7]:
        with Image.open(path) as image:
            sheet.paste(image, (100, top))
            outline = turned(box(100, top, 99 + image.width, top + image.height - 1))
            lines.append((label, outline, [outline[3], outline[2]]))
            top += image.height
    sheet.rotate(8, Image.Resampling.BICUBIC, fillcolor=255).save(tmp_path / "scan.png")
    (tmp_path / "xml").mkdir()
    (tmp_path / "xml/1.xml").write_text(write(lines, (1800, 1400)))

    assert listed(crnn, tmp_path) == {f"scan.png#l{i}": line[0] for i, line in enumerate(lines)}
    assert evaluate(crnn, model, tmp_path)["cer"] < 0.15


def test_what_lies_outside_the_polygon_becomes_paper(crnn, tmp_path):
    sheet = Image.new("L", SIZE, 200)
    ImageDraw.Draw(sheet).rectangle((110, 0, 199, 14), fill=0)
    ImageDraw.Draw(sheet).rectangle((10, 0, 19, 31), fill=0)
    sheet.save(tmp_path / "scan.png")
    notched = [(0, 0), (100, 0), (100, 16), (199, 16), (199, 31), (0, 31)]
    (tmp_path / "1.xml").write_text(page([("a", notched, [])]))
    seen = as_seen(crnn, tmp_path, tmp_path / "seen.png")
    assert ImageStat.Stat(seen.crop((10, 0, 20, 32))).extrema == [(0, 0)]
    assert ImageStat.Stat(seen.crop((20, 0, 200, 32))).extrema == [(200, 200)]


def test_alto_with_boxes_hyphens_and_a_declared_encoding(crnn, scan):
    line = (
        '<TextLine ID="x" HPOS="5" VPOS="9" WIDTH="300" HEIGHT="40"><String CONTENT="déjà"/>'
        '<String CONTENT="&lt;vu"/><HYP CONTENT="-"/></TextLine>'
    )
    text = '<?xml version="1.0" encoding="ISO-8859-1"?>' + alto([]).replace("\n", line)
    (scan / "1.xml").write_text(text, encoding="latin-1")
    assert listed(crnn, scan) == {"scan.png#x": "déjà <vu-"}


def test_faulty_lines_and_pages_are_named_and_the_rest_is_used(crnn, scan):
    good = box(0, 0, 300, 40)
    lines = [("ok", good, []), ("", good, []), ("far", box(950, 0, 990, 40), []), ("none", [], [])]
    files = {
        "1.xml": alto(lines),
        "cut.xml": alto(lines)[:-30],
        "deep.xml": "<alto>" + "<a>" * 100_000 + "</a>" * 100_000 + "</alto>",
        "entity.xml": '<!DOCTYPE alto [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + alto(lines),
        "turned.xml": alto([("other", box(0, 500, 300, 540), [])], (700, 900)),
    }
    for name, text in files.items():
        (scan / name).write_text(text)
    result = report(crnn, scan)
    reasons = {
        (row["file"].split("/")[-1], row["line"]): row["reason"] for row in result["rejected"]
    }
    expected = {
        ("1.xml", 3): "empty",
        ("1.xml", 4): "not on the page",
        ("1.xml", 5): "no polygon",
        ("cut.xml", 6): "not valid XML",
        ("deep.xml", 1): "nested over 100",
        ("entity.xml", 1): "entities",
        ("turned.xml", 2): "page of 700x900",
    }
    assert result["samples"] == 1 and reasons.keys() == expected.keys()
    assert all(cause in reasons[place] for place, cause in expected.items())


@pytest.mark.parametrize(("images", "found"), [("jpg", True), ("TIFF", True), ("book2", False)])
def test_the_image_may_be_in_a_neighbouring_folder_of_images(crnn, scan, images, found):
    for folder in (images, "alto"):
        (scan / folder).mkdir()
    (scan / "scan.png").rename(scan / images / "scan.png")
    (scan / "alto/1.xml").write_text(alto([("ab", box(10, 10, 400, 50), [])]))
    crnn("lines", scan / "alto", "--out", scan / ".cut", code=0 if found else 1)
    assert list(labels(scan / ".cut").values()) == ["ab"] * found
    if found:
        assert list(listed(crnn, scan)) == [f"{images}/scan.png#l0"]


@pytest.mark.parametrize("folders", [("alto", "jpg"), ("jpg", "alto"), ("alto", "copy", "jpg")])
def test_a_page_that_several_folders_share_is_cut_once(crnn, scan, folders):
    for folder in folders:
        (scan / folder).mkdir()
        if folder != "jpg":
            (scan / folder / "1.xml").write_text(alto([("ab", box(10, 10, 400, 50), [])]))
    (scan / "scan.png").rename(scan / "jpg/scan.png")
    crnn("lines", *folders, "--out", "cut", cwd=scan)
    assert labels(scan / "cut") == {scan / "cut/1_001.png": "ab"}
    assert len((scan / "cut/.pages").read_text().splitlines()) == 1
    # A file that is named is always read.
    crnn("lines", *folders, "jpg/scan.png", "--out", "named", cwd=scan)
    assert len((scan / "named/.pages").read_text().splitlines()) > 1


@pytest.mark.parametrize(
    "folders", [["."], ["alto", "more", "jpg"], ["jpg/", "./more", "alto"], [".", "jpg", "./"]]
)
def test_a_book_that_is_spread_over_folders_keeps_its_order(crnn, scan, folders):
    for folder in ("alto", "jpg", "more"):
        (scan / folder).mkdir()
    (scan / "scan.png").unlink()
    expected = ["more/p1.xml", "jpg/p2.png", "alto/p3.xml", "jpg/p9.png", "alto/p10.xml"]
    for number, file in enumerate(scan / name for name in expected):
        sheet = Image.new("L", SIZE, 255)
        ImageDraw.Draw(sheet).text((20, 15), f"This is page {number} of the book", font_size=30)
        sheet.save(scan / "jpg" / f"{file.stem}.png")
        if file.suffix == ".xml":
            marked = alto([("ab", box(10, 10, 400, 50), [])])
            file.write_text(marked.replace("scan.png", f"{file.stem}.png"))
    crnn("predict", "base", "--pages", *folders, "-o", ".pages.jsonl", cwd=scan)
    records = map(json.loads, (scan / ".pages.jsonl").read_text().splitlines())
    paths = [scan / path for path, _ in groupby(record["path"] for record in records)]
    assert paths == [scan / name for name in expected]


def test_xml_that_marks_no_lines_is_named(crnn, scan):
    (scan / "1.xml").write_text(alto([]))
    assert "1.xml marks no lines" in crnn("predict", "base", "--pages", scan).stderr


def test_a_sliver_of_an_outline_is_found(crnn, scan):
    heights = {100: 50, 200: 44, 300: 9, 400: 30}
    lines = [("ab", box(50, top, 700, top + height), []) for top, height in heights.items()]
    (scan / "1.xml").write_text(alto(lines))
    result = report(crnn, scan, "--report", scan / "lines.html")
    (sliver,) = [finding for finding in result["findings"] if finding["kind"] == "sliver_outline"]
    assert sliver["detail"].endswith("#l2") and sliver["line"] == 4
    assert "Doubtful outlines: 1 of 1" in (scan / "lines.html").read_text()


def test_a_hyphen_that_is_also_marked_is_read_once(crnn, scan):
    text = alto([("mill po-", box(0, 0, 300, 40), [])])
    (scan / "1.xml").write_text(text.replace("</TextLine>", '<HYP CONTENT="-"/></TextLine>'))
    assert listed(crnn, scan) == {"scan.png#l0": "mill po-"}


def test_ocr_output_is_no_ground_truth_beside_corrected_lines(crnn, scan):
    (scan / "1.xml").write_text(page([("ocr", box(0, 0, 300, 40), [])]))
    corrected = page([("truth", box(0, 100, 300, 140), [])]).replace('index="1"', 'index="0"')
    (scan / "2.xml").write_text(corrected.replace('"l0"', '"l9"'))
    (rejected,) = report(crnn, scan)["rejected"]
    assert rejected["kind"] == "uncorrected text" and rejected["file"].endswith("1.xml")
    assert list(listed(crnn, scan, "data.text_index=1").values()) == ["ocr", "truth"]


@pytest.mark.parametrize("angle", [90, -90, 180])
@pytest.mark.parametrize("write", [alto, page])
def test_a_line_is_turned_as_its_region_says(crnn, tmp_path, write, angle):
    line = picture(size=(96, 32), seed=1)
    sheet, stored = Image.new("L", SIZE), line.rotate(angle, expand=True)
    sheet.paste(stored, (50, 50))
    sheet.save(tmp_path / "scan.png")
    text = write([("ab", box(50, 50, 49 + stored.width, 49 + stored.height), [])])
    (tmp_path / "1.xml").write_text(text)
    assert bool(findings(report(crnn, tmp_path), "upright_image")) == (angle != 180)
    text = text.replace("<TextBlock", f'<TextBlock ROTATION="{angle}"')
    text = text.replace("<pc:TextRegion", f'<pc:TextRegion readingOrientation="{angle}"')
    (tmp_path / "1.xml").write_text(text)
    seen = as_seen(crnn, tmp_path, tmp_path / "seen.png")
    assert seen.crop((0, 0, 96, 32)).tobytes() == line.tobytes()


def test_an_outline_that_misses_its_baseline_is_found(crnn, scan):
    lines = [
        ("ab", box(0, top, 300, top + 40), [(0, y), (300, y)]) for top, y in [(0, 42), (100, 175)]
    ]
    (scan / "1.xml").write_text(page(lines))
    assert [finding["line"] for finding in findings(report(crnn, scan), "baseline_outside")] == [3]
