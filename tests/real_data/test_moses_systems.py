"""Moses's systems, from their own moses.ini, against what Moses printed."""

import pytest
from gold_scores import find_derivation, lines

import dedux

# How much more a derivation scores under moses.hiero.ini than in the expected files.
HIERO_OFFSETS = {"multi30k-de-en": 0.661566, "bible-es-en": 0.644388}


@pytest.mark.parametrize("name", HIERO_OFFSETS)
def test_trained_hierarchical_systems(shared, name):
    model = dedux.load("hiero", config=shared / name / "moses.hiero.ini")
    sources = lines(shared / name / "input.txt")
    expected = lines(shared / name / "expected/moses2.hiero.pop200.txt")
    gold = [(x[1], float(x[2]) + HIERO_OFFSETS[name]) for x in (y.split(" ||| ") for y in expected)]
    for source, (output, score) in zip(sources[::10], gold[::10], strict=True):
        assert find_derivation(model, source, output, score), source


def test_a_model_that_needs_source_trees_is_refused(shared):
    with pytest.raises(dedux.ModelError, match=r"rule-table:4: .*source trees are not supported"):
        dedux.load("hiero", config=shared / "moses-sample-models/tree-to-tree/moses.ini")
