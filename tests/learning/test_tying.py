"""Tied arrays and batches, against the E-step that runs each input as the spec is written."""

import math
from itertools import product
from random import Random

import numpy as np
import pytest
from pytest import approx

import dedux
from dedux.learning import grounding
from dedux.learning.batch import Batch
from dedux.learning.counts import Expectation
from dedux.learning.tying import tie
from dedux.syntax.modules import parse_with_modules

# `tag` and `move` have states that no position gives, so they stay facts and words are still read.
# `token` lies below the recursion, and is made from arrays.
MIXED = """use sentence.
model tag(state: symbol, word: symbol).
model move(from: symbol, to: symbol).
optional model follows(word: symbol, next: symbol).
optional model place(bucket: int, kind: symbol).
model size(words: int).
param width = 2.
default place = 0.5.
size(1) = 3.
token(I) <- word(_, I, _), length(N), B = min(I // width, N - 2, 3), place(B, "any").
token(I) <- word(W, I, _), word(V, K, _), K < I, follows(V, W).
at(0, "s").
at(J, T) <- at(I, S), move(S, T), word(W, I, J), tag(T, W), token(I).
goal <- length(N), at(N, _), size(N)."""
RELATIONS = ["tag", "move", "follows", "place", "size"]


def rows(rng, *columns):
    return [(*row, rng.uniform(0.1, 1)) for row in product(*columns) if rng.random() < 0.9]


@pytest.fixture(scope="module")
def spec():
    return dedux.compile(MIXED)


def mixed(spec, seed, **changes):
    rng = Random(seed)
    facts = {
        "tag": rows(rng, "st", "abc"),
        "move": rows(rng, "st", "st"),
        "follows": [*rows(rng, "abz", "abc"), ("c", "a", 0.0), ("c", "b")],
        "place": [(0, "any", 0.25), (9, "other", 1.0)],
        "size": rows(rng, range(2, 7)),
    }
    corpus = [" ".join(rng.choices("abc", k=rng.randint(0, 7))) for _ in range(40)]
    return spec.load(semiring="inside", **facts | changes), [*corpus, ["a", "unknown"]]


def by_row(counts):
    return {
        (name, *row): count
        for name, table in counts.tables.items()
        for row, count in zip(table.rows, counts.counts[name], strict=True)
    }


def assert_alike(found, expected):
    assert (found.inputs, found.underivable) == (expected.inputs, expected.underivable)
    assert found.log_likelihood == approx(expected.log_likelihood, rel=1e-12)
    assert by_row(found) == approx(by_row(expected), rel=1e-9)


def check(model, corpus, is_tied=True):
    expectation = Expectation(model, corpus, RELATIONS, 2, {})
    assert (expectation.tied is not None) == is_tied
    plain = dedux.expected_counts(model, corpus, RELATIONS, without_passes="kernel,fold")
    assert_alike(expectation.counts(), plain)
    return expectation


@pytest.mark.parametrize("seed", range(3))
def test_counts_match(spec, seed):
    assert set(check(*mixed(spec, seed, width=seed + 1)).tied.tied) == {"follows", "place", "size"}


def test_a_corpus_too_large_for_memory_gives_the_same(spec, monkeypatch):
    monkeypatch.setattr(grounding, "BYTES_IN_MEMORY", 10)
    check(*mixed(spec, 0))


def test_an_input_that_the_loop_nests_decline_is_still_counted(spec, monkeypatch):
    declined, run_alone = [], Batch._run_alone
    monkeypatch.setattr(Batch, "_run_alone", lambda *args: declined.append(1) or run_alone(*args))
    model, corpus = mixed(spec, 0, size=[(n, 1e308) for n in range(2, 5)])
    model.update(place=[(bucket, "any", 1e300) for bucket in range(3)])
    model.update(move=[(a, b, 1e300) for a in "st" for b in "st"])
    check(model, corpus)
    assert declined


@pytest.mark.parametrize(
    "follows", [[("a", "b", 1.0), ("a", "b", 2.0)], [("a", "b", 1.0, {"Feature": 1.0})]]
)
def test_repeated_facts_and_features_run_as_written(spec, follows):
    model, corpus = mixed(spec, 0, follows=follows, weights={"Feature": 0.5})
    assert Expectation(model, corpus, RELATIONS, 1, {}).tied is None


def test_mistakes_are_reported_as_ever(spec):
    model, corpus = mixed(spec, 0, width=0)
    with pytest.raises(dedux.InputError, match="zero"):
        dedux.expected_counts(model, corpus, RELATIONS, without_passes="kernel,fold")
    assert Expectation(model, corpus, RELATIONS, 1, {}).tied is None
    assert Expectation(mixed(spec, 0)[0], ["a\0"], RELATIONS, 1, {}).tied is None


def test_em_follows_its_own_updates_and_any_others(spec):
    patterns = ["tag(S, _)", "move(S, _)", "follows(W, _)", "place(_, _)", "size(_)"]

    def drop_a_fact(counts):
        return {"follows": list(counts.tables["follows"])[1:], "width": 1}

    for m_step in (None, drop_a_fact):
        runs = [
            list(dedux.em(*mixed(spec, 1), patterns, 3, 0.1, m_step, **options))
            for options in ({}, {"without_passes": "kernel,fold"})
        ]
        for found, expected in zip(*runs, strict=True):
            assert_alike(found, expected)


def test_threads_change_no_bit(spec):
    model, corpus = mixed(spec, 2)
    one, three = (dedux.expected_counts(model, corpus, RELATIONS, threads) for threads in (1, 3))
    assert by_row(one) == by_row(three)
    assert math.isfinite(one.log_likelihood) and one.log_likelihood == three.log_likelihood


@pytest.mark.parametrize(
    ("body", "tied"),
    [
        ("word(W, _, _), r(W)", True),
        ("word(W, _, _), ?r(W)", False),
        ("word(W, _, _), not r(W)", False),
        ("?word(W, _, _), r(W)", False),  # each word counts once, wherever it stands
        ("word(W, I + 1, _), word(_, I, _), r(W)", False),
        ("r(W), word(W, _, _), r(_)", False),
    ],
)
def test_what_is_tied(body, tied):
    source = dedux.compile(f"use sentence. model r(word: symbol). goal <- {body}.").source
    assert (tie(parse_with_modules(source).statements) is not None) == tied


def test_rows_behave_as_a_list(spec):
    model, corpus = mixed(spec, 0, place=[])
    table = dedux.expected_counts(model, corpus, ["place"]).tables["place"]
    assert sorted(table.rows) == [(bucket, "any") for bucket in range(-1, 3)]
    assert [table.rows[i] for i in range(len(table))] == table.rows == list(table.rows[:])
    model.update(place=table.with_weights(np.arange(len(table))))
    assert list(model.facts("place")) == [(*row, i, {}) for i, row in enumerate(table.rows)]
