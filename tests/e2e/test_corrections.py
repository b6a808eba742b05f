"""A correction belongs to pixels, and the file that holds it loses nothing."""

import re
import shutil

import pytest
from PIL import Image

from page_files import alto, describe, page, save_book
from printed_pages import plain
from reviewing import Review
from runs import ROOT, copy_pairs, labels, texts


def decide(data, *decisions, arguments=()):
    with Review("base", data, *arguments) as review:
        for number, action, text in decisions:
            review.decide(review.ask(f"line/{number}"), action, text)
        return review.log()


def labels_of(crnn, data):
    return [row.split("\t")[1] for row in crnn("check", data, "--list").stdout.splitlines()]


def test_a_correction_does_not_follow_its_name_onto_other_pixels(crnn, val_lines, tmp_path):
    lines = copy_pairs(val_lines, tmp_path / "lines", 3)
    own = list(labels(lines).values())
    decide(lines, (0, "accept", "first"), (1, "accept", "second"))
    Image.open(lines / "000000.png").save(lines / "000000.png", compress_level=1)
    shutil.copy(val_lines / "000009.png", lines / "000001.png")
    log = crnn("correct", lines, "--out", tmp_path / "fixed").stderr
    assert "1 image(s) were changed after their review" in log and "000001.png" in log
    assert (
        list(labels(tmp_path / "fixed").values()) == ["first", *own[1:]] == labels_of(crnn, lines)
    )
    assert "second" not in texts(crnn, "base", lines)
    assert "open again" in decide(lines)

    shutil.copy(val_lines / "000001.png", lines / "000001.png")
    assert labels_of(crnn, lines)[1] == "second"


@pytest.mark.parametrize("arguments", [[], ["--pages"]])
def test_a_correction_is_not_applied_to_another_scan(crnn, tmp_path, arguments):
    scans = tmp_path / "scans"
    scans.mkdir()
    plain().save(scans / "scan.png") if arguments else describe(plain(), scans, alto)
    decide(scans, (0, "accept", "typed"), arguments=arguments)
    assert texts(crnn, "base", scans, "--pages")[0] == "typed"
    plain(2).save(scans / "scan.png")
    result = crnn("predict", "base", scans, "--pages")
    assert "typed" not in result.stdout and "made on another image" in result.stderr
    if not arguments:
        assert "typed" not in labels_of(crnn, scans)


def test_a_correction_follows_its_line_when_the_ids_change(crnn, tmp_path):
    xml = describe(plain(), tmp_path, alto)
    xml.write_text(re.sub('CONTENT="[^"]*"', 'CONTENT=""', xml.read_text()))
    decide(tmp_path, (1, "accept", "typed"))
    xml.write_text(re.sub(r'ID="l(\d)"', lambda old: f'ID="l{7 - int(old[1])}"', xml.read_text()))
    assert crnn("check", tmp_path, "--list").stdout == "scan.png#l6\ttyped\n"
    assert texts(crnn, "base", xml).index("typed") == 1


def test_lines_with_one_id_are_told_apart(crnn, tmp_path):
    xml = describe(plain(), tmp_path, alto)
    xml.write_text(re.sub(r'ID="l\d"', 'ID="l"', xml.read_text()))
    decide(tmp_path, (0, "accept", "first"), (1, "accept", "second"))
    crnn("correct", tmp_path, "--out", tmp_path / "fixed")
    own = [text for text, _ in plain().lines]
    assert labels_of(crnn, tmp_path / "fixed") == ["first", "second", *own[2:]]


