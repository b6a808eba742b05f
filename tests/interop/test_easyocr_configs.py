"""EasyOCR's configs train as they are, from its checkpoints."""

import pytest
import torch
import yaml
from easyocr.config import recognition_models
from networks import Sizes, make_network
from safetensors.torch import load_file

from runs import as_easyocr_folder, copy_pairs, info, validations

CYRILLIC_G2 = recognition_models["gen2"]["cyrillic_g2"]["characters"]
RUSSIAN = "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдеёжзийклмнопрстуфхцчшщъыьэюя"
CHARSET = "0123456789.,: " + RUSSIAN

# As people paste it: nothing quoted, a space ending `symbol`, and a comment after a flag.
DUMP = f"""number: 0123456789
symbol: .,:{" "}
lang_char: {RUSSIAN}
experiment_name: ru
train_data: My Drive/data
valid_data: My Drive/data/ru_val
batch_size: 4
num_iter: 4
valInterval: 2
saved_model: saved_models/ru/base.pth
FT: False
optim: False
lr: 1.0
eps: 1e-08
select_data: ['ru_a', 'ru_b']
batch_ratio: ['0.75', '0.25']
imgH: 64
imgW: 300
output_channel: 32
hidden_size: 12
new_prediction: True    # after a size mismatch
character: {CHARSET}
num_class: 80
"""


@pytest.fixture
def project(tmp_path, train_lines, val_lines):
    """An EasyOCR user's folder, with a 208-class base in the run's own folder."""
    for name, lines in [("ru_a", train_lines), ("ru_b", train_lines), ("ru_val", val_lines)]:
        pairs = copy_pairs(lines, tmp_path / "pairs" / name, 8)
        as_easyocr_folder(pairs, tmp_path / "My Drive/data" / name)
    (tmp_path / "saved_models/ru").mkdir(parents=True)
    network = torch.nn.DataParallel(make_network(Sizes(), len(CYRILLIC_G2) + 1))
    torch.save(network.state_dict(), tmp_path / "saved_models/ru/base.pth")
    (tmp_path / "config.yaml").write_text(DUMP)
    return tmp_path


def resolved(crnn, folder, text, *overrides, name="c.yaml"):
    (folder / name).write_text(text)
    result = crnn("train", folder / name, *overrides, "--print-config")
    return yaml.safe_load(result.stdout), result.stderr


def test_a_pasted_dump_fine_tunes_and_leaves_easyocrs_files(crnn, project):
    run = project / "saved_models/ru"
    (run / "best_accuracy.pth").write_bytes(b"an earlier run's")
    (run / "opt.txt").write_text(DUMP)
    log = crnn("train", "config.yaml", "init.charset=cyrillic_g2", cwd=project).stderr
    assert "208 classes to 80" in log and "faster recipe" in log
    assert [row["step"] for row in validations(run)] == [0, 2, 4]
    described = info(crnn, run / "last.safetensors")
    assert described["charset"] == list(CHARSET)
    assert described["preprocessing"]["padding"] == "max_width"

    network = torch.nn.DataParallel(make_network(Sizes(), 80))
    for name in ("best_accuracy.pth", "best_norm_ED.pth", "iter_4.pth"):
        network.load_state_dict(torch.load(run / name, weights_only=True))
    last = load_file(run / "last.safetensors")
    assert torch.equal(network.module.Prediction.weight, last["Prediction.weight"])
    assert (run / "best_accuracy.earlier-1.pth").read_bytes() == b"an earlier run's"
    assert (run / "opt.txt").read_text().startswith(DUMP)
    assert "Current_accuracy" in (run / "log_train.txt").read_text()
    assert "ru_b" in (run / "log_dataset.txt").read_text()
    assert info(crnn, run / "iter_4.pth")["charset"] == list(CHARSET)


def test_shared_rows_are_bit_equal_after_208_to_80(crnn, project):
    crnn("train", "config.yaml", "init.charset=cyrillic_g2", "train.steps=0", cwd=project)
    base = torch.load(project / "saved_models/ru/base.pth")
    resized = load_file(project / "saved_models/ru/last.safetensors")
    rows = [0] + [CYRILLIC_G2.rindex(character) + 1 for character in CHARSET]
    for name, tensor in resized.items():
        expected = base["module." + name]
        assert torch.equal(tensor, expected[rows] if name.startswith("Prediction") else expected)


