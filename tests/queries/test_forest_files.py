"""Saving a forest, and opening one that is old or damaged."""

import json
import math
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pytest import approx
from small_graphs import model, random_graph

import dedux
from dedux import Forest

# `cky` on "I saw her duck" with grammars/duck. Never write it again: users have such files.
VERSION_1 = Path(__file__).parent / "duck_version_1.npz"


@pytest.mark.parametrize("semiring", ["inside", "viterbi", "tropical"])
@pytest.mark.parametrize("seed", range(4))
def test_a_forest_read_back_answers_alike(seed, semiring, tmp_path):
    # Read as costs, these weights would make a cycle's sum diverge.
    facts = random_graph(seed, cyclic=seed % 2 and semiring != "tropical")
    first = model().chart(facts, semiring=semiring).forest
    first.save(tmp_path / "forest")
    second = Forest.load(tmp_path / "forest")
    assert (second.value, second.entropy()) == approx((first.value, first.entropy()))
    assert second.expectations() == approx(first.expectations())
    before, after = ({a.item: a.marginal for a in f.query("item")} for f in (first, second))
    assert after == approx(before)
    before, after = ([(d.score, d.tree) for d in f.best(1, trees=True)] for f in (first, second))
    assert after == before
    assert [d.score for d in second.best(9)] == approx([d.score for d in first.best(9)])


def test_an_empty_forest(tmp_path):
    model().chart({}).forest.save(tmp_path / "forest")
    assert Forest.load(tmp_path / "forest").value is None


def test_version_1_still_opens():
    forest = Forest.load(VERSION_1)
    assert forest.value == approx(math.log(0.4 * (0.5 * 0.4 + 0.2 * 0.2 * 0.3)))
    assert [d.output for d in forest.best(5)] == [
        "(ROOT (S (NP I) (VP (V saw) (NP (Det her) (N duck)))))",
        "(ROOT (S (NP I) (VP (V saw) (S (NP her) (VP duck)))))",
    ]
    assert forest.query('span("NP", 2, 4)')[0].marginal == approx(0.2 / 0.212)


def rewritten(path, change_header=None, **changes):
    with np.load(VERSION_1) as stored:
        arrays = dict(stored) | changes
    header = json.loads(arrays["header"].tobytes()) | (change_header or {})
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    return path


def test_files_that_are_no_forest(tmp_path):
    whole = VERSION_1.read_bytes()
    for content in (b"", b"text", whole[:100], whole[:-30], whole[:300] + whole[400:]):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(dedux.ModelError, match=r"bad: "):
            Forest.load(tmp_path / "bad")
    with pytest.raises(dedux.ModelError, match="No such file"):
        Forest.load(tmp_path / "absent")
    with pytest.raises(dedux.ModelError, match="newer dedux"):
        Forest.load(rewritten(tmp_path / "new.npz", {"version": 2}))
    for change in ({"root": 999}, {"root": 1.5}, {"terms": []}, {"params": 3}, {"sums": []}):
        with pytest.raises(dedux.ModelError, match="damaged"):
            Forest.load(rewritten(tmp_path / "bad.npz", change))


def test_a_changed_number_is_refused_or_leaves_a_usable_forest(tmp_path):
    with np.load(VERSION_1) as stored:
        arrays = {name: x for name, x in stored.items() if name != "header" and len(x)}
    rng, refused = Random(0), 0
    for _ in range(400):
        name = rng.choice([*arrays, *["steps", "tails"] * 3])
        changed = arrays[name].copy()
        changed[rng.randrange(len(changed))] = rng.choice([*range(-2, 9), 20, 2**31 - 1])
        try:
            forest = Forest.load(rewritten(tmp_path / "bad.npz", **{name: changed}))
            found = forest.best(3, trees=True) + forest.sample(2) + forest.query("span")
            assert bool(found) == bool(forest)
            assert len(forest.rules) == len(forest.scores)
        except dedux.DeduxError:
            refused += 1
    assert refused > 100
