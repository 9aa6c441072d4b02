"""Changing a loaded model."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import dedux

TEXT = """model w(i: int). model v(i: int). param scale = 1.0.
both(I) <- w(I), v(I). goal <- both(_), weight(scale), feature("F", 1)."""


@pytest.fixture
def model():
    return dedux.load(TEXT, w=[(0, 2), (1, 3)], v=[(0,), (1,)], semiring="inside")


def test_changes_add_up_and_leave_old_charts_alone(model):
    old = model.chart()
    for change, z in [
        ({"scale": 2}, 10),
        ({"weights": {"F": math.log(3)}}, 30),
        ({"w": [(1, 7), (2, 1)]}, 42),
        ({"v": np.log([1, 1, 3.0])}, 60),
        ({"w": model.facts("w").with_weights([1, 0])}, 6),
    ]:
        model.update(**change)
        assert model.run().value == approx(math.log(z))
    del model
    assert old.counts("w") == approx([0.4, 0.6])
    assert old.gradient("w", log=False) == approx([0.2, 0.2])
    assert old.query("both(1)")[0].value == approx(math.log(3))


@pytest.mark.parametrize(
    "change",
    [
        {"x": 1},
        {"scale": "big"},
        {"w": 3},
        {"w": [("a",)]},
        {"w": np.zeros((2, 2))},
        {"weights": {"F": math.nan}},
        {"weights": [1, 2]},
    ],
    ids=str,
)
def test_a_wrong_change_changes_nothing(model, change):
    with pytest.raises(dedux.DeduxError):
        model.update(v=[], **change)
    assert model.run().value == approx(math.log(5))


def test_a_table_keeps_weights_and_features_through_a_file(model, tmp_path):
    model.update(w=[(0, 0.1), (1, {"G": 2.0}), (2, 0.3, {"G": 1.0, "H": -1.0}), (3,)])
    before = list(model.facts("w"))
    model.facts("w").save(tmp_path / "w.tsv")
    model.update(w=tmp_path / "w.tsv")
    assert list(model.facts("w")) == before
    for weights in ([1], "heavy"):
        with pytest.raises(dedux.OptionError, match="weights"):
            model.facts("w").with_weights(weights)


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads memory use from /proc")
def test_memory_stays_flat(model):
    def pages_after(updates):
        for _ in range(updates):
            model.update(w=np.zeros(10000), v=np.zeros(10000))
            assert model.chart().counts("w").sum() == approx(1)
        return int(Path("/proc/self/statm").read_text().split()[1])

    # Each round builds about 1,000 pages of items.
    settled = pages_after(20)
    assert pages_after(60) - settled < 10000
