"""Two trained Hiero systems against what cdec printed, which has six significant digits."""

import csv
from statistics import mean

import pytest
from pytest import approx

import dedux

pytestmark = pytest.mark.usefixtures("optimised_specs")

CDEC_MEAN_SCORES = {"multi30k-de-en": -6.6470, "bible-es-en": -12.1979}


@pytest.fixture(params=CDEC_MEAN_SCORES)
def folder(shared, request):
    return shared / request.param


def sentences(folder):
    return (folder / "input.txt").read_text("utf-8").splitlines()


def test_without_a_language_model(folder):
    model = dedux.load("hiero", config=folder / "cdec.nolm.ini")
    with (folder / "expected/cdec.nolm.stats.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for semiring, column in [("count", "paths"), ("viterbi", "viterbi"), ("inside", "logZ")]:
        values = [float(r.value) for r in model.run_many(sentences(folder), semiring=semiring)]
        assert values == approx([float(row[column]) for row in rows], rel=6e-6), semiring


def test_with_a_language_model(folder):
    model = dedux.load("hiero", config=folder / "cdec.ini")
    best = [result.derivations[0] for result in model.run_many(sentences(folder))]
    assert mean(d.score for d in best) >= CDEC_MEAN_SCORES[folder.name] - 0.005
    weights = dict(map(str.split, (folder / "weights").read_text().splitlines()))
    for d in best:
        assert d.score == approx(sum(x * float(weights.get(f, 0)) for f, x in d.features.items()))

    # The same words have the same probability, whichever derivation gave them.
    lines = (folder / "expected/cdec.pop200.txt").read_text("utf-8").splitlines()
    pairs = [(d, line.split(" ||| ")) for d, line in zip(best, lines, strict=True)]
    agreed = [(d, fields[2]) for d, fields in pairs if d.output == fields[1]]
    assert len(agreed) > len(best) / 2
    for d, features in agreed:
        theirs = dict(feature.split("=") for feature in features.split())
        assert d.features["LanguageModel"] == approx(float(theirs["LanguageModel"]), rel=1e-5)
