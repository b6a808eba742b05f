"""A .pth that crnn wrote opens as the model that it came from."""

import pytest

from runs import TINY, copy_pairs, info, texts


def settings(crnn, model, *flags):
    described = info(crnn, model, *flags)
    return {key: described[key] for key in ("architecture", "charset", "preprocessing", "text")}


@pytest.fixture
def exported(crnn, model, tmp_path):
    crnn("export", model, "--to=easyocr", "--out", tmp_path)
    return tmp_path / "crnn_model.pth"


def test_an_export_reads_the_same_text(crnn, model, exported, val_lines):
    assert texts(crnn, exported, val_lines) == texts(crnn, model, val_lines)


@pytest.mark.parametrize(
    "options",
    [
        ["model.normalize=false"],
        ["model.normalization_version=1", "text.one_script=false"],
        ["model.color=true", "model.height=40", "text.direction=rtl", "text.normalize=nfd"],
        ["model.resize=bicubic", "model.padding=max_width", "model.max_width=300"],
        ["model.padding=stretch", "model.max_width=200", "model.contrast=0.35"],
        ["model.resize=bilinear", "model.padding=height_multiple", "text.lowercase=true"],
    ],
)
def test_an_export_keeps_its_settings(crnn, train_lines, tmp_path, options):
    lines = copy_pairs(train_lines, tmp_path / "lines", 8)
    data = [f"data.train={lines}", f"data.val={lines}"]
    crnn("train", *data, *TINY, *options, "train.steps=0", "output=run", cwd=tmp_path)
    model = tmp_path / "run/last.safetensors"
    crnn("export", model, "--to=easyocr", "--out", tmp_path)
    assert settings(crnn, tmp_path / "crnn_model.pth") == settings(crnn, model)


def test_naming_the_charset_keeps_the_rest(crnn, model, exported, tmp_path):
    expected = settings(crnn, model)
    (tmp_path / "characters.txt").write_text("".join(expected["charset"]))
    assert settings(crnn, exported, "--charset", tmp_path / "characters.txt") == expected


def test_an_export_without_native_keys_still_normalizes(crnn, model, exported):
    file = exported.with_suffix(".yaml")
    rows = file.read_text().splitlines(keepends=True)
    file.write_text("".join(r for r in rows if not r.startswith(("crnn.", "  normalization_v"))))
    # Such exports are older than these two.
    expected = settings(crnn, model)
    expected["preprocessing"]["normalization_version"] = 1
    expected["text"]["one_script"] = False
    assert settings(crnn, exported) == expected


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("height: 32", "height: tall"),
        ("resize: area", "resize: [area]"),
        ("padding: margin", "padding: stretch"),
        ("max_width: 0", "max_width: -5"),
        ("contrast: 0", "contrast: .nan"),
        ("normalize: true", "normalize: 2"),
        ("normalization_version: 2", "normalization_version: 9"),
    ],
)
def test_a_spoilt_key_is_named(crnn, exported, val_lines, right, wrong):
    file = exported.with_suffix(".yaml")
    file.write_text(file.read_text().replace(f"crnn.model.{right}", f"crnn.model.{wrong}"))
    log = crnn("predict", exported, val_lines, code=2).stderr
    assert f"{file}:" in log and f"crnn.model.{wrong.split(':')[0]} cannot be" in log


def test_the_checkpoints_of_an_easyocr_config_keep_what_was_added_to_it(crnn, val_lines, tmp_path):
    (tmp_path / "c.yaml").write_text(
        f"lang_char: None\ntrain_data: {val_lines}\nvalid_data: {val_lines}\nnum_iter: 1\n"
        "imgH: 32\noutput_channel: 16\nhidden_size: 8\n"
    )
    added = ["model.normalize=true", "model.resize=area", "model.padding=margin"]
    crnn("train", "c.yaml", *added, "model.max_width=0", "output=run", cwd=tmp_path)
    ours = settings(crnn, tmp_path / "run/last.safetensors")
    assert ours["preprocessing"]["normalize"]
    assert settings(crnn, tmp_path / "run/best_accuracy.pth") == ours
