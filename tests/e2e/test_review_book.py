"""The whole road in Chromium: ten bare pages of a real hand become a corrected PDF.

With `pytest -s`, it prints the keystrokes and the CER of the other pages.
"""

import math
import shutil
import unicodedata
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from page_files import pdf_text
from reviewing import Review
from runs import evaluate

LABELS = 50


def true_lines(xml):
    """Each line's text, and the two ends of its baseline."""
    lines = []
    for line in ElementTree.parse(xml).iterfind(".//{*}TextLine"):
        text = " ".join(word.get("CONTENT") for word in line.iterfind("{*}String"))
        points = [float(value) for value in line.get("BASELINE").replace(",", " ").split()]
        lines.append(
            (unicodedata.normalize("NFC", " ".join(text.split())), points[:2], points[-2:])
        )
    return [line for line in lines if line[0]]


def is_same(row, line):
    """The ends of the row are within a line's height of the true ones, or twice that across."""
    (x0, y0), (x1, y1) = row["ends"]
    height = max(row["outline"][1::2]) - min(row["outline"][1::2]) - abs(y1 - y0)
    return all(
        abs(x - true[0]) < 2 * height and abs(y - true[1]) < height / 2
        for (x, y), true in zip([(x0, y0), (x1, y1)], line[1:], strict=True)
    )


def paired(rows, truth):
    """The row of each true line, or None. No row serves two lines."""
    free, pairs = list(rows), []
    for line in truth:
        same = [row for row in free if is_same(row, line)]
        pairs.append(min(same, key=lambda row: math.dist(row["ends"][0], line[1]), default=None))
        free = [row for row in free if row is not pairs[-1]]
    return pairs


def open_row(tab, review, page, row):
    if tab["pages"].input_value() != str(page):  # Enter on a page's last line turns the page.
        tab["pages"].select_option(str(page))
        tab.settle()
    numbers = [other["number"] for other in review.ask(f"page/{page}")["lines"]]
    tab["rows"].locator("li button").nth(numbers.index(row["number"])).click()
    tab.settle()


def mend_outlines(tab, review, page, truth):
    """Deletes the lines that are wrong, draws those that are missing, and counts the changes."""
    rows = review.ask(f"page/{page}")["lines"]
    pairs = paired(rows, truth)
    wrong = [row for row in rows if row not in pairs]
    missing = [line for line, row in zip(truth, pairs, strict=True) if row is None]
    for row in wrong:
        open_row(tab, review, page, row)
        tab.click("delete")
    for _, start, end in missing:
        tab["viewer"].focus()
        tab.press("0")
        tab.click("draw")
        tab.drag(start, end)
    return len(wrong) + len(missing)


def type_label(tab, text):
    """Types the whole line unless the field is right, and counts the keys."""
    tab["text"].focus()
    field, keys = tab.shown()[1], 1
    if field != text:
        if field:
            tab.page.keyboard.press("Control+a")
        tab.page.keyboard.type(text)
        keys += len(text) + bool(field)
    tab.press("Enter")
    return keys


@pytest.mark.full
def test_ten_bare_pages_become_a_book_with_the_typed_words(crnn, real_data, open_tab, tmp_path):
    files = sorted((real_data / "peraire/train").glob("*.xml"))[:10]
    (tmp_path / "scans").mkdir()
    for number, xml in enumerate(files):
        shutil.copy(xml.with_suffix(".jpg"), tmp_path / f"scans/{number}.jpg")
    typed, keys, changes = [], 0, 0
    with Review("base", "scans", "--pages", cwd=tmp_path) as review:
        review.wait_until_ranked()
        tab = open_tab(review)
        for page, xml in enumerate(files):
            tab["pages"].select_option(str(page))
            tab.settle()
            truth = true_lines(xml)
            changes += mend_outlines(tab, review, page, truth)
            rows = review.ask(f"page/{page}")["lines"]
            for line, row in zip(truth[: LABELS - len(typed)], paired(rows, truth), strict=False):
                open_row(tab, review, page, row)
                keys += type_label(tab, line[0])
                typed.append((page, line[0]))
        assert review.ask("state")["accepted"] == len(typed) == LABELS

        tab.click("train")
        expect(tab["training"]).to_contain_text("Now reading with", timeout=600_000)
        model = tmp_path / review.ask("state")["training"]["model"]
        tab["format"].select_option("pdf")
        tab.click("export")
        with tab.page.expect_download(timeout=120_000) as download:
            tab["download"].click()
        download.value.save_as(tmp_path / "book.pdf")

    pages = pdf_text(tmp_path / "book.pdf", "-layout").split("\f")[:-1]
    assert len(pages) == len(files)
    for page, text in typed:
        assert set(text.split()) <= set(pages[page].split()), text

    (tmp_path / "others").mkdir()
    others = files[typed[-1][0] + 1 :]
    for file in [*others, *(xml.with_suffix(".jpg") for xml in others)]:
        shutil.copy(file, tmp_path / "others")
    before, after = (evaluate(crnn, name, tmp_path / "others")["cer"] for name in ("base", model))
    characters = sum(len(text) for _, text in typed)
    print(f"\n{changes} outline changes; {keys} keys for {characters} characters")
    print(f"CER of the other {len(others)} pages: {before:.1%} before, and {after:.1%} after")
    assert after < 0.8 * before
