"""A written line is one sample, whichever files carry it, and is never on both sides of a split."""

import re
import shutil

import pytest
from checking import findings, listed, picture, report
from PIL import Image

from page_files import SIZE, alto, box, page
from runs import TINY, evaluate, labels, predict


def write_page(folder, name, count, writers=(page,)):
    picture(folder / f"{name}.png", SIZE)
    lines = [(f"{name} {i}", box(20, 50 * i, 400, 50 * i + 40), []) for i in range(count)]
    for write in writers:
        (folder / write.__name__).mkdir(exist_ok=True)
        text = write(lines).replace("scan.png", f"{name}.png")
        (folder / write.__name__ / f"{name}.xml").write_text(text)


def held_out(crnn, folder, *settings):
    run = folder.parent / "run"
    shutil.rmtree(run, ignore_errors=True)
    options = [*TINY, "train.steps=0", f"output={run}", *settings]
    log = crnn("train", f"data.train={folder}", *options).stderr
    return set(re.findall(r"<small><bdi>[^<]*/([^</]+)<", (run / "report.html").read_text())), log


def test_an_export_in_both_formats_gives_each_line_once(crnn, tmp_path):
    write_page(tmp_path, "a", 3, (alto, page))
    result = crnn("check", tmp_path, "--list")
    assert result.stdout.count("\n") == 3 and "alto/a.xml:2 is passed over" in result.stderr

    twins = report(crnn, tmp_path / "page", f"data.val={tmp_path / 'alto'}")
    assert len(findings(twins, "overlap")) == 3
    xml = tmp_path / "alto/a.xml"
    xml.write_text(xml.read_text().replace('"2"', '"Z"').replace("400 ", "390 "))
    result = report(crnn, tmp_path)
    assert result["samples"] == 4 and len(findings(result, "conflicting_labels")) == 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_pages_are_held_out_whole(crnn, tmp_path, seed):
    sizes = {"a": 3, "b": 4, "c": 5, "d": 4}
    for name, count in sizes.items():
        write_page(tmp_path / "data", name, count)
    held, log = held_out(crnn, tmp_path / "data", f"seed={seed}", "data.val_fraction=0.2")
    (name,) = {line[0] for line in held}
    assert len(held) == sizes[name] and "also in the training data" not in log


def test_a_single_page_is_split_by_line_with_a_warning(crnn, tmp_path):
    write_page(tmp_path / "data", "a", 10)
    held, log = held_out(crnn, tmp_path / "data")
    assert len(held) == 1 and "from one page" in log


def test_the_images_of_one_label_stay_together(crnn, tmp_path):
    for number in range(8):
        for kind in ("bin", "nrm"):
            picture(tmp_path / f"data/{number}.{kind}.png")
        (tmp_path / f"data/{number}.gt.txt").write_text("ab")
    held, _ = held_out(crnn, tmp_path / "data", "data.val_fraction=0.5")
    assert len(held) == 8 and len({name[0] for name in held}) == 4


def test_a_lines_printed_name_serves_as_an_image(crnn, model, val_lines, tmp_path):
    sheet, lines = Image.new("L", SIZE, 255), []
    for i, (path, label) in enumerate(list(labels(val_lines).items())[:4]):
        with Image.open(path) as image:
            sheet.paste(image, (0, 100 * i))
            lines.append((label, box(0, 100 * i, image.width, 100 * i + image.height), []))
    for folder in ("images", "xml"):
        (tmp_path / folder).mkdir()
    sheet.save(tmp_path / "images/scan.png")
    (tmp_path / "xml/1.xml").write_text(page(lines))
    names = list(listed(crnn, tmp_path))
    crnn("predict", model, *names, "--format", "csv", "-o", "read.csv", cwd=tmp_path)
    assert list(listed(crnn, tmp_path / "read.csv")) == names
    assert evaluate(crnn, model, tmp_path / "read.csv")["cer"] == 0

    rows = "".join(f"{name},{line[0]}\n" for name, line in zip(names, lines, strict=True))
    (tmp_path / "mine.csv").write_text(rows)
    assert evaluate(crnn, model, tmp_path / "mine.csv") == evaluate(crnn, model, tmp_path / "xml")
    (row,) = predict(crnn, model, "images/scan.png#other", cwd=tmp_path, code=1)
    assert "has a line of that ID" in row["error"]
