"""No command's output costs the user a file, and none drives a terminal."""

import json
import os
import pty
import shutil
import subprocess

import pytest
from checking import picture

from runs import BINARY, TINY, copy_pairs, json_lines, predict


@pytest.fixture
def work(model, val_lines, tmp_path):
    copy_pairs(val_lines, tmp_path / "lines", 3)
    shutil.copy(model, tmp_path / "model")
    shutil.copy(model.with_name("state.safetensors"), tmp_path)
    shutil.copy(model, tmp_path / "model.html")
    shutil.copy(val_lines / "000000.png", tmp_path / "scan001")
    (tmp_path / "labels.csv").write_text("filename,words\nlines/000000.png,typed\n")
    (tmp_path / "labels.tsv").write_text("lines/000000.png\ttyped\n")
    (tmp_path / "labels.jsonl").write_text('{"path":"lines/000000.png","text":"typed"}\n')
    (tmp_path / "notes.txt").write_text("my notes, with no line end")
    (tmp_path / "notes.csv").write_text('"open quote\n1\n2\n')
    (tmp_path / "text.arpa").write_text("кот")
    (tmp_path / "link").symlink_to("labels.csv")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


REFUSED = {
    "predict model lines -o state.safetensors": "a model",
    "predict model lines -o state.safetensors --resume": "a model",
    "predict model scan001 -o scan001": "would replace",
    "predict model lines --format csv -o labels.csv": "did not write",
    "predict model lines -o link": "did not write",
    "predict model lines -o lines/000000.gt.txt": "did not write",
    "predict model lines --format jsonl -o labels.jsonl": "did not write",
    "predict model lines --format jsonl -o labels.jsonl --resume": "did not write",
    "predict model lines -o labels.tsv --resume": "did not write",
    "predict model lines -o notes.txt --resume": "did not write",
    "predict model lines -o notes.csv --resume": "did not write",
    "predict model lines -o lines": "a folder",
    "eval model lines --report missing/a.html": "cannot be written",
    "eval model lines --report model.html": "a model",
    "check lines --report missing/a.html": "cannot be written",
    "check lines --picture lines/000001.png": "one of the inputs",
    "lm model text.arpa --out text.arpa": "one of the inputs",
    "lm model lines --out labels.csv": "did not write",
}


@pytest.mark.parametrize("command", REFUSED)
def test_a_refused_output_leaves_every_file_as_it_was(crnn, work, command):
    before = contents(work)
    result = crnn(*command.split(), cwd=work, code=2)
    assert REFUSED[command] in result.stderr and result.stdout == ""
    assert contents(work) == before


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("eval model lines --report a.html", ["a.html"]),
        ("check lines --picture a.png", ["a.png"]),
        ("lm model lines --out a.arpa", ["a.arpa"]),
        ("export model --to onnx --out . --name a", ["a.onnx"]),
        ("export model --to easyocr --out . --name a", ["a.pth", "a.py", "a.yaml"]),
    ],
)
def test_a_foreign_file_is_kept_aside_and_our_own_is_replaced(crnn, work, command, names):
    for name in names:
        (work / name).write_text("mine")
    for _ in range(2):
        crnn(*command.split(), cwd=work)
        assert [file.read_text() for file in work.glob("a.earlier-*")] == ["mine"] * len(names)
        assert all((work / name).read_bytes() != b"mine" for name in names)


def test_earlier_predictions_are_replaced_in_any_format(crnn, work):
    for form in ("tsv", "csv", "jsonl", "tsv"):
        crnn("predict", "model", "lines", "--format", form, "-o", "out", cwd=work)
    assert (work / "out").read_text() == crnn("predict", "model", "lines", cwd=work).stdout
    assert crnn("predict", "model", "lines", "-o", "/dev/stdout", cwd=work).stdout.count("\n") == 3


def test_a_run_keeps_foreign_files_in_its_folder(crnn, work):
    (work / "run").mkdir()
    for name in ("report.html", "metrics.jsonl", "config.yaml"):
        (work / "run" / name).write_text("mine")
    crnn("train", "data.train=lines", *TINY, "train.steps=0", "output=run", cwd=work)
    assert [file.read_text() for file in work.glob("run/*.earlier-1.*")] == ["mine"] * 3


def test_an_image_on_standard_input_and_a_pipe_in_a_folder(crnn, work):
    with (work / "scan001").open("rb") as image:
        command = [BINARY, "predict", "model", "-"]
        result = subprocess.run(command, stdin=image, cwd=work, capture_output=True, text=True)
    assert result.returncode == 2 and "/dev/stdin" in result.stderr
    os.mkfifo(work / "lines/pipe.png")
    rows = predict(crnn, "model", "lines", "--threads", 1024, cwd=work, code=1)
    assert ["not a regular file" in row.get("error", "") for row in rows] == [0, 0, 0, 1]


def on_a_terminal(*arguments, cwd):
    ours, theirs = pty.openpty()
    subprocess.run([BINARY, *arguments], stdout=theirs, cwd=cwd, check=True)
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    return shown


def test_control_characters_reach_no_terminal_log_or_report(crnn, tmp_path):
    name = "\x1b[31mred\x1b]0;T\x07\x9b"
    for stem in (name, os.fsdecode(b"bad\xff")):
        picture(tmp_path / f"lines/{stem}.png", seed=len(stem))
        (tmp_path / f"lines/{stem}.gt.txt").write_text(name)
    options = ["data.train=lines", "data.val=lines", "train.steps=1", "train.easyocr_files=true"]
    crnn("train", *options, *TINY, "output=run", cwd=tmp_path)
    crnn("lm", "run/last.safetensors", "lines", "--out", "run/text.arpa", cwd=tmp_path)
    shown = [
        file.read_bytes()
        for file in tmp_path.glob("run/*")
        if file.suffix[1:4] not in "saf pth crn"
    ]
    for command in (["predict", "lines"], ["info"]):
        shown.append(on_a_terminal(command[0], "run/last.safetensors", *command[1:], cwd=tmp_path))
    records = crnn("predict", "run/last.safetensors", "lines", "--format", "jsonl", cwd=tmp_path)
    assert len(shown) == 11 and json_lines(records.stdout)[0]["path"] == f"lines/{name}.png"
    for text in [*shown, records.stdout.encode()]:
        assert not set(text.decode()) & set("\x1b\x07\x9b")
    described = crnn("info", "run/best_accuracy.pth", "--json", cwd=tmp_path).stdout
    assert set(json.loads(described)["charset"]) == set(name)
