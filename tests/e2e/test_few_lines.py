"""What makes few labels enough: rendered lines, fonts like the scans, and unlabelled lines."""

import re
import shutil
import signal
import statistics
import subprocess

import pytest
from safetensors.numpy import load_file

from runs import BINARY, TINY, WORDS, copy_pairs, info, metrics, validations, wait_until

FONTS = {
    "DejaVu Serif": "DejaVuSerif",
    "DejaVu Sans": "DejaVuSans",
    "DejaVu Sans Mono": "DejaVuSansMono",
    "Noto Serif": "NotoSerif",
}


def images_of(source, target):
    return shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.txt"))


def test_few_labels_are_rendered_too_unless_declined(crnn, train_lines, tmp_path):
    few = copy_pairs(train_lines, tmp_path / "few", 30)

    def renders(data, *settings):
        result = crnn("train", f"data.train={data}", "train.steps=2", *settings, cwd=tmp_path)
        return "rendered from the labels" in result.stderr

    assert renders(few) and renders(few, *TINY, "data.render_labels=0.3")
    assert not renders(few, "data.render_labels=0") and not renders(few, *TINY)
    assert not renders(train_lines)


def test_labels_that_no_font_has_still_train(crnn, train_lines, tmp_path):
    few = copy_pairs(train_lines, tmp_path / "few", 10)
    for file in few.glob("*.gt.txt"):
        file.write_text("\U0010ff01\U0010ff02")
    settings = ["train", f"data.train={few}", "train.steps=1"]
    assert "none of the fonts" in crnn(*settings, cwd=tmp_path).stderr
    crnn(*settings, "data.render_labels=0.5", cwd=tmp_path, code=2)


def regular_face(family):
    return subprocess.check_output(["fc-match", "--format=%{file}", family], text=True)


@pytest.mark.parametrize("family", FONTS)
def test_the_font_of_unlabelled_crops_is_ranked_first(crnn, render, tmp_path, family):
    """The crops are damaged, and have other words than the text. A book has one face."""
    words = "люди читают старые книги каждый вечер когда город уже спит"
    lines = render(words, 12, 1, f"synth.fonts={regular_face(family)}", "synth.min_words=2")
    (tmp_path / "book.txt").write_text("съешь же ещё этих мягких французских булок да выпей чаю")
    settings = ["synth.text=book.txt", f"synth.fonts=[{', '.join(FONTS)}]", "train.steps=0", *TINY]
    settings += [f"data.unlabelled={images_of(lines, tmp_path / 'crops')}"]
    log = crnn("train", *settings, cwd=tmp_path).stderr
    assert re.search(r"favoured: ([A-Za-z]+?)(Condensed)?[-.\[]", log)[1] == FONTS[family]
    assert "favoured" not in crnn("train", *settings, "synth.favour=0", cwd=tmp_path).stderr


def test_copies_of_a_font_are_favoured_once(crnn, train_lines, tmp_path):
    (tmp_path / "fonts").mkdir()
    for family in ("DejaVu Sans", "Noto Serif"):
        face = regular_face(family)
        for copy in "abc":
            shutil.copy(face, tmp_path / "fonts" / f"{FONTS[family]}-{copy}.ttf")
    (tmp_path / "book.txt").write_text(WORDS)
    settings = ["synth.text=book.txt", "synth.fonts=fonts", "train.steps=0", *TINY]
    log = crnn("train", *settings, f"data.train={train_lines}", cwd=tmp_path).stderr
    assert sorted(re.findall(r"(\w+)-[abc]\.ttf \(", log)) == ["DejaVuSans", "NotoSerif"]


def test_one_folder_may_hold_both_kinds_and_no_validation_line_is_learnt(
    crnn, train_lines, val_lines, tmp_path
):
    data = copy_pairs(train_lines, tmp_path / "lines", 50)
    for file in sorted(data.glob("*.gt.txt"))[20:]:
        file.unlink()
    settings = ["train", f"data.train={data}", f"data.val={val_lines}", "train.steps=1", *TINY]
    assert "data.unlabelled" in crnn(*settings, cwd=tmp_path, code=2).stderr
    log = crnn(*settings, f"data.unlabelled=[lines, {val_lines}]", cwd=tmp_path).stderr
    assert "20 training lines" in log and "30 unlabelled lines" in log and "not used" in log


def test_the_base_keeps_the_characters_that_only_unlabelled_lines_have(crnn, render, tmp_path):
    plainly = ["synth.invented=0", "synth.damage=0", "synth.min_words=2"]
    settings = ["train", f"data.train={render('paper proper', 12, 1, *plainly)}", "output=run"]
    settings += [f"data.unlabelled={images_of(render('quiz', 5, 1, *plainly), tmp_path / 'a')}"]
    crnn(*settings, "train.steps=1", cwd=tmp_path)
    crnn(*settings, "train.steps=2", "--resume", cwd=tmp_path)
    assert set(info(crnn, tmp_path / "run/last.safetensors")["charset"]) > set("paper proper quiz")


def test_self_training_resumes_to_the_same_bits(crnn, model, train_lines, val_lines, tmp_path):
    few = copy_pairs(val_lines, tmp_path / "few", 20)
    plain = ["train", f"data.train={few}", f"init.from={model}", "train.steps=270", "threads=1"]
    plain += ["train.val_every=50", "train.batch_size=4"]
    settings = [*plain, f"data.unlabelled={images_of(train_lines, tmp_path / 'images')}"]
    log = crnn(*settings, "output=whole", cwd=tmp_path).stderr
    assert int(re.search(r"and (\d+) of them were sure", log)[1]) > 200
    crnn(*plain, "output=plain", cwd=tmp_path)

    def reached(step):
        rows = tmp_path / "parts/metrics.jsonl"
        return rows.exists() and f'"step":{step},' in rows.read_text()

    # Within a round, and from the save that comes just before one.
    for step, stop in [(175, signal.SIGTERM), (225, signal.SIGKILL)]:
        command = [BINARY, *settings, "output=parts", *["--resume"] * (step > 175)]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
            wait_until(lambda: reached(step), process)  # noqa: B023
            process.send_signal(stop)
            assert process.wait() != 0
    crnn(*settings, "output=parts", "--resume", cwd=tmp_path)

    whole, parts, without = (
        {name: array.tobytes() for name, array in load_file(run / "state.safetensors").items()}
        for run in (tmp_path / name for name in ("whole", "parts", "plain"))
    )
    assert whole == parts and any(name.startswith("teacher/") for name in whole)
    assert metrics(tmp_path / "parts")[-1]["step"] == 270
    assert any(whole[name] != without[name] for name in without)


@pytest.mark.full
def test_unlabelled_lines_teach_fonts_that_the_labels_lack(crnn, model, render, tmp_path):
    others = "synth.fonts=[Noto Serif, DejaVu Serif, DejaVu Sans]"
    settings = ["train", f"data.train={render(WORDS, 30, 3)}", f"init.from={model}"]
    settings += [f"data.val={render(WORDS, 400, 4, others)}", "train.steps=800"]
    images = images_of(render(WORDS, 1500, 5, others), tmp_path / "images")

    def mean_cer(name, *more):
        """Over seeds, since a single run can lock in a confusion of two letters."""
        rates = []
        for seed in range(1, 5):
            crnn(*settings, *more, f"seed={seed}", f"output={name}{seed}", cwd=tmp_path)
            rates.append(validations(tmp_path / f"{name}{seed}")[-1]["cer"])
        print(name, rates)
        return statistics.mean(rates)

    assert mean_cer("with", f"data.unlabelled={images}") < 0.8 * mean_cer("without")
