"""If `check` passes, `train` runs, and runs as it was told to."""

import random

import pytest
import yaml
from checking import picture, report, write_pairs

from runs import TINY, copy_pairs, info, metrics, validations

ALPHABETS = [
    "ab c",
    "aa",
    "שלום ()«<[",
    "كتب ١2)",
    "e\u0301\u200d\t𝔸",
    "漢字",
    'שa1 ."',
    "\x1b\u00a0x",
]
SIZES = [(1, 1), (3, 200), (9, 9), (40, 31), (200, 32), (700, 90), (2500, 17)]
SETTINGS = [
    *["model.normalize=false", "model.color=true", "model.height=48", "model.hidden=0"],
    *["model.max_width=64", "model.max_width=100 model.padding=stretch", "data.augment=4"],
    *["text.normalize=nfd", "text.direction=rtl", "text.lowercase=true", "text.charset=שלום(ab"],
    *["train.batch_size=7", "train.accumulate=2", "data.val_fraction=0.9", "data.cache_mb=0"],
]


def test_any_small_data_set_that_check_accepts_trains_for_an_epoch(crnn, tmp_path):
    trained = 0
    for seed in range(24):
        chance, folder = random.Random(seed), tmp_path / str(seed)
        alphabet = chance.choice(ALPHABETS)
        for number in range(chance.randint(1, 6)):
            picture(folder / f"{number}.png", chance.choice(SIZES), seed=chance.randint(1, 9))
            label = "".join(chance.choices(alphabet, k=chance.randint(1, 7)))
            (folder / f"{number}.gt.txt").write_text(label)
        settings = " ".join(chance.sample(SETTINGS, 3)).split()
        settings = [f"data.train={folder}", *TINY, "data.max_rejected=0.7", *settings]
        accepted = report(crnn, *settings, code=None)["trainable"]
        settings += ["train.epochs=1", f"output={folder}-run"]
        log = crnn("train", *settings, code=0 if accepted else 2).stderr
        assert "taught nothing" not in log or any("max_width" in s for s in settings), seed
        trained += accepted
    assert 12 <= trained < 24


def test_an_unpaired_bracket_is_trained_as_it_looks(crnn, tmp_path):
    data = write_pairs(tmp_path / "data", ["שלום (", "«עולם"])
    options = [f"data.train={data}", f"data.val={data}", *TINY, "train.steps=2"]
    crnn("train", *options, f"output={tmp_path / 'run'}")
    assert {")", "»"} <= set(info(crnn, tmp_path / "run/last.safetensors")["charset"])
    (rejected,) = report(crnn, data, "text.charset=שלוםע («»")["rejected"]
    assert "RIGHT PARENTHESIS" in rejected["reason"] and "mirrored" in rejected["reason"]


@pytest.mark.parametrize("normalize", ["true", "false"])
def test_a_line_past_opencvs_warping_limit_trains(crnn, tmp_path, normalize):
    picture(tmp_path / "data/a.png", (70_000, 32))
    (tmp_path / "data/a.gt.txt").write_text("abc")
    options = [*TINY, "train.batch_size=1", "train.steps=2", f"model.normalize={normalize}"]
    crnn("train", "data.train=data", *options, cwd=tmp_path)
    assert len(validations(tmp_path / "runs/data")) == 1


def test_a_wide_batch_is_split_alike_on_any_number_of_threads(crnn, tmp_path):
    picture(tmp_path / "data/a.png", (1000, 32))
    (tmp_path / "data/a.gt.txt").write_text("abc")
    options = [*TINY, "train.batch_size=13", "train.steps=1", "model.normalize=false"]
    for threads in (1, 4):
        log = crnn("train", "data.train=data", *options, f"threads={threads}", cwd=tmp_path).stderr
        assert "13 lines this wide is taken in 2 parts" in log


@pytest.mark.parametrize("optimizer", ["muon", "adam", "adadelta"])
def test_our_opt_txt_repeats_the_run(crnn, train_lines, tmp_path, optimizer):
    copy_pairs(train_lines, tmp_path / "lines", 8)
    options = [*TINY, "train.steps=3", f"train.optimizer={optimizer}", "train.easyocr_files=true"]
    crnn("train", "data.train=lines", *options, "output=first", cwd=tmp_path)
    crnn("train", "first/opt.txt", "output=again", cwd=tmp_path)
    first, again = (tmp_path / run / "last.safetensors" for run in ("first", "again"))
    assert first.read_bytes() == again.read_bytes()
    config = yaml.safe_load(crnn("train", "first/opt.txt", "--print-config", cwd=tmp_path).stdout)
    assert (config["train"]["weight_decay"] == 0) == (optimizer == "adadelta")


def test_check_judges_rendered_sources_by_their_fonts(crnn, tmp_path):
    (tmp_path / "words.txt").write_text("кот том")
    source = "data.train=[{synth: {text: words.txt, fonts: %s}}]"
    healthy = crnn("check", source % "DejaVu Sans", cwd=tmp_path)
    assert "0 usable" not in healthy.stdout and "Training can start" in healthy.stdout
    assert "train.steps or train.minutes" in healthy.stderr
    broken = crnn("check", source % "No Such Font", cwd=tmp_path, code=2)
    assert "would be refused" in broken.stdout and "No Such Font" in broken.stderr


@pytest.mark.parametrize(
    ("text", "message", "code"),
    [
        ("text:\n  charset: abc #$%\n", "c.yaml:2: YAML ends text.charset at the #", 0),
        ("imgH: 32\nsymbol: .,; #$%\n", "c.yaml:2: YAML ends symbol at the #", 0),
        ('imgH: 32\nsymbol: !"#$\nsaved_model: a.pth\n', "c.yaml:2: a quote opens here", 2),
        ("imgH: 32\noptim: sgd\n", "c.yaml:2: optim is sgd", 0),
    ],
)
def test_a_config_that_may_not_mean_what_it_says(crnn, tmp_path, text, message, code):
    (tmp_path / "c.yaml").write_text(text)
    assert message in crnn("train", "c.yaml", "--print-config", cwd=tmp_path, code=code).stderr


@pytest.mark.parametrize("task", ["task=text", "task=lines"])
def test_a_sources_augment_multiplies_the_runs(crnn, bars, tmp_path, task):
    data = bars if task == "task=lines" else write_pairs(tmp_path / "data", ["ab", "ba", "abc"])

    def first_loss(of_run, of_source):
        run = tmp_path / f"{of_run}-{of_source}"
        source = f"data.train=[{{path: {data}, augment: {of_source}}}]"
        settings = [task, source, f"data.val={data}", f"data.augment={of_run}", "init.from=none"]
        crnn("train", *settings, "train.steps=1", f"output={run}")
        return metrics(run)[-1]["loss"]

    assert first_loss(2, 1) != first_loss(2, 2) == first_loss(2, 4)  # The strength ends at 4.
