"""Includes run one way, as docs/architecture.md draws them."""

import re

import pytest

from runs import ROOT

TEXT = ["data/base", "data/text"]
LINES = [*TEXT, "data/image"]
NETWORK = [*TEXT, "data/image/preprocessing.h", "model/*", "model/families"]
BACKEND = [*NETWORK, *LINES, "model/backends/*", "model/kernels"]
LIBRARY = ["data", "model", "app/*"]
SETTINGS = [*LIBRARY, "app/config", "app/runtime"]

# What each folder may include beside itself. `folder/*` is its files, without its folders.
MAY_INCLUDE = {
    "ctc/*": [],
    "ctc/cpu": ["ctc/*"],
    "ctc/cuda": ["ctc/*"],
    "ctc/decode": [],
    "ctc/torch": ["ctc/*", "ctc/cpu", "ctc/cuda"],
    "data/base": [],
    "data/text": ["data/base"],
    "data/image": TEXT,
    "data/page": [*LINES, "data/sources/listing.h", "data/sources/text_reader.h"],
    "data/sources": [*LINES, "data/page"],
    "data/synth": [*LINES, "data/sources"],
    "data/batching": [*LINES, "data/sources/source.h", "data/dataset/checks.h"],
    "data/dataset": [
        *LINES,
        "data/sources",
        "data/synth",
        "data/batching/sampler.h",
        "data/page/page.h",
    ],
    "model/*": NETWORK,
    "model/base": [],
    "model/kernels": [],
    "model/families": [*NETWORK, "model/easyocr/layer_names.h"],
    "model/io": NETWORK,
    "model/export": [*NETWORK, *LINES, "model/io"],
    "model/easyocr": [*NETWORK, "model/io"],
    "model/backends/*": [*NETWORK, *LINES],
    "model/backends/cpu": BACKEND,
    "model/backends/torch": BACKEND,
    "model/read": [*BACKEND, "model/base", "model/io", "model/easyocr", "ctc/decode"],
    "model/api": [*BACKEND, "model/read", "model/backends/cpu/backend.h"],
    "app/library_host.h": [*TEXT, "model/host.h"],
    "app/config": LIBRARY,
    "app/runtime": [*SETTINGS, "ctc"],
    "app/output": LIBRARY,
    "app/pages": [*SETTINGS, "app/output"],
    "app/eval": [*SETTINGS, "app/output", "ctc/decode"],
    "app/review": [*SETTINGS, "app/eval/suspects.h", "app/output", "app/pages"],
    "app/train/plan": [*SETTINGS, "app/eval/checked_data.h"],
    "app/train/step": [*SETTINGS, "ctc/torch"],
    "app/train/run": [
        *SETTINGS,
        "app/eval",
        "app/output",
        "app/train/plan",
        "app/train/step/learner.h",
    ],
    "app/commands": [
        *SETTINGS,
        "app/eval",
        "app/output",
        "app/pages",
        "app/review",
        "app/train",
        "ctc/decode",
    ],
    "app/front.cpp": ["app/commands", "app/runtime"],
    "app/main.cpp": ["app/commands"],
}

SOURCES = {
    str(file.relative_to(ROOT)): file.read_text()
    for top in ("app", "ctc", "data", "model")
    for file in (ROOT / top).rglob("*")
    if file.suffix in (".cpp", ".h", ".cu") and "build" not in file.relative_to(ROOT).parts
}


def is_in(name, place):
    return re.fullmatch(place.replace("*", "[^/]+") if "*" in place else f"{place}(/.+)?", name)


def files_with(pattern, outside):
    having = [name for name, text in SOURCES.items() if re.search(pattern, text, re.MULTILINE)]
    assert having
    return [name for name in having if not any(is_in(name, place) for place in outside)]


def test_every_file_has_one_layer():
    assert [name for name in SOURCES if sum(bool(is_in(name, p)) for p in MAY_INCLUDE) != 1] == []


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_only_those_below_it(layer):
    files = [name for name in SOURCES if is_in(name, layer)]
    assert files
    assert [
        (name, included)
        for name in files
        for included in re.findall(r'^#include "(.+)"', SOURCES[name], re.MULTILINE)
        if not any(is_in(included, place) for place in [layer, *MAY_INCLUDE[layer]])
    ] == []


def test_libtorch_stays_in_its_four_folders():
    folders = ["model/backends/torch", "ctc/torch", "app/train/step", "app/runtime"]
    pattern = r'^#include (<(ATen|c10|torch)/|"(ctc|model/backends)/torch/)'
    assert files_with(pattern, outside=folders) == []


def test_the_library_has_no_logger_and_no_command_line():
    folders = ["app", "data/dataset", "data/page", "data/sources", "data/synth"]
    assert files_with(r"^#include <(spdlog|CLI)/", outside=folders) == []


def test_only_one_folder_spells_easyocrs_layer_names():
    pattern = r"FeatureExtraction|SequenceModeling|\bPrediction\b|ConvNet"
    assert files_with(pattern, outside=["model/easyocr"]) == []


def test_each_top_folder_has_its_namespace():
    outside = ("app/front.cpp", "app/main.cpp", "model/api/crnn.h")
    declaring = {n: t for n, t in SOURCES.items() if re.search(r"(?m)^\w", t) and n not in outside}
    assert [
        name
        for name, text in declaring.items()
        if not re.search(rf"^namespace crnn::{name.split('/')[0]}\b", text, re.MULTILINE)
    ] == []
