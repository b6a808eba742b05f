"""Includes run one way, as docs/architecture.md draws them."""

import graphlib
import re
from pathlib import PurePath

import pytest

from runs import ROOT

SOURCES = {
    str(file.relative_to(ROOT)): file.read_text()
    for top in ("app", "ctc", "data", "model")
    for file in (ROOT / top).rglob("*")
    if file.suffix in (".cpp", ".h", ".cu") and "build" not in file.relative_to(ROOT).parts
}
INCLUDES = [
    (name, included)
    for name, text in SOURCES.items()
    for included in re.findall(r'^#include "(.+)"', text, re.MULTILINE)
    if included in SOURCES
]


def find_cycle(includes):
    """Among the folders of one parent, whose own files count as one more. None if there is none."""
    order = graphlib.TopologicalSorter()
    for pair in includes:
        first, second = ((*PurePath(name).parent.parts, "*") for name in pair)
        for depth in range(1, min(len(first), len(second)) + 1):
            if first[:depth] != second[:depth]:
                order.add("/".join(first[:depth]), "/".join(second[:depth]))
                break
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def is_in(name, *places):
    return any(name == place or name.startswith(place + "/") for place in places)


def files_with(pattern, outside):
    having = [name for name, text in SOURCES.items() if re.search(pattern, text, re.MULTILINE)]
    assert having
    return [name for name in having if not is_in(name, *outside)]


def test_no_folders_include_each_other():
    assert len(INCLUDES) > 1000
    assert find_cycle(INCLUDES) is None


@pytest.mark.parametrize(
    "added",
    [
        ("data/text/unicode.h", "data/image/raster.h"),
        ("model/train/step/learner.h", "model/train/task.h"),
        ("model/families/vgg.cpp", "model/easyocr/options.h"),
        ("data/image/color.h", "data/image/codecs/decode.h"),
        ("model/read/reader.h", "app/config/config.h"),
    ],
)
def test_a_cycle_would_be_found_at_any_depth(added):
    assert find_cycle([*INCLUDES, added])


def test_the_top_folders_depend_on_each_other_as_drawn():
    tops = {tuple(name.split("/")[0] for name in pair) for pair in INCLUDES}
    allowed = {
        ("app", "model"),
        ("app", "data"),
        ("app", "ctc"),
        ("model", "data"),
        ("model", "ctc"),
    }
    assert {(a, b) for a, b in tops if a != b} <= allowed


def test_no_libraries_link_each_other():
    files = [
        file for top in ("app", "ctc", "data", "model") for file in (ROOT / top).rglob("*.txt")
    ]
    links = graphlib.TopologicalSorter()
    for text in (file.read_text() for file in files if file.name == "CMakeLists.txt"):
        assert "LINK_GROUP" not in text
        for target, linked in re.findall(r"target_link_libraries\((\w+)([^)]*)\)", text):
            links.add(target, *linked.split())
    order = list(links.static_order())
    assert order.index("crnn_model") < order.index("crnn_train") < order.index("crnn_torch")


def test_the_trainer_knows_no_task():
    loop = ("model/train/tasks", "ctc", "data/dataset/dataset.h", "model/evaluate", "model/read")
    assert [
        (name, included)
        for name, included in INCLUDES
        if is_in(name, "model/train")
        and not is_in(name, "model/train/tasks")
        and is_in(included, *loop)
    ] == []


def test_a_page_holds_no_other_librarys_types():
    reached, due = set(), ["data/page/page.h"]
    while due:
        reached.add(header := due.pop())
        due += [included for name, included in INCLUDES if name == header]
    assert "data/page/geometry.h" in reached
    assert [name for name in reached if re.search(r"#include <\w+[./]", SOURCES[name])] == []


def test_libtorch_stays_in_its_folders():
    folders = ["ctc/torch", "model/backends/torch", "model/device/torch", "model/train"]
    pattern = r'^#include (<(ATen|c10|torch)/|"(ctc|model/backends)/torch/)'
    assert files_with(pattern, outside=folders) == []


def test_only_the_command_line_knows_flags_signals_and_the_logger():
    assert files_with(r"^#include <(spdlog|CLI)/|\bsigaction\(", outside=["app/cli"]) == []


def test_easyocrs_layer_names_are_spelt_in_few_places():
    pattern = r"FeatureExtraction|SequenceModeling|\bPrediction\b|ConvNet"
    places = ["model/easyocr", *(f"model/families/easyocr_stages.{end}" for end in ("h", "cpp"))]
    assert files_with(pattern, outside=places) == []


def test_each_top_folder_has_its_namespace():
    outside = ("app/cli/front.cpp", "app/cli/main.cpp", "app/api/crnn.h")
    declaring = {n: t for n, t in SOURCES.items() if re.search(r"(?m)^\w", t) and n not in outside}
    assert [
        name
        for name, text in declaring.items()
        if not re.search(rf"^namespace crnn::{name.split('/')[0]}\b", text, re.MULTILINE)
    ] == []
