"""Which items a pattern selects, and what a wrong question is told."""

import math

import pytest
from pytest import approx
from small_graphs import model, random_graph

import dedux
from dedux import Term

TEXT = """input r(a: term, b: int, c: float). model m(a: int). param two = 2.
m(1) = 0.5. twice(A) <- m(A), m(A).
s(A, B, C) <- r(A, B, C). aside(B) <- r(_, B, _). goal <- s(_, 1, _), ?aside(2)."""
ROWS = [(1, 1, 0.5), ("a", 2, 2.0), (Term("f", (2, "a")), 2, -1.0), ((1, 2), 1, 0.5), ((), -3, 0.0)]


@pytest.fixture(scope="module")
def chart():
    return dedux.load(TEXT, semiring="inside").chart({"r": ROWS})


@pytest.mark.parametrize(
    ("pattern", "rows"),
    [
        ("s", [0, 1, 2, 3, 4]),
        ("s(X, X, _)", [0]),
        ('s("a", _, _)', [1]),
        ('s("never seen", _, _)', []),
        ("s(_, two, _)", [1, 2]),
        ("s(_, -3, _)", [4]),
        ("s(_, _, 0.5)", [0, 3]),
        ("s(_, _, 2)", [1]),
        ("s(f(N, _), N, _)", [2]),
        ("s([H | _], H, _)", [3]),
        ("s([_, 2], _, _)", [3]),
        ("s([], _, _), s(1, _, _), s(_, -3, _)", [4, 0]),
    ],
)
def test_matching(chart, pattern, rows):
    assert [answer.item.args for answer in chart.query(pattern)] == [ROWS[i] for i in rows]


def test_items_that_the_goal_does_not_weigh_still_have_values(chart):
    (aside,), (twice,) = chart.query("aside(2)"), chart.query("twice")
    assert (aside.value, aside.marginal) == (approx(math.log(2)), 0)
    assert (twice.value, twice.marginal) == (approx(math.log(0.25)), 0)


def test_a_query_fails_only_if_its_own_items_diverge():
    facts = {"leaf": [(0, "a"), (1, "b")], "one": [(1, 1, "c", 2)]}
    assert model().run(facts, semiring="inside", query="item(0)").answers[0].value == 0
    with pytest.raises(dedux.InputError, match=r"diverge.*item\(1\)"):
        model().run(facts, semiring="inside", query="item")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda c: c.query("iten"), "did you mean `item`"),
        (lambda c: c.query("item(1, 2)"), "has 1 arguments"),
        (lambda c: c.query("item(X + 1)"), "no arithmetic"),
        (lambda c: c.query("item(a)"), "not a param"),
        (lambda c: c.query("item("), "pattern|expected"),
        (lambda c: c.query(""), "pattern|expected"),
        (lambda c: c.query(["item"]), "pattern"),
        (lambda c: c.counts("item"), "has no facts"),
        (lambda c: c.counts(None), "has no facts"),
        (lambda c: c.forest.best(0), "from 1"),
        (lambda c: c.forest.sample(2.5), "from 1"),
        (lambda c: c.forest.sample(1, seed="x"), "integer"),
        (lambda c: c.forest.prune(math.nan), "from 0 to 1"),
        (lambda c: c.forest.prune("half"), "from 0 to 1"),
        (lambda c: c.forest.min_risk([1, 2]), "finite gain"),
        (lambda c: c.forest.min_risk({"item": 1}), "finite gain"),
        (lambda c: c.forest.min_risk("item", cost=None), "finite"),
        (lambda c: c.forest.min_risk(lambda item: -1e308), "overflows"),
        (lambda c: c.forest.rescore([math.nan]), "below infinity"),
        (lambda c: c.forest.rescore("high"), "below infinity"),
        (lambda c: c.forest.save("/no such folder/forest"), "No such file"),
        (lambda c: c.forest.best()[0].to_nltk(), "show_tree|NLTK"),
    ],
)
def test_wrong_questions(ask, message):
    with pytest.raises(dedux.DeduxError, match=message):
        ask(model().chart(random_graph(0)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k_best": 2, "draw_samples": 2}, "give one"),
        ({"show_marginals": True}, "needs a --query"),
        ({"query": 3}, "pattern"),
        ({"query": ["item"]}, "pattern"),
        ({"min_risk": "nothing"}, "no relation"),
        ({"prune_forest": 2}, "from 0 to 1"),
        ({"semiring": "boolean", "draw_samples": 1}, "no distribution"),
        ({"semiring": 3}, "must be one of"),
        ({"check_estimates": True}, "needs a spec with `estimate`"),
        ({"constrained": True}, "reference"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(dedux.DeduxError, match=message):
        model().run(random_graph(0), **options)
