"""A fold keeps every value, and is made only where its part of the body can stand alone."""

import pytest
from pass_checks import check_values, close_to, oracle_value
from usual_programs import table

import dedux

DECLARED = "input a(i: int, j: int). input b(i: int, j: int). input c(i: int, j: int).\n"
FACTS = {
    name: table(range(size), range(size), density=0.8)
    for name, size in zip("abc", (4, 5, 6), strict=True)
}
FOLDED = "to lower its degree"


@pytest.mark.parametrize(
    "body",
    [
        "a(I, J), b(J, K), c(K, L)",
        "a(I, I + J), b(J, K), c(K, L)",
        "a(I, K + L), b(K, J), c(L, M)",
        "a(I, J // 2), b(J, K), c(K, L)",
        "a(I, J), M = J + 1, b(M, K), c(K, L), I < J, weight(1 + L)",
    ],
)
def test_a_long_body_keeps_its_value(body):
    text = f"{DECLARED}goal <- {body}."
    value = dedux.load(text, semiring="inside").run(FACTS).value
    assert value == close_to(oracle_value(text, "inside", FACTS))


def test_a_path_is_folded():
    spec = dedux.compile(DECLARED + "goal <- a(I, J), b(J, K), c(K, L).")
    assert FOLDED in spec.show("plan", "count")


def test_two_model_tables_are_not_multiplied_out_ahead_of_the_input():
    text = """
        model tag(w: int, t: int). model gloss(t: int, g: int). input word(i: int, w: int).
        out(I, G) <- tag(W, T), gloss(T, G), word(I, W).
        goal <- out(_, _)."""
    model = {"tag": table(range(3000), [0]), "gloss": table([0], range(3000))}
    loaded = dedux.load(text, semiring="count", max_items=100_000, **model)
    assert loaded.run({"word": [(0, 5)]}).value == 3000


@pytest.mark.parametrize(
    "control",
    ["beam at(T, _) keep 1.", "estimate at(T, S) by rest(T, S)."],
)
def test_a_fold_does_not_change_a_controlled_search(control):
    text = f"""{DECLARED}
        at(0, 0).
        rest(T, S) <- T in 0..4, S in 0..6, logweight(20 - 5 * T).
        at(T + 1, S) <- at(T, Q), a(Q, R), b(R, S), c(T, S), T < 4, weight(100).
        at(T + 1, S) <- at(T, Q), c(Q, S), T < 4, weight(20).
        goal <- at(4, _).
        {control}"""
    check_values(dedux.load(text), [FACTS], without="fold")
