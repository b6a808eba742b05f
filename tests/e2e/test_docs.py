"""The manual and the shipped configs say what the program does."""

import itertools
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from printed_pages import plain
from runs import BINARY, ROOT, as_easyocr_folder, copy_pairs

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SYSTEM_FONTS = Path("/usr/share/fonts")


def test_every_config_key_is_in_the_reference(crnn):
    printed = yaml.safe_load(crnn("train", "synth.text=x", "--print-config").stdout)
    keys = set()
    for name, value in printed.items():
        keys |= {f"{name}.{key}" for key in value} if isinstance(value, dict) else {name}
    reference = (ROOT / "docs/config.md").read_text().split("\n## Sources")[0]
    assert set(re.findall(r"^\| `([a-z_.0-9]+)` \|", reference, re.MULTILINE)) == keys


def commands_in(page):
    """Those of crnn, without the synopses."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").split("\n")
    return [line for line in lines if re.match(r"(find .*\| )?crnn (?!.*( \[|\w\|\w))", line)]


@pytest.fixture
def run_as_documented(crnn, model, train_lines, val_lines, tmp_path):
    """Runs shell lines in a folder that has what the manual names. Training stops after a step."""
    copy_pairs(train_lines, tmp_path / "lines/train", 10)
    scans = copy_pairs(val_lines, tmp_path / "lines/val", 3)
    (tmp_path / "fonts").mkdir()
    (tmp_path / "config_files").mkdir()
    links = {"MODEL": model, "line.png": scans / "000000.png", "configs": ROOT / "configs"}
    links |= {"scans": scans, "new-lines": scans, "fonts/a.ttf": font_file("DejaVuSans.ttf")}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    (tmp_path / "pages").mkdir()
    for name in ("page.jpg", "book.pdf", "pages/1.png"):
        plain().save(tmp_path / name)
    (tmp_path / "pages/1.txt").write_text(plain().text())
    for name in ("book.txt", "more-text.txt", "words.txt"):
        (tmp_path / name).write_text("кот том мак")
    as_easyocr_folder(scans, tmp_path / "all_data/set")
    for name in ("my_config.yaml", "my_easyocr_config.yaml", "config_files/my_config.yaml"):
        (tmp_path / name).write_text(
            f"experiment_name: e{len(name)}\nlang_char: 'None'\noutput_channel: 16\n"
            "hidden_size: 8\ntrain_data: all_data\nvalid_data: all_data\n"
        )
    builtins = tmp_path / ".EasyOCR/model"
    crnn("export", model, "--to", "easyocr", "--out", builtins)
    (builtins / "crnn_model.pth").rename(builtins / "cyrillic_g2.pth")
    (tmp_path / "best_accuracy.pth").symlink_to(builtins / "cyrillic_g2.pth")
    charset = yaml.safe_load((builtins / "crnn_model.yaml").read_text())["character_list"]
    (tmp_path / "characters.txt").write_text(charset)
    prelude = """correct() {
      printf '{"image": "val/000000.png", "action": "accept", "text": "%s"}' \\
        "$(<lines/val/000000.gt.txt)" >lines/crnn.corrections
    }
    crnn() {
      case $1 in
        train) "$0" "$@" train.steps=1 train.batch_size=2 ;;
        synth) "$0" "${@/lines\\//rendered/}" synth.lines=3 ;;
        doctor) "$0" "$@" || (($? == 1)) ;;
        review) timeout --preserve-status 3 "$0" "$@" || (($? == 143)) ;;
        correct) correct && "$0" "$@" ;;
        *) "$0" "$@" ;;
      esac
    }"""

    def run(lines):
        result = subprocess.run(
            ["bash", "-ex", "-o", "pipefail", "-c", "\n".join([prelude, *lines]), BINARY],
            cwd=tmp_path,
            env={"HOME": str(tmp_path), "PATH": os.defpath, "CUDA_VISIBLE_DEVICES": ""},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr

    return run


def font_file(name):
    return next(itertools.chain(ROOT.glob(f".env/*/fonts/{name}"), SYSTEM_FONTS.rglob(name)))


@pytest.mark.parametrize("page", [*filter(commands_in, PAGES)], ids=lambda page: page.stem)
def test_the_documented_commands_work(run_as_documented, page):
    run_as_documented(commands_in(page))


def test_every_help_has_an_example_that_works(crnn, run_as_documented):
    listing = crnn("--help").stdout.lower().split("subcommands:")[1].split("example:")[0]
    names = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
    assert {"train", "check", "completion"} <= set(names)
    examples = [crnn(name, "--help").stdout.split("Example:")[1] for name in names]
    assert all(f"crnn {name}" in example for name, example in zip(names, examples, strict=True))
    run_as_documented([" ".join(example.split()) for example in examples])


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page


def test_troubleshooting_quotes_real_messages():
    files = [f for d in ("app", "data", "model", "scripts", "cmake") for f in (ROOT / d).rglob("*")]
    source = "".join(f.read_text() for f in files if f.suffix in (".cpp", ".h", ".sh", ".cmake"))
    source = re.sub(r'"\s+"', "", source)
    ours = (ROOT / "docs/troubleshooting.md").read_text().split("## In EasyOCR")[0]
    messages = re.findall(r"^\| `([^`]+)`", ours, re.MULTILINE)
    assert len(messages) > 15 and [message for message in messages if message not in source] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/**/*.yaml")), ids=lambda path: path.stem)
def test_shipped_configs_resolve(crnn, path):
    assert yaml.safe_load(crnn("train", path, "--print-config").stdout)["data"]["train"]


def test_the_demos_unseen_words_and_font_are_unseen():
    def words(pattern):
        text = " ".join(path.read_text() for path in ROOT.glob(f"configs/demo/{pattern}.txt"))
        return set(re.findall(r"\w+", text.lower()))

    assert words("*-unseen") and not words("*-unseen") & (words("russian") | words("ukrainian"))
    for path in ROOT.glob("configs/demo/*.yaml"):
        data = yaml.safe_load(path.read_text())["data"]
        assert all(
            data["val"][0]["synth"]["fonts"] not in s["synth"]["fonts"] for s in data["train"]
        )


@pytest.mark.full
def test_the_demo_reads_both_languages():
    output = subprocess.check_output([ROOT / "scripts/demo.sh"], text=True)
    print(output)
    rates = [float(rate) for rate in re.findall(r"^CER ([\d.]+)%", output, re.MULTILINE)]
    assert len(rates) == 2 and all(rate < 3 for rate in rates)
