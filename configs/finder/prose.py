"""Layouts of running text: books, newspapers, manuscripts, lists and title pages."""

from dataclasses import replace

import numpy as np
from pictures import any_picture, halftone, ornament
from PIL import Image
from sheet import Box, Sheet
from type_case import ALPHABETS, Style, TypeCase

PRINT = "serif serif serif serif sans sans italic blackletter slavonic typewriter"


def heading_style(case: TypeCase, body: Style, factor: float) -> Style:
    rng = case.rng
    style = case.style(PRINT, body.em * factor) if rng.random() < 0.5 else body.scaled(factor)
    is_spaced = case.script in ALPHABETS and rng.random() < 0.3
    spacing = rng.uniform(0.08, 0.55) if is_spaced else 0
    loose = rng.choice([0, rng.uniform(0, 0.7)])
    return replace(style, capitals=rng.random() < 0.5, spacing=spacing, loose=loose, ink=body.ink)


def drop_capital(sheet: Sheet, case: TypeCase, x: float, y: float, style: Style) -> float:
    """It is a line of its own. Gives the x at which the lines beside it start."""
    letters = [word[0].upper() for word in case.words(3, style) if word[0].isalpha()]
    end = sheet.write([letter for letter in letters if style.has(letter)][:1], x, y, style)
    return end + sheet.rng.uniform(0.04, 0.15) * style.em


def paragraphs(
    sheet: Sheet, case: TypeCase, box: Box, style: Style, leading: float, justified: bool
) -> None:
    rng, (left, y, right, bottom) = sheet.rng, box
    indent, pause = rng.choice([0, 1, 1.5, 3, -1.5]) * style.em, rng.choice([0, 0, 0, 0.5, 1])
    mean_lines, remaining = rng.choice([2, 5, 10, 20]), 0
    has_drop_capitals = case.script in ALPHABETS and rng.random() < 0.25
    beside_capital: list[float] = []
    # Speech and the items of a list open with a sign, which belongs to the line.
    opener = rng.choice("————––-•••*«") if rng.random() < 0.45 else ""
    if opener and rng.random() < 0.6:
        mean_lines = 1
    while (y := y + leading * style.em) < bottom:
        starts = remaining == 0
        if starts and rng.random() < 0.12:
            heading = heading_style(case, style, rng.uniform(0.9, 1.6))
            y += heading.em * rng.uniform(0.4, 1.2)
            if y < bottom:
                sheet.aligned(
                    case.phrase(4, heading), left, right, y, heading, rng.choice([0, 0.5])
                )
            y += style.em * rng.uniform(0.1, 0.8)
            continue
        if (
            starts
            and rng.random() < 0.05
            and y + (height := rng.uniform(4, 14) * style.em) < bottom
        ):
            sheet.paste(any_picture(rng, right - left, height), left, y - style.em / 2)
            y += height
            continue
        remaining = (remaining or 1 + int(rng.expovariate(1 / mean_lines))) - 1
        if starts and has_drop_capitals and remaining >= 3 and right - left > 14 * style.em:
            below = min(remaining - 1, rng.choice([1, 1, 2, 2, 3, 4]))
            capital = style.scaled((below * leading + 0.7) / 0.7)
            foot = y + below * leading * style.em
            if foot < bottom:
                beside_capital = [drop_capital(sheet, case, left, foot, capital)] * (below + 1)
        start = left + (max(0, indent) if starts else max(0, -indent))
        start = beside_capital.pop() if beside_capital else start
        room = (right - start) * (rng.uniform(0.06, 1) if remaining == 0 else 1)
        words = case.words(int(room / style.em / 1.6) + 2, style)
        if starts and opener and style.has(opener) and rng.random() < 0.7:
            words.insert(0, opener)
        words = style.fitting(words, room)
        gap = style.space
        if justified and remaining and len(words) > 1:
            gap = min(1.7 * style.em, gap + (room - style.width_of(words)) / (len(words) - 1))
        sheet.write(words, start, y, style, gap)
        y += pause * style.em * (remaining == 0)


def margin_notes(sheet: Sheet, case: TypeCase, box: Box, style: Style) -> None:
    left, y, right, bottom = box
    while (y := y + sheet.rng.uniform(1, 12) * style.em) < bottom:
        end = min(bottom, y + sheet.rng.uniform(1.5, 7) * style.em)
        paragraphs(sheet, case, (left, y, right, end), style, 1.15, False)
        y = end


