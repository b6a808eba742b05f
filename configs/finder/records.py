"""Layouts that go row by row: tables, receipts, forms, contents and screens."""

from dataclasses import replace

from pictures import any_picture, bar_code
from prose import PRINT, heading_style, paragraphs
from sheet import Box, Sheet
from type_case import ALPHABETS, NUMBERS, Style, TypeCase

OFFICE = "sans sans sans serif serif typewriter"
# A sign is a few pixels at a line's end, and losing it changes the number.
SIGNED = ["-#.#", "-#.#", "-##", "−#.##", "–##.#", "+#.#", "(##.#)", "<#.##", ".##", "#.#*", "##-"]


def draw_table(sheet: Sheet, case: TypeCase, box: Box, style: Style) -> None:
    rng, em, (left, y, right, bottom) = sheet.rng, style.em, box
    edges = [left]
    patterns: list[str] = []
    while edges[-1] < right - 4 * em:
        pattern = rng.choice(["", "", *NUMBERS, *SIGNED])
        patterns.append(pattern if patterns or rng.random() < 0.3 else "")
        width = em * (
            0.7 * len(patterns[-1]) + rng.uniform(1.6, 4) if patterns[-1] else rng.uniform(6, 16)
        )
        edges.append(min(right, edges[-1] + width))
    across, down = rng.choice([(0, 0), (1, 0), (1, 1), (1, 1), (0, 1)])
    pitch, padding = (
        em * rng.uniform(1.25 + 0.2 * across, 2.3),
        em * rng.uniform(0.6 - 0.35 * down, 0.9),
    )
    sides = [
        rng.choice([0, 0.5, 1, 1]) if pattern else rng.choice([0, 0, 0, 0.5])
        for pattern in patterns
    ]
    stripes, empty, rule = (
        rng.choice([255, 255, 225]),
        rng.choice([0, 0.1, 0.5]),
        rng.randint(0, 170),
    )
    dashes = rng.choice([0, 0, 0.3])
    for row in range(int((bottom - y) / pitch)):
        fill = rng.choice([255, 200, 50]) if row == 0 else stripes if row % 2 else 255
        own = replace(style, ink=255) if fill < 128 else style
        sheet.rectangle((left, y + 1, edges[-1], y + pitch), fill)
        for start, end, pattern, side in zip(edges, edges[1:], patterns, sides, strict=False):
            words = case.number(own, pattern) if pattern and row else case.phrase(3, own)
            if pattern and row and rng.random() < dashes and own.has("-–"):
                words = [rng.choice("-–")]
            if rng.random() >= empty:
                sheet.aligned(
                    words, start + padding, end - padding, y + pitch / 2 + 0.33 * em, own, side
                )
        for x in edges * down:
            sheet.rectangle((x, y, x, y + pitch), rule)
        y += pitch
        if across:
            sheet.rectangle((left, y, edges[-1], y), rule)


def table(case: TypeCase) -> Sheet:
    rng = case.rng
    style = case.style(OFFICE + " handwriting", rng.uniform(16, 23))
    sheet = Sheet(rng, rng.randint(700, 1200), rng.randint(600, 1100), case.right_to_left)
    left, right, y = rng.uniform(15, 80), sheet.width - rng.uniform(15, 80), 20.0
    while y < sheet.height - 100:
        bottom = min(sheet.height - 20, y + rng.uniform(100, 800))
        if rng.random() < 0.3:
            bottom = min(bottom, y + 200)
            paragraphs(sheet, case, (left, y, right, bottom), style, 1.4, rng.random() < 0.5)
        else:
            draw_table(sheet, case, (left, y, right, bottom), style)
        y = bottom + style.em
    if left > 2.5 * style.em and rng.random() < 0.5:
        sheet.write_upwards(case.words(rng.randint(1, 3), style), left - 2.4 * style.em, style)
    return sheet


def receipt_row(sheet: Sheet, case: TypeCase, stops: list[float], y: float, style: Style) -> None:
    """A cell for each stop after the first. Two spaces or more part one cell from the next."""
    rng, x = sheet.rng, stops[0]
    for number, stop in enumerate(stops[1:]):
        is_text = number == 0 and rng.random() < 0.8 or rng.random() < 0.15
        words = case.phrase(3, style) if is_text else case.number(style, rng.choice(NUMBERS[:11]))
        if is_text and style.has(":") and rng.random() < 0.2:
            words += [":", *case.phrase(1, style)[: rng.randint(0, 1)]]
        words = style.fitting(words, stop - x)
        start = x if number == 0 else stop - style.width_of(words)
        if words and rng.random() < 0.92:
            x = sheet.write(words, start, y, style) + max(2 * style.space, 0.9 * style.em)


