"""`crnn review` as its page sees it, and what the other commands make of its corrections."""

import io
import json
import os
import random
import shutil
import signal
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from PIL import Image

from page_files import alto, box, page
from printed_pages import ENGLISH, plain
from reviewing import Review
from runs import ROOT, TINY, as_easyocr_folder, copy_pairs, evaluate, labels

TYPED = 'a "q", <b>&amp;\\ ё\u0301 שלום\t😀'


@pytest.fixture
def pairs(val_lines, tmp_path):
    return copy_pairs(val_lines, tmp_path / "lines", 6)


def without_labels(folder):
    truth = {str(image): label for image, label in labels(folder).items()}
    for file in folder.glob("*.gt.txt"):
        file.unlink()
    return truth


def listed(crnn, data, *settings):
    rows = crnn("check", data, *settings, "--list").stdout.splitlines()
    return dict(row.split("\t", 1) for row in rows)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def as_page(write, folder):
    sheet = plain()
    folder.mkdir()
    sheet.save(folder / "scan.png")
    lines = [(text, box(*edges), box(*edges)[:1:-1]) for text, edges in sheet.lines]
    (folder / "scan.xml").write_text(write(lines, sheet.image.size))
    return folder


@pytest.mark.parametrize("layout", ["pairs", "table", "alto", "page"])
def test_every_command_applies_corrections_and_the_files_stay(crnn, pairs, tmp_path, layout):
    data = {
        "pairs": lambda: pairs,
        "table": lambda: as_easyocr_folder(pairs, tmp_path / "table"),
        "alto": lambda: as_page(alto, tmp_path / "pages"),
        "page": lambda: as_page(page, tmp_path / "pages"),
    }[layout]()
    before, expected = contents(data), list(listed(crnn, data).values())
    with Review("base", data) as review:
        lines = review.lines()
        assert [line["label"] for line in lines] == expected
        assert Image.open(io.BytesIO(review.request("image/0")[1])).width > 10
        review.decide(lines[0], "accept", " 1 < & ")
        review.decide(lines[1], "reject")
        review.decide(lines[2], "accept", lines[2]["label"])
    assert contents(data).items() - before.items() == {
        (data / "crnn.corrections", (data / "crnn.corrections").read_bytes())
    }
    assert list(listed(crnn, data, "data.corrections=none").values()) == expected
    expected[:2] = ["1 < &"]
    assert list(listed(crnn, data).values()) == expected
    assert evaluate(crnn, "base", data)["samples"] == len(expected)
    train = ["train", f"data.train={data}", "train.steps=0", f"output={tmp_path / 'run'}", *TINY]
    for command in (train, ["eval", "base", data], ["check", data]):
        assert "1 new or changed, 1 confirmed, 1 rejected" in crnn(*command).stderr

    crnn("correct", data, "--out", tmp_path / "copy")
    assert list(listed(crnn, tmp_path / "copy").values()) == expected
    if layout in ("alto", "page"):
        old, new = (
            [ET.tostring(line) for line in ET.parse(folder / "scan.xml").findall(".//{*}TextLine")]
            for folder in (data, tmp_path / "copy")
        )
        # The confirmed line is only marked as a person's.
        new[2] = new[2].replace(b' CS="true"', b"", 1).replace(b' custom="crnn {typed:true;}"', b"")
        assert old[2:] == new[2:] and old[0] != new[0]
        scores = [
            evaluate(crnn, "base", data, "--pages", "--lines", "given", "--corrections", which)
            for which in ("auto", "none")
        ]
        assert scores[0]["cer"] > scores[1]["cer"] + 0.05


def test_unlabelled_lines_become_training_data_wherever_the_folder_goes(crnn, pairs, tmp_path):
    without_labels(pairs)
    odd = os.fsdecode(b"\xf1\xf2\xf0.png")
    (pairs / "000005.png").rename(pairs / odd)
    with Review("base", pairs) as review:
        lines = review.lines()
        assert review.ask("next/labelled") is None
        review.decide(lines[0], "accept", TYPED)
        review.decide(lines[5], "accept", "да")
    moved = tmp_path / "all/moved"
    shutil.move(pairs, moved)
    (tmp_path / "link").symlink_to(moved)
    for data in (moved, moved.parent, tmp_path / "link"):
        result = crnn("eval", "base", data, "--json")
        assert json.loads(result.stdout)["samples"] == 2 and "4 line(s) have no" in result.stderr
    crnn("correct", moved, "--out", tmp_path / "copy")
    assert list(labels(tmp_path / "copy").values()) == [TYPED, "да"]


