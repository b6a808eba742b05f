"""`predict`: its inputs, its formats, and a line's independence of all the others."""

import csv
import io
import select
import shutil
import subprocess
from subprocess import PIPE

import numpy as np
import pytest
from PIL import Image, ImageOps

from runs import BINARY, labels, predict


@pytest.fixture(scope="module")
def images(val_lines):
    return list(labels(val_lines))


def test_output_is_in_input_order_whatever_fails(crnn, model, images, tmp_path):
    (tmp_path / "bad.png").write_text("text")
    listed = [*reversed(images * 4), tmp_path / "bad.png", tmp_path / "gone.png", images[0]]
    stdin = "".join(f"{path}\r\n" for path in listed)
    rows = predict(crnn, model, images[5], "-", stdin=stdin, code=1)
    assert [row["path"] for row in rows] == [str(path) for path in [images[5], *listed]]
    assert [sorted(row) for row in rows[-3:-1]] == [["error", "path"]] * 2
    expected = {row["path"]: row["text"] for row in predict(crnn, model, images[0].parent)}
    good = [row for row in rows if "error" not in row]
    assert all(row["text"] == expected[row["path"]] and 0 < row["confidence"] <= 1 for row in good)


def test_a_listed_path_is_answered_before_the_next_is_sent(model, images):
    command = [BINARY, "predict", model, images[0], "-"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as process:
        for image in images[:4]:
            if image != images[0]:
                print(image, file=process.stdin)
            assert select.select([process.stdout], [], [], 60)[0], "no answer"
            assert process.stdout.readline().startswith(f"{image}\t")


def test_a_line_reads_the_same_in_any_company(crnn, model, images, tmp_path):
    odd = [tmp_path / f"{width}.png" for width in (1, 5, 2000, 20000)]
    for path, size in zip(odd, [(1, 1), (5, 128), (2000, 64), (20000, 64)], strict=True):
        Image.open(images[0]).resize(size).save(path)
    inputs = [*images[:20], *odd, "--logits", "--batch-size"]
    alone, together = predict(crnn, model, *inputs, 1), predict(crnn, model, *inputs, 512)
    for a, b in zip(alone, together, strict=True):
        assert a["text"] == b["text"]
        np.testing.assert_allclose(a["logits"], b["logits"], atol=2e-4, equal_nan=False)


def test_an_image_is_read_as_a_viewer_shows_it(crnn, model, images, tmp_path):
    grey = Image.open(images[0]).point(lambda value: 255 * (value > 128))
    black = Image.new("L", grey.size)
    turned = Image.Exif()
    turned[0x0112] = 6
    grey.save(tmp_path / "0.png")
    for mode in ("1", "P", "RGB"):
        grey.convert(mode).save(tmp_path / f"{mode}.png")
    grey.convert("1").save(tmp_path / "fax.tif", compression="group4")
    Image.merge("LA", [black, ImageOps.invert(grey)]).save(tmp_path / "LA.png")
    Image.merge("RGBA", [black] * 3 + [ImageOps.invert(grey)]).save(tmp_path / "RGBA.png")
    palette = grey.point(lambda value: value // 255).convert("P")
    palette.putpalette([0] * 6)
    palette.save(tmp_path / "transparent-palette.png", transparency=1)
    Image.fromarray(np.array(grey).astype(np.uint16) * 257).save(tmp_path / "16.png")
    grey.convert("CMYK").save(tmp_path / "cmyk.jpg", quality=100)
    for name in ("turned.jpg", "turned.png"):
        grey.rotate(90, expand=True).save(tmp_path / name, exif=turned, quality=100)

    plain, *others = predict(crnn, model, tmp_path)
    assert plain["text"] and len(others) == 11
    for row in others:
        assert row["text"] == plain["text"], row["path"]
        assert row["confidence"] == pytest.approx(plain["confidence"], abs=0.02), row["path"]


def test_tables_keep_text_as_text(crnn, model, images, tmp_path):
    names = ['=1+1,"a".png', "'=b.png", "tab\there.png", '"quoted".png']
    for name in names:
        shutil.copy(images[0], tmp_path / name)
    tsv = crnn("predict", model, *names, cwd=tmp_path).stdout
    assert [row[0] for row in csv.reader(io.StringIO(tsv), delimiter="\t")] == names
    crnn("predict", model, *names, "--format", "csv", "-o", "out.csv", cwd=tmp_path)
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["path"] for row in rows] == ["'" + names[0], "'" + names[1], *names[2:]]
    assert rows[0]["text"] == tsv.split("\t")[1]


def test_bad_arguments_are_refused(crnn, model, images, tmp_path):
    cut = tmp_path / "cut.safetensors"
    cut.write_bytes(model.read_bytes()[:-9])
    for arguments, message in [
        ([cut, images[0]], "damaged"),
        ([images[0], images[0]], "not a model"),
        ([model.parent, images[0]], "best.safetensors"),
        ([model, "nowhere"], "nowhere: no such file"),
        ([model, tmp_path], "no images"),
        ([model, images[0], "-o", images[0]], "would replace"),
        ([model], "crnn predict --help"),
    ]:
        assert message in crnn("predict", *arguments, code=2).stderr


@pytest.mark.parametrize("form", ["tsv", "csv", "jsonl"])
def test_a_cut_output_is_resumed(crnn, model, val_lines, tmp_path, form):
    for name in ['a"b.png', '"c,\n"\t.png', "=d.png", "e.png"]:
        (tmp_path / name).write_bytes((val_lines / "000000.png").read_bytes())
    (tmp_path / "!broken.png").write_text("no image")
    command = ["predict", model, *sorted(path.name for path in tmp_path.iterdir())]
    command += ["--format", form, "-o", "out", "--batch-size", 1]
    crnn(*command, "--resume", cwd=tmp_path, code=1)
    whole = (tmp_path / "out").read_bytes()
    for cut in (5, whole.index(b"c,") + 3, len(whole) - 1):
        (tmp_path / "out").write_bytes(whole[:cut])
        log = crnn(*command, "--resume", cwd=tmp_path, code=1).stderr
        assert (tmp_path / "out").read_bytes() == whole
    assert "after 3 finished" in log

    other = ["predict", model, "e.png", "--format", form]
    crnn(*other, "-o", "out", "--resume", cwd=tmp_path)
    assert (tmp_path / "out").read_text() == crnn(*other, cwd=tmp_path).stdout


@pytest.mark.parametrize("name", ["a.csv", "a.CSV", "a.jsonl", "a.tsv", "a.hocr", "a.txt", "a"])
def test_the_outputs_extension_chooses_its_format(crnn, model, images, tmp_path, name):
    chosen = {"a.txt": "tsv", "a": "tsv"}.get(name, name[2:].lower())
    crnn("predict", model, images[0], "-o", tmp_path / name)
    crnn("predict", model, images[0], "-o", tmp_path / f"b.{chosen}", "--format", chosen)
    assert (tmp_path / name).read_text() == (tmp_path / f"b.{chosen}").read_text()


@pytest.mark.parametrize("pages", [[], ["--pages"]])
def test_an_output_named_for_another_format_is_refused(crnn, model, images, tmp_path, pages):
    command = ["predict", model, images[0], *pages, "-o"]
    for name, asked, start in [("a.json", "jsonl", "{"), ("a.html", "hocr", "<")]:
        assert "--format" in crnn(*command, tmp_path / name, code=2).stderr
        assert not (tmp_path / name).exists()
        crnn(*command, tmp_path / name, "--format", asked)
        assert (tmp_path / name).read_text().startswith(start)


def test_a_named_format_comes_before_the_extension(crnn, model, images, tmp_path):
    crnn("predict", model, images[0], "-o", tmp_path / "a.csv", "--format", "tsv")
    assert (tmp_path / "a.csv").read_text().startswith(f"{images[0]}\t")
