"""The line finder: hard pages, the reading order, and training it."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps
from safetensors.numpy import load_file

from page_files import TOLERANCE, alto, describe, error_rate, pdf_text, upside_down
from printed_pages import PITCH, Sheet, font, in_another_script, plain, two_columns
from runs import ROOT, evaluate, metrics, predict, texts, validations

ITEMS = ["rye bread", "green tea", "olive oil and salt", "apples", "dish soap", "whole milk"]


def read(crnn, image, folder, *options):
    image.save(folder / "a.png")
    return crnn("predict", "base", folder / "a.png", "--pages", *options).stdout


def warped(sheet, shift):
    """`shift(x, y)` gives how far up each pixel moves, from coordinates between 0 and 1."""
    width, height = sheet.image.size
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    rows = ys + shift(xs / width, ys / height).astype(np.float32)
    return Image.fromarray(
        cv2.remap(np.asarray(sheet.image), xs, rows, cv2.INTER_LINEAR, borderValue=235)
    )


def seen_from_behind(sheet, opacity):
    blurred = ImageOps.mirror(sheet.image).filter(ImageFilter.GaussianBlur(1.2))
    return blurred.point(lambda tone: 255 - opacity * (235 - tone))


def with_ruler(sheet):
    ruler = Image.new("L", (860, 80), 245)
    draw = ImageDraw.Draw(ruler)
    for tick in range(165):
        x = 15 + 5 * tick
        draw.line((x, 0, x, 14 if tick % 5 else 24), 20)
        if tick % 10 == 0:
            draw.text((x, 32), str(tick // 10), 20, font(20), "mt")
    bed = Image.new("L", (900, 640), 25)
    bed.paste(sheet.image)
    bed.paste(ruler, (20, 540))
    return bed


CHANGES = {
    "ruler": with_ruler,
    "show-through": lambda sheet: ImageChops.multiply(
        sheet.image, ImageChops.offset(seen_from_behind(plain(2), 0.3), 40, 23)
    ),
    "dark bed": lambda sheet: ImageOps.expand(sheet.image, 500, 10),
    "bilevel": lambda sheet: sheet.image.resize((4500, 2600), Image.BICUBIC).point(
        lambda tone: 255 * (tone > 128)
    ),
    "curl": lambda sheet: warped(sheet, lambda x, y: 110 * np.exp(-4 * x) * (1 - 2 * y)),
    "fan": lambda sheet: warped(sheet, lambda x, y: 120 * x * (y - 0.5)),
    "dark half": lambda sheet: Image.fromarray(
        np.vstack([255 - np.asarray(sheet.image)[:253], np.asarray(sheet.image)[253:]])
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_hard_page_gives_its_lines(crnn, tmp_path, change):
    text = read(crnn, CHANGES[change](plain()), tmp_path)
    assert len(list(filter(None, text.splitlines()))) == 8
    assert error_rate(plain(), text) < TOLERANCE


def test_the_back_of_a_leaf_has_no_lines_but_faint_text_has(crnn, tmp_path):
    assert not read(crnn, seen_from_behind(plain(), 0.12), tmp_path).strip()
    faint = plain().image.point(lambda tone: 235 - 0.2 * (235 - tone))
    assert error_rate(plain(), read(crnn, faint, tmp_path)) < TOLERANCE


def test_a_lone_digit_is_a_cell_of_its_row(crnn, tmp_path):
    sheet = Sheet(size=(800, 420))
    for i, (item, count) in enumerate(zip(ITEMS, "112171", strict=True)):
        for text, x in [(item, 60), (count, 480), (f"{12 + 7 * i}.40", 620)]:
            sheet.line(text, x, 80 + PITCH * i, 18)
    rows = [line.split("\t") for line in read(crnn, sheet.image, tmp_path).splitlines() if line]
    assert [row[1] for row in rows] == list("112171")


@pytest.mark.parametrize("gap", [24, 28, 32])
def test_spaces_that_line_up_in_a_paragraph_do_not_split_its_lines(crnn, tmp_path, gap):
    sheet = Sheet(gap, size=(1000, 520))
    for row in range(10):
        left, right = (" ".join(sheet.random.sample(sheet.words, 4)) for _ in range(2))
        y = 100 + 30 * row
        if 3 <= row < 7:
            sheet.line(left, 500 - gap - font(28).getlength(left), y)
            sheet.line(right, 500, y)
        else:
            sheet.line(f"{left} {right}", 500 - font(28).getlength(f"{left} {right}") / 2, y)
    assert len(predict(crnn, "base", sheet.save(tmp_path / "a.png"), "--pages")) == 10


@pytest.mark.parametrize("change", [lambda image: image, ImageOps.invert])
@pytest.mark.parametrize("size", [16, 22, 28])
def test_no_number_in_a_table_loses_its_minus_sign(crnn, tmp_path, size, change):
    sheet = Sheet(size, size=(32 * size, 24 * size), face="DejaVuSans.ttf")
    for row in range(10):
        for column in range(4):
            number = f"-{sheet.random.uniform(1, 9):.1f}"
            sheet.line(number, (2 + 8 * column) * size, (3 + 2 * row) * size, size)
    assert [cell[0] for cell in read(crnn, change(sheet.image), tmp_path).split()] == ["-"] * 40


@pytest.mark.parametrize("mark", "—•")
def test_a_line_keeps_the_mark_that_opens_it(crnn, tmp_path, mark):
    sheet = Sheet(size=(900, 640))
    for row in range(12):
        words = " ".join(sheet.random.sample(sheet.words, 1 + row % 4)).capitalize()
        sheet.line(f"{mark}  {words}", 80, 80 + PITCH * row)
    rows = predict(crnn, "base", sheet.save(tmp_path / "a.png"), "--pages")
    assert [row["box"][0] <= 84 for row in rows] == [True] * 12


@pytest.mark.parametrize("mark", "•-–")
@pytest.mark.parametrize("indent", [1, 1.3, 1.6, 2])
def test_each_item_of_a_list_has_its_bullet_once(crnn, tmp_path, mark, indent):
    sheet = Sheet(size=(900, 640), face="DejaVuSans.ttf")
    for row in range(12):
        words = " ".join(sheet.random.sample(sheet.words, 1 + row % 4)).capitalize()
        sheet.line(mark, 80, 80 + PITCH * row)
        sheet.line(words, 80 + round(28 * indent), 80 + PITCH * row)
    items = read(crnn, sheet.image, tmp_path).split("\n")
    marks = [[c for c in item if not c.isalnum() and not c.isspace()] for item in items if item]
    assert list(map(len, marks)) == [1] * 12 and not any(item[:1].isalpha() for item in items)


def test_a_speck_in_the_margin_is_no_bullet(crnn, tmp_path):
    sheet = plain()
    ImageDraw.Draw(sheet.image).ellipse((36, 88, 42, 94), 30)
    assert len(predict(crnn, "base", sheet.save(tmp_path / "a.png"), "--pages")) == 8


def test_a_sidebar_is_not_mixed_into_the_prose(crnn, tmp_path):
    sheet = Sheet(size=(1300, 760))
    for row, item in enumerate([*ITEMS, *ITEMS[:3]]):
        sheet.line(item, 60, 100 + (PITCH + 17) * row)
    sheet.column(480, 100, 740, 13)
    assert error_rate(sheet, read(crnn, sheet.image, tmp_path)) < TOLERANCE


@pytest.mark.parametrize("face", ["DejaVuSans.ttf", "DejaVuSerif.ttf"])
def test_a_table_of_numbers_may_be_upside_down(crnn, tmp_path, face):
    sheet = Sheet(size=(1100, 640), face=face)
    for row in range(10):
        numbers = (f"{sheet.random.uniform(-99, 999):.2f}" for _ in range(4))
        for column, cell in enumerate([sheet.random.choice(sheet.words).capitalize(), *numbers]):
            sheet.line(cell, 60 + 210 * column, 90 + 52 * row, 24)
    assert error_rate(sheet, read(crnn, sheet.image.rotate(180), tmp_path)) < TOLERANCE


def test_a_picture_is_not_taken_for_a_folder(crnn, tmp_path):
    scan = plain().save(tmp_path / "a.png")
    refusal = crnn("predict", "base", scan, "--picture", tmp_path / "b.jpg", code=2)
    assert "is a PNG" in refusal.stderr and not (tmp_path / "b.jpg").exists()


def test_a_headline_and_small_print_are_both_found(crnn, tmp_path):
    sheet = Sheet(size=(1400, 900))
    sheet.line("Harbour", 80, 260, 240)
    sheet.column(80, 380, 1200, 7)
    sheet.line("a note in very small print at the foot of the page", 80, 800, 11)
    assert error_rate(sheet, read(crnn, sheet.image, tmp_path)) < TOLERANCE


@pytest.mark.parametrize("size", [(2450, 3500), (6800, 9700)])
def test_a_little_small_print_is_found_under_a_headline_on_a_large_page(crnn, tmp_path, size):
    sheet, unit = Sheet(size=size), size[1] // 350
    sheet.line("Harbour", 100, 30 * unit, 25 * unit)
    for i, item in enumerate(ITEMS[:3]):
        sheet.line(f"{item} can be had at the window", 200, (90 + 2 * i) * unit, int(1.3 * unit))
    assert error_rate(sheet, read(crnn, sheet.image, tmp_path)) < TOLERANCE


def test_letters_that_fill_the_image_are_found(crnn, tmp_path):
    sheet = Sheet(size=(560, 500))
    sheet.line("42", 25, 400, 400)
    assert read(crnn, sheet.image, tmp_path).strip() == "42"


def test_the_pages_of_a_spread_may_tilt_opposite_ways(crnn, tmp_path):
    spread, left, right = Image.new("L", (1800, 520)), plain(1), plain(2)
    for x, sheet, degrees in [(0, left, 4), (900, right, -4)]:
        spread.paste(sheet.image.rotate(degrees, Image.BICUBIC, fillcolor=235), (x, 0))
    left.lines += right.lines
    assert error_rate(left, read(crnn, spread, tmp_path)) < TOLERANCE


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_read_upright_in_its_own_coordinates(crnn, tmp_path, degrees):
    sheet = two_columns()
    scan = sheet.save(tmp_path / "a.png", degrees)
    rows = predict(crnn, "base", scan, "--pages")
    assert error_rate(sheet, " ".join(row["text"] for row in rows)) < TOLERANCE
    mask = Image.new("L", sheet.image.size)
    ImageDraw.Draw(mask).rectangle(sheet.lines[0][1], 255)
    x, y, width, height = rows[0]["box"]
    assert [x, y, x + width, y + height] == pytest.approx(
        mask.rotate(degrees, expand=True).getbbox(), abs=14
    )
    for form in ("alto", "page"):
        crnn("predict", "base", scan, "--pages", "--format", form, "-o", tmp_path / form)
        assert texts(crnn, "base", tmp_path / form / "a.xml") == [row["text"] for row in rows]
    crnn("predict", "base", scan, "--pages", "-o", tmp_path / "a.pdf")
    assert rows[1]["text"] in pdf_text(tmp_path / "a.pdf")


@pytest.mark.parametrize("hanging", [False, True])
@pytest.mark.parametrize("script", ["Canadian", "Lao", "Lisu", "NKo", "Tifinagh"])
def test_a_rare_script_is_left_upright(crnn, tmp_path, script, hanging):
    image = in_another_script(script, "DejaVuSans.ttf")
    image = ImageOps.flip(image) if hanging else image
    read(crnn, image, tmp_path, "--format", "alto", "-o", tmp_path / "a.xml")
    assert [is_so for is_so, _ in upside_down(tmp_path / "a.xml")] == [False] * 10


def test_a_page_that_is_said_to_be_upright_is_not_turned(crnn, tmp_path):
    for options, expected in [([], True), (["--upright"], False)]:
        file = tmp_path / f"{expected}.xml"
        read(crnn, plain().image.rotate(180), tmp_path, "--format", "alto", "-o", file, *options)
        assert [is_so for is_so, _ in upside_down(file)] == [expected] * 8


def test_a_part_of_a_page_may_be_upside_down(crnn, tmp_path):
    sheet, note = Sheet(size=(900, 800)).column(80, 100, 740, 8), Sheet(2, size=(900, 220))
    sheet.image.paste(note.column(80, 60, 740, 3).image.rotate(180), (0, 560))
    sheet.lines += note.lines
    assert error_rate(sheet, read(crnn, sheet.image, tmp_path)) < TOLERANCE


@pytest.mark.parametrize("leaders", [False, True])
def test_a_price_stays_beside_its_item(crnn, tmp_path, leaders):
    sheet = Sheet(size=(800, 420))
    for i, item in enumerate(ITEMS):
        sheet.line(item, 60, 80 + PITCH * i)
        for x in range(sheet.lines[-1][1][2] + 10, 640, 9) if leaders else ():
            ImageDraw.Draw(sheet.image).ellipse((x, 77 + PITCH * i, x + 2, 79 + PITCH * i), 30)
        sheet.line(f"{12 + 7 * i}.40", 650, 80 + PITCH * i)
    rows = [line.split("\t") for line in read(crnn, sheet.image, tmp_path).splitlines() if line]
    assert [len(row) for row in rows] == [2] * 6 and error_rate(
        sheet, " ".join(map(" ".join, rows))
    ) < TOLERANCE
    sheet.lines = sheet.lines[::2] + sheet.lines[1::2]
    assert error_rate(sheet, read(crnn, sheet.image, tmp_path, "--order", "columns")) < TOLERANCE


def test_columns_can_be_read_row_by_row(crnn, tmp_path):
    sheet = two_columns()
    sheet.lines.sort(key=lambda line: (line[1][3] + 20) // PITCH)
    assert error_rate(sheet, read(crnn, sheet.image, tmp_path, "--order", "rows")) < TOLERANCE


def test_a_line_is_kept_whatever_the_model_reads(crnn, tmp_path):
    scan = plain().save(tmp_path / "a.png")
    assert len(predict(crnn, "base", scan, "--pages", "--allow", "§")) == 8


@pytest.mark.parametrize("pitch", [4, 7, 12])
def test_halftone_and_specks_are_no_text(crnn, tmp_path, pitch):
    ys, xs = np.mgrid[:700, :700]
    screen = np.sin(xs * 2 * np.pi / pitch) + np.sin(ys * 2 * np.pi / pitch)
    specks = np.random.default_rng(pitch).random((175, 175)) > 0.01 * pitch
    for bits in (screen > (xs + ys) / 500 - 1.4, np.kron(specks, np.ones((4, 4))) > 0):
        assert len(read(crnn, Image.fromarray(bits), tmp_path).split()) <= 2


def test_line_f1_counts_missed_and_extra_lines(crnn, tmp_path):
    sheet = plain()
    sheet.lines[6:] = [("not there", (80, 470, 300, 495))]
    describe(sheet, tmp_path, alto)
    scores = evaluate(crnn, "base", tmp_path, "--pages")
    assert (scores["line_precision"], scores["line_recall"]) == (6 / 8, 6 / 7)
    assert scores["line_f1"] == pytest.approx(12 / 15)


def test_fine_tuning_teaches_new_lines_and_resumes_to_the_same_bits(crnn, bars, tmp_path):
    command = [
        "train",
        "task=lines",
        f"data.train={bars}",
        "train.batch_size=2",
        "train.decay=0",
        "train.lr=0.003",
        "train.warmup_steps=5",
    ]
    crnn(*command, "train.steps=40", "output=whole", cwd=tmp_path)
    crnn(*command, "train.steps=25", "output=parts", cwd=tmp_path)
    crnn("train", "train.steps=40", "output=parts", "--resume", cwd=tmp_path)
    whole, parts = (load_file(tmp_path / run / "last.safetensors") for run in ("whole", "parts"))
    assert all(np.array_equal(whole[name], parts[name]) for name in whole)
    assert validations(tmp_path / "whole")[0]["line_f1"] < 0.5
    assert "<img" in (tmp_path / "whole/report.html").read_text()

    crnn("export", "whole/best.safetensors", "--to", "int8", "--out", ".", cwd=tmp_path)
    assert (tmp_path / "crnn_model.safetensors").stat().st_size < 2_000_000
    assert (
        evaluate(crnn, "base", bars, "--pages", "--finder", tmp_path / "crnn_model.safetensors")[
            "line_f1"
        ]
        > 0.9
    )


def test_unmarked_text_counts_in_full_only_on_complete_pages(crnn, tmp_path):
    def first_loss(marked, complete):
        folder = tmp_path / f"{marked}-{complete}"
        folder.mkdir()
        sheet = plain()
        del sheet.lines[marked:]
        describe(sheet, folder, alto)
        data = [f"data.train=[{{path: ., complete: {complete}}}]", "data.val=.", "data.augment=0"]
        crnn("train", "task=lines", *data, "train.steps=1", "output=../run", cwd=folder)
        run = (tmp_path / "run").rename(folder / "run")
        return next(row["loss"] for row in metrics(run) if row.get("loss"))

    assert first_loss(2, "true") > 1.5 * first_loss(2, "false")
    assert first_loss(8, "true") == pytest.approx(first_loss(8, "false"), rel=0.1)


def test_a_blank_page_among_marked_ones_is_left_out(crnn, tmp_path):
    for name, sheet in [("text", plain()), ("blank", Sheet())]:
        (tmp_path / "pages" / name).mkdir(parents=True)
        describe(sheet, tmp_path / "pages" / name, alto)
    data = ["data.train=pages", "data.val=pages/text"]
    log = crnn("train", "task=lines", *data, "train.steps=1", "output=run", cwd=tmp_path).stderr
    assert "it marks no line" in log and "pages: 1 pages" in log


def test_the_wrong_kind_of_model_or_key_is_refused(crnn, model, bars, tmp_path):
    scan = plain().save(tmp_path / "a.png")
    assert (
        "'line_finder' is needed"
        in crnn("predict", "base", scan, "--pages", "--finder", model, code=2).stderr
    )
    assert (
        "'recognizer' is needed"
        in crnn("predict", ROOT / "model/builtin/finder.safetensors", scan, code=2).stderr
    )
    refusal = crnn("predict", "base", scan, "--pages", "--finder", tmp_path, code=2).stderr
    assert f"give {tmp_path}/best.safetensors" in refusal
    for settings, cause in [
        ([f"data.train={bars}", "model.height=40"], "no meaning"),
        ([f"data.train={scan}"], "no page with marked lines"),
    ]:
        assert (
            cause
            in crnn("train", "task=lines", *settings, "output=run", cwd=tmp_path, code=2).stderr
        )
    assert not (tmp_path / "run").exists()
