"""What the trainer and `eval` make of imperfect data, and of rendered lines."""

import shutil
import unicodedata

import pytest
from PIL import Image

from runs import TINY, as_easyocr_folder, copy_pairs, evaluate, info, labels, validations


def test_both_layouts_give_the_same_scores(crnn, model, val_lines, tmp_path):
    folder = as_easyocr_folder(val_lines, tmp_path / "data/deep")
    expected = evaluate(crnn, model, val_lines)
    assert evaluate(crnn, model, tmp_path / "data") == expected

    table = folder / "labels.csv"
    table.write_bytes(table.read_text().replace("\n", "\r\n").encode("windows-1251"))
    assert "labels.csv:2" in crnn("eval", model, folder, code=2).stderr
    assert evaluate(crnn, model, table, "--encoding", "windows-1251") == expected


def test_every_unusable_sample_is_named_before_the_first_step(crnn, train_lines, tmp_path):
    folder = as_easyocr_folder(copy_pairs(train_lines, tmp_path / "pairs", 10), tmp_path / "data")
    for name in ("empty.png", "foreign.png"):
        shutil.copy(folder / "000000.png", folder / name)
    (folder / "text.png").write_text("not a picture")
    Image.new("L", (20, 32)).save(folder / "narrow.png")
    with (folder / "labels.csv").open("a") as table:
        table.write("gone.png,кот\n000001.png,кот\nempty.png, \nforeign.png,Ёж\n")
        table.write("text.png,кот\nnarrow.png,аааа\nno label\n")
    command = [
        "train",
        f"data.train={folder}",
        f"output={tmp_path / 'run'}",
        "train.steps=1",
        *TINY,
    ]
    command += ["text.charset=котмарсеж0123456789., ", "model.normalize=false"]

    refusal = crnn(*command, code=2).stderr
    assert "7 of the 17 samples" in refusal and "data.max_rejected" in refusal
    log = crnn(*command, "data.max_rejected=0.5").stderr.split("step 1")[0]
    causes = ["not exist", "on line 3", "empty", "'Ё' (U+0401)", "not an image", "7 frames", "row"]
    for line, cause in enumerate(causes, 12):
        for text in (refusal, log):
            assert any(f"labels.csv:{line}: " in row and cause in row for row in text.split("\n"))


def test_pairs_are_found_under_any_name(crnn, model, val_lines, tmp_path):
    images = ["x.bin.png", "Y.JPG", "строка 1, левая.png", "p.1.png"]
    stems = ["x", "Y", "строка 1, левая", "p.1"]
    for image, stem, (source, label) in zip(images, stems, labels(val_lines).items(), strict=False):
        Image.open(source).save(tmp_path / image)
        (tmp_path / f"{stem}.gt.txt").write_text(label + "\r\n", encoding="utf-8-sig")
    scores = evaluate(crnn, model, tmp_path)
    assert (scores["samples"], scores["left_out"]) == (4, 0)
    assert scores["cer"] < 0.2


def test_eval_counts_unspellable_labels_and_reports_the_rest(crnn, model, val_lines, tmp_path):
    folder = copy_pairs(val_lines, tmp_path / "lines", 3)
    (folder / "000000.gt.txt").write_text("Z" * 1000)
    (folder / "000001.gt.txt").write_text("\n")
    scores = evaluate(crnn, model, folder)
    assert scores["samples"] == 2 and scores["cer"] > 0.97
    (folder / "000002.png").write_bytes(b"")
    assert evaluate(crnn, model, folder, code=1)["samples"] == 1


@pytest.mark.parametrize("form", ["nfc", "nfd"])
def test_labels_take_one_normal_form(crnn, train_lines, tmp_path, form):
    folder = copy_pairs(train_lines, tmp_path / "lines", 2)
    (folder / "000000.gt.txt").write_text("\u00e9𝔸")
    (folder / "000001.gt.txt").write_text("e\u0301")
    options = [f"data.train={folder}", f"text.normalize={form}", f"output={tmp_path}"]
    crnn("train", *options, "train.steps=0", *TINY)
    described = info(crnn, tmp_path / "last.safetensors")
    assert described["charset"] == list(unicodedata.normalize(form.upper(), "é𝔸"))
    assert described["text"]["normalize"] == form


def test_rendering_is_seeded_and_never_draws_a_missing_glyph(render):
    def contents(seed):
        folder = render("кот 猫 dog", 20, seed)
        return [(label, image.read_bytes()) for image, label in labels(folder).items()]

    first = contents(1)
    assert first == contents(1) != contents(2)
    assert set("".join(label for label, _ in first)) == set("кот dog")


def test_right_to_left_lines_are_read_in_reading_order(crnn, tmp_path):
    (tmp_path / "words.txt").write_text("שלום (ספר) אבג 123 כלב")
    source = "data.train={synth: {text: words.txt, fonts: DejaVu Sans, max_words: 2}}"
    sizes = ["model.channels=64", "model.hidden=32", "train.batch_size=8"]
    crnn(
        "train", source, *sizes, "train.steps=300", "train.val_every=300", "output=.", cwd=tmp_path
    )
    assert info(crnn, tmp_path / "last.safetensors")["text"]["direction"] == "rtl"
    assert validations(tmp_path)[-1]["cer"] < 0.08
