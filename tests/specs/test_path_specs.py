"""The specs whose derivations are paths: chains, edit scripts and walks in a graph."""

import math
from itertools import combinations, pairwise, product
from random import Random

import numpy as np
import pytest
from enumerated import check

import dedux


def test_chain():
    model, rng = dedux.load("chain"), np.random.default_rng(0)
    for n in (1, 2, 4):
        emission, transition = rng.normal(size=(n, 3)), rng.normal(size=(3, 3))
        paths = [
            (
                " ".join(map(str, path)),
                math.exp(
                    emission[range(n), path].sum() + sum(transition[x] for x in pairwise(path))
                ),
            )
            for path in product(range(3), repeat=n)
        ]
        check(model, {"emission": emission, "transition": transition}, paths)
    emission[-1] = -np.inf
    assert model.run({"emission": emission, "transition": transition, "length": [4]}).value is None


@pytest.mark.parametrize("final", [{}, {"X": 0.3}])
def test_hmm(final):
    rng = Random(0)
    initial = {"X": 0.4, "Y": 0.6}
    move, emit = ({pair: rng.random() for pair in product("XY", to)} for to in ("XY", "ab"))
    model = dedux.load(
        "hmm",
        initial=initial.items(),
        final=final.items(),
        transition=[(*pair, x) for pair, x in move.items()],
        emission=[(*pair, x) for pair, x in emit.items()],
    )
    for words in ("a", "abba"):
        paths = [
            (
                " ".join(path),
                initial[path[0]]
                * math.prod(map(move.get, pairwise(path)))
                * math.prod(map(emit.get, zip(path, words, strict=True)))
                * final.get(path[-1], 1),
            )
            for path in product("XY", repeat=len(words))
            if not final or path[-1] in final
        ]
        check(model, list(words), paths)


def scripts(a, b):
    steps = [(f"(delete {x})", 2, 1, 0) for x in a[:1]] + [
        (f"(insert {y})", 3, 0, 1) for y in b[:1]
    ]
    if a and b:
        steps.append((a[0], 0, 1, 1) if a[0] == b[0] else (f"(substitute {a[0]} {b[0]})", 4, 1, 1))
    return [
        ([edit, *rest], cost + more)
        for edit, cost, i, j in steps
        for rest, more in scripts(a[i:], b[j:])
    ] or [([], 0)]


def test_edit_distance():
    model = dedux.load("edit_distance", deletion_cost=2, insertion_cost=3, substitution_cost=4)
    for a, b in [("", ""), ("ab", ""), ("", "b"), ("abca", "bab")]:
        pair, every = (list(a), list(b)), scripts(a, b)
        check(model, pair, [(" ".join(edits), math.exp(-cost)) for edits, cost in every])
        assert model.run(pair, semiring="tropical").value == min(cost for _, cost in every)


def simple_paths(edges, path, target):
    if path[-1] == target:
        return [path]
    following = [v for u, v in edges if u == path[-1] and v not in path]
    return [whole for v in following for whole in simple_paths(edges, [*path, v], target)]


def graph(edges):
    return {"source": [0], "target": [4], "edge": [(*pair, x) for pair, x in edges.items()]}


def test_shortest_paths():
    model, rng = dedux.load("shortest_paths"), Random(0)
    acyclic = {pair: rng.uniform(0.1, 2) for pair in combinations(range(5), 2)}
    paths = [
        (" ".join(map(str, path)), math.prod(map(acyclic.get, pairwise(path))))
        for path in simple_paths(acyclic, [0], 4)
    ]
    assert check(model, graph(acyclic), paths) == 8
    for _ in range(10):
        height = [rng.uniform(0, 9) for _ in range(5)]  # makes negative edges, but no such cycle
        edges = {
            (u, v): rng.random() + height[u] - height[v] for u, v in product(range(5), repeat=2)
        }
        cost, path = min((sum(map(edges.get, pairwise(p))), p) for p in simple_paths(edges, [0], 4))
        result = model.run(graph(edges), semiring="tropical")
        assert (result.value, result.output) == (pytest.approx(cost), " ".join(map(str, path)))
