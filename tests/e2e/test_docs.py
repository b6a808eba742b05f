"""The manual and the shipped configs say what the program does."""

import csv
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import onnx
import pytest
import yaml
from PIL import Image
from safetensors import safe_open

from printed_pages import ENGLISH, font, plain
from runs import BINARY, ROOT, as_easyocr_folder, cer, json_lines, metrics, tool

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
REFERENCE = ROOT / "docs/reference"

# What the inputs that the manual names say. Each page or folder shows the same eight lines.
TEXT = plain().text()
TEXTS = dict.fromkeys(["page.jpg", "book.pdf", "pages", "scans"], TEXT)
TEXTS["line.png"] = plain().lines[0][0]

XML_ROOTS = {"alto": "alto", "page": "PcGts", "hocr": "html"}
EXPORTED = {"easyocr": {".pth", ".py", ".yaml"}, "onnx": {".onnx"}, "int8": {".safetensors"}}
PRINTED = {
    "check": r"[1-9]\d* usable samples, 0 rejected",
    "compare": r"(?s)CER.*on \d+ lines",
    "doctor": "ctc ok",
    "eval": r"^CER [0-4]\.\d\d%",
    "info": r"classes +\d+",
    "review": r"^http://127\.0\.0\.1:\d+/\w+",
}


def save_lines(sheet, folder):
    folder.mkdir(parents=True)
    for i, (text, (left, top, right, bottom)) in enumerate(sheet.lines):
        sheet.image.crop((left - 6, top - 6, right + 6, bottom + 6)).save(folder / f"{i}.png")
        (folder / f"{i}.gt.txt").write_text(text)
    return folder


@pytest.fixture
def folder(crnn, tmp_path):
    """Holds the files that the manual names. Each model is the built-in one, so it really reads."""
    save_lines(plain(2), tmp_path / "lines/train")
    save_lines(plain(), tmp_path / "lines/val")
    scans = save_lines(plain(), tmp_path / "scans")
    as_easyocr_folder(scans, tmp_path / "all_data/set")
    for name in ("fonts", "pages", "marked"):
        (tmp_path / name).mkdir()
    for name in ("page.jpg", "book.pdf", "pages/1.png"):
        plain().save(tmp_path / name)
    for seed in (1, 2):
        plain(seed).save(tmp_path / f"marked/{seed}.png")
    crnn("predict", "base", "marked", "--pages", "--format", "alto", "-o", "marked", cwd=tmp_path)
    (tmp_path / "pages/1.txt").write_text(TEXT)
    for name in ("book.txt", "more-text.txt", "words.txt"):
        (tmp_path / name).write_text(ENGLISH)
    (tmp_path / "my_config.yaml").write_text(
        "experiment_name: mine\nlang_char: 'None'\noutput_channel: 16\nhidden_size: 8\n"
        "train_data: all_data\nvalid_data: all_data\nbatch_max_length: 60\n"
    )
    correction = {"image": "val/0.png", "action": "accept", "text": TEXTS["line.png"]}
    (tmp_path / "lines/crnn.corrections").write_text(json.dumps(correction) + "\n")

    builtins = tmp_path / ".EasyOCR/model"
    crnn("export", "base", "--to", "easyocr", "--out", builtins)
    charset = yaml.safe_load((builtins / "crnn_model.yaml").read_text())["character_list"]
    (tmp_path / "characters.txt").write_text(charset)
    links = {
        "MODEL": ROOT / "model/builtin/base.safetensors",
        "line.png": scans / "0.png",
        "configs": ROOT / "configs",
        "fonts/a.ttf": font(28).path,
        "best_accuracy.pth": builtins / "crnn_model.pth",
        builtins / "cyrillic_g2.pth": builtins / "crnn_model.pth",
        builtins / "cyrillic_g2.yaml": builtins / "crnn_model.yaml",
    }
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    return tmp_path


