import math

import pytest

import dedux
from dedux.formats.rule_files import ReorderingFile

SPEC = """
use sentence.
model grammar: scfg.
model reordering: reordering.
at(P, R, 0) <- grammar.root(P), reordering.root(R).
at(Q, S, J) <- at(P, R, I), word(W, I, J), grammar.word(P, W, Q), reordering.word(R, W, S).
goal <- length(N), at(P, R, N), grammar.target(P, _, T),
        reordering.entry(R, T, o(A, B, C), o(D, E, F)),
        feature("A", A), feature("B", B), feature("C", C),
        feature("D", D), feature("E", E), feature("F", F) yields T.
"""


@pytest.fixture
def scores(tmp_path):
    (tmp_path / "phrases").write_text("a b ||| x y ||| 1\na b ||| z ||| 1\n")

    def read(table, *columns):
        (path := tmp_path / "reordering").write_text(table)
        model = dedux.load(
            SPEC, grammar=tmp_path / "phrases", reordering=ReorderingFile(path, *columns)
        )
        return [
            (d.output, [math.exp(d.features.get(name, 0)) for name in "ABCDEF"])
            for d in model.run("a b", k_best=5).derivations
        ]

    return read


def test_entries_join_with_the_phrase_table_and_the_last_repeat_wins(scores):
    found = scores(
        "a b ||| x y ||| 1 1 1 1 1 1\na ||| z ||| 1 1 1 1 1 1\na b ||| x y ||| .1 .2 .7 .4 .6 0\n"
    )
    assert found == [
        ("x y", pytest.approx([0.1, 0.2, 0.7, 0.4, 0.6, math.exp(-100)], rel=1e-9, abs=0))
    ]


def test_a_table_with_fewer_columns_fills_those_that_it_has(scores):
    found = scores("a b ||| z ||| .3 .7\n", (-1, -1, -1, 0, 1, 1))
    assert found == [("z", pytest.approx([1, 1, 1, 0.3, 0.7, 0.7]))]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a ||| x ||| 1 1 1", "expected 6 scores, but found 3"),
        ("a ||| x ||| 1 1 1 1 1 1 1 1", "expected 6 scores, but found 8"),
        ("a ||| 1 1 1 1 1 1", "expected an entry of the form"),
        ("a ||| x ||| 1 1 1 1 1 -2", "expected a probability, but found '-2'"),
    ],
)
def test_a_bad_line_is_named(scores, line, message):
    with pytest.raises(dedux.ModelError, match=f"reordering:2: {message}"):
        scores(f"a ||| y ||| 1 1 1 1 1 1\n{line}\n")
