"""Passes that rest on what the data turns out to be like."""

import numpy as np
import pytest
from pass_checks import check_counts, check_values, close_to, oracle_value

import dedux

DENSE_PCFG = """
    model rule(x: int, y: int, z: int). input tag(i: int, x: int). input n(n: int).
    span(X, I, I + 1) <- tag(I, X).
    span(X, I, K) <- span(Y, I, J), span(Z, J, K), rule(X, Y, Z).
    goal <- n(N), span(0, 0, N)."""


def tagged(size, labels):
    tag = np.random.default_rng(size).normal(size=(size, labels))
    tag[:, 1::3] = -np.inf  # so that some runs of the listing are skipped
    return {"tag": tag, "n": [size]}


@pytest.mark.parametrize("semiring", ["viterbi", "inside", "count"])
@pytest.mark.parametrize(("parents", "labels"), [(4, 4), (5, 11), (17, 17)])
def test_a_dense_rule_tensor(semiring, parents, labels):
    rule = np.random.default_rng(0).normal(size=(parents, labels, labels))
    model = dedux.load(DENSE_PCFG, semiring=semiring, rule=rule)
    inputs = [tagged(size, labels) for size in (3, 1, 10, 2, 5)]
    assert all(check_values(model, inputs))
    if semiring == "inside":
        check_counts(model, inputs, ["rule", "tag"])


def test_a_tensor_with_one_hole_is_no_matrix():
    rule = np.random.default_rng(0).normal(size=(5, 5, 5))
    rule[2, 3, 3] = -np.inf
    model = dedux.load(DENSE_PCFG, semiring="inside", rule=rule)
    check_counts(model, [tagged(6, 5)], ["rule", "tag"])


COINS = """
    input coin(worth: int). input n(n: int).
    paid(0).
    paid(N + C) <- paid(N), coin(C), n(M), N + C <= M, N + C >= 0.
    goal <- n(N), paid(N)."""
ARCS = """
    input arc(i: int, j: int). input n(n: int).
    span(I, J) <- arc(I, J).
    span(I, K) <- span(I, J), span(J, K).
    goal <- n(N), span(0, N)."""
FORWARDS = [(i, j, 0.1) for i in range(5) for j in range(i + 1, 6)]


@pytest.mark.parametrize("semiring", ["viterbi", "inside"])
@pytest.mark.parametrize(
    ("text", "name", "rows", "spoilers"),
    [
        (COINS, "coin", [(1, 0.3), (2, 0.2)], [(0, 0.1), (-1, 0.1)]),
        (ARCS, "arc", FORWARDS, [(2, 2, 0.01), (3, 1, 0.01)]),
    ],
    ids=["coins", "arcs"],
)
def test_an_order_that_only_the_data_gives(semiring, text, name, rows, spoilers):
    model = dedux.load(text, semiring=semiring)
    for extra in ([], *([row] for row in spoilers)):
        facts = {name: rows + extra, "n": [(5,)]}
        result = model.run(facts, show_profile=True)
        assert result.value == close_to(oracle_value(text, semiring, facts))
        assert any(rule.in_kernel for rule in result.profile) == (not extra)


def test_a_sentence_s_positions_add_no_loop():
    text = """
        use sentence.
        seen(0).
        seen(J) <- seen(I), word(W, I, J), not word("b", J, _) yields seen W.
        seen(K) <- seen(I), word("b", I + 1, K), ?word(_, I, _) yields seen "pair".
        goal <- length(N), seen(N)."""
    spec = dedux.compile(text)
    assert "sentence.word(W, I), J = I + 1" in spec.show("transform")
    model = spec.load()
    for line, output in [("a a b c", "a pair c"), ("", ""), ("a b", "pair")]:
        assert model.run(line).output == model.run(line, without_passes="fold").output == output


def test_rules_that_read_an_absent_file_are_dropped():
    assert "cnf.empty" not in dedux.Spec("cky").show("transform")


def test_an_array_of_integers_is_its_rows():
    rows = np.array([[0, 1, 3], [1, 2, 4], [0, 2, 9]], np.int32)
    text = "input e(i: int, j: int). model f(i: int, j: int). goal <- e(0, J), f(J, 2)."
    model = dedux.load(text, semiring="tropical", f=rows)
    assert model.run({"e": rows}).value == 7
    assert model.run({"e": rows[:, :2]}).value == 4
    assert model.run({"e": rows[:0]}).value is None


def test_the_agenda_still_stops_at_the_goal_when_a_kernel_declines():
    text = """
        input coin(worth: int).
        paid(0).
        paid(N + C) <- paid(N), coin(C) yields paid C.
        goal <- paid(7)."""
    spec = dedux.compile(text)
    assert "only if every item of coin" in spec.show("plan", "tropical")
    result = spec.load(semiring="tropical", max_items=1000).run({"coin": [(2, 1), (5, 1)]})
    assert (result.value, sorted(result.output.split())) == (2, ["2", "5"])


def test_a_variable_that_equals_a_constant_is_not_folded_away():
    """A fold would copy the arcs out of the kernel, and their counts would then need a forest."""
    chart = dedux.load("eisner").chart({"arc": np.zeros((6, 6)), "length": [5]})
    assert chart.counts("arc").sum() == close_to(5.0)
    assert chart.runner.engine.compiled.counted.keys() >= {0}


def test_a_condition_that_ties_two_atoms_may_lead_their_join():
    spec = dedux.compile("""
        input arc(i: int, x: int, j: int, y: int). input cost(j: int, k: int).
        next(I, X, J, Y) <- ?arc(I, X, J, Y).
        at(0, 0, 0).
        at(J, Y, K + 1) <- at(I, X, K), ?next(I, X, J, Y), cost(J, K).
        goal <- at(2, _, _).""")
    assert "for ?next(I, X, J, Y) by I, X:" in spec.show("loops")
    arcs = [(0, 0, 1, 1), (0, 0, 2, 1), (1, 1, 2, 0), (1, 0, 2, 0)]
    costs = [(j, k) for j in range(3) for k in range(3)]
    assert spec.load(semiring="count").run({"arc": arcs, "cost": costs}).value == 2
