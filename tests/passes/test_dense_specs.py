"""Generated specs with kernels. To hunt for bugs, set DEDUX_SEEDS to a range such as 100:500."""

import os

import pytest
from dense_specs import WEIGHTS, DenseSpec
from pass_checks import check_counts, check_values, close_to, oracle_value, outcome

import dedux

HUNTED = os.environ.get("DEDUX_SEEDS")
SEEDS = range(*map(int, (HUNTED or "3:7").split(":")))
SEMIRINGS = ("inside", "viterbi", "inside", "count", "inside", "tropical")


@pytest.mark.parametrize("seed", SEEDS)
def test_values_and_counts_agree_with_the_agenda_and_the_oracle(seed):
    spec, semiring = DenseSpec(seed), SEMIRINGS[seed % len(SEMIRINGS)]
    print(spec.text)
    model = dedux.load(spec.text, semiring=semiring, weights=WEIGHTS, **spec.model)
    inputs = [*map(spec.input, (2, 0, 9, 1, 8)), spec.input(22, 1e-15), spec.input(16, 1e20), {}]
    in_kernel = check_values(model, inputs)
    assert any(in_kernel) or HUNTED
    expected = oracle_value(spec.text, semiring, spec.model | inputs[0], WEIGHTS)
    assert outcome(model, inputs[0])[0] == close_to(expected)
    if seed % len(SEMIRINGS) == 0:
        check_counts(model, inputs, [base.name for base in spec.bases])
