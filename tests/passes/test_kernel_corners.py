"""Specs and inputs at the edges of what a kernel can vouch for."""

import math

import numpy as np
import pytest
from pass_checks import check_counts, check_values, close_to, outcome
from usual_programs import PROGRAMS, scores, table

import dedux

CHAIN = """
    input emit(t: int, s: int). input n(n: int).
    at(0, S) <- emit(0, S).
    at(T + 1, S) <- at(T, S), emit(T + 1, S).
"""


def tiny_emissions(size):
    return {"emit": scores(size, 16) - 9, "n": [(size,)]}


def test_a_table_after_the_recursion_is_scaled_like_the_rest():
    text = CHAIN + "late(S, T) <- at(T, S), n(N), T >= N - 3. goal <- late(_, _)."
    model = dedux.load(text, semiring="inside")
    assert all(check_values(model, [tiny_emissions(size) for size in (5, 100, 200)]))


def test_seeds_of_every_rank_are_scaled_like_the_rest():
    text = """
        input emit(t: int, s: int). input start(t: int). input n(n: int).
        clock(T) <- start(T).
        clock(T + 1) <- at(T, 0), weight(1e-4).
        at(T, S) <- clock(T), emit(T, S).
        at(T + 1, S) <- at(T, S), emit(T + 1, S).
        goal <- n(N), at(N - 1, _)."""
    model = dedux.load(text, semiring="inside")
    inputs = [tiny_emissions(size) | {"start": [(0,), (7, 1e-20)]} for size in (9, 100, 200)]
    assert all(check_values(model, inputs))


def test_a_closure_that_underflows_is_left_to_the_agenda():
    text = CHAIN + "input u(a: int, b: int). at(T, A) <- at(T, B), u(A, B). goal <- at(0, 2)."
    model = dedux.load(text, semiring="inside")
    for first in range(3):
        cycle = [(0, 1, 1e-200), (2, 0, 1e-200), (1, 2, 0.5)]
        rows = [((a + first) % 3, (b + first) % 3, w) for a, b, w in cycle]
        check_values(model, [{"emit": [(0, s, 1e150)], "u": rows} for s in range(3)])


def test_a_rule_that_may_keep_or_raise_the_rank_is_no_closure():
    text = """
        input arc(i: int, j: int). input n(n: int).
        forward(I, J) <- arc(I, J), I <= J.
        at(0).
        at(J) <- at(I), forward(I, J).
        at(I + 1) <- at(I), n(N), I < N.
        goal <- n(N), at(N)."""
    model = dedux.load(text, semiring="inside")
    check_values(model, [{"arc": scores(n + 1, n + 1) - 4, "n": [(n,)]} for n in (1, 4, 9)])


def test_ranks_far_from_zero_are_not_counted_up_to():
    text = """
        input arc(i: int, j: int). input other(i: int). input ends(i: int, j: int).
        a(I) <- ends(I, _).
        a(J) <- a(I), arc(I, J), I < J.
        a(J) <- b(I), arc(I, J), I < J.
        b(J) <- a(I), other(I), arc(I, J), I < J.
        goal <- ends(_, J), a(J)."""
    model = dedux.load(text, semiring="count")
    for start in (10**9, -(10**9), 10**15):
        arcs = [(start + i, start + j) for i in range(5) for j in range(5)]
        assert model.run({"arc": arcs, "ends": [(start, start + 4)]}).value == 8


@pytest.mark.parametrize("semiring", ["inside", "viterbi"])
def test_extreme_and_absent_scores(semiring):
    model = dedux.load(CHAIN + "goal <- n(N), at(N - 1, _).", semiring=semiring)
    holes = np.where(scores(9, 5) > 1, -np.inf, scores(9, 5))
    masked = np.where(scores(9, 5) > 1, -1e9, scores(9, 5))
    arrays = [holes, masked, holes + 1e6, holes - 1e6, holes * 200, holes - np.inf]
    arrays += [np.zeros((0, 5)), np.zeros((9, 0)), holes[:, ::2]]
    inputs = [{"emit": array, "n": [(9,)]} for array in arrays]
    inputs.append({"emit": [(0, 0, 0.0), (0, 1, 0.5), (0, 1, 0.25), (0, -4, 1e-320)], "n": [(1,)]})
    check_values(model, inputs)
    if semiring == "inside":
        check_counts(model, inputs, ["emit", "n"])


def test_counts_stay_exact_past_a_double():
    text = CHAIN + "at(T + 1, S + 1) <- at(T, S), emit(T + 1, S + 1). goal <- n(N), at(N, 35)."
    model = dedux.load(text, semiring="count")
    for size in (40, 56, 57, 58, 66, 67, 100):
        emit = np.zeros((size + 1, 36))
        emit[0, 1:] = -np.inf
        assert model.run({"emit": emit, "n": [(size,)]}).value == math.comb(size, 35)