def book(case: TypeCase, kinds: str = PRINT) -> Sheet:
    rng = case.rng
    style = case.style(kinds, rng.uniform(17, 26))
    style = replace(style, marked=rng.choice([0.004] * 7 + [0.3]))
    em, leading = (
        style.em,
        rng.choice([rng.uniform(1, 1.35), rng.uniform(1.15, 1.6), rng.uniform(1.2, 2.4)]),
    )
    leading += 0.2 * (case.script not in ALPHABETS)
    sheet = Sheet(
        rng, int(em * rng.uniform(26, 52)), int(em * rng.uniform(28, 52)), case.right_to_left
    )
    left, right = em * rng.uniform(1, 5), sheet.width - em * rng.uniform(1, 5)
    top, bottom = em * rng.uniform(3.5, 6), sheet.height - em * rng.uniform(3, 6)
    if rng.random() < 0.3:
        notes, gap = em * rng.uniform(4, 8), em * rng.uniform(0.7, 2)
        if rng.random() < 0.5:
            box, left = (left, top, left + notes, bottom), left + notes + gap
        else:
            box, right = (right - notes, top, right, bottom), right - notes - gap
        margin_notes(sheet, case, box, style.scaled(rng.uniform(0.65, 0.95)))
    elif rng.random() < 0.35 and left > 2.5 * em:
        note = case.style(kinds, min(em * rng.uniform(0.6, 1.7), left / 2.2))
        sheet.write_upwards(case.phrase(7, note), rng.uniform(0, left - 2.1 * note.em), note)
    head = heading_style(case, style, rng.uniform(0.7, 1))
    sheet.aligned(case.phrase(3, head), left + 5 * em, right - 5 * em, top - em, head, 0.5)
    number = case.number(style, rng.choice(["#", "#", "##", "###", "— ## —", "( # )", "- # -"]))
    if rng.random() < 0.5:
        sheet.aligned(number, left, right, top - em, style, rng.choice([0, 1]))
    else:
        sheet.aligned(number, left, right, bottom + 2 * em, style, rng.choice([0, 0.5, 1]))
    justified = not style.by_hand and rng.random() < 0.75
    if rng.random() < 0.25:
        notes_top = bottom - rng.uniform(3, 12) * em
        sheet.rule(left, left + rng.uniform(0, right - left), notes_top, style)
        paragraphs(
            sheet, case, (left, notes_top, right, bottom), style.scaled(0.75), 1.15, justified
        )
        bottom = notes_top - em / 2
    paragraphs(sheet, case, (left, top, right, bottom), style, leading, justified)
    return sheet


def manuscript(case: TypeCase) -> Sheet:
    rng, sheet = case.rng, book(case, "handwriting handwriting handwriting handwriting sans")
    if rng.random() < 0.45:
        is_squared, tone = rng.random() < 0.55, rng.randint(130, 215)
        pitch = rng.randint(10, 30) if is_squared else rng.randint(24, 50)
        rules = np.full((sheet.height, sheet.width), 255, np.uint8)
        rules[rng.randrange(pitch) :: pitch] = tone
        if is_squared:
            rules[:, rng.randrange(pitch) :: pitch] = tone
        sheet.image.paste(Image.fromarray(np.minimum(np.asarray(sheet.image), rules)))
    return sheet


def columns(case: TypeCase) -> Sheet:
    rng = case.rng
    style = case.style(PRINT, rng.uniform(16, 22))
    em, count = style.em, rng.choice([2, 2, 2, 3, 3, 4])
    width, gutter = (
        em * rng.uniform(11, 56 / count + 1),
        em * rng.choice([rng.uniform(0.6, 1.2), rng.uniform(0.9, 3)]),
    )
    margin, leading = (
        em * rng.uniform(1, 4),
        rng.uniform(1, 1.4) + 0.25 * (case.script not in ALPHABETS),
    )
    size = int(count * (width + gutter) - gutter + 2 * margin), int(em * rng.uniform(36, 56))
    sheet = Sheet(rng, *size, case.right_to_left)
    y, is_ruled, justified = margin, rng.random() < 0.35, rng.random() < 0.8
    while y < sheet.height - 8 * em:
        if rng.random() < 0.7:
            head = heading_style(case, style, rng.choice([1.3, 2, 2.5, 3.5, 5, 8]))
            if rng.random() < 0.15:
                sheet.rectangle(
                    (margin, y, sheet.width - margin, y + 1.45 * head.em), rng.randint(0, 70)
                )
                head = replace(head, ink=255)
            sheet.aligned(
                case.words(rng.randint(1, 7), head),
                margin + em,
                sheet.width - margin - em,
                y + 1.05 * head.em,
                head,
                0.5,
            )
            y += 1.5 * head.em
        bottom = min(sheet.height - margin, y + em * rng.uniform(10, 60))
        for column in range(count):
            left = margin + column * (width + gutter)
            shift = rng.choice([0, rng.uniform(0, em)])
            paragraphs(
                sheet, case, (left, y + shift, left + width, bottom), style, leading, justified
            )
            if is_ruled and column:
                sheet.rectangle((left - gutter / 2, y, left - gutter / 2, bottom), 0)
        y = bottom + em
        if rng.random() < 0.5:
            sheet.rule(margin, sheet.width - margin, y - em / 3, style)
    return sheet


