"""Every layout and every way of saving it gives the same samples."""

import csv
import io
import json
import random
import shutil
import subprocess

import pytest
from checking import listed, picture, report, write_pairs

from runs import BINARY, evaluate, labels, tool

LABELS = {
    "a.png": 'x, "y"; z',
    "b b.png": "Số 3, Hà Nội",
    "c.JPG": "007",
    "d.bin.png": "NA",
    "строка.png": "null",
    "f.png": "1e3",
    "g.png": "9-a]\\^ 𝔸",
}


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rows(form):
    return "".join(form.format(*row, i=i) + "\n" for i, row in enumerate(LABELS.items()))


PAIRS = list(LABELS.items())
TABLE = [("filename", "words"), *PAIRS]
RECORDS = [{"file_name": name, "text": text} for name, text in PAIRS]
INSTANCES = [{"img_path": name, "instances": [{"text": text}]} for name, text in PAIRS]
FORMS = {
    "easyocr": ("labels.csv", "filename,words\n" + rows("{},{}")),
    "csv writer": ("labels.csv", written(TABLE)),
    "all quoted": ("labels.csv", written(TABLE, quoting=csv.QUOTE_ALL)),
    "index column": ("labels.csv", ",filename,words\n" + rows("{i},{},{}")),
    "trailing comma": ("labels.csv", "filename,words,\n" + rows("{},{},")),
    "swapped": ("labels.csv", "words,filename\n" + rows("{1},{0}")),
    "renamed": ("labels.csv", "Файл,Текст\n" + rows("{},{}")),
    "no header": ("labels.csv", rows("{},{}")),
    "title": ("labels.csv", "My lines\n\n" + written(TABLE)),
    "blank rows": ("labels.csv", "filename,words\n\n" + rows("{},{}\n,\n")),
    "semicolons": ("labels.csv", "sep=;\n" + written(TABLE, delimiter=";")),
    "backslashes": ("labels.csv", "filename,words\n" + rows(".\\{},{}")),
    "another computer": ("labels.csv", "filename,words\n" + rows("C:\\My scans\\{},{}")),
    "hugging face csv": ("metadata.csv", written([("file_name", "text"), *PAIRS])),
    "hugging face jsonl": ("metadata.jsonl", "\n".join(map(json.dumps, RECORDS))),
    "dtrb": ("gt.txt", rows("{}\t{}")),
    "excel text": ("lines.txt", written(TABLE, delimiter="\t")),
    "trdg": ("labels.txt", rows("{} {}")),
    "mmocr": ("labels.json", json.dumps({"data_list": INSTANCES}, indent=2)),
    "doctr": ("labels.json", json.dumps(LABELS)),
    "json list": ("lines.json", json.dumps(RECORDS)),
}


@pytest.fixture
def folder(tmp_path):
    for name in LABELS:
        picture(tmp_path / name)
    return tmp_path


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_samples(crnn, folder, form):
    name, text = FORMS[form]
    (folder / name).write_text(text)
    assert listed(crnn, folder) == LABELS


