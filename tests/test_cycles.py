"""Cycles, against closed forms and linear algebra."""

import math
from functools import cache

import numpy as np
import pytest

import dedux

# Any system of quadratic equations, given as data.
POLYNOMIALS = """
input constant(i: int).
input linear(i: int, j: int).
input square(i: int, j: int, k: int).
x(I) <- constant(I).
loop: x(I) <- linear(I, J), x(J).
pair: x(I) <- square(I, J, K), x(J), x(K).
goal <- x(0).
"""


@cache
def polynomials(semiring):
    return dedux.Spec.from_text(POLYNOMIALS).load(semiring=semiring)


def solve(semiring="inside", **facts):
    return polynomials(semiring).run(facts).value


@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
@pytest.mark.parametrize(("c", "a", "root"), [(0.4, 0.6, 2 / 3), (0.6, 0.4, 1)])
def test_a_quadratic_gives_its_least_root_at_any_scale(c, a, root, scale):
    value = solve(constant=[(0, c * scale)], square=[(0, 0, 0, a / scale)])
    assert value == pytest.approx(math.log(root * scale), abs=1e-12)


@pytest.mark.parametrize(("c", "a"), [(0.5, 0.5), (1, 0.25), (0.1, 2.5), (1 / 3, 0.75)])
def test_a_critical_cycle_converges(c, a):
    value = solve(constant=[(0, c)], square=[(0, 0, 0, a)])
    assert value == pytest.approx(math.log(2 * c), abs=1e-12)


@pytest.mark.parametrize("root", [1, 0.3, 7])
@pytest.mark.parametrize(("depth", "width"), [(2, 1), (6, 1), (30, 1), (6, 3), (3, 150)])
def test_nested_critical_cycles_converge(depth, width, root):
    """Each level would take the square root of the error in the one below."""
    size = depth * width
    value = solve(
        constant=[(i, root / 2) for i in range(size - width, size)],
        linear=[(i, i + width, 0.5) for i in range(size - width)],
        square=[(i, i, i - i % width + (i + 1) % width, 0.5 / root) for i in range(size)],
    )
    assert value == pytest.approx(math.log(root), abs=1e-9)


@pytest.mark.parametrize("bits", [20, 36, 44])
def test_a_nearly_critical_cycle_is_not_taken_for_a_critical_one(bits):
    value = solve(constant=[(0, 0.5 - 2.0 ** -(bits + 1))], square=[(0, 0, 0, 0.5)])
    assert value == pytest.approx(math.log1p(-(2.0 ** -(bits / 2))), abs=1e-12)


@pytest.mark.parametrize("size", [2, 7, 300])
def test_a_critical_cycle_of_many_items_converges(size):
    value = solve(
        constant=[(i, 0.5) for i in range(size)],
        square=[(i, (i + 1) % size, (3 * i + 2) % size, 0.5) for i in range(size)],
    )
    assert value == pytest.approx(0, abs=1e-9)


def test_a_linear_cycle_that_barely_converges():
    value = solve(constant=[(0,)], linear=[(0, 0, 1 - 2**-30)])
    assert value == pytest.approx(30 * math.log(2), rel=1e-12)


@pytest.mark.parametrize(
    ("semiring", "facts"),
    [
        ("inside", {"linear": [(0, 0, 1)]}),
        ("inside", {"linear": [(0, 1, 0.1), (1, 0, 10)]}),
        ("inside", {"square": [(0, 0, 0, 0.250001)]}),
        ("count", {"linear": [(0, 0, 0.5)]}),
        ("viterbi", {"linear": [(0, 0, 1.000001)]}),
        ("viterbi", {"square": [(0, 0, 0, 2)]}),
        ("tropical", {"linear": [(0, 1, 2), (1, 0, -3)]}),
    ],
)
def test_divergence_is_an_error_that_names_the_cycle(semiring, facts):
    with pytest.raises(dedux.InputError, match="diverge") as raised:
        solve(semiring, constant=[(0,)], **facts)
    assert "x(0)" in str(raised.value)


