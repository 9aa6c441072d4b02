"""Best-first search and A*, against Bellman and Ford's algorithm."""

import math
from random import Random

import pytest
from pytest import approx

import dedux

PATHS = """input arc(i: int, j: int). input h(i: int).
at(0). at(J) <- at(I), arc(I, J). goal <- at(9).
"""
A_STAR = PATHS + "estimate at(I) by h(I)."


def distances(arcs, to):
    distance = {to: 0}
    for _ in range(30):
        for i, j, cost in arcs:
            if j in distance:
                distance[i] = min(distance.get(i, math.inf), cost + distance[j])
    return distance


def random_arcs(rng, negative):
    """Heights make costs negative, but no cycle."""
    height = [rng.uniform(0, 8) * negative for _ in range(20)]
    pairs = {(rng.randrange(20), rng.randrange(20)) for _ in range(50)}
    return [(i, j, rng.uniform(0, 3) + height[i] - height[j]) for i, j in sorted(pairs)]


@pytest.mark.parametrize("semiring", ["tropical", "viterbi"])
@pytest.mark.parametrize("text", [PATHS, A_STAR], ids=["plain", "a_star"])
def test_random_graphs(text, semiring):
    model, sign = dedux.load(text, semiring=semiring), 1 if semiring == "tropical" else -1
    weigh = float if semiring == "tropical" else lambda cost: math.exp(-cost)
    for seed in range(200):
        rng = Random(seed)
        distance = distances(arcs := random_arcs(rng, seed % 2), to=9)
        # These are optimistic, but not consistent.
        h = [(i, weigh(d - rng.uniform(0, 4) * (seed % 3))) for i, d in distance.items()]
        facts = {"arc": [(i, j, weigh(cost)) for i, j, cost in arcs], "h": h}
        result = model.run(facts, check_estimates=text is A_STAR)
        assert result.value == approx(sign * distance[0] if 0 in distance else None), seed
        assert result.exact
        found = {a.item.args[0]: sign * a.value for a in model.run(facts, query="at").answers}
        assert found == approx(distances([(j, i, cost) for i, j, cost in arcs], to=0))


def test_the_search_stops_at_the_goal_and_estimates_shorten_it():
    chain = [(i, i + 1, 1) for i in range(10, 500)]
    arcs = [(0, 9, 100), (0, 10, 1), *chain, (500, 9, 1)]
    facts = {"arc": arcs, "h": [(0, 100), (9, 0), *((i, 501 - i) for i in range(10, 501))]}
    plain, guided = (dedux.load(text, semiring="tropical") for text in (PATHS, A_STAR))
    assert plain.run(facts, query="at").items - plain.run(facts).items > 350
    assert guided.run(facts, query="at").items - guided.run(facts).items > 450


@pytest.mark.parametrize("options", [{}, {"k_best": 2}, {"query": "at"}, {"show_forest": True}])
def test_a_wrong_estimate_never_passes_the_check_with_a_wrong_value(options):
    model = dedux.load(A_STAR, semiring="tropical")
    facts = {"arc": [(0, 1, 1), (1, 9, 1), (0, 9, 5)], "h": [(0, 0), (1, 100), (9, 0)]}
    assert model.run(facts).value == 5
    if options:
        assert model.run(facts, check_estimates=True, **options).value == 2
    else:
        with pytest.raises(dedux.InputError, match=r"found 5\.0, but the value is 2\.0"):
            model.run(facts, check_estimates=True)


def test_a_negative_cycle_fails_only_on_the_way_to_the_goal():
    model = dedux.load(PATHS, semiring="tropical")
    arcs = [(0, 9, 1), (0, 1, 50), (1, 1, -1)]
    assert model.run({"arc": arcs}).value == 1
    with pytest.raises(dedux.InputError, match=r"diverge.*at\(1\)"):
        model.run({"arc": [*arcs, (1, 9, 50)]})
