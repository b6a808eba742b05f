"""Other tools' label files are read as they mean them, or refused for what they are."""

import json

import pytest
from checking import listed, picture

LABELS = {"a": "red, barn", "b": "-5"}
RECORDS = [
    {"line_file_name": f"img/{name}.png", "words": text.split(), "text": text, "label": 1}
    for name, text in LABELS.items()
]
FORMS = {
    "excel.txt": 'img/a.png\t"red, barn"\nimg/b.png\t-5\n',
    "metadata.csv": 'scan_file_name,words,text\nimg/a.png,2,"red, barn"\nimg/b.png,1,-5\n',
    "metadata.jsonl": "".join(json.dumps(record) + "\n" for record in RECORDS),
    "records.json": json.dumps(RECORDS, indent=1),
    "tokens.txt": "a r e d , <space> b a r n\nb - 5\n",
    "named-tokens.txt": "a.png r e d , <space> b a r n\nb.png - 5\n",
    "kaldi.txt": "a red, barn\nimg/b -5\n",
    "ids.csv": "filename,words\na,red, barn\nb,-5\n",
    "lines.txt": "# IAM\n#\na ok 154 19 408 746 1661 89 red,|barn\nb err 1 1 -1 -1 9 9 -5\n",
    "words.txt": "a ok 154 408 768 27 51 NN red, barn\nb ok 154 507 766 213 48 CD -5\n",
    "paddle.txt": '["img/a.png"]\tred, barn\nimg/b.png\t-5\n',
    "resaved.csv": "path;text;confidence;error\nimg/a.png;red, barn;0,9;\nimg/b.png;'-5;1;\n",
}


@pytest.fixture
def folder(tmp_path):
    for name in LABELS:
        picture(tmp_path / f"img/{name}.png")
    return tmp_path


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_samples(crnn, folder, name):
    (folder / name).write_text(FORMS[name])
    assert listed(crnn, folder / name) == {f"img/{n}.png": text for n, text in LABELS.items()}


@pytest.mark.parametrize(
    ("text", "setting", "other"),
    [
        (FORMS["excel.txt"], "data.csv_quoting=false", '"red, barn"'),
        ('img/a.png,"red"\nimg/b.png,5\n', "data.csv_quoting=true", "red"),
        (FORMS["metadata.csv"], "data.label_column=words", "2"),
        ('{"image": "img/a.png", "gt": "red", "label": 3}\n', "data.label_column=label", "3"),
    ],
)
def test_a_choice_of_readings_is_told_with_its_key(crnn, folder, text, setting, other):
    (folder / "gt.txt").write_text(text)
    log = crnn("check", folder).stderr
    assert setting in log.split("warning:", 1)[1]
    assert listed(crnn, folder, setting)["img/a.png"] == other


def test_a_ppocrlabel_folder_gives_its_recognition_labels(crnn, folder):
    (folder / "Label.txt").write_text('p.png\t[{"transcription": "a", "points": [[1, 2]]}]\n')
    (folder / "fileState.txt").write_text("D:/p.png\t1\n")
    assert "text detection" in crnn("check", folder, code=2).stderr
    (folder / "rec_gt.txt").write_text('["img/a.png", "img/b.png"]\tred\n')
    assert listed(crnn, folder) == {"img/a.png": "red", "img/b.png": "red"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("train-00000.parquet", b"PAR1", "Parquet is not read"),
        ("labels.csv", b"PK\3\4", "workbook"),
        ("data.mdb", bytes(24) + b"\xde\xc0\xef\xbe" + bytes(9000), "LMDB 1.0"),
        ("metadata.jsonl", b'{"scan": "img/a.png", "text": "a"}', '"scan", "text"'),
    ],
)
def test_what_is_not_read_is_named(crnn, folder, name, content, cause):
    (folder / name).write_bytes(content)
    for path in (folder, folder / name):
        assert cause in crnn("check", path, code=2).stderr


def test_dots_lead_on_from_where_a_link_points(crnn, tmp_path):
    picture(tmp_path / "store/img/a.png")
    picture(tmp_path / "img/a.png", seed="another")
    (tmp_path / "store/lists").mkdir()
    (tmp_path / "store/lists/labels.csv").write_text("../img/a.png,red\n")
    (tmp_path / "link").symlink_to("store/lists")
    assert listed(crnn, "link", cwd=tmp_path) == {str(tmp_path / "store/img/a.png"): "red"}


@pytest.mark.parametrize(
    ("encoding", "label"), [("cp949", "똠 a\\b"), ("cp950", "裏€～"), ("cp1251", "дом")]
)
def test_labels_and_charset_in_a_windows_code_page(crnn, folder, encoding, label):
    (folder / "labels.csv").write_text(f"img/a.png,{label}\n", encoding=encoding)
    (folder / "chars").write_text(label, encoding=encoding)
    (folder / "c.yaml").write_text("text: {charset: {file: chars}}\ndata: {train: labels.csv}")
    assert listed(crnn, "c.yaml", f"data.encoding={encoding}", cwd=folder) == {"img/a.png": label}


def test_a_language_model_learns_labels_and_not_file_names(crnn, model, folder):
    (folder / "labels.csv").write_text(FORMS["metadata.csv"])
    (folder / "prose.txt").write_text("see a.png, here\n" + "and more\n" * 5)
    for name, has_names in [("labels.csv", False), ("prose.txt", True)]:
        crnn("lm", model, name, "--out", "text.arpa", cwd=folder)
        assert ("p n g" in (folder / "text.arpa").read_text()) == has_names
