"""Outputs are whole or absent, and a resumed one is what a clean run gives."""

import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from page_files import pdf_text, save_book, visible
from printed_pages import Sheet, plain
from runs import BINARY, copy_pairs, json_lines, wait_until


def small(seed):
    return Sheet(seed, size=(420, 170)).column(30, 60, 360, 2)


def start(*arguments, cwd):
    command = [BINARY, *map(str, arguments), "--threads", "1", "--device", "cpu"]
    return subprocess.Popen(command, cwd=cwd, stderr=subprocess.PIPE, text=True)


def has_bytes(file):
    return lambda: file.exists() and file.stat().st_size > 0


def contents(path):
    files = [path / name for name in visible(path)] if path.is_dir() else [path] * path.exists()
    return {file.name: file.read_bytes() for file in files if ".earlier-" not in file.name}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return save_book(tmp_path_factory.mktemp("book") / "book.tif", [plain(i) for i in range(24)])


OUTPUTS = [
    ["--pages", "-o", "out.pdf"],
    ["--pages", "-o", "out.jsonl"],
    ["--pages", "-o", "out.txt"],
    ["--pages", "--format", "alto", "-o", "out"],
    ["--pages", "--format", "hocr", "-o", "out"],
    ["-o", "out.csv"],
]


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(i, marks=pytest.mark.full) for i in range(6, 36))]
)
def test_any_runs_kills_and_resumes_give_what_one_clean_run_gives(crnn, tmp_path, seed):
    rng, flags, output = random.Random(seed), [], OUTPUTS[seed % len(OUTPUTS)]
    scans = tmp_path / "scans"
    (scans / "more").mkdir(parents=True)
    (tmp_path / "work").mkdir()
    names = ["1.png", "2.png", "more/1.png", "3.tif", "4.png"]

    def put(name):
        pages = rng.randint(2, 6) if name == "3.tif" and "--pages" in output else 1
        save_book(scans / name, [small(rng.random()) for _ in range(pages)])

    def swap():
        (scans / "1.png").rename(scans / ".aside")
        (scans / "2.png").rename(scans / "1.png")
        (scans / ".aside").rename(scans / "2.png")

    def correct():
        record = f'{{"image":"1.png","action":"accept","text":"typed {rng.random()}"}}\n'
        (scans / "crnn.corrections").write_text(record)

    changes = [
        lambda: put(rng.choice(names)),
        lambda: put("4.png"),
        lambda: (scans / rng.choice(names[2:])).unlink(missing_ok=True),
        lambda: (scans / "4.png").write_text("damaged"),
        lambda: flags.clear() if flags else flags.extend(["--block", "e"]),
        swap,
        correct,
    ]
    for name in names:
        put(name)
    for step in range(5):
        command = ["predict", "base", "../scans", *output, *flags]
        clean = tmp_path / f"clean{step}"
        clean.mkdir()
        began = time.monotonic()
        with start(*command, cwd=clean) as reference:
            reference.communicate()
        code = reference.returncode
        duration = time.monotonic() - began
        for _ in range(rng.randint(0, 3)):
            with start(
                *command, *["--resume"] * rng.randint(0, 1), cwd=tmp_path / "work"
            ) as process:
                time.sleep(rng.uniform(0.3, 1) * duration)
                process.send_signal(rng.choice([signal.SIGKILL, signal.SIGTERM]))
                process.communicate()
        if rng.random() < 0.7:
            crnn(*command, "--resume", cwd=tmp_path / "work", code=code)
            # Outputs of inputs that are gone stay, as they do without --resume.
            assert (
                contents(clean / output[-1]).items()
                <= contents(tmp_path / "work" / output[-1]).items()
            )
            assert code != 0 or contents(clean / output[-1])
        rng.choice(changes)()
    assert not list(tmp_path.glob("work/out.earlier-*"))


@pytest.mark.parametrize("name", ["out.pdf", "out.txt", "out.hocr", "out.jsonl"])
def test_a_book_resumes_at_the_page_where_it_stopped(crnn, book, tmp_path, name):
    command = ["predict", "base", book, "--pages", "-o", name]
    with start(*command, cwd=tmp_path) as process:
        wait_until(has_bytes(tmp_path / f".crnn/.{name}.read"), process)
        process.terminate()
        process.communicate()
    assert process.returncode == 143 and os.listdir(tmp_path) == [".crnn"]
    assert "more page(s)" in crnn(*command, "--resume", cwd=tmp_path).stderr
    resumed = (tmp_path / name).read_bytes()
    assert os.listdir(tmp_path / ".crnn") == [name]
    crnn(*command, cwd=tmp_path)
    assert (tmp_path / name).read_bytes() == resumed


def test_a_failed_input_is_tried_again(crnn, tmp_path):
    small(1).save(tmp_path / "a.png")
    (tmp_path / "b.png").write_text("damaged")
    command = ["predict", "base", "a.png", "b.png", "--pages", "-o", "out.jsonl", "--resume"]
    crnn(*command, cwd=tmp_path, code=1)
    assert "b.png" in crnn(*command, cwd=tmp_path, code=1).stderr
    small(2).save(tmp_path / "b.png")
    assert "after 1 finished" in crnn(*command, cwd=tmp_path).stderr
    assert ["text" in row for row in json_lines((tmp_path / "out.jsonl").read_text())] == [True] * 4


