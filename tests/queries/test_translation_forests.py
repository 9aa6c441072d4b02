"""Queries and constraints on `hiero`, whose items a language model splits, against enumeration."""

import math
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from pytest import approx
from translation import plain_translation as plain

import dedux

HIERO = dedux.Spec("hiero")


def cases(seed, folder, order, pop_limit=0):
    rng = Random(seed)
    rules, weights = plain.random_grammar(rng), plain.random_weights(rng)
    lm = plain.BackoffModel(rng, order) if order else None
    grammar = plain.write_lines(folder / "grammar", rules)
    model = HIERO.load(
        grammar=grammar, lm=lm and lm.write(folder / "lm"), weights=weights, pop_limit=pop_limit
    )
    for length in (1, 2, 3, 3):
        words = rng.choices("abc", k=length)
        with suppress(plain.TooManyError):
            yield model, " ".join(words), plain.finish(plain.derivations(words, rules), weights, lm)


def check_distribution(forest, found):
    z = plain.log_sum(score for score, _, _ in found)
    assert (forest.value, forest.count()) == (approx(z), len(found))
    assert forest.entropy() == approx(sum(math.exp(s - z) * (z - s) for s, _, _ in found), abs=1e-8)
    wanted = Counter()
    for score, _, features in found:
        wanted.update({name: math.exp(score - z) * x for name, x in features.items()})
    totals = Counter(forest.expectations())
    for name in {*wanted, *totals}:
        assert totals[name] == approx(wanted[name], abs=1e-8), name
    for d in [*forest.sample(5), forest.min_risk("span"), *forest.prune(0.2).best(3)]:
        assert approx(d.score) in [score for score, output, _ in found if output == d.output]
    assert [d.score for d in forest.best(5)] == approx([score for score, _, _ in found[:5]])


@pytest.mark.parametrize("seed", range(12))
def test_the_whole_forest_and_its_file(seed, tmp_path):
    for model, sentence, found in cases(seed, tmp_path, seed % 4):
        chart = model.chart(sentence)
        assert chart.exact
        check_distribution(chart.forest, found)
        chart.forest.save(tmp_path / "forest")
        check_distribution(dedux.Forest.load(tmp_path / "forest"), found)
        certain = f'span("S", 0, {len(sentence.split())}), goal'
        assert [a.marginal for a in chart.query(certain)] == approx([1, 1])
        assert all(0 <= a.marginal <= 1 for a in chart.query("span, token"))


def test_a_pruned_forest_describes_what_was_built_and_says_so(tmp_path):
    pruned = 0
    for seed in range(12):
        for model, sentence, found in cases(seed, tmp_path, 3, pop_limit=2):
            chart = model.chart(sentence)
            built = chart.forest.best(len(found))
            check_distribution(chart.forest, [(d.score, d.output, d.features) for d in built])
            assert chart.value == approx(chart.forest.value)
            if len(built) < len(found):
                pruned += 1
                assert not chart.exact and not chart.forest.exact
    assert pruned > 10


def plf(columns):
    return repr(tuple(tuple((word, 0, 1) for word in column) for column in columns))


@pytest.mark.parametrize("seed", range(12))
def test_constraints(seed, tmp_path):
    rng = Random(seed)
    for model, sentence, found in cases(seed, tmp_path, seed % 4):
        for _, output, _ in [*rng.choices(found, k=2), (0, "p unknown", 0), (0, "", 0)]:
            words = output.split()
            columns = [[w, *rng.choices([*"pqr", "*EPS*"], k=2)] for w in [*words, "*EPS*"]]
            paths = {" ".join(w for w in p if w != "*EPS*") for p in product(*columns[:8])}
            references = [(output, {output}), (words, {output}), (plf(columns[:8]), paths)]
            for reference, allowed in references:
                given, left = (sentence, reference), [d for d in found if d[1] in allowed]
                assert model.run(given, constrained=True, semiring="count").value == len(left)
                assert model.run(given, constrained=True, semiring="boolean").value == bool(left)
                best = model.run(given, constrained=True, k_best=4).derivations
                assert [d.score for d in best] == approx([d[0] for d in left[:4]])
                if left:
                    check_distribution(model.chart(given, constrained=True).forest, left)
