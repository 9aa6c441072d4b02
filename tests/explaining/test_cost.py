"""The degrees that are read off the rules, against the textbooks and against counted firings."""

from itertools import product

import numpy as np
import pytest
import sympy

import dedux
from dedux.analysis.cost import cost

BILEXICAL = """use sentence.
model rule(parent: symbol, left: symbol, right: symbol, head: symbol, dependent: symbol).
scan:  span("X", I, I, J) <- word(_, I, J).
right: span(X, I, H, K) <- span(Y, I, H, J), span(Z, J, D, K), word(A, H, _), word(B, D, _),
                           rule(X, Y, Z, A, B).
left:  span(X, I, H, K) <- span(Y, I, D, J), span(Z, J, H, K), word(A, H, _), word(B, D, _),
                           rule(X, Y, Z, A, B).
goal <- length(N), span("X", 0, _, N).
"""
HEAD_WORDS = """use sentence.
model rule(parent: symbol, left: symbol, right: symbol, head: symbol, dependent: symbol).
span("X", W, I, J) <- word(W, I, J).
span(X, H, I, K) <- span(Y, H, I, J), span(Z, D, J, K), rule(X, Y, Z, H, D).
span(X, H, I, K) <- span(Y, D, I, J), span(Z, H, J, K), rule(X, Y, Z, H, D).
goal <- length(N), span("X", _, 0, N).
"""
N = sympy.Symbol("n", positive=True, integer=True)


def degree(expression):
    same_length = expression.subs({s: N for s in expression.free_symbols if s.name == "m"})
    return sympy.degree(same_length, N)


def words(n):
    return ["a"] * n


@pytest.mark.parametrize(
    ("spec", "time", "space", "folded_time", "dominant"),
    [
        ("cky", 3, 2, 3, "complete"),
        ("earley", 3, 2, 3, "complete"),
        ("eisner", 3, 2, 3, "meet"),
        ("hiero", 3, 2, 3, "complete"),
        ("hmm", 1, 1, 1, "move"),
        ("edit_distance", 2, 2, 2, "keep"),
        ("itg", 6, 4, 6, "straight"),
        ("tag", 6, 4, 6, "adjoin"),
        (BILEXICAL, 5, 3, 4, "right"),
        (HEAD_WORDS, 5, 3, 4, "span"),
    ],
    ids=lambda value: str(value)[:13],
)
def test_textbook_results(spec, time, space, folded_time, dominant):
    found = cost(spec)
    assert (degree(found.written.time), degree(found.written.space)) == (time, space)
    assert degree(found.folded.time) == folded_time
    assert found.dominant.name == dominant


def test_sizes_are_named_after_the_spec():
    found = cost("cky")
    complete = next(rule for rule in found.rules if rule.name == "complete")
    (binary,) = complete.written.time.free_symbols - {N}
    assert complete.written.time == N**3 * binary
    assert found.sizes[binary] == "the facts of `binary`"


def test_a_step_adds_no_loop_but_a_recursion_of_steps_does():
    rules = "use sentence. at(I, J) <- word(_, I, J). goal <- at(_, _)."
    assert degree(cost(rules).written.space) == 1
    assert degree(cost(f"{rules} at(I, K) <- at(I, J), word(_, J, K).").written.space) == 2


def test_a_coverage_set_is_exponential():
    assert cost("phrase").written.space.has(2**N)


def test_terms_that_grow_are_not_taken_as_constant():
    assert "O(n^3 |category|^2)" in repr(cost("ccg"))
    assert "may grow with the input" in repr(cost("ccg"))


def degree_of_polynomial(values):
    """Exactly: the differences of a polynomial of degree d vanish after d + 1 rounds."""
    rounds = 0
    while any(values := np.diff(values)):
        rounds += 1
    assert len(values), "too few sizes to tell"
    return rounds


def tree(label, *children):
    return dedux.Term("node", (label, children))


FOOT = dedux.Term("foot", ("S",))
DENSE = {
    "cky": (
        {"lexical": [("ROOT", "a")], "unary": [("T", "ROOT")], "binary": [("ROOT",) * 3]},
        words,
    ),
    "eisner": ({}, lambda n: {"arc": list(product(range(n + 1), repeat=2)), "length": [n]}),
    "itg": (
        {"translation": [("a", "a")], "deletion": ["a"], "insertion": ["a"]},
        lambda n: (words(n), words(n)),
    ),
    "tag": (
        {
            "initial": [("start", tree("S", "a"))],
            "auxiliary": [
                ("left", tree("S", tree("S", "a", FOOT))),
                ("right", tree("S", tree("S", FOOT, "a"))),
            ],
        },
        words,
    ),
    BILEXICAL: ({"rule": [("X", "X", "X", "a", "a")]}, words),
}


@pytest.mark.parametrize(
    ("spec", "folds"),
    [*((spec, False) for spec in DENSE), (BILEXICAL, True)],
    ids=lambda value: str(value)[:12],
)
def test_degrees_are_those_of_the_firings(spec, folds):
    facts, given = DENSE[spec]
    facts = {
        name: [(row,) if isinstance(row, str) else row for row in facts[name]] for name in facts
    }
    passes = "kernel" if folds else "kernel, fold"
    model = dedux.load(spec, **facts, semiring="inside", show_profile=True, without_passes=passes)
    profiles = [model.run(given(n)).profile for n in range(4, 13)]
    measured = {
        entries[0].rule.split()[0]: degree_of_polynomial([entry.firings for entry in entries])
        for entries in zip(*profiles, strict=True)
        if entries[-1].firings
    }
    found = cost(spec)
    predicted = {r.location: degree((r.folded if folds else r.written).time) for r in found.rules}
    assert all(measured[place] <= predicted[place] for place in measured)
    assert measured[found.dominant.location] == max(predicted.values())
    if spec != "tag":  # whose other rules need longer trees to reach their bounds
        assert measured == {place: predicted[place] for place in measured}