def test_threads_and_earlier_inputs_change_no_bit():
    text = (
        CHAIN
        + """
        model move(a: int, b: int).
        at(T + 1, S) <- at(T, R), move(R, S), emit(T + 1, S).
        goal <- n(N), at(N - 1, _)."""
    )
    model = dedux.load(text, semiring="inside", move=table(range(16), range(16)))
    inputs = [tiny_emissions(size) for size in (300, 1, 65, 2, 900, 8, 0, 130)]
    inputs[3]["emit"] = scores(2, 200)
    alone = [model.chart(given).value for given in inputs]
    assert alone == [close_to(model.run(x, without_passes="kernel").value) for x in inputs]
    for threads in (1, 3):
        assert [r.value for r in model.run_many(inputs * 2, threads=threads)] == alone * 2


def test_a_number_that_is_looked_up_gets_no_loop_over_its_range():
    program = PROGRAMS["matrix_chain"]
    model, given = dedux.load(program.text, semiring="tropical"), program.input(20)
    profile = model.run(given, show_profile=True).profile
    assert any(rule.in_kernel for rule in profile)
    assert sum(rule.firings for rule in profile) < 20**3


def test_a_long_and_nearly_empty_row_is_left_to_the_agenda():
    model = dedux.load(PROGRAMS["dag_paths"].text, semiring="count")
    for step in (1000, 400_000):
        arcs = [(i * step, (i + 1) * step) for i in range(2000)]
        assert outcome(model, {"arc": arcs, "n": [(2000 * step,)]}) == (1, False)


def test_a_trial_that_the_agenda_gives_up_leaves_no_mark_on_the_profile():
    model = dedux.load(PROGRAMS["dag_paths"].text, semiring="count")
    given = {"arc": [(i, i + 1) for i in range(5000)], "n": [(5000,)]}
    profile = model.run(given, show_profile=True).profile
    assert any(rule.in_kernel for rule in profile)
    assert all(rule.seconds >= 0 for rule in profile)


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_state_may_underflow_only_if_it_never_matters(comes_back):
    text = """input emit(time: int, state: int). input n(steps: int).
    stay(0, 0). stay(1, 1).
    at(0, S) <- emit(0, S). at(T + 1, S) <- at(T, R), stay(R, S), emit(T + 1, S).
    goal <- n(N), at(N - 1, _)."""
    emit = np.zeros((600, 2))
    emit[:200, 1] = -20
    emit[200:, 1] = 11 * comes_back
    model, given = dedux.load(text, semiring="inside"), {"emit": emit, "n": [600]}
    result = model.run(given)
    assert (result.value, result.items > 600) == (close_to(400.0 * comes_back), comes_back)
    expected = np.tile([not comes_back, comes_back], (600, 1))
    np.testing.assert_allclose(model.chart(given).counts("emit"), expected, atol=1e-9)


WORDS = """use pair.
at(0, 0) <- ?lengths(_, _).
at(J, L) <- at(I, K), source(A, I, J), target(A, K, L), weight(2).
at(J, L) <- at(I, K), source(A, I, J), target(B, K, L), A < B, K != 3, weight(1 / (K - 3) / (K -
3)). at(J + 1, L) <- at(I, K), source(A, I, J), source(A, J, _), ?target(B, K, L), B != "a".
at(J, K) <- at(I, K), source(_, I, J), logweight(-abs(I - K) / 8).
at(I, L) <- at(I, K), target(_, K, L), weight(0.5).
goal <- lengths(N, M), at(N, M)."""


@pytest.mark.parametrize("semiring", ["viterbi", "inside"])
def test_words_and_positions_are_weighed_a_row_at_a_time(semiring):
    spec, rng = dedux.compile(WORDS), np.random.default_rng(0)
    assert spec.show("plan", semiring).count("vectorised") == 5
    model = spec.load(semiring=semiring)
    sizes = [(0, 0), (1, 0), (0, 2), (5, 9), (9, 4), (70, 80)]
    inputs = [[rng.choice([*"abc"], size).tolist() for size in both] for both in sizes]
    check_values(model, inputs)
    assert model.run(inputs[-1]).items < 1000


def test_counts_pass_through_a_row_of_weights():
    text = """input step(time: int, state: int). input n(steps: int).
    at(0, S) <- step(0, S).
    at(T + 1, S) <- at(T, _), step(T + 1, S), S != T, weight(1 / (1 + abs(S - T))).
    goal <- n(N), at(N - 1, _)."""
    inputs = [{"step": scores(6, states), "n": [6]} for states in (2, 9, 37)]
    check_counts(dedux.load(text, semiring="inside"), inputs, ["step"])