def parse(kind, content):
    """Fails unless `content` has that format. Gives the recognised text, if it holds any."""
    assert content.strip()
    match kind:
        case "txt":
            return content.decode()
        case "jsonl":
            return " ".join(row["text"] for row in json_lines(content.decode()))
        case "csv":
            return " ".join(row["text"] for row in csv.DictReader(io.StringIO(content.decode())))
        case "tsv":
            rows = [line.split("\t") for line in content.decode().splitlines()]
            assert all(0 <= float(confidence) <= 1 for _, _, confidence in rows)
            return " ".join(text for _, text, _ in rows)
        case "alto" | "page" | "hocr":
            root = ElementTree.fromstring(content)
            assert root.tag.endswith("}" + XML_ROOTS[kind])
            words = [word.get("CONTENT") for word in root.iterfind(".//{*}String")]
            words += [word.text for word in root.iterfind(".//{*}Word//{*}Unicode")]
            words += [word.text for word in root.iterfind(".//*[@class='ocrx_word']")]
            return " ".join(words)
        case "pdf":
            return subprocess.check_output([tool("pdftotext"), "-", "-"], input=content).decode()
        case "png":
            darkest, lightest = (
                Image.open(io.BytesIO(content), formats=["PNG"]).convert("L").getextrema()
            )
            assert lightest - darkest > 50
        case "html":
            assert re.match(rb"(?is)<!doctype html>.*<(img|svg|table)", content)
        case "arpa":
            assert re.search(rb"(?s)\\data\\.*\\1-grams:.*\\end\\", content)
        case "onnx":
            onnx.checker.check_model(content)
        case "yaml":
            assert isinstance(yaml.safe_load(content), dict)


def files_at(path):
    files = [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("*")))
    files = [file for file in files if file.parent.name != ".crnn"]
    assert files, f"{path} is missing or empty"
    return files


def assert_reads(text, truth):
    assert cer([truth], [" ".join(text.split())]) < 0.03, text


def check_results(words, printed, folder):
    """`words` is a command that ran in `folder`. Each flag is mapped to the word after it."""
    name = words[words.index("crnn") + 1]
    flags = dict(zip(words, words[1:], strict=False))
    for flag in flags.keys() & {"--out", "--picture", "--report"}:
        for file in files_at(folder / flags[flag]):
            parse(file.suffix[1:], file.read_bytes())

    if name == "predict":
        kind = flags.get("--format") or Path(flags.get("-o", "")).suffix[1:]
        kind = kind or ("txt" if {"--pages", "book.pdf"} & set(words) else "tsv")
        files = files_at(folder / flags["-o"]) if "-o" in flags else []
        assert bool(files) != bool(printed)
        files = [file for file in files if file.suffix != ".png"]
        contents = [file.read_bytes() for file in files] or [printed.encode()]
        truth = " ".join(filter(None, (TEXTS.get(word.rstrip("/")) for word in words)))
        assert_reads(" ".join(parse(kind, content) for content in contents), truth)
    elif "--json" in words:
        assert json.loads(printed).get("cer", 0) < 0.05
    elif "--print-config" in words:
        assert yaml.safe_load(printed)["data"]["train"]
    elif name == "export":
        assert EXPORTED[flags["--to"]] <= {
            file.suffix for file in files_at(folder / flags["--out"])
        }
    elif name in ("lines", "synth", "correct"):
        images = list((folder / flags["--out"]).rglob("*.png"))
        assert images and all(image.with_suffix(".gt.txt").read_text() for image in images)
    elif name == "train":
        named = [folder / word.removeprefix("output=") for word in words if "output=" in word]
        newest = max(folder.glob("*/**/train.log"), key=lambda log: log.stat().st_mtime_ns).parent
        assert named in ([], [newest]) and "samples" in metrics(newest)[-1]
        with safe_open(newest / "best.safetensors", "np") as model:
            assert model.metadata()["format"] == "crnn"
    elif name != "lm":
        assert re.search(PRINTED[name], printed), printed


