"""Conditional likelihood, on a model whose optimum is known."""

import math

import pytest
from pytest import approx

import dedux

TEXT = 'use sentence. tag("x"). tag("y"). goal <- length(_), tag(T), feature(T, 1) yields T.'
PAIRS = ["a ||| x", "a ||| x", ("a", "x"), "a ||| y", "a ||| z"]


def test_the_loss_and_its_gradient():
    loss = dedux.conditional_loss(dedux.load(TEXT, weights={"x": math.log(4)}), PAIRS)
    assert (loss.value, loss.unreachable) == (approx(-math.log(0.8**3 * 0.2)), 1)
    assert loss.gradient == approx({"x": 0.2, "y": -0.2})


def test_training_finds_the_relative_frequencies():
    model = dedux.load(TEXT, weights={"y": 1})
    dedux.train_conditional(model, PAIRS, l2=0, features=["x"])
    assert model.weights == approx({"x": 1 + math.log(3), "y": 1}, abs=1e-4)


def test_the_penalty_balances_the_gradient():
    model = dedux.load(TEXT)
    loss = dedux.train_conditional(model, PAIRS, l2=2)
    assert model.weights == approx({name: -g / 2 for name, g in loss.gradient.items()}, abs=1e-4)
    assert model.weights["x"] > 0.1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pairs": ["a ||| z"]}, "nothing to learn"),
        ({"pairs": ["a"]}, "reference"),
        ({"pairs": "a ||| x"}, "one string"),
        ({"l2": -1}, "l2"),
        ({"features": "x"}, "one string"),
        ({"max_iterations": 0}, "max_iterations"),
    ],
)
def test_misuse(change, message):
    with pytest.raises(dedux.DeduxError, match=message):
        dedux.train_conditional(dedux.load(TEXT), **{"pairs": PAIRS} | change)
