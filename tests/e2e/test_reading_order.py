"""The order of lines on pages that are neither plain columns nor plain tables."""

import numpy as np
import pytest
from PIL import Image

from page_files import error_rate
from printed_pages import PITCH, Sheet, font, plain
from runs import predict


def hanging(labels, indent):
    sheet, y = Sheet(size=(1300, 800)), 80
    for label, count in zip(labels, (3, 2, 4, 3), strict=True):
        sheet.line(label, 60, y)
        sheet.column(60 + indent, y, 900, count)
        y += PITCH * count + 16
    return sheet


def clauses_in_a_tight_crop():
    sheet = Sheet(size=(1100, 1100))
    for i in range(6):
        y = 60 + (3 * PITCH + 16) * i
        sheet.line(f"{12 + i}.", 2, y)
        sheet.column(120, y, 900, 3)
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


def short_speeches():
    """Most speakers follow each other as closely as the lines of a note in the margin do."""
    sheet, y = Sheet(size=(1300, 800)), 80
    for i, count in enumerate([1, 1, 3, 1, 1, 2, 1, 1]):
        sheet.line("Robert:" if i % 2 else "Anna:", 60, y)
        sheet.column(280, y, 900, count - 1).column(280, y + PITCH * (count - 1), 550, 1)
        y += PITCH * count + 8
    return sheet


def head_over_a_short_heading():
    """The running head has only the right column directly under it."""
    sheet = Sheet(size=(1400, 800))
    sheet.line("212", 80, 80)
    sheet.line("A journal of rural history", 500, 80)
    sheet.line("Method", 80, 140)
    return sheet.column(80, 140 + PITCH, 580, 11).column(720, 140, 600, 12)


def footnotes_under_the_longer_column():
    sheet = Sheet(size=(1800, 800)).column(60, 80, 520, 9)
    sheet.column(630, 80, 520, 8).column(1200, 80, 520, 8)
    return sheet.column(60, 80 + 9 * PITCH, 1660, 5)


def guide_words():
    sheet = Sheet(size=(1400, 800))
    sheet.line("abacus", 80, 80)
    sheet.line("37", 675, 80)
    sheet.line("accord", 1320 - font(28).getlength("accord"), 80)
    return sheet.column(80, 140, 580, 12).column(730, 140, 595, 12)


def drop_capital():
    sheet = Sheet(size=(1100, 500))
    sheet.line("B", 80, 100 + PITCH, 92)
    return sheet.column(155, 100, 865, 2).column(80, 100 + 2 * PITCH, 940, 5)


def dates_beside_headings():
    sheet = Sheet(size=(1300, 900))
    for i in range(4):
        y = 80 + 4 * PITCH * i
        sheet.line("Clerk of the works", 80, y)
        sheet.line(f"{1910 + 7 * i}", 1140, y)
        sheet.column(80, y + PITCH, 900, 1).column(80, y + 2 * PITCH, 1140, 2)
    return sheet


def numbered_verse():
    sheet = Sheet(size=(1100, 900))
    for i in range(1, 17):
        sheet.column(80, 40 + PITCH * i, 480 + 60 * (i % 3), 1)
        if i % 5 == 0:
            sheet.line(f"{100 + i}", 950, 40 + PITCH * i)
    return sheet


def table_in_a_column():
    sheet = Sheet(size=(1400, 1000)).column(80, 80, 580, 4)
    for row, name in enumerate(["Parish", "Ashby", "Burton", "Clifton"]):
        for column, cell in enumerate([name, f"{12 + row}.4", f"({31 + row}.5)"]):
            sheet.line(cell, 90 + 230 * column, 330 + PITCH * row)
    return sheet.column(80, 330 + 3 * PITCH + 78, 580, 6).column(720, 80, 600, 18)


def headline_just_over_the_gutter():
    sheet = Sheet(size=(1300, 900))
    for y in (80, 80 + 8 * PITCH):
        sheet.line("The harvest is very late again", 60, y, 42)
        sheet.column(60, y + 60, 580, 6).column(665, y + 60, 580, 6)
    return sheet


