"""Changes to a page's lines in `crnn review`, and how they reach every command."""

import json
import random
import shutil

import pytest

from page_files import alto, describe, page, pdf_text, save_book
from printed_pages import PITCH, plain, two_columns
from reviewing import Review
from runs import json_lines, labels, predict

TRUTH = [text for text, _ in plain().lines]


def words(texts):
    return " ".join(texts).split()


@pytest.fixture(params=["scans", "pdf", "alto", "page"])
def source(request, tmp_path):
    """What to review, the number of the page that is `plain()`, and what to train on."""
    folder = tmp_path / "book"
    if request.param == "pdf":
        book = save_book(tmp_path / "book.pdf", [plain(2), plain()], resolution=300)
        return [book, "--pages"], 1, tmp_path / "book-lines"
    folder.mkdir()
    if request.param == "scans":
        plain().save(folder / "scan.png")
        return [folder, "--pages"], 0, tmp_path / "book-lines"
    describe(plain(), folder, {"alto": alto, "page": page}[request.param])
    return [folder], 0, folder


def test_each_change_reaches_training_and_every_output(crnn, source, tmp_path):
    data, number, lines = source
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    typed = [text.upper() for text in TRUTH]
    with Review("base", *data, cwd=tmp_path) as review:
        rows = review.ask(f"page/{number}")["lines"]
        for row, text in zip(rows, typed, strict=True):
            review.decide(row, "accept", text)
        first, second, third, fourth, fifth = (row["number"] for row in rows[:5])
        review.change(number, "delete", line=first)
        parts = review.change(number, "split", line=second, at=[450, 100 + PITCH])["lines"][:2]
        assert words(row["text"] for row in parts) == typed[1].split()
        readings = [review.ask(f"line/{row['number']}")["reading"] for row in parts]
        assert abs(len(readings[0]) - len(parts[0]["text"])) < 6 and readings[0][:9] == TRUTH[1][:9]
        halves = review.change(number, "split", line=third, at=[300, 100 + 2 * PITCH])["lines"][2:4]
        review.change(number, "join", line=halves[1]["number"], other=halves[0]["number"])
        review.change(number, "end", line=fourth, to=[880, 100 + 3 * PITCH])
        review.change(number, "reorder", line=fifth, places=1)
        drawn = review.change(number, "draw", **{"from": [830, 100], "to": [75, 100]})
        assert drawn["lines"][0]["number"] == drawn["shown"]
        assert review.ask(f"line/{drawn['shown']}")["reading"] == TRUTH[0]
        review.decide(drawn["lines"][0], "accept", "drawn")
        assert (
            "side by side"
            in review.change(number, "join", 400, line=fifth, other=rows[7]["number"])["error"]
        )
        assert not review.export("pdf")["error"]
    expected = [
        "drawn",
        *(row["text"] for row in parts),
        *typed[2:4],
        typed[5],
        typed[4],
        *typed[6:],
    ]

    with Review("base", *data) as review:
        assert [row["text"] for row in review.ask(f"page/{number}")["lines"]] == expected
    result = crnn("predict", "base", data[0], "--pages", "--format", "jsonl")
    assert [row["text"] for row in json_lines(result.stdout)][-9:] == expected
    assert "warning" not in result.stderr
    assert sorted(pdf_text(tmp_path / "runs/book.pdf").split("\f")[number].split()) == sorted(
        words(expected)
    )
    result = crnn("check", lines, "--list")
    assert sorted(row.split("\t")[1] for row in result.stdout.splitlines()) == sorted(expected)
    crnn("lines", data[0], "--out", tmp_path / "cut")
    assert list(labels(tmp_path / "cut").values() if number == 0 else expected) == expected
    crnn("correct", lines, "--out", tmp_path / "copy")
    copied = crnn("check", tmp_path / "copy", "--list").stdout.splitlines()
    assert sorted(row.split("\t")[1] for row in copied) == sorted(expected)
    assert all(file.read_bytes() == content for file, content in before.items())


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_survive_a_kill_and_can_be_undone(crnn, tmp_path, seed):
    chance, scan = random.Random(seed), plain().save(tmp_path / "scan.png")

    def state(shown):
        return [(row["outline"], row["has_label"] and row["text"]) for row in shown["lines"]]

    def point():
        return [chance.uniform(-20, 920), 100 + PITCH * chance.randrange(8)]

    for undoes in (False, True):
        with Review("base", scan, "--pages") as review:
            shown = review.ask("page/0")
            if undoes:
                assert state(shown) == left  # noqa: F821
            for row in shown["lines"][::2]:
                review.decide(row, "accept", f"one two three {chance.random()}")
            start = shown = review.ask("page/0")
            for _ in range(25):
                numbers = [row["number"] for row in shown["lines"]]
                request = {
                    "action": chance.choice(
                        [
                            "draw",
                            "delete",
                            "split",
                            "join",
                            "start",
                            "end",
                            "resize",
                            "reorder",
                            "find",
                        ]
                    )
                }
                request |= {
                    "line": chance.choice(numbers),
                    "other": chance.choice(numbers),
                    "places": chance.randint(-3, 3),
                }
                request |= {
                    "from": point(),
                    "to": point(),
                    "at": point(),
                    "above": 0.1,
                    "below": -0.1,
                }
                assert review.request("page/0", json.dumps(request))[0] in (200, 400)
                shown = review.ask("page/0")
            while undoes and shown["steps"] > 0:
                shown = review.change(0, "undo", steps=shown["steps"])
            left = state(shown)
            assert (left == state(start)) == undoes
        rows = predict(crnn, "base", scan, "--pages")
        assert [row.get("typed", False) and row["text"] for row in rows] == [
            text for _, text in left
        ]
        with (tmp_path / "scan-lines/crnn.corrections").open("a") as file:
            file.write('{"image":"../scan.png","action":"segment","lines":[{"id":"a"}')


