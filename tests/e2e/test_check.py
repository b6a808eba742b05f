"""What `crnn check` rejects, points out and leaves alone."""

import shutil
from collections import Counter

import pytest
from checking import as_seen, findings, listed, picture, report, write_pairs
from PIL import Image

from runs import TINY, info


def characters(result, kind):
    return {finding["character"] for finding in findings(result, kind)}


def test_all_faults_are_listed_in_one_pass(crnn, tmp_path):
    for name in ("a.png", "b.png", "c.png", "d.png"):
        picture(tmp_path / name)
    picture(tmp_path / "narrow.png", (20, 32))
    table = (
        "filename,words\na.png,x\ngone.png,x\n./a.png,y\nb.png,\nnarrow.png,aaaa\nc.png,xЁ\nd.png,Ё"
    )
    (tmp_path / "labels.csv").write_text(table)
    settings = ["text.charset=axy", "model.normalize=false"]  # The frames follow from the width.
    result = report(crnn, tmp_path, *settings)
    assert (result["samples"], result["trainable"]) == (1, False)
    assert {row["file"] for row in result["rejected"]} == {str(tmp_path / "labels.csv")}
    reasons = {row["line"]: row["reason"] for row in result["rejected"]}
    outside = "'Ё' (U+0401) CYRILLIC CAPITAL LETTER IO is not in the charset (1 more label has it)"
    expected = {3: "not exist", 4: "on line 2", 5: "empty", 6: "7 frames", 7: outside, 8: outside}
    assert reasons.keys() == expected.keys()
    text = crnn("check", tmp_path, *settings).stdout
    for line, cause in expected.items():
        assert cause in reasons[line] and f"labels.csv:{line}: {reasons[line]}" in text


@pytest.mark.parametrize("command", ["check", "train"])
def test_with_every_sample_rejected_the_exit_code_is_2(crnn, tmp_path, command):
    write_pairs(tmp_path, ["b", "c", ""])
    refusal = crnn(command, f"data.train={tmp_path}", "text.charset=a", code=2).stderr
    assert "empty label: 1" in refusal
    assert "outside the charset: 2 (add it to text.charset" in refusal


@pytest.mark.parametrize("charset", ["AB1", "9-a]\\^"])
def test_no_character_of_a_charset_is_special(crnn, tmp_path, charset):
    write_pairs(tmp_path, [charset, "5"])
    assert listed(crnn, tmp_path, f"text.charset={charset}") == {"0.png": charset}


def test_characters_are_counted_and_doubtful_ones_pointed_out(crnn, tmp_path):
    train = ["кoт", "mo\u200cre", "e\u0301", "\u00e9", "PDF-файл", "Wordом", *["тот"] * 5]
    write_pairs(tmp_path / "train", train)
    write_pairs(tmp_path / "val", ["тЖ"])
    result = report(crnn, tmp_path / "train", f"data.val={tmp_path / 'val'}")

    counts = Counter("".join(train).replace("e\u0301", "\u00e9"))
    assert {row["character"]: row["train"] for row in result["characters"]} == {**counts, "Ж": 0}
    assert characters(result, "rare") == {c for c, count in counts.items() if count < 5}
    assert characters(result, "only_in_validation") == {"Ж"}
    assert characters(result, "invisible") == {"\u200c"}
    [stray] = findings(result, "stray_letter")
    assert stray["character"] == "o" and stray["file"].endswith("train/0.gt.txt")
    assert "o\u043e" in result["look_alike_groups"]
    assert [finding["count"] for finding in findings(result, "normalized")] == [1]
    assert sorted(listed(crnn, tmp_path / "train").values()) == sorted(train)


def test_copies_conflicts_and_overlap(crnn, tmp_path):
    train = write_pairs(tmp_path / "train", ["a", "b", "c", "d"])
    val = write_pairs(tmp_path / "val", ["c", "d"])
    shutil.copy(train / "0.png", train / "1.png")
    shutil.copy(train / "2.png", val / "0.png")
    Image.new("L", (99, 32), 255).save(train / "3.png")
    result = report(crnn, train, f"data.val={val}")
    for kind, file in [
        ("duplicate_image", train / "1.gt.txt"),
        ("conflicting_labels", train / "1.gt.txt"),
        ("overlap", val / "0.gt.txt"),
        ("blank_image", train / "3.gt.txt"),
    ]:
        assert [finding["file"] for finding in findings(result, kind)] == [str(file)]

    data = [f"data.train={train}", f"data.val={val}", f"output={tmp_path / 'run'}"]
    before, after = crnn("train", *data, "train.steps=1", *TINY).stderr.split("done: ")
    assert "1 validation image(s)" in before and "1 validation image(s)" in after