def run_as_documented(command, folder):
    """Runs a shell line and checks what it gives. Training stops after a step."""
    command = re.sub(r" +#.*", "", command)
    if command.startswith("crnn train"):
        command += " train.steps=1 train.batch_size=2"
    elif command.startswith("crnn synth"):
        command = command.replace("lines/", "rendered/") + " synth.lines=3"
    elif command.startswith("source"):
        command += " && complete -p crnn"
    env = {"HOME": str(folder), "PATH": f"{BINARY.parent}:{os.defpath}", "CUDA_VISIBLE_DEVICES": ""}
    print("$", command)
    shell = ["bash", "-o", "pipefail", "-c", command]
    with subprocess.Popen(shell, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process:
        if command.startswith("crnn review"):
            printed = process.stdout.readline()
            process.terminate()
        else:
            printed = process.stdout.read()
    # The doctor rightly fails a build for the CPU on a machine with a card.
    codes = {"review": [0, 143], "doctor": [0, 1]}.get(command.split()[1], [0])
    assert process.returncode in codes
    if not command.startswith("source"):
        check_results(shlex.split(command), printed, folder)


def blocks_in(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands_in(page):
    """Those of crnn, without the synopses."""
    lines = "".join(blocks_in(page, "sh")).replace("\\\n", " ").split("\n")
    return [line for line in lines if re.match(r"(find .*\| )?crnn (?!.*( \[|\w\|\w))", line)]


@pytest.mark.parametrize("page", [*filter(commands_in, PAGES)], ids=lambda page: page.stem)
def test_the_documented_commands_work(folder, page):
    for command in commands_in(page):
        run_as_documented(command, folder)
    # The other Python examples need the wheel or EasyOCR, which have their own tests.
    for code in blocks_in(page, "python"):
        if "import onnxruntime" in code:
            printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)
            assert_reads(printed, TEXTS["line.png"])


@pytest.mark.parametrize("page", [PAGES[0], REFERENCE / "python.md"], ids=lambda page: page.stem)
def test_the_documented_python_works(folder, python_package, page):
    blocks = [code for code in blocks_in(page, "python") if "easyocr" not in code]
    code = "".join(blocks).replace('"train.minutes": 5', '"train.steps": 1')
    env = os.environ | {"PYTHONPATH": str(python_package)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=env, text=True)
    assert TEXTS["line.png"] in printed and re.search(r"^0\.0\d*$", printed, re.MULTILINE)


def test_every_help_has_an_example_that_works(crnn, folder):
    listing = crnn("--help").stdout.lower().split("subcommands:")[1].split("example:")[0]
    names = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
    assert {"train", "check", "completion"} <= set(names)
    for name in names:
        example = " ".join(crnn(name, "--help").stdout.split("Example:")[1].split())
        assert f"crnn {name}" in example
        run_as_documented(example, folder)


def documented(page, heading):
    """The names in the first column of the table whose header starts with `heading`."""
    table = (REFERENCE / page).read_text().split(f"\n| {heading} |")[1].split("\n\n")[0]
    return set(re.findall(r"`(.+?)`", " ".join(re.findall(r"^\| ([^|]+)", table, re.MULTILINE))))


def test_the_documented_fields_are_the_printed_ones(crnn, folder):
    def fields(command):
        return {key for row in json_lines(crnn(*command.split(), cwd=folder).stdout) for key in row}

    crnn("lines", "page.jpg", "--out", "cut", cwd=folder)
    correction = {"image": "page_001.png", "action": "accept", "text": "typed"}
    (folder / "cut/crnn.corrections").write_text(json.dumps(correction))

    for page, heading, command in [
        ("predict.md", "a line image", "predict base cut --format jsonl --n-best 2 --logits"),
        ("pages.md", "a page's line", "predict base page.jpg --pages --format jsonl"),
        ("predict.md", "`eval`", "eval base scans --json"),
        ("predict.md", "`info`", "info base --json"),
        ("data.md", "`check`", "check scans --model base --json"),
    ]:
        assert documented(page, f"Field of {heading}") == fields(command)
    header = crnn("predict", "base", folder / "line.png", "--format", "csv").stdout.split("\n")[0]
    assert f"`{header}`" in (REFERENCE / "predict.md").read_text()


def test_the_documented_files_and_metadata_are_the_written_ones(crnn, folder):
    def keys(file):
        with safe_open(run / file, "np") as tensors:
            return set(tensors.metadata())

    settings = ["train.steps=2", "train.val_every=1", "train.batch_size=2"]
    crnn("train", "data.train=lines/train", "data.val=scans", "output=run", *settings, cwd=folder)
    run = folder / "run"
    assert documented("formats.md", "File of a run") == {
        re.sub(r"\d.*", "*", file.name) for file in run.glob("[!.]*")
    }
    assert documented("formats.md", "Metric") - {"sample_cer"} == set(metrics(run)[-1])
    crnn("export", run / "best.safetensors", "--to", "int8", "--out", run)
    model = documented("formats.md", "Metadata key")
    assert model == keys("crnn_model.safetensors")
    state = documented("formats.md", "Key of a state")
    assert state - {"teacher_step"} == keys("state.safetensors") - model


def test_every_config_key_is_in_the_reference(crnn):
    printed = yaml.safe_load(crnn("train", "synth.text=x", "--print-config").stdout)
    keys = set()
    for name, value in printed.items():
        keys |= {f"{name}.{key}" for key in value} if isinstance(value, dict) else {name}
    reference = (REFERENCE / "config.md").read_text().split("\n## Sources")[0]
    assert set(re.findall(r"^\| `([a-z_.0-9]+)` \|", reference, re.MULTILINE)) == keys


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []


def test_troubleshooting_quotes_real_messages():
    files = [f for d in ("app", "data", "model", "scripts", "cmake") for f in (ROOT / d).rglob("*")]
    source = "".join(f.read_text() for f in files if f.suffix in (".cpp", ".h", ".sh", ".cmake"))
    source = re.sub(r'"\s+"', "", source)
    ours = (REFERENCE / "troubleshooting.md").read_text().split("## In EasyOCR")[0]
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