@pytest.mark.parametrize("has_pixels", [True, False])
def test_a_decision_holds_in_both_files_of_an_export(crnn, tmp_path, has_pixels):
    data = tmp_path / "data"
    for write in (alto, page):
        (data / write.__name__).mkdir(parents=True)
        xml = describe(plain(), data, write).rename(data / write.__name__ / "scan.xml")
    xml.write_text(xml.read_text().replace('id="l', 'id="other'))
    decide(data, (0, "accept", "typed"), (1, "reject", ""))
    if not has_pixels:
        file = data / "crnn.corrections"
        file.write_text(re.sub(r'"page":.*?\],', "", file.read_text()))
    expected = ["typed", *[text for text, _ in plain().lines[2:]]]
    crnn("lines", data, "--out", tmp_path / "cut")
    crnn("correct", data, "--out", tmp_path / "fixed")
    assert list(labels(tmp_path / "cut").values()) == labels_of(crnn, data) == expected
    for name in ("alto", "page"):
        assert labels_of(crnn, data / name) == expected
        assert (
            texts(crnn, "base", tmp_path / "fixed" / name, "--pages", "--text", "given")[0]
            == "typed"
        )


def test_a_slip_in_the_last_record_and_a_foreign_file_are_refused_whole(crnn, val_lines, tmp_path):
    lines = copy_pairs(val_lines, tmp_path / "lines", 3)
    for content in ('{"image":"000000.png","action":"accept","text":"a "b""}', "{ my notes"):
        (tmp_path / "mine").write_text(content)
        log = crnn("review", "base", lines, "--corrections", tmp_path / "mine", code=2).stderr
        assert "mend or remove that line" in log and (tmp_path / "mine").read_text() == content


def test_a_broken_file_beside_the_pages_stops_only_its_own_work(crnn, tmp_path):
    scan = plain().save(tmp_path / "a.png")
    for folder, code in [("other", 0), ("a-lines", 2)]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "crnn.corrections").write_text("notes\n")
        log = crnn("predict", "base", scan, "--pages", code=code).stderr
        assert f"{folder}/crnn.corrections:1" in log


def test_a_record_that_a_kill_cut_is_kept_aside(val_lines, tmp_path):
    lines = copy_pairs(val_lines, tmp_path / "lines", 3)
    (lines / "crnn.corrections").write_text(
        cut := '{"image":"000000.png","action":"accept","text":"a lo'
    )
    assert "cut short" in decide(lines, (1, "accept", "next"))
    assert (lines / "crnn.earlier-1.corrections").read_text() == cut


def test_the_corrections_of_the_first_release_still_apply(crnn, tmp_path):
    data = shutil.copytree(ROOT / "tests/fixtures/corrections-1", tmp_path / "data")
    assert labels_of(crnn, data / "xml") == ["typed on the page", "when an old book"]
    assert labels_of(crnn, data / "scans-lines") == ["typed on a cut line"]
    assert texts(crnn, "base", data / "xml/scan.xml")[0] == "typed on the page"
    assert texts(crnn, "base", data / "scans", "--pages")[1] == "typed on a cut line"


def test_a_review_of_pages_follows_the_scans(crnn, tmp_path):
    (tmp_path / "scans").mkdir()
    plain(1).save(tmp_path / "scans/1.png")
    save_book(tmp_path / "scans/2.tif", [plain(2), plain(3)])
    decide(tmp_path / "scans", (8, "accept", "kept"), arguments=["--pages"])
    plain(4).save(tmp_path / "scans/1.png")
    save_book(tmp_path / "scans/2.tif", [plain(5), plain(2), plain(3)])
    for _ in range(2):
        with Review("base", tmp_path / "scans", "--pages") as review:
            assert (
                len(review.lines()) == 32
                and "8 line(s) are of pages that were replaced" in review.log()
            )
            review.decide(review.ask("line/16"), "accept", "new")
    read = texts(crnn, "base", tmp_path / "scans", "--pages")
    assert (read[0], read[16]) == ("new", "kept")
    assert [path.name for path in tmp_path.glob("scans-lines/part-*")] == ["part-2"]

    moved = (tmp_path / "scans").rename(tmp_path / "volume")
    assert texts(crnn, "base", moved / "1.png", "--pages")[0] == "new"
    other = plain(6).save(tmp_path / "1.png")
    assert "correction" not in crnn("predict", "base", other, "--pages").stderr