def test_labels_that_do_not_survive_display_order_are_counted(crnn, tmp_path):
    # The last two look the same, so one of them cannot be read back.
    labels = ["שלום 123", "(١) abc", "שלום (עולם)", "א abc 12", "א 12 abc"]
    write_pairs(tmp_path, labels)
    result = report(crnn, tmp_path)
    assert result["direction"] == "rtl"
    [ambiguous] = findings(result, "ambiguous_order")
    assert ambiguous["file"].endswith(("3.gt.txt", "4.gt.txt"))
    assert list(listed(crnn, tmp_path).values()) == labels
    assert "4 label(s) hold right-to-left" in crnn("check", tmp_path, "text.direction=ltr").stderr


def test_a_charset_of_7000_reaching_beyond_the_bmp(crnn, tmp_path):
    charset = [chr(code) for start in (0x4E00, 0x20000) for code in range(start, start + 3500)]
    lines = write_pairs(tmp_path / "lines", ["".join(charset[i::700]) for i in range(700)])
    data = [f"data.train={lines}", "data.val_fraction=0.01", f"output={tmp_path}"]
    crnn("train", *data, "train.steps=2", *TINY)
    assert info(crnn, tmp_path / "last.safetensors")["charset"] == charset


def test_labels_cannot_drive_the_terminal(crnn, tmp_path):
    write_pairs(tmp_path, ["e\u0301\x1b[2J\x9b"])
    assert not {"\x1b", "\x9b"} & set(crnn("check", tmp_path).stdout)


def test_a_config_of_either_dialect_is_checked_with_its_own_settings(crnn, tmp_path):
    write_pairs(tmp_path / "lines", ["ab", "abc"])
    (tmp_path / "ours.yaml").write_text("data: {train: lines}\ntext: {charset: abz}")
    (tmp_path / "opt.txt").write_text("train_data: lines\nlang_char: abz\n")
    for config in ("ours.yaml", "opt.txt"):
        result = report(crnn, config, cwd=tmp_path)
        assert result["samples"] == 1 and "z" in characters(result, "never_trained")


def test_the_picture_is_augmented_and_spares_the_data(crnn, tmp_path):
    lines = write_pairs(tmp_path / "lines", ["a", "b", "c"])
    plain = as_seen(crnn, lines, tmp_path / "batch.png")
    augmented = as_seen(crnn, lines, tmp_path / "batch.png", "data.augment=1")
    assert plain.height == augmented.height == 3 * 32 + 2 * 4
    assert plain.tobytes() != augmented.tobytes()
    assert "would replace" in crnn("check", lines, "--picture", lines / "0.png", code=2).stderr


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yaml", "data: " + "[" * 5000, "nested over 32"),
        ("a.yaml", LAUGHS, "expands past the limit"),
        ("a.yaml", "data: &a {train: *a}", "alias is inside"),
        ("a.yaml", ",", "not valid YAML"),
        ("a.yaml", "#" * 4_000_001, "limited to 4000000 bytes"),
        ("a.json", '{"a.png": ' + "[" * 100_000, "nested over 64"),
        ("a.csv", "a.png," + "x" * 1_000_001, "over the limit of 1000000"),
    ],
    ids=["yaml depth", "expansion", "cycle", "comma", "size", "json depth", "label length"],
)
def test_limits(crnn, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cause in crnn("check", tmp_path / name, code=2).stderr


@pytest.mark.parametrize("edit", [str.rstrip, lambda line: line + " "], ids=["trimmed", "padded"])
def test_an_editor_does_not_change_the_charset_of_an_opt_txt(crnn, tmp_path, edit):
    lines = ["number: 01", "symbol: ! ", "lang_char: ab", "character: 01! ab", "num_class: 7"]
    (tmp_path / "opt.txt").write_text("\n".join(map(edit, lines)))
    assert 'charset: "01! ab"' in crnn("train", tmp_path / "opt.txt", "--print-config").stdout
