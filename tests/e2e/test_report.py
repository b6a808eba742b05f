"""The HTML report, as a browser builds it."""

import base64
import html.parser
import re
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from runs import copy_pairs, edit_distance, labels, texts, validations

SCRIPT = "<script>document.title='ran'</script><img src=x> & \"q\""
HEBREW = "שלום (123)"


class Page(html.parser.HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts, self.inside = [], [], False
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "bdi" and ("class", "text") in attrs:
            self.texts.append("")
            self.inside = True

    def handle_endtag(self, tag):
        self.inside = self.inside and tag != "bdi"

    def handle_data(self, data):
        if self.inside:
            self.texts[-1] += data

    def named(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@pytest.fixture(scope="module")
def mislabelled(crnn, model, val_lines, tmp_path_factory):
    folder = copy_pairs(val_lines, tmp_path_factory.mktemp("report") / "<b>lines", 12)
    (folder / "000000.gt.txt").write_text(SCRIPT)
    (folder / "000001.gt.txt").write_text(HEBREW)
    crnn("eval", model, folder, "--report", folder / "report.html")
    return folder


def check(markup, crnn, model, folder):
    page = Page(markup)
    pairs = zip(labels(folder).values(), texts(crnn, model, folder), strict=True)
    wrong = sorted(
        (pair for pair in pairs if pair[0] != pair[1]), key=lambda pair: -edit_distance(*pair)
    )
    assert wrong[0][0] == SCRIPT and page.texts == [text for pair in wrong for text in pair]
    assert "<title>crnn report</title>" in markup and not page.named("script")
    assert "&lt;b&gt;lines/000000.png" in markup.replace("&#60;", "&lt;").replace("&#62;", "&gt;")
    assert len(page.named("img")) == len(wrong) and page.named("mark")
    for image in page.named("img"):
        png = base64.b64decode(image["src"].removeprefix("data:image/png;base64,"))
        assert cv2.imdecode(np.frombuffer(png, np.uint8), 0).shape[0] == 32


def test_labels_stay_text_and_the_worst_come_first(crnn, model, mislabelled):
    check((mislabelled / "report.html").read_text(), crnn, model, mislabelled)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
def test_chromium_builds_the_same_page(crnn, model, mislabelled, tmp_path):
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={tmp_path}",
        "--dump-dom",
    ]
    url = (mislabelled / "report.html").as_uri()
    markup = subprocess.check_output(["chromium", *options, url], encoding="utf-8", timeout=120)
    check(markup, crnn, model, mislabelled)


def test_a_finished_run_has_a_report_with_its_curves(trained_run):
    markup = (trained_run / "report.html").read_text()
    _, rates = Page(markup).named("polyline")
    assert len(rates["points"].split()) == len(validations(trained_run))
    best = min(row["cer"] for row in validations(trained_run))
    assert re.search(r"id=scores>CER ([\d.]+)%", markup)[1] == f"{100 * best:.2f}"
