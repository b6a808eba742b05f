"""A model reads lines however they were cut or lit."""

import re

import numpy as np
import pytest
from PIL import Image

from line_changes import CHANGES, write_changed
from runs import ROOT, TINY, WORDS, cer, copy_pairs, info, labels, predict, texts


@pytest.fixture(scope="module")
def lines(render):
    """Of several words, as lines are."""
    return render(WORDS, 80, 5, "synth.min_words=2", "synth.max_words=3", "synth.invented=0")


@pytest.mark.parametrize("change", list(CHANGES)[1:])
def test_a_changed_line_is_read_as_well(crnn, model, lines, tmp_path, change):
    def score(folder):
        return cer(labels(folder).values(), texts(crnn, model, folder))

    own = score(lines)
    assert own < 0.03
    assert score(write_changed(lines, tmp_path / "changed", change)) <= 1.25 * own + 0.015


def test_positions_are_in_the_users_pixels(crnn, model, lines, tmp_path):
    image = next(iter(labels(lines)))
    pixels = np.asarray(Image.open(image))
    margins = ((10, 20), (300, 100))
    Image.fromarray(np.pad(pixels, margins, constant_values=np.median(pixels))).save(
        tmp_path / "moved.png"
    )
    given, moved = predict(crnn, model, image, tmp_path / "moved.png")
    before, after = ([c["x"] for c in row["characters"]] for row in (given, moved))
    assert before[-1] - before[0] > 0.7 * pixels.shape[1]
    assert [x - 300 for x in after] == pytest.approx(before, abs=0.25 * len(pixels))


def test_the_choice_is_the_configs_else_the_bases(crnn, train_lines, tmp_path):
    data = f"data.train={copy_pairs(train_lines, tmp_path / 'lines', 10)}"

    def trained(name, *options):
        crnn("train", data, "train.steps=0", f"output={name}", *options, cwd=tmp_path)
        described = info(crnn, tmp_path / name / "last.safetensors")
        return described["preprocessing"].get("normalization_version")

    on, off = 2, None
    assert trained("on", *TINY) == on
    assert trained("off", *TINY, "model.normalize=false") == off
    assert trained("spelt", *TINY, "model.resize=bicubic") == off
    assert trained("a", "init.from=on/last.safetensors") == on
    assert trained("b", "init.from=off/last.safetensors") == off
    assert trained("c", "init.from=off/last.safetensors", "model.normalize=true") == on
    older = f"init.from={ROOT}/tests/fixtures/format-2/run/last.safetensors"
    assert trained("d", older) == 1
    assert trained("e", "init.from=d/last.safetensors") == 1
    assert trained("f", older, "model.normalization_version=2") == on


def test_check_shows_each_line_before_and_after(crnn, train_lines, tmp_path):
    folder = copy_pairs(train_lines, tmp_path / "lines", 3)
    (folder / "000001.gt.txt").write_text("<b>&")
    crnn("check", folder, "--report", tmp_path / "lines.html")
    page = (tmp_path / "lines.html").read_text()
    assert len(set(re.findall(r'base64,([^"]+)"', page))) == 6
    assert "&#60;b&#62;&#38;" in page and "<b>&" not in page
    assert ".html" in crnn("check", folder, "--report", folder / "000000.png", code=2).stderr
