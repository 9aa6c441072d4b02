"""The planner finds an order where there is one, and the values are right under it."""

import oracle
import pytest

import dedux

CHAIN = "use sentence. at(0). at(J) <- at(I), word(_, I, J). goal <- length(N), at(N)."

EDIT_DISTANCE = """
input a(letter: symbol, at: int).
input b(letter: symbol, at: int).
d(0, 0).
d(I + 1, J) <- d(I, J), a(_, I), weight(1).
d(I, J + 1) <- d(I, J), b(_, J), weight(1).
d(I + 1, J + 1) <- d(I, J), a(X, I), b(X, J).
d(I + 1, J + 1) <- d(I, J), a(X, I), b(Y, J), X != Y, weight(1).
goal <- d(I, J), not a(_, I), not b(_, J).
"""

EISNER = """
use sentence.
left(I, I) <- length(N), I in 0..N.
right(I, I) <- length(N), I in 0..N.
arc_right(I, J) <- right(I, K), left(K + 1, J), weight(1 / (J - I)).
arc_left(I, J) <- right(I, K), left(K + 1, J), I > 0, weight(0.5).
right(I, J) <- arc_right(I, K), right(K, J).
left(I, J) <- left(I, K), arc_left(K, J).
goal <- length(N), right(0, N).
"""


def agenda(spec, relation):
    for line in spec.show("plan").splitlines():
        names, _, description = line.partition(": ")
        if relation in names.split(", "):
            return description.partition("; ")[2]
    raise AssertionError(f"the plan has no {relation}")


@pytest.mark.parametrize(
    ("text", "relation"),
    [(CHAIN, "at"), (EDIT_DISTANCE, "d"), (EISNER, "right")],
    ids=["chain", "edit distance", "eisner"],
)
def test_an_order_is_proved(text, relation):
    assert agenda(dedux.Spec.from_text(text), relation) == "ordered agenda"


def test_cky_is_ordered_by_width_with_a_closure_for_unary_rules():
    assert agenda(dedux.Spec("cky"), "span") == "ordered agenda, closing each bucket under promote"


def test_itg_is_ordered():
    assert agenda(dedux.Spec("itg"), "block") == "ordered agenda"


def test_no_order_is_assumed_of_input_facts():
    text = "input arc(i: int, j: int). at(0). at(J) <- at(I), arc(I, J). goal <- at(9)."
    assert agenda(dedux.Spec.from_text(text), "at").endswith("then solve their cycles")


def test_edit_distance():
    words = {"a": "kitten", "b": "sitting"}
    facts = {name: [(x, i) for i, x in enumerate(word)] for name, word in words.items()}
    assert dedux.Spec.from_text(EDIT_DISTANCE).load(semiring="tropical").run(facts).value == 3


def test_eisner_sums_over_the_projective_trees():
    sentence = "a b c d"
    assert oracle.evaluate(oracle.ground(EISNER, "count", sentence=sentence)) == 55
    expected = oracle.evaluate(oracle.ground(EISNER, "inside", sentence=sentence))
    model = dedux.Spec.from_text(EISNER).load(semiring="inside")
    assert model.run(sentence).value == pytest.approx(expected)