def test_a_page_line_with_only_ocr_output_can_be_labelled(crnn, tmp_path):
    data = as_page(page, tmp_path / "pages")
    xml = data / "scan.xml"
    xml.write_text(xml.read_text().replace('index="1"', 'index="0"', 1))
    with Review("base", data) as review:
        review.decide(review.ask("next/unlabelled"), "accept", "now a label")
    crnn("correct", data, "--out", tmp_path / "copy")
    for folder in (data, tmp_path / "copy"):
        assert list(listed(crnn, folder).values())[1:] == ["now a label"]


def test_pages_keep_their_own_scans_and_corrections(crnn, tmp_path):
    """Two scans have one name, and two files give different texts for a line of the first."""
    data = tmp_path / "pages"
    data.mkdir()
    for name, seed, text in [("a", 1, "frist"), ("b", 1, "first"), ("c", 2, "other")]:
        (data / f"v{seed}").mkdir(exist_ok=True)
        plain(seed).save(data / f"v{seed}/scan.png")
        xml = alto([(text, box(70, 70, 830, 110), [])], (900, 520))
        (data / f"{name}.xml").write_text(xml.replace("scan.png", f"v{seed}/scan.png"))
    with Review("base", data) as review:
        for line, text in zip(review.lines(), ["first", "first", "more"], strict=True):
            review.decide(line, "accept", text)
    crnn("correct", data, "--out", tmp_path / "copy")
    for folder in (data, tmp_path / "copy"):
        assert listed(crnn, folder) == {"v1/scan.png#l0": "first", "v2/scan.png#l0": "more"}
        assert "frist" not in crnn("check", folder, "--list").stdout
    crnn("lines", data, "--out", tmp_path / "cut")
    assert list(labels(tmp_path / "cut").values()) == ["first", "more"]


def test_images_that_share_a_label_share_its_correction(crnn, pairs, tmp_path):
    shutil.copy(pairs / "000001.png", pairs / "000000.nrm.png")
    with Review("base", pairs) as review:
        assert len(review.lines()) == 6
        review.decide(review.ask("line/0"), "accept", "both")
    crnn("correct", pairs, "--out", tmp_path / "copy")
    assert len(list((tmp_path / "copy").glob("*.gt.txt"))) == 6
    for folder in (pairs, tmp_path / "copy"):
        assert list(listed(crnn, folder).values()).count("both") == 2


def test_corrections_that_apply_to_nothing_do_no_harm_and_say_so(crnn, pairs, tmp_path):
    data = as_easyocr_folder(pairs, tmp_path / "table")
    shutil.copytree(pairs, data / "more", ignore=shutil.ignore_patterns("*.txt"))
    with Review("base", data) as review:
        review.decide(review.decide(review.ask("line/0"), "accept", "a"), "clear")
        assert json.loads(crnn("check", data, "--json").stdout)["rejected"] == []
        review.decide(review.ask("next/unlabelled"), "accept", "b")
    (data / "more").rename(data / "renamed")
    assert "1 correction(s) are of images that are gone" in crnn("check", data).stderr


def test_any_decisions_survive_kills(pairs):
    chance, expected = random.Random(1), [("clear", "")] * 6
    for _ in range(5):
        with Review("base", pairs) as review:
            lines = review.lines()
            assert [(line["action"], line["text"]) for line in lines] == expected
            for _ in range(10):
                i, action = chance.randrange(6), chance.choice(["accept", "reject", "clear"])
                expected[i] = action, f"{TYPED}{chance.random()}" * (action == "accept")
                lines[i] = review.decide(lines[i], *expected[i])
        with (pairs / "crnn.corrections").open("ab") as file:
            file.write('{"image":"000000.png","action":"accept","text":"я'.encode()[:-1])


def test_a_stale_tab_is_told_and_changes_nothing(pairs):
    with Review("base", pairs) as review:
        line = review.ask("next/labelled")
        review.decide(line, "accept", "first")
        assert review.decide(line, "accept", "first")["text"] == "first"
        now = review.decide(line, "accept", "second", status=409)
        assert now["text"] == "first" and review.decide(now, "accept", "second")["text"] == "second"
    assert len((pairs / "crnn.corrections").read_text().splitlines()) == 2


def test_a_label_that_is_edited_after_its_review_wins(crnn, pairs):
    with Review("base", pairs) as review:
        review.decide(review.ask("line/0"), "accept", "old")
    (pairs / "000000.gt.txt").write_text("new")
    assert "edited after their review" in crnn("check", pairs).stderr
    assert listed(crnn, pairs)["000000.png"] == "new"
    with Review("base", pairs) as review:
        review.decide(review.ask("line/0"), "accept", "end")
    assert listed(crnn, pairs)["000000.png"] == "end"


