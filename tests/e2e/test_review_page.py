"""The review's page in Chromium, by keys and mouse."""

import io

from PIL import Image
from playwright.sync_api import expect

from page_files import pdf_text
from printed_pages import plain
from reviewing import Review
from runs import copy_pairs, json_lines, labels

MARKUP = "<img src=x onerror=\"document.title='ran'\"></textarea>"


def saved(data):
    return [(row["action"], row.get("text")) for row in json_lines(data.read_text())]


def test_correcting_undoing_reloading_a_kill_and_training_again(open_tab, render, tmp_path):
    data = copy_pairs(render("kǫt tǫm sǫk", 30, 1, "synth.invented=0"), tmp_path / "lines", 30)
    truth = {str(image): label for image, label in labels(data).items()}
    for file in data.glob("*.gt.txt"):
        file.unlink()
    corrections = data / "crnn.corrections"

    with Review("base", data) as review:
        tab = open_tab(review)
        first, reading = tab.shown()
        assert reading and "ǫ" not in reading
        expect(tab["image"]).to_have_js_property("naturalWidth", Image.open(first).width)
        tab.write("a slip")
        tab.press("Enter")
        assert tab.shown()[0] != first and saved(corrections) == [("accept", "a slip")]

        tab.reload()
        tab.press("Alt+ArrowUp")
        assert tab.shown() == (first, "a slip") and saved(corrections)[-1] == ("clear", None)
        tab.write(truth[first])
        tab.reload()
        assert tab.shown() == (first, truth[first])
        tab.press("Enter", "Alt+Enter")
        skipped = tab.shown()
        tab.press("Alt+ArrowDown")
        assert tab.shown()[0] != skipped[0] and saved(corrections)[-1] == ("reject", None)
        tab.press("Alt+ArrowUp")
        assert tab.shown() == skipped

        review.kill()
        tab.write("typed too late")
        tab.press("Enter")
        assert tab.shown() == (skipped[0], "typed too late")
        assert tab["message"].text_content().startswith("Not saved")

    with Review("base", data, "train.steps=40", cwd=tmp_path) as review:
        tab = open_tab(review)
        expect(tab["counts"]).to_contain_text("1 accepted, 1 rejected")
        for _ in range(19):
            tab.write(truth[tab.shown()[0]])
            tab.press("Enter")
        tab["train"].focus()
        tab.press("Enter")
        tab.write("half typed")
        expect(tab["training"]).to_contain_text("Now reading with")
        expect(tab["reading"]).to_contain_text("ǫ")
        assert tab.shown()[1] == "half typed"
        tab.press("Alt+ArrowDown")
        assert "ǫ" in tab.shown()[1]
        assert Image.open(io.BytesIO(tab.page.screenshot())).entropy() > 1


def test_two_tabs_notice_each_other(open_tab, val_lines, tmp_path):
    data = copy_pairs(val_lines, tmp_path / "lines", 1)
    with Review("base", data) as review:
        one, other = open_tab(review), open_tab(review)
        other.write("mine")
        one.write("theirs")
        one.press("Enter")
        expect(one["finished"]).to_be_visible()
        other.reload()
        other.press("Enter")
        assert "theirs" in other["message"].text_content() and other.shown()[1] == "mine"
        assert saved(data / "crnn.corrections") == [("accept", "theirs")]
        other.press("Enter")
        one.press("Alt+ArrowUp")
        assert "mine" in one["message"].text_content()
        assert saved(data / "crnn.corrections") == [("accept", "theirs"), ("accept", "mine")]


def test_undoing_a_second_edit_shows_the_first(open_tab, val_lines, tmp_path):
    with Review("base", copy_pairs(val_lines, tmp_path / "lines", 1)) as review:
        tab = open_tab(review)
        for text in ("first", "second"):
            tab.write(text)
            tab.press("Enter")
            tab["rows"].locator("button").focus()
            tab.press("Enter")
        tab.press("Alt+ArrowUp")
        assert tab.shown()[1] == review.ask("line/0")["text"] == "first"


def test_marks_palette_direction_and_markup(open_tab, render, tmp_path):
    plainly = ["synth.invented=0", "synth.damage=0", "synth.min_words=2"]
    data = copy_pairs(render("paper", 1, 1, *plainly), tmp_path / "<b>lines", 1)
    (data / "000000.gt.txt").write_text("paper pXper")
    with Review("base", data) as review:
        tab = open_tab(review)
        assert (tab.marked("marks", "differs"), tab.marked("reading", "differs")) == (["X"], ["a"])
        tab.press("Control+Enter")
        assert tab.shown()[1] == "paper paper" and tab.marked("marks", "differs") == []
        tab.press("Escape", "e", "ArrowRight", "Enter")
        assert tab.shown()[1] == "paper paperé"
        expect(tab["text"]).to_be_focused()
        tab.write("שלום (12)")
        expect(tab["text"]).to_have_css("direction", "rtl")
        tab.write(MARKUP)
        tab.press("Enter")
        expect(tab["rows"]).to_have_text(MARKUP)
        assert tab.page.title() == "crnn review" and tab.page.locator("img, b").count() == 5


