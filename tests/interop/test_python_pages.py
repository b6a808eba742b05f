"""Pages and PDFs from Python, against `crnn predict`."""

import multiprocessing
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from page_files import error_rate, pdf_text, save_book
from printed_pages import Sheet, plain, two_columns
from runs import predict


@pytest.fixture(scope="module")
def reader(package):
    return package.Reader("base")


def test_a_page_that_is_said_to_be_upright_is_not_turned(reader):
    sheet = plain()
    image = sheet.image.rotate(180)
    assert error_rate(sheet, reader.read_page(image).text) < 0.02
    assert error_rate(sheet, reader.read_page(image, upright=True).text) > 0.5


def test_a_page_has_the_programs_lines_words_and_boxes(crnn, reader, tmp_path):
    sheet = two_columns()
    scan = sheet.save(tmp_path / "scan.png", degrees=2)
    page = reader.read_page(scan)
    assert (
        error_rate(sheet, page.text) < 0.02 and (page.width, page.height) == Image.open(scan).size
    )
    assert page.text + "\n" == crnn("predict", "base", scan, "--pages").stdout
    for line, row in zip(page.lines, predict(crnn, "base", scan, "--pages"), strict=True):
        assert (line.text, line.confidence, list(line.box)) == (
            row["text"],
            row["confidence"],
            row["box"],
        )
        assert [(w.text, list(w.box)) for w in line.words] == [
            (w["text"], w["box"]) for w in row["words"]
        ]
        assert all(line.box.y < y < line.box.y + line.box.height for _, y in line.baseline)
    image = Image.open(scan)
    assert [*reader.read_pages([scan.read_bytes(), image, np.array(image)])] == [page] * 3


@pytest.mark.parametrize("form", ["txt", "alto", "page", "hocr", "jsonl", "csv", "tsv", "pdf"])
def test_saving_gives_the_programs_file(crnn, reader, tmp_path, form):
    scan = plain().save(tmp_path / "scan.jpg")
    name = {"alto": "xml", "page": "xml"}.get(form, form)
    crnn("predict", "base", scan, "--pages", "--format", form, "-o", tmp_path / f"theirs.{name}")
    pickle.loads(pickle.dumps(reader.read_page(scan))).save(tmp_path / f"ours.{name}", form)
    assert (tmp_path / f"ours.{name}").read_bytes() == (tmp_path / f"theirs.{name}").read_bytes()


@pytest.mark.parametrize("name", ["book.pdf", "book.tif"])
def test_a_book_is_read_in_order_and_saved_whole_or_in_part(crnn, package, reader, tmp_path, name):
    sheets = [plain(seed) for seed in range(5)]
    book = save_book(tmp_path / name, sheets, resolution=200)
    pages = list(reader.read_pages(book))
    assert [page.number for page in pages] == [1, 2, 3, 4, 5]
    assert all(error_rate(s, page.text) < 0.02 for s, page in zip(sheets, pages, strict=True))
    assert list(reader.read_pages(book.read_bytes())) == pages
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(pages[3].save, (tmp_path / "4.xml",))
    assert crnn("predict", "base", tmp_path / "4.xml").stdout.split() == pages[3].text.split()

    extra = reader.read_page(np.array(plain(9).image))
    for chosen in ([*pages, extra], [pages[4], pages[1]]):
        package.save_pages(chosen, tmp_path / "out.pdf")
        *texts, _ = pdf_text(tmp_path / "out.pdf").split("\f")
        assert [text.split() for text in texts] == [page.text.split() for page in chosen]
    with pytest.raises(package.Error, match="5 pages\n  use read_pages"):
        reader.read_page(book)
    with pytest.raises(package.Error, match="read_pages"):
        reader.read(book)


def test_saving_loses_nothing(package, reader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scan, book = plain().save(tmp_path / "scan.png"), plain().save(tmp_path / "book.pdf")
    page = reader.read_page("scan.png")
    monkeypatch.chdir("/")
    for _ in range(2):
        page.save(tmp_path / "a.txt")
    assert [file.name for file in tmp_path.glob("*.txt")] == ["a.txt"]
    (tmp_path / "a.txt").write_text("corrected by hand")
    page.save(tmp_path / "a.txt")
    assert (tmp_path / "a.earlier-1.txt").read_text() == "corrected by hand"

    for work, cause in [
        (lambda: reader.read_page(book).save(book), "replace one of the inputs"),
        (lambda: reader.read_page(book).save(tmp_path / "scan.xml"), "would replace a file"),
        (lambda: page.save(tmp_path / "a.doc"), "names no format"),
        (lambda: package.save_pages([page, page], tmp_path / "a.xml"), "holds one page"),
        (lambda: reader.read_page(book.read_bytes()[:300]), "^image: the PDF is damaged"),
        (lambda: plain(2).save(scan) and page.save(tmp_path / "a.pdf"), "has changed"),
    ]:
        with pytest.raises(package.Error, match=cause):
            work()
    assert not [*tmp_path.glob("*.xml"), *tmp_path.glob("a.pdf")]


def test_a_page_is_no_line_but_a_large_word_is(package, reader):
    with pytest.raises(package.Error, match="8 lines.*\n  use read_page"):
        reader.read(plain().image)
    sign = Sheet(size=(1100, 600))
    sign.line("people", 60, 380, 280)
    assert reader.read(sign.image).text == "people"


def test_a_notebook_shows_text_as_text(reader):
    sheet = Sheet(size=(900, 300))
    sheet.line("when an old <b> book & its shelf", 50, 100)
    page = reader.read_page(sheet.image)
    root = ElementTree.fromstring(page._repr_html_())
    assert (
        "<" in page.text and root.findtext("pre") == root.findtext(".//polygon/title") == page.text
    )
