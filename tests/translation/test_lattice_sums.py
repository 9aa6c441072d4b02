"""A network's value is the sum over its paths, each counted once whatever its epsilons."""

import math
from pathlib import Path
from random import Random

import plain_translation as plain
import pytest
from pytest import approx

import dedux

HIERO, CKY, ITG = map(dedux.Spec, ["hiero", "cky", "itg_translate"])
TAGGER = dedux.Spec.from_text("""
use lattice.
model emit(tag: symbol, word: symbol).
model move(from: symbol, to: symbol).
at("X", 0).
at(U, J) <- at(T, I), move(T, U), word(W, I, J), emit(U, W).
goal <- at(_, N), length(N).
""")


def hiero(rng, folder: Path, **options):
    rules = plain.random_grammar(rng)
    glue = [plain.random_rule(rng, "S", source) for source in ("SY", "aX", "XbY")]
    return HIERO.load(
        grammar=plain.write_lines(folder / "grammar", rules),
        glue_grammar=plain.write_lines(folder / "glue", glue),
        weights=plain.random_weights(rng) | {"LatticeCost_0": 1},
        span_limit=0,
        **options,
    )


def hiero_with_lm(rng, folder):
    return hiero(rng, folder, lm=plain.BackoffModel(rng, 2).write(folder / "lm"), pop_limit=0)


def cky(rng, _):
    return CKY.load(
        lexical=[(x, w, rng.random()) for x in "XY" for w in "abc"],
        unary=[("ROOT", "X", 0.5), ("X", "Y", 0.3)],
        binary=[(x, y, z, rng.random()) for x in "XY" for y in "XY" for z in "XY"],
    )


def itg(rng, _):
    return ITG.load(translation=[(w, e, rng.random()) for w in "ab" for e in "pq"])


def own_spec(rng, _):
    return TAGGER.load(
        emit=[(x, w, rng.random()) for x in "XY" for w in "abc"],
        move=[(x, y, rng.random()) for x in "XY" for y in "XY"],
    )


def paths(nodes, start=0):
    if start == len(nodes):
        yield [], 0.0
        return
    for word, score, step in nodes[start]:
        for words, rest in paths(nodes, start + step):
            yield [word] * (word != "*EPS*") + words, score + rest


@pytest.mark.parametrize("load", [hiero, hiero_with_lm, cky, itg, own_spec])
@pytest.mark.parametrize("input_format", ["confusion", "plf"])
def test_sum_over_paths(load, input_format, tmp_path):
    rng = Random(0)
    model = load(rng, tmp_path)
    for size in [1, 2, 3, 4, 5] * 3:
        longest = 1 if input_format == "confusion" else 3
        nodes = [
            [
                (word, -rng.random(), rng.randint(1, min(longest, size - node)))
                for word in rng.choices(["a", "b", "c", "*EPS*", "*EPS*"], k=rng.randint(1, 3))
            ]
            for node in range(size)
        ]
        if input_format == "plf":
            text = repr(tuple(map(tuple, nodes)))
        else:
            text = "\n".join(" ".join(f"{w} {math.exp(x)}" for w, x, _ in arcs) for arcs in nodes)
        for semiring, add in [("inside", plain.log_sum), ("viterbi", max), ("count", sum)]:
            values = [(model.run(words, semiring=semiring).value, x) for words, x in paths(nodes)]
            terms = [v if semiring == "count" else v + x for v, x in values if v is not None]
            value = model.run(text, semiring=semiring, input_format=input_format).value
            assert value == approx(add(terms) if terms else None), (semiring, text)


def test_the_span_limit_counts_the_fewest_arcs(tmp_path):
    grammar = plain.write_lines(tmp_path / "grammar", ["[S] ||| a b c ||| found"])
    model = HIERO.load(grammar=grammar, span_limit=2, glue=0)
    assert model.run("((('a',1),),(('b',1),),(('c',1),),)").output is None
    assert model.run("((('a',1),('shortcut',2),),(('b',1),),(('c',1),),)").output == "found"
