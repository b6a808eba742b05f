"""The manual and the shipped configs say what the program does."""

import re
import subprocess

import pytest
import yaml

from runs import ROOT


def test_every_config_key_is_in_the_reference(crnn):
    printed = yaml.safe_load(crnn("train", "synth.text=x", "--print-config").stdout)
    keys = set()
    for name, value in printed.items():
        keys |= {f"{name}.{key}" for key in value} if isinstance(value, dict) else {name}
    reference = (ROOT / "docs/config.md").read_text().split("\n## Sources")[0]
    assert set(re.findall(r"^\| `([a-z_.0-9]+)` \|", reference, re.MULTILINE)) == keys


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
