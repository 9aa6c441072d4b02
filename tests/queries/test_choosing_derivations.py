"""Sampling, minimum risk and pruning, against enumeration."""

import math
from collections import Counter

import pytest
from pytest import approx
from scipy.stats import chisquare
from small_graphs import expected, model, random_graph, trees

DRAWS = 4000


@pytest.mark.parametrize("cyclic", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_samples_come_in_proportion_to_weight(seed, cyclic):
    facts = random_graph(seed, cyclic)
    chart = model().chart(facts)
    samples = chart.forest.sample(DRAWS, seed)
    seen, weights = Counter(d.output for d in samples), {t.output: t.weight for t in trees(facts)}
    due = {output: DRAWS * w / math.exp(chart.value) for output, w in weights.items()}
    common = [output for output in due if due[output] > 10]
    common = common if cyclic else common[:-1]  # the last class is all the others
    observed, wanted = ([table[output] for output in common] for table in (seen, due))
    test = chisquare([*observed, DRAWS - sum(observed)], [*wanted, DRAWS - sum(wanted)])
    assert test.pvalue > 1e-3
    assert all(
        math.isclose(math.exp(d.score), weights[d.output]) for d in samples if d.output in due
    )


def test_samples_depend_on_the_seed_and_the_input_but_not_on_threads():
    def draw(threads, seed):
        results = model().run_many(
            [random_graph(1)] * 8, threads, draw_samples=20, sample_seed=seed
        )
        return [tuple(d.output for d in result.derivations) for result in results]

    assert draw(1, 7) == draw(4, 7) != draw(1, -7)
    assert len(set(draw(2, 7))) == 8


@pytest.mark.parametrize("cost", [0, 0.4])
@pytest.mark.parametrize("cyclic", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_minimum_risk(seed, cyclic, cost):
    facts = random_graph(seed, cyclic)
    forest = model().chart(facts).forest
    marginals = {answer.item.args[0]: answer.marginal for answer in forest.query("item")}
    for gain, worth in (
        ("item(_)", lambda i: 1),
        (lambda item: item.args[0] - 1 if item.relation == "item" else 0, lambda i: i - 1),
    ):
        gains = {
            t.output: sum(n * worth(i) * (marginals[i] - cost) for i, n in t.items.items())
            for t in trees(facts)
        }
        assert gains[forest.min_risk(gain, cost).output] == approx(max(gains.values()))


def test_minimum_risk_on_a_cycle_too_large_to_unroll():
    ring = [(i, (i + 1) % 40, f"e{i}", 0.9) for i in range(40)]
    result = model().run({"one": ring, "leaf": [(39, "end")]}, min_risk="item")
    assert result.output.split() == [*(f"e{i}" for i in range(39)), "end"]


@pytest.mark.parametrize("threshold", [0, 0.05, 0.3, 1])
@pytest.mark.parametrize("seed", range(6))
def test_pruning(seed, threshold):
    facts = random_graph(seed)
    found = trees(facts)
    best = max(found, key=lambda t: t.weight)
    kept = {
        edge
        for edge in {edge for t in found for edge in t.edges}
        if edge in best.edges or expected(found, lambda t, e=edge: t.edges.count(e)) >= threshold
    }
    left = [t for t in found if kept.issuperset(t.edges)]
    forest = model().chart(facts).forest.prune(threshold)
    assert {d.output for d in forest.best(10**6)} == {t.output for t in left}
    assert forest.value == approx(math.log(sum(t.weight for t in left)))
    assert forest.exact == (len(left) == len(found))
    result = model().run(facts, semiring="inside", prune_forest=threshold, k_best=10**6)
    assert (len(result.derivations), result.exact) == (len(left), forest.exact)


def test_pruning_keeps_a_likely_cycle_and_drops_an_unlikely_one():
    facts = {"leaf": [(0, "a")], "one": [(0, 0, "b", 0.5), (0, 0, "c", 0.01)]}
    forest = model().chart(facts).forest.prune(0.1)
    assert forest.value == approx(math.log(2))
    assert [d.output for d in forest.best(3)] == ["a", "b a", "b b a"]
