"""The Python package, from a wheel, against `crnn predict` and against EasyOCR."""

import copy
import gc
import inspect
import io
import multiprocessing
import pickle
import re
import shutil
import sys
import threading
import time

import easyocr
import numpy as np
import pytest
from PIL import Image

from runs import WORDS, labels, predict


@pytest.fixture(scope="module")
def reader(package, model):
    return package.Reader(model)


def as_record(reading):
    return {
        "text": reading.text,
        "confidence": reading.confidence,
        "calibrated_confidence": reading.calibrated_confidence,
        "characters": [(c.text, c.x) for c in reading.characters],
        "alternatives": [(a.text, a.confidence, a.score) for a in reading.alternatives],
    }


@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_it_gives_what_the_program_gives(crnn, package, model, val_lines, tmp_path, precision):
    (tmp_path / "words.txt").write_text("\ufeff" + WORDS.replace(" ", "\r\n"))
    crnn("lm", model, val_lines, "--out", tmp_path / "lm.arpa")
    options = {
        "n_best": 2,
        "lm": tmp_path / "lm.arpa",
        "words": tmp_path / "words.txt",
        "block": "3",
        "lang": "ru,en",
    }
    flags = [part for k, v in options.items() for part in ("--" + k.replace("_", "-"), v)]
    rows = predict(crnn, model, val_lines, "--precision", precision, *flags)
    reader = package.Reader(model.read_bytes(), precision=precision, threads=1)
    readings = reader.read((row.pop("path") for row in rows), package.Decoder(reader, **options))
    for row in rows:
        row["characters"] = [(c["char"], c["x"]) for c in row["characters"]]
        row["alternatives"] = [tuple(a.values()) for a in row["alternatives"]]
    assert list(map(as_record, readings)) == rows


def test_every_kind_of_image_reads_alike(reader, val_lines):
    path = min(labels(val_lines))
    image = Image.open(path)
    grey = np.array(image)
    exif, turned = Image.Exif(), io.BytesIO()
    exif[0x112] = 6
    image.rotate(90, expand=True).save(turned, "PNG", exif=exif)
    kinds = [str(path), path.read_bytes(), bytearray(path.read_bytes()), image, Image.open(turned)]
    kinds += [image.convert(mode) for mode in ("RGB", "RGBA", "P", "LA", "CMYK")]
    kinds += [Image.fromarray(grey.astype("uint16") * 257)]
    kinds += [grey, grey[..., None], np.dstack([grey] * 3), np.asfortranarray(grey)]
    kinds += [np.repeat(grey, 2, axis=1)[:, ::2], np.dstack([0 * grey] * 3 + [255 - grey])]
    assert reader.read(kinds) == [reader.read(path)] * len(kinds)
    assert reader.read(path).text and reader.read([]) == []


def test_each_failure_names_its_cause(package, reader, model, val_lines):
    good = min(labels(val_lines))
    with pytest.raises(package.Error, match="image 1: the image is cut short"):
        reader.read([good, good.read_bytes()[:99]])
    first, second = reader.read(["missing.png", good], errors="keep")
    assert "missing.png" in first.error and second == reader.read(good)
    for wrong, cause in [
        (np.zeros((9, 9)), "float64"),
        (np.zeros((2, 9, 9), "uint8"), "as a list"),
        ([None], "NoneType"),
    ]:
        with pytest.raises(TypeError, match=cause):
            reader.read(wrong)
    with pytest.raises(package.Error, match="a folder is not a model"):
        package.Reader(model.parent)
    with pytest.raises(package.Error, match="threads"):
        package.Reader(model, threads=-1)