def receipt_items(sheet: Sheet, case: TypeCase, box: Box, style: Style, pitch: float) -> float:
    """Rows whose columns are close, and are told apart by being aligned. Gives the last one's y."""
    rng, (left, y, right, bottom) = sheet.rng, box
    patterns = ["#", "#", "#", "#.##", "##.##", "##.##", "###.##", "#x", "S", "#%", "#.###"]
    columns: list[tuple[str, float, float]] = []
    for pattern in rng.choices(patterns, k=rng.randint(2, 5)):
        width = style.length("0") * len(pattern)
        if right - width > left + 5 * style.em:
            columns.append((pattern, right - width, right))
            right -= width + max(1.6 * style.space, 0.7 * style.em) * rng.uniform(1, 3)
    has_names_above = rng.random() < 0.4
    for _ in range(rng.randint(2, 9)):
        if y + 2 * pitch > bottom:
            break
        if has_names_above:
            sheet.aligned(case.phrase(6, style), left, box[2], y := y + pitch, style, 0)
        name = case.number(style) if has_names_above else case.phrase(3, style)
        sheet.aligned(name, left, right, y := y + pitch, style, 0)
        for pattern, start, end in columns:
            sheet.aligned(case.number(style, pattern), start - style.em / 4, end, y, style, 1)
    return y


def receipt(case: TypeCase) -> Sheet:
    rng = case.rng
    style = case.style("typewriter typewriter sans sans sans", rng.uniform(18, 26))
    style = replace(
        style, capitals=rng.random() < 0.5, stretch=rng.choice([1, rng.uniform(0.65, 1.1)])
    )
    em, pitch, signs = (
        style.em,
        rng.uniform(1.05, 1.6),
        rng.choice(["-", "-", "=", "*", ".", "- ", "", "_"]),
    )
    sheet = Sheet(
        rng, int(em * rng.uniform(20, 32)), int(em * rng.uniform(35, 65)), case.right_to_left
    )
    left, right, y = (
        em * rng.uniform(0.5, 3),
        sheet.width - em * rng.uniform(0.5, 3),
        em * rng.uniform(1, 4),
    )
    while y < sheet.height - 3 * em:
        kind = rng.random()
        if kind < 0.07:
            width, height = rng.uniform(0.2, 0.8) * (right - left), em * rng.uniform(1.5, 6)
            draw = bar_code if rng.random() < 0.7 else any_picture
            sheet.paste(draw(rng, int(width), int(height)), (sheet.width - width) / 2, y + em / 2)
            y += height + em / 2
            continue
        if kind > 0.75:
            y = receipt_items(sheet, case, (left, y, right, sheet.height - em), style, pitch * em)
            continue
        own = (
            style
            if rng.random() < 0.85
            else replace(style.scaled(rng.uniform(1.2, 1.9)), stretch=rng.uniform(0.55, 1))
        )
        stops = [left + rng.choice([0, 0, 0, rng.uniform(0, 8) * em]), right]
        for _ in range(rng.choice([1, 1, 2, 3, 4])):
            stops.insert(1, stops[1] - em * rng.uniform(3.2, 6.5))
        for _ in range(rng.randint(1, 6)):
            y += pitch * own.em
            if kind < 0.4 or rng.random() < 0.2:
                sheet.aligned(case.phrase(6, own), left, right, y, own, 0.5 * (kind < 0.25))
            else:
                receipt_row(sheet, case, stops, y, own)
        if rng.random() < 0.5:
            y += pitch * em * (0.9 if signs else 0.45)
            sheet.rule(left, right, y, style, signs)
        y += rng.choice([0, 0, em])
    return sheet


def contents(case: TypeCase) -> Sheet:
    rng = case.rng
    style = case.style(PRINT, rng.uniform(17, 25))
    em, pitch, leaders = (
        style.em,
        rng.uniform(1.15, 2.3),
        rng.choice([".", ".", ". ", ".  ", "_", "-", " "]),
    )
    sheet = Sheet(
        rng, int(em * rng.uniform(26, 48)), int(em * rng.uniform(25, 45)), case.right_to_left
    )
    left, right, y = em * rng.uniform(1, 5), sheet.width - em * rng.uniform(1, 5), 4 * em
    head, gap = heading_style(case, style, 1.4), em * rng.uniform(0.05, 0.5)
    sheet.aligned(case.words(1, head), left, right, 3 * em, head, 0.5)
    while (y := y + pitch * em) < sheet.height - 2 * em:
        start = left + rng.choice([0, 0, 2 * em])
        end = sheet.write(
            style.fitting(case.phrase(7, style), right - start - 5 * em), start, y, style
        )
        number = case.number(style, rng.choice(["#", "#", "##", "###"]))
        if end > start and rng.random() < 0.9:
            sheet.aligned(number, left, right, y, style, 1)
            sheet.rule(end + gap, right - style.width_of(number) - gap, y, style, leaders)
    return sheet


