"""`keep` and `within`, against a beam search written out by hand."""

import math

import numpy as np
import pytest
from pytest import approx

import dedux

CHAIN = """input step(t: int, a: int, b: int). input ahead(t: int, a: int).
param width = 0. param margin = 1000.0.
at(0, 0). at(T + 1, B) <- at(T, A), step(T, A, B). goal <- at(6, _).
beam at(T, _) keep width. beam at(T, _) within margin.
"""


def beam_search(steps, ahead, add, width, margin):
    columns, exact = [{0: 0.0}], True
    for t, step in enumerate(steps, 1):
        scores = add.reduce([score + step[a] for a, score in columns[-1].items()])
        merits = scores + ahead[t]
        ranked = np.argsort(-merits)[: width or None].tolist()
        columns.append({b: scores[b] for b in ranked if merits[b] >= merits.max() - margin})
        exact &= len(columns[-1]) == len(scores)
    return columns, exact


@pytest.mark.parametrize("guided", [False, True])
@pytest.mark.parametrize(("semiring", "add"), [("viterbi", np.maximum), ("inside", np.logaddexp)])
def test_a_chain(semiring, add, guided):
    model = dedux.load(CHAIN + "estimate at(T, A) by ahead(T, A)." * guided, semiring=semiring)
    for seed in range(40):
        rng = np.random.default_rng(seed)
        steps, ahead = rng.normal(size=(6, 5, 5)), rng.normal(size=(7, 5)) * guided
        width, margin = seed % 5, [math.inf, 1.0, 0.3, 0.0][seed % 4]
        model.update(width=width, margin=margin)
        columns, exact = beam_search(steps, ahead, add, width, margin)
        facts = {"step": steps, "ahead": ahead}
        chart = model.chart(facts, semiring=semiring)
        wanted = {(t, a): x for t, column in enumerate(columns) for a, x in column.items()}
        assert {a.item.args: a.value for a in chart.query("at")} == approx(wanted), seed
        assert chart.value == approx(add.reduce(list(columns[-1].values())))
        assert chart.exact == exact
        assert chart.gradient("step").sum(axis=(1, 2)) == approx(1)
        if not guided:
            assert model.run(facts).value == approx(chart.value), seed


def test_a_beam_on_a_cycle_drops_what_rested_on_a_pruned_item():
    model = dedux.load(
        """input arc(i: int, j: int). param width = 0.
        at(0). at(J) <- at(I), arc(I, J). goal <- at(1). beam at(_) keep width.""",
        semiring="inside",
    )
    facts = {"arc": [(0, 1, 0.5), (1, 0, 0.5), (0, 2, 0.1), (2, 1, 0.9)]}
    assert model.run(facts).value == approx(math.log(0.59 / (1 - 0.59 * 0.5)))
    model.update(width=2)
    result = model.run(facts)
    assert (result.value, result.exact) == (approx(math.log(0.5 / 0.75)), False)
    with pytest.raises(dedux.OptionError, match="--width must not be negative"):
        model.update(width=-1)
        model.run(facts)


@pytest.mark.parametrize(("group", "is_swept"), [("_, I, J", True), ("X, _, _", False)])
def test_spans_go_by_their_starts_only_if_that_splits_no_group(group, is_swept, command, tmp_path):
    text = f"""input leaf(x: int, i: int). input join(x: int, y: int, z: int).
    span(X, I, I + 1) <- leaf(X, I).
    span(X, I, K) <- span(Y, I, J), span(Z, J, K), join(X, Y, Z).
    goal <- span(_, 0, 6). beam span({group}) keep 2."""
    (tmp_path / "spec.dx").write_text(text)
    plan = command("show", tmp_path / "spec.dx", "--stage", "plan").stdout
    assert ("by falling" in plan or "by rising" in plan) == is_swept
    if not is_swept:
        return
    model = dedux.load(text)
    for rng in map(np.random.default_rng, range(10)):
        leaf, join = rng.normal(size=(4, 6)), rng.normal(size=(4, 4, 4))
        spans = {}
        for i, k in ((i, i + width) for width in range(1, 7) for i in range(7 - width)):
            splits = [join + spans[i, j][:, None] + spans[j, k] for j in range(i + 1, k)]
            scores = np.max(splits, axis=(0, 2, 3)) if splits else leaf[:, i]
            spans[i, k] = np.where(scores >= np.sort(scores)[-2], scores, -np.inf)
        assert model.run({"leaf": leaf, "join": join}).value == approx(spans[0, 6].max())
