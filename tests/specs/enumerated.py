"""Compares a model with a list of all its derivations."""

import math

import pytest


def check(model, given, derivations, **options):
    """`derivations` holds (output, weight) pairs. Returns how many there are."""
    weights = [weight for _, weight in derivations]
    assert model.run(given, semiring="count").value == len(weights)
    inside = model.run(given, semiring="inside").value
    assert inside == (pytest.approx(math.log(sum(weights))) if weights else None)
    listed = model.run(given, k_best=len(weights) + 1, **options)
    assert listed.value == (pytest.approx(math.log(max(weights))) if weights else None)
    found = sorted((d.output, math.exp(d.score)) for d in listed.derivations)
    assert found == [(output, pytest.approx(weight)) for output, weight in sorted(derivations)]
    return len(weights)
