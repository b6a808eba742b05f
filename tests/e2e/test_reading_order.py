"""The order of lines on pages that are neither plain columns nor plain tables."""

import pytest

from page_files import error_rate
from printed_pages import PITCH, Sheet


def hanging(labels, indent):
    sheet, y = Sheet(size=(1300, 800)), 80
    for label, count in zip(labels, (3, 2, 4, 3), strict=True):
        sheet.line(label, 60, y)
        sheet.column(60 + indent, y, 900, count)
        y += PITCH * count + 16
    return sheet


def stacked_articles():
    """Each headline covers two of its three columns."""
    sheet = Sheet(size=(1800, 900))
    for y, headline in [(100, "The river rises again"), (520, "Winter comes early")]:
        sheet.line(headline, 60, y, 64)
        for column in range(3):
            sheet.column(60 + 570 * column, y + 80, 520, 5)
    return sheet


def wrapped_table():
    sheet, y = Sheet(size=(1600, 900)), 80
    for counts in [(2, 5, 3), (4, 2, 1), (3, 3, 5)]:
        for column, count in enumerate(counts):
            sheet.column(60 + 510 * column, y, 440, count)
        y += PITCH * max(counts) + 22
    return sheet


def messages():
    sheet = Sheet(size=(1300, 800))
    for i in range(4):
        sheet.column(60 if i % 2 else 720, 80 + 180 * i, 520, 2)
    return sheet


def headings_in_columns():
    """They are short and level with the next column's lines, as labels are."""
    sheet = Sheet(size=(1400, 900))
    for y, heading in [(80, "Method"), (80 + 8 * PITCH, "Results")]:
        sheet.line(heading, 80, y)
        sheet.column(80, y + 2 * PITCH, 580, 4)
    return sheet.column(720, 80, 600, 14)


def notes_in_the_margin():
    """They are level with the text's lines, and must not be shuffled into them."""
    sheet = Sheet(size=(1400, 800))
    sheet.column(60, 80 + PITCH, 220, 3).column(60, 80 + 8 * PITCH, 220, 3)
    return sheet.column(340, 80, 980, 13)


LAYOUTS = {
    "clauses": lambda: hanging(["12.", "13.", "14.", "15."], 120),
    "speakers": lambda: hanging(["Anna:", "Robert:", "Anna:", "Robert:"], 220),
    "stacked articles": stacked_articles,
    "wrapped table": wrapped_table,
    "messages": messages,
    "headings in columns": headings_in_columns,
    "notes in the margin": notes_in_the_margin,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_as_a_person_reads_it(crnn, tmp_path, layout):
    sheet = LAYOUTS[layout]()
    text = crnn("predict", "base", sheet.save(tmp_path / "a.png"), "--pages").stdout
    # Labels are so short that moving them all costs only 3%.
    assert error_rate(sheet, text) < 0.015