def spread():
    sheet = Sheet(size=(1700, 800))
    for x, number, head in [(80, "124", "Rural history"), (940, "Old rivers", "125")]:
        sheet.line(number, x, 80)
        sheet.line(head, x + 680 - font(28).getlength(head), 80)
        sheet.column(x, 180, 680, 12)
    return sheet


LAYOUTS = {
    "dates beside headings": dates_beside_headings,
    "numbered verse": numbered_verse,
    "table in a column": table_in_a_column,
    "headline just over the gutter": headline_just_over_the_gutter,
    "spread": spread,
    "short speeches": short_speeches,
    "head over a short heading": head_over_a_short_heading,
    "footnotes under the longer column": footnotes_under_the_longer_column,
    "guide words": guide_words,
    "drop capital": drop_capital,
    "clauses": lambda: hanging(["12.", "13.", "14.", "15."], 120),
    "clauses in a tight crop": clauses_in_a_tight_crop,
    "speakers": lambda: hanging(["Anna:", "Robert:", "Anna:", "Robert:"], 220),
    "stacked articles": stacked_articles,
    "wrapped table": wrapped_table,
    "messages": messages,
    "headings in columns": headings_in_columns,
    "notes in the margin": notes_in_the_margin,
}


def place_among(rows, box):
    """The index of the smallest found line that holds the box's centre."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    boxes = enumerate(row["box"] for row in rows)
    return min((w * h, i) for i, (u, v, w, h) in boxes if u < x < u + w and v < y < v + h)[1]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_as_a_person_reads_it(crnn, tmp_path, layout):
    sheet = LAYOUTS[layout]()
    rows = predict(crnn, "base", sheet.save(tmp_path / "a.png"), "--pages")
    assert error_rate(sheet, " ".join(row["text"] for row in rows)) < 0.015
    places = [place_among(rows, box) for _, box in sheet.lines]
    assert places == sorted(places)


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_edge_of_a_facing_page_comes_last(crnn, tmp_path, side):
    own, facing = (np.asarray(plain(seed).image) for seed in (1, 2))
    parts = [facing[:, 660:], own] if side == "left" else [own, facing[:, :220]]
    Image.fromarray(np.hstack(parts)).save(tmp_path / "a.png")
    first_block = crnn("predict", "base", tmp_path / "a.png", "--pages").stdout.split("\n\n")[0]
    assert error_rate(plain(), first_block) < 0.015


def test_prices_at_the_edge_of_a_tight_crop_stay_in_their_rows(crnn, tmp_path):
    sheet = Sheet(size=(900, 420))
    for i, width in enumerate([600, 350, 500, 250, 400, 650, 300]):
        sheet.column(4, 60 + PITCH * i, width, 1).line(f"{12 + 7 * i}.40", 817, 60 + PITCH * i)
    text = crnn("predict", "base", sheet.save(tmp_path / "a.png"), "--pages").stdout
    assert [line.count("\t") for line in text.splitlines()] == [1] * 7


def counts():
    sheet = Sheet(size=(1500, 800))
    sheet.line("Buildings of each kind in the parishes of the valley", 100, 80)
    for row in range(12):
        sheet.line("Ashby", 100, 140 + PITCH * row)
        for column in range(4):
            sheet.line(str(2 + (row + column) % 7), 450 + 300 * column, 140 + PITCH * row)
    return sheet


@pytest.mark.parametrize("degrees", [-4, 3])
def test_the_rows_of_a_tilted_table_stay_whole(crnn, tmp_path, degrees):
    text = crnn("predict", "base", counts().save(tmp_path / "a.png", degrees), "--pages").stdout
    assert [line.count("\t") for line in text.splitlines() if line] == [0] + [4] * 12


def test_a_cell_that_is_read_as_empty_keeps_its_place(crnn, tmp_path):
    scan = counts().save(tmp_path / "a.png")
    text = crnn("predict", "base", scan, "--pages", "--allow", "Ashby5678").stdout
    rows = [line.split("\t") for line in text.splitlines() if line.startswith("Ashby")]
    assert "" in rows[0] and rows[0][4] == "5"