def test_a_corrections_file_as_an_editor_saves_it(crnn, pairs):
    record = {"image": "000000.png", "action": "accept", "text": "да"}
    record["was"] = labels(pairs)[pairs / "000000.png"]
    file = pairs / "crnn.corrections"
    file.write_bytes(f"\ufeff\r\n{json.dumps(record)}".encode())
    with Review("base", pairs) as review:
        review.decide(review.ask("line/1"), "accept", "нет")
        shutil.copy(file.rename(pairs / "backup~"), file)
        assert "replaced" in review.decide(review.ask("line/2"), "reject", status=500)["error"]
    assert list(listed(crnn, pairs).values())[:2] == ["да", "нет"]
    file.write_text(json.dumps(record) + "\nnonsense\n")
    for command in (["check", pairs], ["review", "base", pairs]):
        assert "crnn.corrections:2: this is not a correction" in crnn(*command, code=2).stderr


def test_nobody_else_gets_in(pairs):
    with Review("base", pairs) as review, Review("base", pairs, "--corrections", pairs / "b") as b:
        assert review.prefix != b.prefix and len(review.prefix) > 32
        sockets = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in sockets if row[3] == "0A"]
        assert [at for at in listening if at.endswith(f":{review.port:04X}")] == [
            f"0100007F:{review.port:04X}"
        ]
        body = json.dumps({"action": "reject", "version": 0})
        for path in ("/", "/state", "/image/0", b.prefix + "state", review.prefix[:-2] + "/state"):
            assert review.request(path)[0] == 403
        for name, value in [
            ("Host", f"example.test:{review.port}"),
            ("Host", "localhost.example.test"),
            ("Origin", "http://example.test"),
            ("Origin", f"http://127.0.0.1:{b.port}"),
            ("Origin", "null"),
        ]:
            assert review.request("line/0", body, {name: value})[0] == 403
        assert review.request("line/0", body, {"Content-Encoding": "gzip"})[0] == 411
        assert review.request("line/0", body + " " * 300_000)[0] == 413
        for path in ("image/6", "image/-1", "image/000000.png", f"image/{pairs}/000000.png", "../"):
            assert review.request(path)[0] == 404
        for bad in ("", "[]", "[" * 100_000, '{"action": "accept", "text": 1, "version": 0}'):
            assert review.request("line/0", bad)[0] == 400
        for text, cause in [
            (" ", "empty"),
            ("a\nb", "one line"),
            ("a\u2028b", "one line"),
            ("a" * 10_001, "limit"),
        ]:
            assert cause in review.decide(review.ask("line/0"), "accept", text, 400)["error"]
        assert (pairs / "crnn.corrections").read_text() == ""
        status, _, headers = review.request("", headers={"Host": "localhost:1"})
        assert status == 200 and "default-src 'self'" in headers["Content-Security-Policy"]


def test_what_cannot_be_reviewed_is_refused_at_once(crnn, pairs, tmp_path):
    with Review("base", pairs) as review:
        assert "another crnn review" in crnn("review", "base", pairs, code=2).stderr
        taken = ["--corrections", tmp_path / "c", "--port", review.port]
        assert "--port" in crnn("review", "base", pairs, *taken, code=2).stderr
        review.process.send_signal(signal.SIGINT)
        assert review.process.wait() == 130 and not (pairs / "crnn.corrections").exists()
    label = (pairs / "000000.gt.txt").read_bytes()
    for arguments, cause in [
        (["train.stepz=1"], "train.steps"),
        (["--corrections", tmp_path / "no/c"], "cannot be written"),
        (["--corrections", pairs / "000000.gt.txt"], "not a correction"),
    ]:
        assert cause in crnn("review", "base", pairs, *arguments, code=2).stderr
    assert (pairs / "000000.gt.txt").read_bytes() == label
    assert "no corrections" in crnn("correct", pairs, "--out", tmp_path / "out", code=2).stderr


def test_scans_are_cut_once(crnn, tmp_path):
    (tmp_path / "scans").mkdir()
    sheet = plain()
    sheet.save(tmp_path / "scans/1.png")
    assert "--pages" in crnn("review", "base", tmp_path / "scans", code=2).stderr
    with Review("base", tmp_path / "scans", "--pages") as review:
        assert len(review.lines()) == len(sheet.lines)
        review.decide(review.ask("line/0"), "accept", "kept")
    plain(2).save(tmp_path / "scans/2.png")
    with Review("base", tmp_path / "scans", "--pages") as review:
        assert review.ask("line/0")["text"] == "kept" and "part-2/2_001.png" in str(review.lines())
    assert listed(crnn, tmp_path / "scans-lines") == {"1_001.png": "kept"}


def test_the_order_puts_wrong_labels_first_and_faults_and_skips_last(model, pairs):
    (pairs / "000003.gt.txt").write_text("сок 35 том")
    (pairs / "000004.png").write_text("no image")
    with Review(model, pairs) as review:
        review.wait_until_ranked()
        assert review.ask("next/labelled")["number"] == 3
        review.ask("skip/3", {})
        order = []
        while line := review.ask("next/labelled"):
            order.append(review.decide(line, "reject"))
    assert [line["number"] for line in order[4:]] == [4, 3] and "000004.png" in order[4]["fault"]
    scores = [line["score"] for line in order[:4]]
    assert scores == sorted(scores, reverse=True)


