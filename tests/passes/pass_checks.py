"""Compares a model, with all its passes, to the plain agenda and to the oracle."""

import numpy as np
import oracle
import pytest

import dedux

NO_PASSES = "kernel,fold"


def close_to(value):
    return pytest.approx(value, rel=1e-10, abs=1e-9) if isinstance(value, float) else value


def outcome(model, given, **options):
    """The value, and whether a kernel found it."""
    try:
        result = model.run(given, show_profile=True, **options)
    except dedux.InputError as error:
        if "diverge" not in str(error):
            raise
        return oracle.DIVERGES, False
    if result.derivations:
        assert abs(result.derivations[0].score) == close_to(abs(result.value))
    return result.value, any(rule.in_kernel for rule in result.profile)


def check_values(model, inputs, without=NO_PASSES):
    """Returns, for each input, whether a kernel ran."""
    outcomes = [outcome(model, given) for given in inputs]
    for number, given in enumerate(inputs):
        expected, _ = outcome(model, given, without_passes=without)
        assert outcomes[number][0] == close_to(expected), f"input {number}"
    assert [outcome(model, given) for given in inputs[::-1]] == outcomes[::-1]
    return [in_kernel for _, in_kernel in outcomes]


def check_counts(model, inputs, relations):
    for number, given in enumerate(inputs):
        chart, plain = model.chart(given), model.chart(given, without_passes=NO_PASSES)
        assert chart.value == close_to(plain.value), f"input {number}"
        for name in relations:
            np.testing.assert_allclose(
                chart.counts(name), plain.counts(name), 1e-8, 1e-12, err_msg=f"{name} {number}"
            )


def oracle_value(text, semiring, facts, weights=None):
    return oracle.evaluate(oracle.ground(text, semiring, facts, None, weights))