@pytest.mark.parametrize(
    ("semiring", "gain", "value"),
    [("inside", 2, 0), ("viterbi", 2, 0), ("tropical", -1, 0), ("count", 1, 1)],
)
def test_divergence_that_the_goal_does_not_need_is_harmless(semiring, gain, value):
    assert solve(semiring, constant=[(0,)], linear=[(1, 0), (1, 1, gain)]) == value


def test_a_cycle_whose_iterates_explode_diverges():
    for seed in range(200):
        random = np.random.default_rng(seed)
        ring = [(i, (i + 1) % 3, (i + 1) % 3, 2) for i in range(3)]
        others = [(*random.integers(3, size=3), random.uniform()) for _ in range(seed % 5)]
        with pytest.raises(dedux.InputError, match="diverge"):
            solve(constant=[(i, 1 + random.uniform()) for i in range(3)], square=ring + others)


def test_a_cycle_that_gains_only_by_rounding_has_a_best_derivation():
    linear = [(0, 1, 0.1), (1, 2, 0.2), (2, 0, -0.3)]
    assert solve("tropical", constant=[(0, 1)], linear=linear) == pytest.approx(1)
    assert solve("viterbi", constant=[(0,)], linear=[(0, 1, 0.1), (1, 0, 10)]) == pytest.approx(0)


@pytest.mark.parametrize(
    ("semiring", "weights", "best"),
    [
        ("viterbi", (0.9, 0.01, 1000, 0.0001), math.log(10)),
        ("tropical", (1, 5, -20, 30), -15),
    ],
)
def test_the_first_goal_found_need_not_be_the_best(semiring, weights, best):
    direct, detour, gain, back = weights
    value = solve(
        semiring, constant=[(0, direct), (1, detour)], linear=[(0, 1, gain), (1, 0, back)]
    )
    assert value == pytest.approx(best)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_long_ring(direction):
    size, weight = 20_000, 0.99999
    ring = [(i, (i + direction) % size, weight) for i in range(size)]
    value = solve(constant=[(0,)], linear=ring)
    assert value == pytest.approx(-math.log1p(-(weight**size)), rel=1e-9)


def random_graph(size):
    random = np.random.default_rng(0)
    rows = np.repeat(np.arange(size), 4)
    columns = random.integers(size, size=len(rows))
    columns[::4] = (np.arange(size) + 1) % size
    return rows, columns, random


@pytest.mark.parametrize("mass", [0.5, 0.9999])
def test_the_sum_over_a_big_random_graph(mass):
    size = 2000
    rows, columns, random = random_graph(size)
    weights = mass * random.dirichlet(np.ones(4), size).ravel()
    matrix = np.eye(size)
    np.subtract.at(matrix, (rows, columns), weights)
    expected = np.linalg.solve(matrix, np.arange(size) == 7)[0]
    value = solve(constant=[(7,)], linear=list(zip(rows, columns, weights, strict=True)))
    assert value == pytest.approx(math.log(expected), abs=1e-9)


def test_the_shortest_path_in_a_big_random_graph_with_negative_costs():
    size = 3000
    rows, columns, random = random_graph(size)
    # Differences of heights cancel round any cycle, so none is negative.
    height = random.uniform(0, 10, size)
    costs = random.uniform(0, 1, len(rows)) + height[rows] - height[columns]
    distance, before = np.where(np.arange(size) == 7, 0, np.inf), None
    while not np.array_equal(distance, before):
        before = distance.copy()
        np.minimum.at(distance, rows, before[columns] + costs)
    value = solve("tropical", constant=[(7,)], linear=list(zip(rows, columns, costs, strict=True)))
    assert value == pytest.approx(distance[0], abs=1e-9)


def test_k_best_goes_round_a_cycle():
    facts = {"constant": [(0, 1)], "square": [(0, 0, 0, 2)]}
    found = polynomials("tropical").run(facts, k_best=9).derivations
    assert [d.score for d in found] == [1, 4, 7, 7, 10, 10, 10, 10, 10]
