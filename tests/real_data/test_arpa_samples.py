"""ARPA files that other toolkits wrote, scored through a decoder that only passes words through."""

import math
from random import Random

import pytest
from pytest import approx

import dedux


def scorer(path):
    model = dedux.load("hiero", grammar=[], lm=path)
    return lambda words: model.run(words).value


def read_plainly(path):
    """Gives log10 p(last word | the others), and the vocabulary."""
    entries, n = {}, 0
    for fields in map(str.split, path.read_text("utf-8").partition("\\1-grams:")[2].split("\n")):
        if fields and fields[0].startswith("\\"):
            n += 1
        elif fields:
            entries[tuple(fields[1 : n + 2])] = float(fields[0]), float([*fields, 0][n + 2])

    def back_off(ngram):
        if ngram in entries or len(ngram) == 1:
            return entries.get(ngram, (-100,))[0]
        return entries.get(ngram[:-1], (0, 0))[1] + back_off(ngram[1:])

    return lambda words: back_off(tuple(w if (w,) in entries else "<unk>" for w in words)), entries


def test_kaldis_sentence_probabilities(shared):
    score = scorer(shared / "formats/arpa/kaldi-input.arpa")
    costs = [-score(words) * math.log(10) for words in ("b b b a", "a b")]
    assert costs == approx([59.2649, 4.36082], rel=1e-5)


def test_kenlms_word_scores(shared):
    """A decoder scores whole sentences, so the stated scores vouch for the plain reader."""
    path = shared / "formats/arpa/kenlm-test.arpa"
    score, (plain, _) = scorer(path), read_plainly(path)
    for line in path.with_suffix(".expected.tsv").read_text().splitlines()[1:]:
        context, word, expected = line.split("\t")
        words = [*context.split(), word]
        assert plain(words) == approx(float(expected), abs=1e-4)
        words = [w for w in words if w not in ("<s>", "</s>")]
        assert score(words) == approx(sentence_score(plain, words))


def sentence_score(plain, words):
    text = ["<s>", *words, "</s>"]
    return sum(plain(text[:end]) for end in range(2, len(text) + 1))


@pytest.mark.parametrize(
    "name",
    [
        "kaldi-0.1k_3gram_unpruned",
        "kaldi-missing_backoffs",
        "kaldi-unused_backoffs",
        "kenlm-test",
        "kenlm-test_nounk",
        "kenlm-toy0",
        "sphinx-hellongram",
        "sphinx-turtle",
    ],
)
def test_sentences_made_of_the_models_own_ngrams(shared, name):
    path, rng = shared / f"formats/arpa/{name}.arpa", Random(0)
    score, (plain, entries) = scorer(path), read_plainly(path)
    for _ in range(100):
        pieces = rng.choices([*entries, ("never-seen",)], k=3)
        words = [w for piece in pieces for w in piece if w not in ("<s>", "</s>")] or ["never-seen"]
        assert score(words) == approx(sentence_score(plain, words))