def test_an_unknown_charset_is_never_taken_from_the_fine_tunes_own_dump(crnn, project):
    other_order = CYRILLIC_G2[::-1]
    dump = f"saved_model: x/base.pth\ncharacter: {other_order}\nnum_class: 208\n"
    (project / "saved_models/ru/opt.txt").write_text(dump)
    log = crnn("train", "config.yaml", "train.steps=0", cwd=project).stderr
    assert "a new head is started" in log and "init.charset" in log
    options = ["train.steps=0", f"text.charset={other_order}", "output=same-size"]
    assert "assumed to be the same" in crnn("train", "config.yaml", *options, cwd=project).stderr


def test_a_charset_is_found_beside_the_checkpoint(crnn, project):
    base = project / "saved_models/ru/base.pth"
    assert info(crnn, base)["charset"] is None
    assert "--charset" in crnn("predict", base, project, code=2).stderr
    assert "208 classes" in crnn("info", base, "--charset", "english_g2", code=2).stderr
    dump = f"saved_model: \nimgH: 32\ncharacter: {CYRILLIC_G2[::-1]}\nnum_class: 208\n"
    base.with_name("opt.txt").write_text(dump)
    described = info(crnn, base)
    assert described["charset"] == list(CYRILLIC_G2[::-1])
    assert described["preprocessing"]["height"] == 32
    base.with_suffix(".yaml").write_text(yaml.dump({"character_list": CYRILLIC_G2, "imgH": 48}))
    assert info(crnn, base)["charset"] == list(CYRILLIC_G2)


def test_a_built_ins_name_is_looked_up_in_easyocrs_folder(crnn, project):
    (project / "model").mkdir()
    (project / "saved_models/ru/base.pth").rename(project / "model/cyrillic_g2.pth")
    result = crnn("info", "cyrillic_g2", env={"EASYOCR_MODULE_PATH": str(project)})
    assert "208" in result.stdout


def test_selecting_the_validation_folder_is_announced(crnn, project):
    (project / "config.yaml").write_text(DUMP.replace("'ru_b'", "'ru'"))
    log = crnn("train", "config.yaml", "train.steps=0", cwd=project).stderr
    assert "8 validation image(s) are also in the training data" in log


def test_yaml_keys_become_native_ones(crnn, tmp_path):
    text = """number: 01234567
symbol: "!\\"#' "
lang_char: 'baa'
train_data: all
select_data: 'x-y'
batch_ratio: '0.5-0.5'
contrast_adjust: False
contrast_adjust: 0.5
sensitive: False
optim: adam # whatever lr says
lr: 1.
rgb: True
FeatureExtraction: 'ResNet'
SequenceModeling: None
freeze_FeatureFxtraction: True
decode: beamsearch
colour: blue
"""
    config, log = resolved(crnn, tmp_path, text)
    assert config["text"]["charset"] == "01234567!\"#' baa" and config["text"]["lowercase"]
    assert [source["select"] for source in config["data"]["train"]] == ["x", "y"]
    assert (config["train"]["optimizer"], config["train"]["lr"]) == ("adam", 0.001)
    model = config["model"]
    assert (model["backbone"], model["hidden"], model["color"]) == ("resnet", 0, True)
    assert model["contrast"] == 0.5 and config["init"]["freeze"] == ["features"]
    assert "c.yaml:16: decode" in log and "c.yaml:17: colour" in log
    assert resolved(crnn, tmp_path, yaml.dump(config), name="native.yaml")[0] == config
    assert resolved(crnn, tmp_path, text, "train.optimizer=muon")[0]["train"]["lr"] == "auto"


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        (f'{"-" * 9}\nlang_char: x\n{"-" * 9}\nsymbol: "# \nlang_char: ab\n{"-" * 9}\n', '"# ab'),
        (DUMP.replace(".,: \nlang", ".,:\nlang"), CHARSET),
        ("number: '01'\nlang_char: None", "auto"),
        ("exp_name: dtrb\ncharacter: 0123abc\nadam: True\nselect_data: ['/']", "0123abc"),
    ],
)
def test_charsets_resolve_as_in_the_trainer(crnn, tmp_path, text, charset):
    assert resolved(crnn, tmp_path, text)[0]["text"]["charset"] == charset


@pytest.mark.parametrize(
    "line", ["Transformation: TPS", "FeatureExtraction: RCNN", "Prediction: Attn"]
)
def test_other_networks_are_refused_by_key(crnn, tmp_path, line):
    (tmp_path / "c.yaml").write_text(f"lang_char: 'ab'\n{line}\n")
    assert f"c.yaml:2: {line}" in crnn("train", tmp_path / "c.yaml", code=2).stderr