def test_a_line_with_new_characters_comes_before_more_of_the_same(render, tmp_path):
    plainly = ["synth.invented=0", "synth.damage=0", "synth.min_words=2"]
    data = copy_pairs(render("paper proper", 12, 1, *plainly), tmp_path / "lines", 12)
    for image in list(labels(data))[6:]:
        image.with_suffix(".gt.txt").unlink()
    shutil.copy(render("quiz", 1, 1, *plainly) / "000000.png", data / "new.png")
    with Review("base", data) as review:
        review.wait_until_ranked()
        assert review.ask("next/unlabelled")["file"] == str(data / "new.png")


def test_training_again_learns_what_was_accepted(render, tmp_path):
    """The base has no ǫ, so only a new model can read one."""
    data = copy_pairs(render("kǫt tǫm sǫk", 30, 1, "synth.invented=0"), tmp_path / "[lines]", 30)
    truth = without_labels(data)
    with Review("base", data, "train.steps=40", cwd=tmp_path) as review:
        assert "10 labelled" in review.ask("train", {}, status=400)["error"]
        lines = review.lines()
        for line in lines[:20]:
            review.decide(line, "accept", truth[line["file"]])
        training = review.train()
        assert training["model"] == "runs/review-1/best.safetensors"
        assert "4 held-out line(s) cannot show a gain; at least 2 more" in training["message"]
        after = review.lines()
        assert [line["text"] for line in after[:20]] == [truth[line["file"]] for line in lines[:20]]
        assert not any("ǫ" in line["reading"] for line in lines)
        assert sum("ǫ" in line["reading"] for line in after[20:]) >= 8
        assert "ǫ" in [key["character"] for key in review.ask("palette")][:60]
        review.ask("train/undo", {})
        review.wait_for(lambda state: state["training"]["model"] == "base")
        assert [line["reading"] for line in review.lines()] == [line["reading"] for line in lines]


def test_a_worse_model_is_not_used(render, tmp_path):
    data = copy_pairs(render(ENGLISH, 30, 1, "synth.invented=0"), tmp_path / "lines", 30)
    with Review("base", data, "train.steps=12", "train.lr=3", cwd=tmp_path) as review:
        training = review.train()
    assert "not used" in training["message"] and training["model"] == "base"


def test_a_label_that_the_new_model_doubts_is_offered_again(render, tmp_path):
    data = copy_pairs(
        render("kǫt tǫm sǫk", 30, 1, "synth.invented=0", "synth.min_words=2"),
        tmp_path / "lines",
        30,
    )
    truth = without_labels(data)
    with Review("base", data, "train.steps=40", cwd=tmp_path) as review:
        for line in review.lines():
            review.decide(line, "accept", truth[line["file"]][: 1 if line["number"] == 7 else None])
        assert review.ask("next/doubted") is None
        review.train()
        review.wait_until_ranked()
        line = review.ask("next/doubted")
        assert line["number"] == 7 and review.ask("state")["doubted"] <= 3
        review.decide(line, "accept", line["text"])
        assert (review.ask("next/doubted") or {}).get("number") != 7


def test_a_script_that_the_model_cannot_read(crnn, render, val_lines, tmp_path):
    words = (ROOT / "configs/rendered/arabic.txt").read_text()
    data = copy_pairs(
        render(words, 20, 1, "synth.fonts=Amiri", "synth.max_words=5"), tmp_path / "lines", 20
    )
    without_labels(data)
    assert crnn("predict", "base", data).stderr.count("crnn review") == 1
    assert "crnn review" not in crnn("predict", "base", val_lines).stderr
    with Review("base", data, "--lang", "fa", "--alphabet", "{٠-٢}") as review:
        assert not review.ask("next/unlabelled")["saves_typing"]
        review.ask("palette", {"add": "ݢ U+200C {ა-გ}"})
        keys = "".join(key["character"] for key in review.ask("palette"))
        assert keys.startswith("ݢ\u200cაბგ") and set("گپ٢") < set(keys) and len(keys) < 80
        for line in review.lines()[:2]:
            review.decide(line, "accept", line["reading"])
        assert review.ask("next/unlabelled")["saves_typing"]
    with Review("base", data) as review:
        assert review.ask("palette")[0]["character"] == "ݢ"


def test_a_failed_training_says_why(val_lines, tmp_path):
    data = copy_pairs(val_lines, tmp_path / "lines", 12)
    with Review("base", data, "data.val=nowhere", cwd=tmp_path) as review:
        assert "nowhere: no such file" in review.train()["error"]
        assert review.ask("next/labelled")["reading"]