@pytest.mark.parametrize("form", ["csv writer", "trdg", "hugging face jsonl"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(crnn, folder, form, encoding):
    name, text = FORMS[form]
    (folder / name).write_text(text.replace("\r", ""), encoding=encoding, newline="\r\n")
    assert listed(crnn, folder / name) == LABELS


def test_the_dialect_is_logged(crnn, folder):
    for form, said in [("easyocr", "without CSV quoting"), ("csv writer", "as quoted CSV")]:
        (folder / "labels.csv").write_text(FORMS[form][1])
        assert said in crnn("check", folder).stderr


@pytest.mark.parametrize("encoding", ["windows-1251", "koi8-r"])
def test_a_legacy_encoding_is_never_guessed(crnn, tmp_path, encoding):
    picture(tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text("filename,words\na.png,Привет", encoding=encoding)
    refusal = crnn("check", tmp_path, code=2).stderr
    assert "labels.csv:2" in refusal and "data.encoding" in refusal
    assert listed(crnn, tmp_path, f"data.encoding={encoding}") == {"a.png": "Привет"}

    (tmp_path / "labels.csv").write_text("filename,words\na.png,Привет")
    assert "also valid UTF-8" in crnn("check", tmp_path, f"data.encoding={encoding}").stderr
    source = f"data.train={{path: {tmp_path}, encoding: utf-8}}"
    own = crnn("check", source, f"data.encoding={encoding}", "--list")
    assert own.stdout == "a.png\tПривет\n" and "warning" not in own.stderr


def test_images_are_found_in_a_folder_beside_the_list(crnn, tmp_path):
    for split in ("train", "test"):
        picture(tmp_path / split / "1.png")
        (tmp_path / f"rec_gt_{split}.txt").write_text(f"1.png\t{split}\n")
    assert listed(crnn, tmp_path / "rec_gt_test.txt") == {"test/1.png": "test"}
    assert "both rec_gt_test.txt and rec_gt_train.txt" in crnn("check", tmp_path, code=2).stderr
    (tmp_path / "words.txt").write_text("1.png\tword\n")
    assert "hold images with its names" in crnn("check", tmp_path / "words.txt", code=2).stderr


def test_a_stray_table_does_not_replace_the_labels(crnn, tmp_path):
    write_pairs(tmp_path / "lines", ["right"])
    (tmp_path / "guesses.tsv").write_text("lines/0.png\twrong\n")
    result = crnn("check", tmp_path, "--list")
    assert result.stdout == "lines/0.png\tright\n"
    assert "guesses.tsv looks like labels too" in result.stderr


def test_splits_read_as_one_set_get_a_warning(crnn, tmp_path):
    for split in ("train", "test"):
        write_pairs(tmp_path / split, [split])
    assert "are read as one set" in crnn("check", tmp_path).stderr


def test_detection_boxes_are_not_taken_for_text(crnn, folder):
    (folder / "Label.txt").write_text('a.png\t[{"transcription": "A", "points": [[1, 2]]}]\n')
    assert "text detection" in crnn("check", folder, code=2).stderr


def test_labels_in_file_names_are_read_on_request(crnn, tmp_path):
    names = {"two words_7.png": "two words", "8_слово.png": "слово", "9_MJ_42.png": "MJ"}
    names["007.png"] = "007"
    for name in [*names, "12_34.png"]:
        picture(tmp_path / name)
    assert "data.layout=filename" in crnn("check", tmp_path, code=2).stderr
    assert listed(crnn, tmp_path, "data.layout=filename") == names
    assert listed(crnn, tmp_path, "data.layout=filename-text-id")["12_34.png"] == "12"
    assert (
        listed(crnn, f"data.train={{path: {tmp_path}, layout: filename-id-text}}")["12_34.png"]
        == "34"
    )
    assert "one of auto, pairs" in crnn("check", tmp_path, "data.layout=name", code=2).stderr


def test_plain_text_files_pair_on_request(crnn, tmp_path):
    picture(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("word\n")
    crnn("check", tmp_path, code=2)
    assert listed(crnn, tmp_path, "data.layout=txt-pairs") == {"a.png": "word"}


def write_lmdb(folder, entries):
    """With LMDB's own loader."""
    folder.mkdir()
    body = "".join(f" {key.encode().hex()}\n {value.hex()}\n" for key, value in entries.items())
    dump = f"VERSION=3\nformat=bytevalue\nmapsize={1 << 40}\nHEADER=END\n{body}DATA=END\n"
    subprocess.run([tool("mdb_load"), folder], input=dump.encode(), check=True)
    return folder


def test_a_database_scores_like_its_files(crnn, model, val_lines, tmp_path):
    entries = {"num-samples": b"150"}
    for number, (image, label) in enumerate(labels(val_lines).items(), 1):
        entries |= {f"image-{number:09}": image.read_bytes(), f"label-{number:09}": label.encode()}
    database = write_lmdb(tmp_path / "set", entries)
    assert evaluate(crnn, model, database) == evaluate(crnn, model, val_lines)

    del entries["image-000000002"], entries["label-000000005"]
    rejected = report(crnn, write_lmdb(tmp_path / "holes", entries))["rejected"]
    assert {(row["line"], row["kind"]) for row in rejected} == {
        (2, "missing image"),
        (5, "no label"),
    }

    whole = (database / "data.mdb").read_bytes()
    for content, cause in [(whole[: len(whole) // 2], "cut short"), (b"text", "not an LMDB")]:
        (database / "data.mdb").write_bytes(content)
        assert cause in crnn("check", database, code=2).stderr


def test_a_damaged_database_never_crashes_the_program(tmp_path):
    entries = {f"label-{i:09}": b"word" for i in range(1, 301)} | {"num-samples": b"300"}
    file = write_lmdb(tmp_path / "set", entries) / "data.mdb"
    whole, chance, logs = file.read_bytes(), random.Random(1), ""
    for _ in range(8):
        # A page starts with the offsets of its entries. The first two pages only lead to the rest.
        start = chance.randrange(2, len(whole) // 4096) * 4096 + chance.randrange(8, 40)
        file.write_bytes(whole[:start] + chance.randbytes(200) + whole[start + 200 :])
        result = subprocess.run([BINARY, "check", file], capture_output=True, text=True)
        assert result.returncode == 2, result.stderr
        logs += result.stderr
    assert "the database is damaged" in logs


def test_a_database_of_labels_alone(crnn, folder):
    entries = {f"label-{i:09}": json.dumps(record).encode() for i, record in enumerate(RECORDS, 1)}
    write_lmdb(folder / "label.lmdb", entries | {"num-samples": b"7"})
    assert listed(crnn, folder) == LABELS


@pytest.mark.parametrize("form", ["csv", "tsv", "jsonl"])
def test_predictions_read_back_exactly(crnn, model, val_lines, tmp_path, form):
    names = ["=1+1.png", "'=quoted.png", 'a, "b".png', "-2.png"]
    for name, image in zip(names, labels(val_lines), strict=False):
        shutil.copy(image, tmp_path / name)
    crnn("predict", model, "--format", form, "-o", f"read.{form}", "--", *names, cwd=tmp_path)
    assert set(listed(crnn, tmp_path)) == set(names)
    assert evaluate(crnn, model, tmp_path)["cer"] == 0


def test_a_guarded_formula_is_read_as_its_text(crnn, folder):
    table = [("path", "text", "confidence", "error"), ("a.png", "'=A1", "0.5000", "")]
    (folder / "read.csv").write_text(written([*table, ("f.png", "'tis", "0.5000", "")]))
    assert listed(crnn, folder) == {"a.png": "=A1", "f.png": "'tis"}
