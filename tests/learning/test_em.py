"""Expectation maximisation, against textbook updates and its own guarantee."""

import math
from collections import Counter, defaultdict
from itertools import pairwise, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pytest import approx

import dedux

DUCK = Path(__file__).parents[2] / "grammars/duck"
HMM = """use sentence. model move(a: int, b: int). model emit(state: int, word: symbol).
at(0, 0). at(J, B) <- at(I, A), move(A, B), word(W, I, J), emit(B, W). goal <- length(N), at(N, _).
"""
MODEL_1 = """use pair. optional model t(source: symbol, target: symbol). default t = 0.25.
link(K) <- source(F, _, _), target(E, K, _), t(F, E).
upto(0). upto(K + 1) <- upto(K), link(K). goal <- lengths(_, M), upto(M)."""
BITEXT = ["das haus ||| the house", "das buch das ||| the book", "ein buch ||| a book a"]


def rows(rng, *columns):
    return [(*row, rng.uniform(0.1, 1)) for row in product(*columns)]


def sentences(rng, words):
    return [" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(6)]


def weights(model, name):
    return {tuple(row): weight for *row, weight, _ in model.facts(name)}


def pcfg(rng):
    model = dedux.load(
        "cky",
        start="S",
        binary=rows(rng, "SA", "SA", "SA"),
        unary=rows(rng, "SA", "SA"),
        lexical=rows(rng, "SA", "abc"),
    )
    return model, sentences(rng, "abc"), "binary(X, _, _), unary(X, _), lexical(X, _)"


def hmm(rng):
    model = dedux.load(HMM, move=rows(rng, (0, 1), (0, 1)), emit=rows(rng, (0, 1), "abc"))
    return model, sentences(rng, "abc"), ["move(A, _)", "emit(S, _)"]


def itg(rng):
    model = dedux.load(
        "itg",
        translation=rows(rng, "ab", "xy"),
        deletion=rows(rng, "ab"),
        insertion=rows(rng, "xy"),
    )
    pairs = list(zip(sentences(rng, "ab"), sentences(rng, "xy"), strict=True))
    return model, pairs, "translation(_, _), deletion(_), insertion(_)"


@pytest.mark.parametrize("make", [pcfg, hmm, itg])
@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_never_falls(make, seed):
    curve = [counts.log_likelihood for counts in dedux.em(*make(Random(seed)), iterations=25)]
    assert all(after >= before - 1e-9 for before, after in pairwise(curve))
    assert curve[-1] > curve[0] + 0.1


def normalized(counts):
    return {k: x / sum(y for j, y in counts.items() if j[0] == k[0]) for k, x in counts.items()}


def test_one_smoothed_step_of_baum_welch():
    model, corpus, distributions = hmm(Random(0))
    move, emit = (normalized(weights(model, name)) for name in ("move", "emit"))
    counts = Counter(dict.fromkeys(emit, 0.5))
    for words in map(str.split, corpus):
        paths = {
            path: math.prod(move[step] for step in pairwise((0, *path)))
            * math.prod(emit[pair] for pair in zip(path, words, strict=True))
            for path in product((0, 1), repeat=len(words))
        }
        for path, weight in paths.items():
            for pair in zip(path, words, strict=True):
                counts[pair] += weight / sum(paths.values())
    (step,) = dedux.em(model, [*corpus, "unknown"], distributions, 1, smoothing=0.5)
    assert (step.inputs, step.underivable) == (7, 1)
    assert weights(model, "emit") == approx(normalized(counts))


def test_model_1_from_nothing_but_a_default_weight():
    model, t = dedux.load(MODEL_1), defaultdict(lambda: 0.25)
    for step in dedux.em(model, BITEXT, "t(F, _)", 5):
        counts, likelihood = Counter(), 0
        for source, target in (map(str.split, line.split("|||")) for line in BITEXT):
            for e in target:
                likelihood += math.log(total := sum(t[f, e] for f in source))
                for f in source:
                    counts[f, e] += t[f, e] / total
        t = normalized(counts)
        assert step.log_likelihood == approx(likelihood)
        assert weights(model, "t") == approx(t)


def test_another_m_step():
    def raw_counts(counts):
        return {"t": counts.tables["t"].with_weights(counts.counts["t"])}

    model = dedux.load(MODEL_1)
    list(dedux.em(model, ["a b ||| x x x"], "t(F, _)", 1, m_step=raw_counts))
    assert weights(model, "t") == approx({("a", "x"): 1.5, ("b", "x"): 1.5})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"normalize": "move(A, _), emit(B, _)"}, "same variables"),
        ({"normalize": "move(0, _)"}, "same variables"),
        ({"normalize": ["move", "move"]}, "twice"),
        ({"normalize": "at(A, _)"}, "declared as `model at"),
        ({"normalize": "sentence.word"}, "each input"),
        ({"normalize": None}, "needs a distribution"),
        ({"smoothing": math.nan}, "smoothing"),
        ({"iterations": 2.5}, "iterations"),
        ({"inputs": "a b"}, "one string"),
        ({"inputs": ["unknown"]}, "nothing to learn"),
        ({"m_step": lambda counts: None}, "m_step"),
    ],
)
def test_misuse(change, message):
    arguments = dict(zip(("model", "inputs", "normalize"), hmm(Random(0)), strict=True))
    with pytest.raises(dedux.DeduxError, match=message):
        list(dedux.em(**arguments | change))


def test_weights_too_large_to_normalise():
    model, corpus, distributions = hmm(Random(0))
    model.update(move=np.full((2, 2), 1e6))
    with pytest.raises(dedux.OptionError, match="too large"):
        dedux.em(model, corpus, distributions)


def test_the_command_writes_facts_that_a_run_reads(command, tmp_path):
    flags = ["--normalize", "binary(X, _, _), unary(X, _), lexical(X, _)", "--out", tmp_path]
    done = command("em", "cky", "--facts", DUCK, *flags, "--iterations", 2, stdin="I duck\nsaw\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert [line.partition(";")[0] for line in done.stdout.splitlines()] == [
        f"iteration 1: log likelihood {math.log(0.4 * 0.3):.12g}",
        "iteration 2: log likelihood 0",
    ]
    assert "1 of 2 inputs have no derivation" in done.stdout
    assert dedux.load("cky", facts=tmp_path).run("I duck").value == 0