def test_splitting_and_joining_keep_a_right_to_left_text_and_lose_no_half(tmp_path):
    typed = "ذهب الولد إلى المدرسة في الصباح"
    with Review("base", plain().save(tmp_path / "scan.png"), "--pages") as review:
        row = review.ask("page/0")["lines"][0]
        review.decide(row, "accept", typed)
        first, second = review.change(0, "split", line=row["number"], at=[450, 100])["lines"][:2]
        assert first["ends"][0] > second["ends"][0]
        assert f"{first['text']} {second['text']}" == typed
        both = {"line": first["number"], "other": second["number"]}
        cleared = review.decide(review.ask(f"line/{both['other']}"), "clear")
        assert "only one of the two" in review.change(0, "join", 400, **both)["error"]
        review.decide(cleared, "accept", second["text"])
        assert review.change(0, "join", **both)["lines"][0]["text"] == typed


def test_a_line_that_is_drawn_again_returns_to_its_place_in_its_column(tmp_path):
    describe(two_columns(), tmp_path, alto)
    with Review("base", tmp_path) as review:
        for place, row in enumerate(review.ask("page/0")["lines"]):
            review.change(0, "delete", line=row["number"])
            now = review.change(0, "draw", **dict(zip(["from", "to"], row["ends"], strict=True)))
            assert now["lines"][place]["number"] == now["shown"], place


def test_an_xml_file_that_is_changed_afterwards_wins(crnn, tmp_path):
    sheet = plain()
    describe(sheet, tmp_path, alto)
    with Review("base", tmp_path) as review:
        review.change(0, "delete", line=0)
    assert len(crnn("check", tmp_path, "--list").stdout.splitlines()) == 7
    del sheet.lines[-3:]
    describe(sheet, tmp_path, alto)
    for command in (
        ["check", tmp_path, "--list"],
        ["predict", "base", tmp_path, "--pages", "--format", "tsv"],
    ):
        result = crnn(*command)
        assert (
            len(result.stdout.splitlines()) == 5
            and "other lines than were reviewed" in result.stderr
        )


def test_complete_pages_train_the_line_finder(bars, tmp_path):
    scans = shutil.copytree(bars, tmp_path / "scans", ignore=shutil.ignore_patterns("*.xml"))
    with Review("base", scans, "--pages", "train.steps=120", cwd=tmp_path) as review:
        for number in range(3):
            for row in review.ask(f"page/{number}")["lines"]:
                review.change(number, "delete", line=row["number"])
            for start, end in json.loads((bars / f"{number}.json").read_text()):
                review.change(number, "draw", **{"from": start, "to": end})
            review.change(number, "complete", complete=True)
        training = review.train()
        assert training["finder"] == "runs/finder-1/best.safetensors", training
        assert "scans: 3 pages" in (tmp_path / "runs/finder-1/train.log").read_text()
        assert len(review.change(4, "find")["lines"]) == 6


def test_search_and_its_filters(tmp_path):
    (tmp_path / "scans").mkdir()
    for seed in (1, 2):
        plain(seed).save(tmp_path / f"scans/{seed}.png")
    with Review("base", tmp_path / "scans", "--pages") as review:
        lines = review.lines()
        for number, action, text in [
            (9, "accept", "Ёж Shelf"),
            (2, "accept", "е\u0308ж"),
            (3, "reject", ""),
        ]:
            review.decide(lines[number], action, text)

        def found(**request):
            return [row["number"] for row in review.ask("search", request)["lines"]]

        assert found(filter="mine") == [2, 9] == found(text="ёж") and found(filter="rejected") == [
            3
        ]
        assert found(text="Ёж", matches_case=True) == [9] == found(filter="mine", page=1)
        assert found(text="shelf") == [
            i for i, line in enumerate(lines) if i == 9 or (i != 2 and "shelf" in line["reading"])
        ]