def comb(sheet: Sheet, case: TypeCase, left: float, right: float, y: float, style: Style) -> None:
    """A row of boxes with a character in each of the first few, which are one line."""
    rng, em = sheet.rng, style.em
    width, tone, height = em * rng.uniform(1, 1.5), rng.randint(0, 150), rng.choice([1, 1, 0])
    count = int((right - left) / width)
    for x in (left + i * width for i in range(count)):
        sheet.rectangle((x, y - height * em, x + width, y + 0.35 * em), None, tone)
    text = "".join(case.phrase(2, style)).upper()[:count]
    if case.script in ALPHABETS and style.has(text):
        advance = style.length(text) / max(1, len(text))
        sheet.write(list(text), left + (width - advance) / 2, y, style, width - advance)


def form(case: TypeCase) -> Sheet:
    rng = case.rng
    style = case.style(OFFICE, rng.uniform(16, 23))
    entries = case.style("handwriting typewriter sans", style.em * rng.uniform(0.9, 1.4))
    em, blank = style.em, rng.choice([".", ".", "", "_", "box", "comb"])
    sheet = Sheet(rng, rng.randint(800, 1200), rng.randint(600, 1100), case.right_to_left)
    margin, y = em * rng.uniform(1, 4), em
    while (y := y + em * rng.uniform(2.2, 3.5)) < sheet.height - 2 * em:
        fields = rng.choice([1, 1, 2, 3])
        width = (sheet.width - 2 * margin) / fields
        for left in (margin + i * width for i in range(fields)):
            right = left + width - 1.5 * em
            if has_tick := rng.random() < 0.12:
                sheet.rectangle(
                    (left, y - 0.8 * em, left + 0.8 * em, y), None, 0, rng.randint(1, 2)
                )
            label = style.fitting(case.words(rng.randint(1, 3), style), width / 2)
            start = sheet.write(label, left + 1.5 * em * has_tick, y, style) + 0.4 * em
            if has_tick:
                continue
            if blank == "comb":
                comb(sheet, case, start + em, right, y, case.style("typewriter", em))
                continue
            if blank == "box":
                sheet.rectangle(
                    (start, y - 1.3 * em, right, y + 0.6 * em), None, rng.randint(0, 120)
                )
            else:
                sheet.rule(start, right, y + 0.15 * em, style, blank)
            if rng.random() < 0.75:
                start += em * rng.uniform(1, 3)
                sheet.aligned(
                    case.phrase(4, entries), start, right, y - rng.uniform(0, 0.3) * em, entries, 0
                )
    return sheet


def draw_panel(sheet: Sheet, case: TypeCase, box: Box, style: Style) -> None:
    rng, em, (left, y, right, bottom) = sheet.rng, style.em, box
    tone = rng.choice([255, 255, 245, 225, 30, 45, 80])
    sheet.rectangle(box, tone, rng.choice([None, 150]))

    def on(ground: int) -> Style:
        return replace(style, ink=rng.randint(0, 100) if ground > 140 else rng.randint(190, 255))

    left, right, pitch, kind = left + em, right - em, em * rng.uniform(1.5, 2.8), rng.random()
    if kind < 0.3 and right - left > 12 * em and bottom - y > 5 * em:
        paragraphs(
            sheet, case, (left, y + em, right, bottom - em), on(tone), rng.uniform(1.2, 1.7), False
        )
        return
    has_icons, is_menu = rng.random() < 0.4, kind > 0.75 or bottom - y < 5 * em
    while (y := y + pitch) < bottom:
        x = left
        while x < right - 4 * em:
            words = style.fitting(case.phrase(2 if is_menu else 5, style), right - x - 2 * em)
            end = x + style.width_of(words) + 1.7 * em * has_icons
            ground = rng.choice([40, 90, 210]) if rng.random() < 0.15 else tone
            if ground != tone:
                sheet.rectangle(
                    (x - em / 2, y - pitch, end + em / 2 if is_menu else right, y - 1), ground
                )
            baseline = y - pitch / 2 + 0.33 * em
            if has_icons:
                sheet.paste(any_picture(rng, em, em), x, baseline - 0.85 * em)
            sheet.write(words, x + 1.7 * em * has_icons, baseline, on(ground))
            x = end + em * rng.uniform(1.5, 4) if is_menu else right


def screen(case: TypeCase) -> Sheet:
    rng = case.rng
    style = replace(case.style("sans sans sans typewriter serif", rng.uniform(8, 18)), stretch=1)
    sheet = Sheet(
        rng,
        int(style.em * rng.uniform(35, 75)),
        int(style.em * rng.uniform(25, 45)),
        case.right_to_left,
    )
    bar, side = style.em * rng.uniform(2.9, 4), style.em * rng.choice([0, rng.uniform(9, 16)])
    split = rng.uniform(bar, sheet.height)
    draw_panel(sheet, case, (0, 0, sheet.width, bar), style)
    draw_panel(sheet, case, (0, bar, side, sheet.height), style)
    draw_panel(sheet, case, (side, bar, sheet.width, split), style.scaled(rng.choice([1, 1, 1.4])))
    draw_panel(sheet, case, (side, split, sheet.width, sheet.height), style)
    return sheet
