"""The built-in base model reads with no training, and runs start from it."""

import json
import re

import pytest
import yaml
from PIL import Image

import clean_lines
from runs import (
    ROOT,
    TINY,
    WORDS,
    copy_pairs,
    evaluate,
    info,
    json_lines,
    labels,
    metrics,
    texts,
    validations,
)


def started_from(run):
    return yaml.safe_load((run / "config.yaml").read_text())["init"]["from"]


def test_it_reads_three_scripts_with_no_file(crnn, render):
    for words in (
        "The quick brown fox, déjà vu: 1879 Straße",
        "Съешь же ещё этих мягких французских булок",
        "ἐν ἀρχῇ ἦν λόγος καὶ θάλασσα γλώσσα",
    ):
        lines = render(words, 30, 1, "synth.invented=0", "synth.min_words=3", "synth.max_words=5")
        assert evaluate(crnn, "base", lines)["cer"] < 0.08


@pytest.mark.parametrize("kind", clean_lines.KINDS)
def test_it_reads_everyday_text_in_fonts_that_it_never_saw(crnn, tmp_path, kind):
    lines = clean_lines.write_kind(kind, tmp_path / "lines")
    assert evaluate(crnn, "base", lines)["cer"] < 0.03


def test_a_dense_dot_leader_does_not_swallow_the_page_number(crnn, tmp_path):
    lines = tmp_path / "lines"
    lines.mkdir()
    entries = [("Glossary", 24, "8"), ("Maps", 36, "214"), ("Appendix", 60, "96")]
    for i, (title, dots, page) in enumerate(entries):
        image = clean_lines.draw(f"{title} {'.' * dots} {page}", "Halant-Regular.ttf")
        image.resize((image.width * 4 // 5, image.height)).save(lines / f"{i}.png")
    result = crnn("predict", "base", lines, "--format", "jsonl")
    for (title, _, page), row in zip(entries, json_lines(result.stdout), strict=True):
        assert re.fullmatch(rf"{title} ?\.{{15,}} ?{page}", row["text"])
        assert row["characters"][-1]["x"] > 0.9 * Image.open(row["path"]).width


def test_it_reads_nothing_on_bare_paper(crnn, tmp_path):
    assert set(texts(crnn, "base", clean_lines.write_bare_paper(tmp_path / "paper"))) == {""}


def test_it_has_the_letters_of_each_language_that_its_card_names(crnn):
    charset = set(info(crnn, "base")["charset"])
    rows = re.findall(
        r'"(Latn|Cyrl|Grek)", "(.*)", "(.*)"', (ROOT / "data/text/language_table.inc").read_text()
    )
    card = " ".join((ROOT / "docs/reference/base.md").read_text().split())
    for code, script in [("Latn", "Latin"), ("Cyrl", "Cyrillic"), ("Grek", "Greek")]:
        named = re.search(rf"\*\*{script}\.\*\* (.*?)\.", card)[1].split(", ")
        assert set(named) == {n for s, n, letters in rows if s == code and set(letters) <= charset}


def test_a_built_in_name_never_means_a_file(crnn, model, train_lines, tmp_path):
    def charset(name):
        return json.loads(crnn("info", name, "--json", cwd=tmp_path).stdout)["charset"]

    for name in ("base", "cyrillic_g2"):
        (tmp_path / name).write_bytes(model.read_bytes())
        assert charset(f"./{name}") == info(crnn, model)["charset"]
    assert charset("base") == info(crnn, "base")["charset"] != charset("./base")
    assert "give ./base" in crnn("info", "base", cwd=tmp_path).stderr
    assert "EasyOCR's model folder" in crnn("info", "cyrillic_g2", cwd=tmp_path, code=2).stderr
    crnn("train", f"data.train={train_lines}", "train.steps=0", "output=run", cwd=tmp_path)
    trained = info(crnn, tmp_path / "run/last.safetensors")["architecture"]
    assert trained == info(crnn, "base")["architecture"]


@pytest.mark.parametrize(
    ("settings", "start", "logged"),
    [
        (["model.max_width=2000"], "base", "the built-in base model"),
        (["model.height=40", "model.color=false"], "base", "the built-in base model"),
        (["model.channels={channels}", "model.backbone={backbone}"], "base", "the built-in base"),
        (["model.hidden=8"], "", "random weights, since the config asks for a network of another"),
        (["model.color=true"], "", "random weights, since"),
        (["init.from=none"], "", "random weights\n"),
        (["init.from={model}"], "{model}", "the weights of {model}"),
    ],
)
def test_only_another_shape_turns_it_off_and_the_log_says_so(
    crnn, model, val_lines, tmp_path, settings, start, logged
):
    known = info(crnn, "base")["architecture"] | {"model": model}
    lines = copy_pairs(val_lines, tmp_path / "lines", 30)
    options = [f"data.train={lines}", f"data.val={lines}", "train.steps=0", "data.render_labels=0"]
    run = tmp_path / "run"
    crnn("train", *options, *(s.format(**known) for s in settings), f"output={run}")
    assert started_from(run) == start.format(**known)
    assert f"starting from {logged.format(**known)}" in (run / "train.log").read_text()
    assert (validations(run)[0]["cer"] < 0.4) == bool(start)


def test_a_run_starts_from_it_and_keeps_the_labels_script(crnn, train_lines, val_lines, tmp_path):
    data = [f"data.train={train_lines}", f"data.val={val_lines}", "train.steps=1"]
    result = crnn("train", *data, f"output={tmp_path / 'run'}")
    assert "init.from=none" in result.stderr and started_from(tmp_path / "run") == "base"
    assert validations(tmp_path / "run")[0]["cer"] < 0.1
    charset = set(info(crnn, tmp_path / "run/best.safetensors")["charset"])
    assert charset >= set("".join(labels(train_lines).values()) + "ЩѢӧ7§") and "λ" not in charset
    for name, settings in [("declined", ["init.from=none"]), ("network", TINY)]:
        crnn("train", *data, *settings, f"output={tmp_path / name}")
        assert started_from(tmp_path / name) == ""
        assert validations(tmp_path / name)[0]["cer"] > 0.8


@pytest.mark.parametrize(
    ("words", "settings", "kept", "dropped"),
    [
        ("щука лещ", [], "Ж7!", "zλ"),
        ("щука лещ cop", [], "Ж7!cop", "zλ"),  # These Latin letters look like Cyrillic ones.
        ("щука quiz", [], "ЖZ7!", "λ"),
        ("12 345", [], "12345", "6!zЖ"),
        ("щука лещ", ["init.head=config"], "щука", "Ж7!"),
        ("щука лещ", ["text.charset=щука леЮ"], "щукаЮ", "Ж7!"),
    ],
)
def test_which_of_its_characters_a_run_keeps(
    crnn, render, tmp_path, words, settings, kept, dropped
):
    lines = render(words, 20, 1, "synth.invented=0")
    crnn("train", f"data.train={lines}", *settings, "train.steps=0", "output=run", cwd=tmp_path)
    charset = set(info(crnn, tmp_path / "run/last.safetensors")["charset"])
    assert charset >= set(kept) and charset.isdisjoint(dropped)


def test_a_fine_tune_still_reads_the_letters_that_its_labels_lack(crnn, render, tmp_path):
    plainly = ["synth.invented=0", "synth.boost=0", "synth.min_words=2"]
    lines = render("the rest is not sent to her in one hour", 40, 1, *plainly)
    others = render("quick lazy wax jam 1987 vex Big Fjord Zulu", 40, 2, *plainly, "synth.damage=0")
    crnn("train", f"data.train={lines}", "train.steps=100", "output=run", cwd=tmp_path)
    assert evaluate(crnn, tmp_path / "run/last.safetensors", others)["cer"] < 0.05


def test_a_fine_tune_soon_learns_a_new_letter_and_another_convention(crnn, render, tmp_path):
    words = "kǫt tǫm sǫk other good house word boot sea-side well-known the rest is not sent"
    plainly = ["synth.invented=0", "synth.boost=0", "synth.min_words=3", "synth.max_words=4"]
    lines, others = (render(words, 50, seed, *plainly) for seed in (1, 2))
    for label in [*lines.glob("*.gt.txt"), *others.glob("*.gt.txt")]:
        label.write_text(label.read_text().replace("-", "¬"))
    crnn("train", f"data.train={lines}", "train.steps=100", "output=run", cwd=tmp_path)
    read = "".join(texts(crnn, tmp_path / "run/last.safetensors", others))
    true = "".join(labels(others).values())
    for character in "ǫ¬":
        assert read.count(character) == pytest.approx(true.count(character), rel=0.15)
        assert true.count(character) > 10


def test_a_run_from_random_weights_is_resumed_as_one(crnn, train_lines, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text(f"output: {tmp_path / 'run'}\ndata: {{train: {train_lines}}}")
    crnn("train", config, "init.from=none", "train.steps=1")
    crnn("train", config, "train.steps=2", "--resume")
    assert started_from(tmp_path / "run") == "" and metrics(tmp_path / "run")[-1]["step"] == 2


def test_a_new_character_starts_as_its_relative(crnn, render, tmp_path):
    """The base has no ǫ. With no o in the charset, the row that it takes over wins."""
    lines = render("kǫt tǫm sǫk", 20, 1, "synth.invented=0")
    settings = [f"data.train={lines}", "init.head=config", "train.steps=0"]
    crnn("train", *settings, f"output={tmp_path / 'run'}")
    assert "ǫ" not in info(crnn, "base")["charset"]
    read = "".join(texts(crnn, tmp_path / "run/best.safetensors", lines))
    assert read.count("ǫ") > 0.5 * "".join(labels(lines).values()).count("ǫ")


def test_holding_out_few_lines_says_that_they_show_no_gain(crnn, train_lines, tmp_path):
    few = copy_pairs(train_lines, tmp_path / "few", 50)
    result = crnn("train", f"data.train={few}", "train.steps=0", f"output={tmp_path / 'run'}")
    assert "5 held-out line(s) cannot show a gain; at least 1 more" in result.stderr


def test_a_text_alone_or_beside_lines_needs_no_yaml(crnn, train_lines, tmp_path):
    (tmp_path / "book.txt").write_text(WORDS + " щука")
    rendered = [f"synth.text={tmp_path / 'book.txt'}", "synth.fonts=DejaVu Sans", *TINY]
    for name, real in [("alone", []), ("beside", [f"data.train={train_lines}"])]:
        run = tmp_path / name
        crnn("train", *rendered, *real, "train.steps=1", f"output={run}")
        crnn("train", *rendered, *real, "train.steps=2", f"output={run}", "--resume")
        assert "щ" in info(crnn, run / "last.safetensors")["charset"]
        sources = yaml.safe_load((run / "config.yaml").read_text())["data"]["train"]
        assert ["synth" in source for source in sources] == [False] * len(real) + [True]
