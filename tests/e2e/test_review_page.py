"""The review's page in Chromium, with the keyboard alone."""

import io
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from page_files import pdf_text
from printed_pages import plain
from reviewing import Review
from runs import copy_pairs, json_lines, labels

MARKUP = "<img src=x onerror=\"document.title='ran'\"></textarea>"

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
expect.set_options(timeout=120_000)


class Tab:
    def __init__(self, browser, address):
        self.page, self.faults = browser.new_page(), []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda r: r.url.startswith(address) or self.faults.append(r.url))
        self.page.goto(address)
        self.settle()

    def __getitem__(self, name):
        return self.page.locator(f"#{name}")

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def write(self, text):
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def reload(self):
        self.page.reload()
        self.settle()

    def shown(self):
        return self["file"].text_content(), self["text"].input_value()

    def marked(self, name, kind):
        return self[name].locator(f"mark.{kind}").all_text_contents()


@pytest.fixture(scope="module")
def browser():
    options = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)


@pytest.fixture
def open_tab(browser):
    tabs = []
    yield lambda review: tabs.append(Tab(browser, review.address)) or tabs[-1]
    for tab in tabs:
        tab.page.close()
        assert tab.faults == []


def saved(data):
    return [(row["action"], row.get("text")) for row in json_lines(data.read_text())]


def test_correcting_undoing_reloading_a_kill_and_training_again(open_tab, render, tmp_path):
    data = copy_pairs(render("кӧт тӧм сӧк", 30, 1, "synth.invented=0"), tmp_path / "lines", 30)
    truth = {str(image): label for image, label in labels(data).items()}
    for file in data.glob("*.gt.txt"):
        file.unlink()
    corrections = data / "crnn.corrections"

    with Review("base", data) as review:
        tab = open_tab(review)
        first, reading = tab.shown()
        assert reading and "ӧ" not in reading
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
        expect(tab["training"]).to_contain_text("held-out lines")
        expect(tab["reading"]).to_contain_text("ӧ")
        assert tab.shown()[1] == "half typed"
        tab.press("Alt+ArrowDown")
        assert "ӧ" in tab.shown()[1]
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
            tab["recent"].locator("button").focus()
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
        expect(tab["recent"]).to_have_text(MARKUP)
        assert tab.page.title() == "crnn review" and tab.page.locator("img, b").count() == 3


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
