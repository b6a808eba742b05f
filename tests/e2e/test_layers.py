"""Includes run one way, as docs/architecture.md says."""

import re

import pytest

from runs import ROOT

MAY_INCLUDE = {
    "ctc": ("ctc/",),
    "data": ("data/",),
    "model": ("model/", "data/text/", "data/io/", "data/random.h", "data/image/preprocessing.h"),
    "app": ("app/", "ctc/", "data/", "model/"),
}


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_only_those_below_it(layer):
    includes = [
        (file, name)
        for file in (ROOT / layer).rglob("*")
        if file.suffix in (".cpp", ".h", ".cu")
        for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    ]
    assert includes
    assert [entry for entry in includes if not entry[1].startswith(MAY_INCLUDE[layer])] == []
