"""configs/base/build_corpus.py, on small repositories of our own."""

import subprocess
import sys
from xml.sax.saxutils import escape

import pytest
from checking import listed, picture
from PIL import Image

from page_files import SIZE, alto, box
from runs import BINARY, ROOT


@pytest.fixture
def build(tmp_path):
    """Commits what is in clones/a/set, then empties it, and builds it with these keys."""
    clone = tmp_path / "clones/a/set"

    def git(*arguments):
        command = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=", *arguments]
        return subprocess.check_output(command, text=True).strip()

    def run(keys):
        for arguments in (["init"], ["add", "."], ["commit", "-m", "pinned"]):
            git(*arguments)
        pinned = git("rev-parse", "HEAD")
        git("rm", "-r", ".")
        git("commit", "-m", "later")
        entry = f'[[set]]\nrepository = "a/set"\ncommit = "{pinned}"\nlicence = "CC0"\n{keys}\n'
        (tmp_path / "sets.toml").write_text(entry)
        command = [sys.executable, ROOT / "configs/base/build_corpus.py", tmp_path / "out"]
        command += ["--clones", tmp_path / "clones", "--sets", tmp_path / "sets.toml"]
        return subprocess.run([*command, "--crnn", BINARY], capture_output=True, text=True)

    return run


def write_page(tmp_path, document, texts, name="1.xml"):
    folder = tmp_path / "clones/a/set/data" / document
    picture(folder / "scan.png", SIZE)
    lines = [(escape(t), box(20, 50 * i, 400, 50 * i + 40), []) for i, t in enumerate(texts)]
    (folder / name).write_text(alto(lines))
    return folder


@pytest.mark.parametrize(
    ("keys", "mapping"),
    [
        (
            'kind = "handwriting"\nmarkup = "~"',
            {"l’e\u0301te\u0301 pas¬": "l'été pas-", "M^r meſſire": "Mr messire", "ser=": "ser-"}
            | {"a = b": "a = b", "quoq\uf1ac": "quoq;", "ORGᗅNIZEᗞ": "ORGANIZED"}
            | dict.fromkeys(["a >b< c", "a ⟦⟧", "bru[?]e", "M~gr", "m^2", "q\ue8b3", "अ", "^"]),
        ),
        (
            'kind = "print"\nlong_s_lost = true',
            {"l'esprit des": "l’eſprit des", "[1] Auf⸗": "[1] Auf-", "λόγος": "λόγος"},
        ),
        ('kind = "typewritten"\nunderlines_marked = true', {"_Wӓre _so ___": "Wäre so ___"}),
        ('kind = "print"\ncyrillic_stand_ins = true', {"padawь вa": "padawƅ ʙa", "Учпедгиз": None}),
    ],
)
def test_labels_are_mapped_to_one_convention_or_counted(crnn, build, tmp_path, keys, mapping):
    write_page(tmp_path, "book", mapping)
    result = build(keys)
    kept = [label for label in mapping.values() if label]
    assert list(listed(crnn, tmp_path / "out").values()) == kept
    assert f"{len(kept)} lines" in result.stdout
    assert (f"{len(mapping) - len(kept)} lines left out" in result.stdout) == (
        None in mapping.values()
    )


def test_whole_documents_are_held_out_and_a_page_is_used_once(crnn, build, tmp_path):
    for document in "abcd":
        for name in ("1.xml", "1.chocomufin.xml"):
            folder = write_page(tmp_path, document, [f"{document} 1", f"{document} 2"], name)
    (folder / "scan.png").unlink()
    result = build('kind = "print"\nvalidate = 1')
    assert (result.stdout, result.stderr) == ("a/set: 6 lines, 1 pages not read\n", "")
    train, val = (listed(crnn, tmp_path / "out/a+set" / side).values() for side in ("train", "val"))
    assert len(train) == 4 and len(val) == 2
    assert not {label[0] for label in train} & {label[0] for label in val}


def test_a_table_of_tall_transparent_crops_gives_ink_on_paper(crnn, build, tmp_path):
    folder = tmp_path / "clones/a/set/writer1"
    folder.mkdir(parents=True)
    crop = Image.new("RGBA", (600, 256))
    crop.paste("black", (100, 100, 200, 200))
    crop.save(folder / "1.png")
    (folder.parent / "data.csv").write_text('file_name,text\nwriter1/1.png,"Weg, 1"\n')
    build('kind = "handwriting"\ntable = "data.csv"')
    ((path, label),) = listed(crnn, tmp_path / "out").items()
    with Image.open(tmp_path / "out" / path) as line:
        assert (label, line.size) == ("Weg, 1", (300, 128))
        assert line.getpixel((75, 75)) < 10 and line.getpixel((250, 20)) > 245


def test_a_set_with_no_lines_is_an_error_and_leaves_nothing(build, tmp_path):
    write_page(tmp_path, "book", ["⟦⟧"])
    result = build('kind = "print"')
    assert result.returncode == 1 and "a/set gave no line" in result.stderr
    assert not list((tmp_path / "out").iterdir())