def word_lists(case: TypeCase) -> Sheet:
    """An index, a glossary or verse. With lines so short, spaces may line up as a gutter does."""
    rng = case.rng
    style = replace(case.style(PRINT + " handwriting", rng.uniform(17, 26)), loose=rng.random() / 2)
    em, count, most = style.em, rng.choice([1, 2, 2, 3, 4]), rng.randint(2, 5)
    width, gutter, margin = (em * rng.uniform(*ems) for ems in [(9, 16), (2, 5), (1, 5)])
    size = int(count * (width + gutter) - gutter + 2 * margin), int(em * rng.uniform(22, 40))
    sheet = Sheet(rng, *size, case.right_to_left)
    pitch, side = em * rng.uniform(1.3, 3), rng.choice([0, 0, 0, 0.5])
    for left in (margin + column * (width + gutter) for column in range(count)):
        for row in range(1, int((sheet.height - 2 * margin) / pitch)):
            words = case.words(rng.randint(1 + (rng.random() < 0.8), most), style)
            sheet.aligned(words, left, left + width, margin + row * pitch, style, side)
    return sheet


def verse(case: TypeCase) -> Sheet:
    """Ragged lines. Some have a number, a date or the like far out beside them."""
    rng = case.rng
    style = case.style(PRINT, rng.uniform(17, 26))
    em = style.em
    size = int(em * rng.uniform(28, 46)), int(em * rng.uniform(24, 40))
    sheet = Sheet(rng, *size, case.right_to_left)
    left, right = em * rng.uniform(5, 9), sheet.width - em * rng.uniform(1, 6)
    pitch, y = em * (rng.uniform(1.15, 1.7) + 0.2 * (case.script not in ALPHABETS)), 2 * em
    every, stanza, indent = rng.choice([2, 4, 5, 5]), rng.choice([4, 6, 99]), rng.choice([0, 2])
    pattern = rng.choice(["#", "##", "##", "###", "###", "####", "(#)", "(#.#)", "#### – ####"])
    small = style.scaled(rng.choice([1, rng.uniform(0.7, 1)]))
    is_before = len(pattern) < 5 and rng.random() < 0.3
    end = right - small.length("0") * len(pattern) - em * rng.uniform(2, 10)
    row = 0
    while (y := y + pitch * (1 + (row % stanza == 0))) < sheet.height - em:
        row += 1
        start = left + indent * em * (row % 2)
        sheet.aligned(case.words(rng.randint(3, 9), style), start, end, y, style, 0)
        if row % every == 0:
            number = [word for part in pattern.split() for word in case.number(small, part)]
            sheet.aligned(number, 0, left - 2 * em if is_before else right, y, small, 1)
    return sheet


def title_page(case: TypeCase) -> Sheet:
    rng = case.rng
    sheet = Sheet(rng, rng.randint(700, 1200), rng.randint(600, 1300), case.right_to_left)
    body, y = case.style(PRINT, 20), rng.uniform(20, 120)
    if rng.random() < 0.25:
        sheet.paste(ornament(rng, sheet.width, sheet.height), 0, 0)
        sheet.rectangle((35, 35, sheet.width - 35, sheet.height - 35), 255)
        y += 35
    while y < sheet.height - 150:
        if rng.random() < 0.15:
            width, height = rng.uniform(50, 500), rng.uniform(20, 250)
            sheet.paste(any_picture(rng, width, height), (sheet.width - width) / 2, y)
            y += height + 10
        style = heading_style(case, body, rng.choice([0.8, 1, 1, 1.3, 1.7, 2.5, 4, 6]))
        for _ in range(rng.choice([1, 1, 2, 4])):
            sheet.aligned(case.phrase(7, style), 45, sheet.width - 45, y + style.em, style, 0.5)
            y += style.em * 1.3
        y += rng.uniform(0, 70)
    return sheet


def plate(case: TypeCase) -> Sheet:
    """A page with hardly any text: blank, dirty, or one large picture."""
    rng = case.rng
    sheet = Sheet(rng, rng.randint(500, 900), rng.randint(600, 1000), case.right_to_left)
    if rng.random() < 0.7:
        draw = rng.choice([halftone, any_picture, any_picture])
        sheet.paste(draw(rng, sheet.width - 40, sheet.height - 110), 20, 20)
    style = case.style(PRINT, 20)
    sheet.aligned(
        case.phrase(5, style), 30, sheet.width - 30, sheet.height - 45, style, rng.random()
    )
    return sheet
