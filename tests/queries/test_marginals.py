"""Inside and outside scores, marginals, expectations and entropy, against enumeration."""

import math

import numpy as np
import oracle
import pytest
from pytest import approx
from small_graphs import RELATIONS, TEXT, expected, model, random_graph, trees

import dedux

SEEDS = range(12)


@pytest.mark.parametrize("seed", SEEDS)
def test_sums(seed):
    facts = random_graph(seed, ties=seed % 3 == 0)
    chart, found = model().chart(facts), trees(facts)
    z = sum(t.weight for t in found)
    assert (chart.value, chart.exact, chart.forest.count()) == (
        approx(math.log(z)),
        True,
        len(found),
    )
    answers = chart.query("item(_)")
    assert len(answers) == 5
    for answer in answers:
        (i,) = answer.item.args
        inside = sum(t.weight for t in trees(facts, i))
        uses = expected(found, lambda t, i=i: t.items[i])
        assert (math.exp(answer.value), answer.marginal) == approx((inside, uses))
        assert math.exp(answer.outside) == approx(uses * z / inside)
    for name in RELATIONS:
        uses = [expected(found, lambda t, r=row: t.edges.count(r[-3])) for row in facts[name]]
        assert chart.counts(name).tolist() == approx(uses)
    assert chart.forest.expectations() == approx({"F": expected(found, lambda t: t.feature)})
    assert chart.forest.entropy() == approx(expected(found, lambda t: -math.log(t.weight / z)))


@pytest.mark.parametrize("semiring", ["viterbi", "tropical"])
@pytest.mark.parametrize("seed", SEEDS)
def test_max_marginals(seed, semiring):
    def score(tree):
        return math.log(tree.weight) if semiring == "viterbi" else -sum(tree.weights)

    sign, facts = (1 if semiring == "viterbi" else -1), random_graph(seed)
    chart, found = model(semiring).chart(facts, semiring=semiring), trees(facts)
    best = max(found, key=score)
    assert chart.value == chart.forest.value == approx(sign * score(best))
    for answer in chart.query("item"):
        (i,) = answer.item.args
        through = max((score(t) for t in found if t.items[i]), default=-math.inf)
        assert answer.value == approx(sign * max(map(score, trees(facts, i))))
        assert answer.value + answer.outside == approx(sign * through)
        assert answer.marginal == approx(math.exp(through - score(best)))
    for name in RELATIONS:
        assert chart.gradient(name).tolist() == [best.edges.count(r[-3]) for r in facts[name]]
    assert chart.weight_gradient() == {"F": sign * best.feature}


@pytest.mark.parametrize("seed", SEEDS)
def test_under_count_every_derivation_is_equally_likely(seed):
    facts = random_graph(seed)
    chart, found = model().chart(facts, semiring="count"), trees(facts)
    assert chart.value == len(found)
    for answer in chart.query("item"):
        (i,) = answer.item.args
        assert answer.value == len(trees(facts, i))
        assert answer.marginal == approx(sum(t.items[i] for t in found) / len(found))
    assert chart.forest.entropy() == approx(math.log(len(found)))


@pytest.mark.parametrize("seed", SEEDS)
def test_outside_through_cycles_is_the_slope_for_one_more_fact(seed):
    facts = random_graph(seed, cyclic=True)

    def z(item, extra):
        more = facts | {"leaf": [*facts["leaf"], (item, "extra", extra)]}
        return math.exp(oracle.evaluate(oracle.ground(TEXT, "inside", more)))

    for answer in model().chart(facts).query("item"):
        (i,) = answer.item.args
        slope = (z(i, 1e-7) - z(i, 0)) / 1e-7
        assert math.exp(answer.outside) == approx(slope, rel=1e-4, abs=1e-7)


def test_a_geometric_series_in_closed_form():
    forest = model().chart({"leaf": [(0, "a", 0.25)], "one": [(0, 0, "b", 0.75)]}).forest
    assert forest.query("item(0)")[0].marginal == approx(4)
    assert forest.entropy() == approx(-4 * (0.25 * math.log(0.25) + 0.75 * math.log(0.75)))
    with pytest.raises(dedux.InputError, match="diverge"):
        forest.count()


def test_a_critical_cycle_has_no_finite_counts():
    chart = model().chart({"leaf": [(0, "a", 0.5)], "two": [(0, 0, 0, "b", 0.5)]})
    assert chart.value == approx(0, abs=1e-6)
    with pytest.raises(dedux.InputError, match="infinite"):
        chart.counts("leaf")


def test_the_arrays_recompute_the_inside_scores():
    facts = random_graph(3)
    forest = model().chart(facts).forest
    inside = np.full(len(forest), -np.inf)
    for edge, head in enumerate(forest.heads):
        tails = forest.tails[forest.first_tail[edge] : forest.first_tail[edge + 1]]
        inside[head] = np.logaddexp(inside[head], forest.scores[edge] + inside[tails].sum())
    assert inside == approx(forest.inside)
    assert str(forest.items[forest.root]) == "goal"
    names, edges, columns, values = forest.features()
    assert (names, set(columns)) == (["F"], {0})
    assert forest.edge_marginals[edges] @ values == approx(
        expected(trees(facts), lambda t: t.feature)
    )


def test_no_derivation_gives_empty_answers():
    chart = model().chart({"leaf": [(0, "a", 0), (1, "b", 0.5)], "one": [(0, 2, "c")]})
    forest = chart.forest
    assert (chart.value, forest.value, forest.count(), forest.entropy()) == (None, None, 0, 0)
    assert forest.best(3) == forest.sample(3) == forest.query("item") == []
    assert forest.min_risk("item") is None
    assert len(forest.prune(0.5)) == len(forest.edge_marginals) == len(forest.items) == 0
    assert chart.gradient("leaf", log=False).tolist() == [0, 0]
    assert [(a.marginal, a.outside) for a in chart.query("item")] == [(0, -math.inf)]


@pytest.mark.parametrize("semiring", ["inside", "viterbi"])
@pytest.mark.parametrize("scale", [1e6, -1e6, 0])
def test_long_chains_with_huge_tied_and_impossible_scores(scale, semiring):
    chain = dedux.load(
        """input step(t: int, a: int, b: int). input end(t: int).
        at(0, 0). at(T + 1, B) <- at(T, A), step(T, A, B). goal <- end(T), at(T, _)."""
    )
    steps = scale + np.random.default_rng(0).integers(0, 2, (5000, 3, 3)).astype(float)
    steps[:, :, 2] = -np.inf
    chart = chain.chart({"step": steps, "end": [5000]}, semiring=semiring)
    gradient, forest = chart.gradient("step"), chart.forest
    assert gradient.sum(axis=(1, 2)) == approx(1)
    assert not gradient[:, :, 2].any()
    for marginals in (gradient, forest.marginals, forest.edge_marginals):
        assert ((marginals >= 0) & (marginals <= 1)).all()
    assert 0 < forest.entropy() <= 5000 * math.log(2)
    assert forest.sample()[0].score <= chart.value + 1e-3


def test_five_asked_and_three_returned():
    facts = {"leaf": [(0, name, 0.5) for name in "abc"] + [(0, "impossible", 0)]}
    for found in (model().run(facts, k_best=5).derivations, model().chart(facts).forest.best(5)):
        assert sorted(d.output for d in found) == ["a", "b", "c"]