def test_open_files_cut_pillow_images_and_light_text_on_a_clear_ground(package, reader, val_lines):
    path = min(labels(val_lines))
    line, data = reader.read(path), path.read_bytes()
    written = io.BytesIO()
    Image.open(path).save(written, "PNG")
    with open(path, "rb") as file:
        assert reader.read(file) == reader.read(written) == line
    with open(path) as file, pytest.raises(TypeError, match='"rb"'):
        reader.read(file)
    good, cut = reader.read([path, Image.open(io.BytesIO(data[: len(data) // 2]))], errors="keep")
    assert good == line and cut.error.startswith("image 1: ")

    grey = np.array(Image.open(path))
    ink = np.where(grey < (int(grey.min()) + np.median(grey)) / 2, 255, 0).astype("uint8")
    for colour in ((255, 255, 255), (255, 240, 0)):
        subtitle = np.dstack([*(np.full_like(ink, value) for value in colour), ink])
        assert reader.read(subtitle) == reader.read(255 - ink)
    # A pale scan within a mask is no such text.
    pale = np.pad(170 + grey // 4, ((0, 0), (0, 2 * grey.shape[1])), constant_values=255)
    assert reader.read(np.dstack([pale] * 3 + [(pale < 255) * np.uint8(255)])) == reader.read(pale)


def test_copies_and_pickles_read_alike(package, model, val_lines, tmp_path):
    path, own = min(labels(val_lines)), shutil.copy(model, tmp_path)
    reader = package.Reader(own, threads=1)
    decoder = package.Decoder(reader, block="о", n_best=2)
    expected = reader.read(path, decoder)
    (tmp_path / model.name).unlink()
    pairs = [(copy.copy(reader), copy.copy(decoder)), copy.deepcopy((reader, decoder))]
    pairs.append(pickle.loads(pickle.dumps((reader, decoder))))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(reader.read, (path, decoder)) == expected
    del reader, decoder
    gc.collect()
    assert [reader.read(path, decoder) for reader, decoder in pairs] == [expected] * 3


def test_decoding_options_as_keywords(package, reader, val_lines):
    readings = reader.read(labels(val_lines), pattern=r"\d{2}|к[ор]+т")
    assert all(re.fullmatch(r"\d{2}|к[ор]+т", reading.text) for reading in readings)
    with pytest.raises(package.Error, match="allow: 'latin' looks like a preset"):
        reader.read([], allow="latin")


def test_other_threads_run_while_it_reads(package, model):
    reader = package.Reader(model, threads=1)
    line = np.random.default_rng(1).integers(0, 256, (32, 3000), "uint8")
    worker, turns = threading.Thread(target=reader.read, args=([line] * 50,)), 0
    usual = sys.getswitchinterval()
    sys.setswitchinterval(100)  # Then only a call that releases the GIL lets this thread run.
    try:
        worker.start()
        while worker.is_alive():
            turns += sys._current_frames()[worker.ident].f_code.co_name == "__init__"
            time.sleep(0.001)
    finally:
        sys.setswitchinterval(usual)
    assert turns > 3


@pytest.fixture(scope="module")
def page(val_lines):
    """Three lines, with their boxes."""
    sheet, boxes = np.full((300, 700), 255, "uint8"), []
    for i, path in enumerate(list(labels(val_lines))[:3]):
        line = np.array(Image.open(path))
        top, left = 100 * i, 20
        sheet[top : top + line.shape[0], left : left + line.shape[1]] = line
        boxes.append([left, left + line.shape[1], top, top + line.shape[0]])
    return sheet, boxes


@pytest.fixture(scope="module")
def theirs(crnn, model, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("exported"))
    crnn("export", model, "--to", "easyocr", "--out", folder)
    places = {"model_storage_directory": folder, "user_network_directory": folder}
    # EasyOCR's own int8 rounding would decide a doubtful character.
    options = {"gpu": False, "quantize": False, "detector": False, "verbose": False}
    return easyocr.Reader(["en"], recog_network="crnn_model", **options, **places)


def without_confidence(result):
    if isinstance(result, dict):
        return {key: value for key, value in result.items() if key != "confident"}, list(result)
    return (
        result.split(', "confident"')[0] if isinstance(result, str) else (result[:2], len(result))
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"detail": 0},
        {"paragraph": True},
        {"output_format": "dict"},
        {"output_format": "json"},
        {"decoder": "beamsearch", "detail": 0},
    ],
    ids=str,
)
def test_the_adapter_answers_as_easyocr_does(package, reader, theirs, page, options):
    ours = package.easyocr.Recognizer(reader)
    sheet, (*upright, (left, right, top, bottom)) = page
    free = [[[left, top], [right, top], [right, bottom], [left, bottom]]]
    colour = np.dstack([sheet] * 3)
    found, expected = (each.recognize(colour, upright, free, **options) for each in (ours, theirs))
    assert found and list(map(without_confidence, found)) == list(map(without_confidence, expected))


def test_the_adapter_has_its_signature_and_options(package, reader, page):
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    assert parameters(package.easyocr.Recognizer.recognize) == parameters(easyocr.Reader.recognize)
    recognize = package.easyocr.Recognizer(reader).recognize
    sheet, ((left, right, top, bottom), *_) = page
    line = sheet[top:bottom, left:right]
    (text,) = recognize(line, detail=0)
    assert recognize(np.rot90(line, 2), rotation_info=[180], detail=0) == [text]
    assert text[0] not in recognize(line, blocklist=text[0], detail=0)[0]
    assert set(recognize(line, allowlist=text[0], detail=0)[0]) == {text[0]}