def test_an_output_counts_only_for_its_own_input_format_and_model(crnn, model, tmp_path):
    for seed, folder in enumerate(["one", "two"]):
        (tmp_path / folder).mkdir()
        small(seed).save(tmp_path / folder / "1.png")
    crnn("predict", "base", "two", "--pages", "-o", "out/", cwd=tmp_path)
    second = (tmp_path / "out/1.txt").read_text()
    for name in ("base", model):
        crnn("predict", name, "one", "--pages", "-o", "out/", "--resume", cwd=tmp_path)
        assert (tmp_path / "out/1.txt").read_text() == crnn(
            "predict", name, "one", "--pages", cwd=tmp_path
        ).stdout
    assert [file.read_text() for file in tmp_path.glob("out/*earlier*")] == [second]
    for form in ("alto", "page"):
        crnn(
            "predict",
            "base",
            "one",
            "--pages",
            "--format",
            form,
            "-o",
            "one/xml",
            "--resume",
            cwd=tmp_path,
        )
    assert "PcGts" in (tmp_path / "one/xml/1.xml").read_text()


def test_a_new_correction_costs_only_its_page(crnn, tmp_path):
    for seed in range(3):
        small(seed).save(tmp_path / f"{seed}.png")
    crnn("lines", ".", "--out", ".cut", cwd=tmp_path)
    file = tmp_path / ".cut/crnn.corrections"
    file.write_text('{"image":"0_001.png","action":"accept","text":"first"}\n')
    command = [
        "predict",
        "base",
        ".",
        "--pages",
        "--corrections",
        file,
        "-o",
        "all.jsonl",
        "--resume",
    ]
    crnn(*command, cwd=tmp_path)
    file.write_text(file.read_text() + '{"image":"2_002.png","action":"accept","text":"last"}\n')
    assert "after 2 finished" in crnn(*command, cwd=tmp_path).stderr
    rows = json_lines((tmp_path / "all.jsonl").read_text())
    assert (rows[0]["text"], rows[-1]["text"]) == ("first", "last")


@pytest.mark.parametrize("name", ["read.csv", "read.tsv", "read.jsonl"])
def test_predictions_that_were_corrected_by_hand_are_never_lost(crnn, val_lines, tmp_path, name):
    command = [
        "predict",
        "base",
        copy_pairs(val_lines, tmp_path / "lines", 4),
        "-o",
        tmp_path / name,
    ]
    crnn(*command)
    whole = (tmp_path / name).read_text()
    word = crnn("predict", "base", tmp_path / "lines").stdout.splitlines()[1].split("\t")[1]
    (tmp_path / name).write_text(edited := whole.replace(word, "mended by hand", 1))
    crnn(*command, "--resume")
    assert (tmp_path / name).read_text() == edited != whole
    for _ in range(2):
        crnn(*command)
        assert [file.read_text() for file in tmp_path.glob("read.earlier-*")] == [edited]


@pytest.mark.parametrize("scan", ["pages", "pages/a.png"])
def test_a_transcription_is_protected_like_an_input(crnn, tmp_path, scan):
    (tmp_path / "pages").mkdir()
    small(1).save(tmp_path / "pages/a.png")
    (tmp_path / "pages/a.txt").write_text("typed")
    log = crnn("predict", "base", scan, "--pages", "-o", "pages/", cwd=tmp_path, code=2).stderr
    assert "transcription" in log and sorted(os.listdir(tmp_path / "pages")) == ["a.png", "a.txt"]


def test_a_file_that_is_replaced_meanwhile_is_an_error(crnn, tmp_path):
    save_book(tmp_path / "in.pdf", [plain(i) for i in range(24)], resolution=150)
    save_book(tmp_path / "other.pdf", [plain(9)] * 24, resolution=150)
    with start("predict", "base", "in.pdf", "-o", "out.pdf", cwd=tmp_path) as process:
        wait_until(has_bytes(tmp_path / ".crnn/.out.pdf.read"), process)
        (tmp_path / "other.pdf").rename(tmp_path / "in.pdf")
        assert "in.pdf: the file was changed" in process.stderr.read()
    assert process.returncode == 1 and visible(tmp_path) == ["in.pdf"]
    crnn("predict", "base", "in.pdf", "-o", "out.pdf", "--resume", cwd=tmp_path)
    assert len(set(pdf_text(tmp_path / "out.pdf").split("\f")[:-1])) == 1


@pytest.mark.parametrize(
    "command",
    ["predict base --pages -o out.txt", "predict base --pages -o out.jsonl", "lines --out out"],
)
def test_a_second_writer_is_refused(crnn, book, tmp_path, command):
    name = command.split()[-1]
    with start(*command.split(), book, cwd=tmp_path) as first:
        part = tmp_path / f".{name}.part"
        wait_until(part.exists, first)
        # The file is created a moment before it is locked.
        inode = f":{part.stat().st_ino} "
        wait_until(lambda: inode in Path("/proc/locks").read_text(), first)
        first.send_signal(signal.SIGSTOP)
        second = crnn(*command.split(), book, cwd=tmp_path, code=None)
        first.send_signal(signal.SIGCONT)
        first.communicate()
    assert "another process is writing" in second.stderr
    assert first.returncode == 0 and visible(tmp_path) == [name]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize(
    "command", ["lines book.tif --out book-lines", "review base book.tif --pages"]
)
def test_a_stopped_folder_never_looks_whole(crnn, book, tmp_path, command, stop):
    shutil.copy(book, tmp_path)
    with start(*command.split(), cwd=tmp_path) as process:
        wait_until((tmp_path / ".book-lines.part/book_0002_001.png").exists, process)
        process.send_signal(stop)
        process.communicate()
    assert visible(tmp_path) == ["book.tif"]
    if stop == signal.SIGKILL:
        crnn("lines", small(1).save(tmp_path / "a.png"), "--out", "book-lines", cwd=tmp_path)
        assert visible(tmp_path / "book-lines") == ["a_001.png", "a_002.png"]
    assert not list(tmp_path.glob(".*"))
