"""Random specs against the oracle. To hunt for bugs, set DEDUX_SEEDS to a range such as 100:500."""

import os
from itertools import cycle

import oracle
import pytest
from random_specs import WEIGHTS, RandomSpec

import dedux
from dedux.variants import PASSES

SEEDS = range(*map(int, os.environ.get("DEDUX_SEEDS", "9:14").split(":")))
K = 5


def load(spec, semiring, shuffle=None):
    compiled = dedux.Spec.from_text(spec.text(shuffle))
    return compiled.load(semiring=semiring, weights=WEIGHTS, **spec.model, **spec.params)


def value_of(model, facts, **options):
    try:
        return model.run(facts, **options).value
    except dedux.InputError as error:
        if "diverge" not in str(error):
            raise
        return oracle.DIVERGES


def close_to(value):
    return pytest.approx(value, rel=1e-8, abs=1e-9) if isinstance(value, float | list) else value


@pytest.mark.parametrize("semiring", oracle.SEMIRINGS)
@pytest.mark.parametrize("seed", SEEDS)
def test_values_and_k_best_lists_agree_with_the_oracle(seed, semiring):
    spec = RandomSpec(seed)
    model = load(spec, semiring)
    for facts in spec.inputs():
        text = spec.text(ask=facts["ask"][0][0])
        graph = oracle.ground(text, semiring, spec.model | facts, None, WEIGHTS, spec.params)
        expected = oracle.evaluate(graph)
        assert value_of(model, facts) == close_to(expected), f"{text}{spec.model}\n{facts}"
        if semiring in ("viterbi", "tropical") and expected is not oracle.DIVERGES:
            sign = -1 if semiring == "tropical" else 1
            scores = [sign * d.score for d in model.run(facts, k_best=K).derivations]
            assert scores == close_to(oracle.best_scores(graph, K)), f"{text}{spec.model}\n{facts}"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_rules_and_atoms_changes_no_value(seed):
    spec, semiring = RandomSpec(seed), oracle.SEMIRINGS[seed % 4]
    model, shuffled = load(spec, semiring), load(spec, semiring, shuffle=seed)
    for facts in spec.inputs():
        assert value_of(shuffled, facts) == close_to(value_of(model, facts)), spec.text(seed)


@pytest.mark.parametrize(("seed", "without"), list(zip(SEEDS, cycle([*PASSES, ",".join(PASSES)]))))
def test_values_agree_with_the_oracle_when_passes_are_off(seed, without):
    spec, semiring = RandomSpec(seed), "viterbi" if "best_first" in without else "inside"
    model = load(spec, semiring)
    for facts in spec.inputs():
        text = spec.text(ask=facts["ask"][0][0])
        graph = oracle.ground(text, semiring, spec.model | facts, None, WEIGHTS, spec.params)
        assert value_of(model, facts, without_passes=without) == close_to(oracle.evaluate(graph))
