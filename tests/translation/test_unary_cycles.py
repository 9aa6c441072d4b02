"""Cycles of unary rules in `hiero` are summed, wherever their rules come from."""

import math
from random import Random

import numpy
import plain_translation as plain
import pytest
from plain_translation import Rule, write_lines
from pytest import approx

import dedux

HIERO = dedux.Spec("hiero")


@pytest.mark.parametrize("order", [0, 2])
@pytest.mark.parametrize("second_file", ["static", "input", "glue"])
@pytest.mark.parametrize("seed", range(3))
def test_a_cycle_across_two_files_sums_to_the_matrix_inverse(seed, second_file, order, tmp_path):
    rng = Random(seed)
    step = numpy.array([[rng.uniform(0.05, 0.3) for _ in "XYZ"] for _ in "XYZ"])
    unary = [
        Rule(parent, (child,), (1,), {"F": math.log(step[i, j])})
        for i, parent in enumerate("XYZ")
        for j, child in enumerate("XYZ")
    ]
    lexical = [Rule(label, ("a",), (word,), {}) for label, word in zip("XYZ", "pqr", strict=True)]
    first = write_lines(tmp_path / "first", lexical + unary[::2])
    second = write_lines(tmp_path / "second", unary[1::2])
    lm = plain.BackoffModel(rng, order) if order else None
    model = HIERO.load(
        grammar=[first, second] if second_file == "static" else first,
        glue_grammar=second if second_file == "glue" else None,
        lm=lm and lm.write(tmp_path / "lm"),
        weights={"F": 1, "LanguageModel": 1},
        pass_through=0,
        pop_limit=0,
    )
    given = {"sentence": "a a"} | ({"grammar": second} if second_file == "input" else {})

    def scores(x_as):
        return {
            f"{v} {w}": math.log(x_as[i] * x_as[j])
            + (lm.features([v, w])["LanguageModel"] if lm else 0)
            for i, v in enumerate("pqr")
            for j, w in enumerate("pqr")
        }

    total = plain.log_sum(scores(numpy.linalg.inv(numpy.eye(3) - step)[0]).values())
    assert model.run(given, semiring="inside").value == approx(total)
    best = [1, max(step[0, 1], step[0, 2] * step[2, 1]), max(step[0, 2], step[0, 1] * step[1, 2])]
    unique = model.run(given, k_best=9, unique_k_best=True).derivations
    assert {d.output: d.score for d in unique} == approx(scores(best))


@pytest.fixture
def looping(tmp_path):
    return write_lines(tmp_path / "g", ["[X] ||| a ||| p", "[X] ||| [X] ||| q [1] ||| F=1"])


@pytest.mark.parametrize("order", [0, 1, 2, 3])
def test_k_best_goes_round_a_cycle_that_adds_words(order, looping, tmp_path):
    lm = plain.BackoffModel(Random(order), order) if order else None
    weights = {"F": -1, "LanguageModel": 1}
    model = HIERO.load(
        grammar=looping, lm=lm and lm.write(tmp_path / "lm"), weights=weights, pass_through=0
    )
    expected = plain.finish([("q" * n + "p", {"F": n}) for n in range(60)], weights, lm)
    listed = model.run("a", k_best=5).derivations
    assert {d.output: d.score for d in listed} == approx({e[1]: e[0] for e in expected[:5]})
    assert model.run("a", semiring="inside").value == approx(plain.log_sum(e[0] for e in expected))


@pytest.mark.parametrize("semiring", ["viterbi", "inside", "count"])
def test_a_cycle_that_gains_is_named(semiring, looping):
    model = HIERO.load(grammar=looping, weights={"F": 1}, semiring=semiring)
    with pytest.raises(dedux.InputError, match=r'span\("?X"?,0,1\)'):
        model.run("a")