def test_doubtful_characters_are_marked(open_tab, render, tmp_path):
    data = copy_pairs(render("paper quiz", 1, 1, "synth.min_words=2"), tmp_path / "lines", 1)
    (data / "000000.gt.txt").unlink()
    with Image.open(data / "000000.png") as image:
        image.transpose(Image.Transpose.ROTATE_180).save(data / "000000.png")
    with Review("base", data) as review:
        line = review.ask("line/0")
        doubtful = [c for c, p in zip(line["reading"], line["confidence"], strict=True) if p < 0.9]
        assert doubtful and open_tab(review).marked("marks", "doubt") == doubtful


def test_three_scans_become_one_pdf_with_the_word_that_was_typed(crnn, open_tab, tmp_path):
    (tmp_path / "scans").mkdir()
    for number in (1, 2, 3):
        plain(number).save(tmp_path / f"scans/{number}.jpg")
    with Review("base", "scans", "--pages", cwd=tmp_path) as review:
        tab = open_tab(review)
        file, reading = tab.shown()
        tab.write(typed := " ".join(["Quincunx", *reading.split()[1:]]))
        tab.press("Enter")
    crnn("predict", "base", "scans", "--pages", "-o", "book.pdf", cwd=tmp_path)
    pages = pdf_text(tmp_path / "book.pdf").split("\f")[:-1]
    own = int(file.split("/")[-1][0])
    assert [typed in text for text in pages] == [number == own for number in (1, 2, 3)]


def test_mending_a_page_by_mouse_and_keys(open_tab, tmp_path):
    scan = plain().save(tmp_path / "scan.png")
    with Review("base", scan, "--pages", cwd=tmp_path) as review:
        review.wait_until_ranked()
        tab = open_tab(review)
        truth = [text for text, _ in plain().lines]
        tab.press("Alt+p", "0")
        tab.click((400, 92))
        assert tab.shown()[1] == truth[0] and tab.listed() == truth
        tab.click("delete")
        tab.click("draw")
        tab.drag((75, 100), (830, 100))
        assert tab.shown()[1] == truth[0]
        tab.drag((830, 100), (400, 100))
        assert 15 < len(tab.shown()[1]) < 30

        tab.page.mouse.move(0, 0)
        tab["viewer"].focus()
        tab.press("n", "s")
        expect(tab["outlines"].locator("polygon")).to_have_count(9)
        tab.press("j", ">")
        expect(tab["rows"].locator("li").nth(2)).to_have_text(truth[1])
        tab.press("Shift+ArrowLeft", "]", "c", "Enter")
        assert len(tab.shown()[1]) < len(truth[1]) / 2
        expect(tab["complete"]).to_be_checked()
        tab.press("Enter")
        assert tab.shown()[1] == truth[3]

        tab.reload()
        tab.press(*["Alt+ArrowUp"] * 9)
        assert tab.listed() == truth and not tab["complete"].is_checked()


def test_typing_after_a_click_on_the_scan_goes_into_the_text(open_tab, tmp_path):
    with Review("base", plain().save(tmp_path / "scan.png"), "--pages") as review:
        tab = open_tab(review)
        tab.press("Alt+p", "0", "Alt+p")
        tab.click((400, 92))
        tab.press("End", *"cats")
        assert tab.shown()[1] == plain().lines[0][0] + "cats"
        assert review.ask("page/0")["steps"] == 0


def test_replacing_shows_each_match_and_is_undone_at_once(open_tab, val_lines, tmp_path):
    data = copy_pairs(val_lines, tmp_path / "lines", 30)
    matching = [label for label in labels(data).values() if "о" in label]
    with Review("base", data) as review:
        tab = open_tab(review)
        tab["search"].fill("о")
        tab["replacement"].fill("$&<ѻ>")
        expect(tab["rows"].locator("li:has(img):has(ins)")).to_have_count(len(matching))
        tab["rows"].locator("input").first.uncheck()
        tab.click("replace")
        assert saved(data / "crnn.corrections") == [
            ("accept", text.replace("о", "$&<ѻ>")) for text in matching[1:]
        ]
        tab.click("undo")
        assert review.ask("state")["accepted"] == 0
