"""examples/speech: decoding, posteriors and confusion networks, against a lattice's paths."""

import math
import re
from collections import Counter
from random import Random

import pytest
from pytest import approx
from translation import plain_translation as plain

import dedux
from dedux.formats.lattices import Arc, Lattice, parse_plf
from examples.speech.__main__ import HERE, as_spoken, experiment
from examples.speech.confusion import confusion_network

SPEC = dedux.compile(HERE / "speech.dx")


@pytest.fixture(scope="module")
def posteriors():
    return dedux.load(HERE / "posteriors.dx")


def random_lattice(rng, final, words=("a", "b", "c", None)):
    spans = [(i, i + 1) for i in range(final)]
    spans += [sorted(rng.sample(range(final + 1), 2)) for _ in range(final)]
    arcs = [Arc(rng.choice(words), i, j, {"LatticeCost_0": -rng.random()}) for i, j in spans]
    return Lattice(arcs, final)


def paths(lattice, start=0):
    if start == lattice.final:
        yield (), 0.0
    for arc in (arc for arc in lattice.arcs if arc.start == start):
        for words, rest in paths(lattice, arc.end):
            yield (arc.word,) * bool(arc.word) + words, arc.features["LatticeCost_0"] + rest


def expected_words(lattice):
    found, counts = list(paths(lattice)), Counter()
    total = plain.log_sum(score for _, score in found)
    for words, score in found:
        for word in words:
            counts[word] += math.exp(score - total)
    return counts


@pytest.mark.parametrize("seed", range(8))
def test_against_every_path(seed, tmp_path, posteriors):
    rng = Random(seed)
    rules, lm = plain.random_grammar(rng), plain.BackoffModel(rng, 2)
    weights = plain.random_weights(rng) | {"LatticeCost_0": rng.random(), "Drop": -rng.random()}
    grammar = plain.write_lines(tmp_path / "grammar", rules)
    model = SPEC.load(grammar=grammar, lm=lm.write(tmp_path / "lm"), weights=weights, pop_limit=0)
    rules += [plain.Rule("X", (word,), (), {"Drop": 1}) for word in "abc"]
    lattice = random_lattice(rng, 2)
    for given in (lattice, confusion_network(lattice, posteriors)):
        scores = [
            score + weights["LatticeCost_0"] * cost
            for words, cost in paths(given)
            for score, _, _ in plain.finish(
                plain.derivations(words, rules, most=10**5), weights, lm
            )
        ]
        listed = [x.score for x in model.run(given, k_best=len(scores) + 1).derivations]
        assert listed and listed == approx(sorted(scores, reverse=True), abs=1e-4)


def test_a_network_keeps_every_path_and_each_word_s_expected_count(posteriors):
    for seed in range(60):
        lattice = random_lattice(Random(seed), 2 + seed % 4, ("la", "las", "casa", "y", None))
        network = confusion_network(lattice, posteriors)
        assert {words for words, _ in paths(lattice)} <= {words for words, _ in paths(network)}
        assert plain.log_sum(score for _, score in paths(network)) == approx(0, abs=1e-5)
        assert expected_words(network) == approx(expected_words(lattice), abs=1e-5)


def test_a_word_on_two_branches_gets_one_column(posteriors):
    text = (
        "((('también',0.6,1),('tan',0.4,2),),(('carmen',1,3),),(('bien',1,1),),(('carmen',1,1),),)"
    )
    network = confusion_network(parse_plf(text, probabilities=True), posteriors)
    last = [(x.word, x.features["LatticeCost_0"]) for x in network.arcs if x.end == network.final]
    assert (network.final, last) == (3, [("carmen", approx(0))])


def test_the_language_model_corrects_the_recogniser(tmp_path, posteriors):
    words = {"un": "a", "pero": "but", "perro": "dog"}
    grammar = plain.write_lines(tmp_path / "g", [f"[X] ||| {f} ||| {e}" for f, e in words.items()])
    dedux.estimate_lm(["a dog", "but a dog"], tmp_path / "lm", 2)
    weights = {"LanguageModel": 1, "LatticeCost_0": 1, "Drop": -9, "PassThrough": -9}
    model = SPEC.load(grammar=grammar, lm=tmp_path / "lm", weights=weights)
    lattice = parse_plf("((('un',1,1),),(('pero',0.6,1),('perro',0.4,1),),)", probabilities=True)
    assert model.run("un pero").output == "a but"
    assert model.run(lattice).output == "a dog"
    assert model.run(confusion_network(lattice, posteriors)).output == "a dog"


def test_references_lose_case_and_punctuation():
    written = "No,\r I didn\N{ACUTE ACCENT}t -- 'María's'."
    assert as_spoken([written]) == ["no i didn 't maría 's"]


def test_the_experiment(tmp_path, capsys):
    experiment(HERE / "sample", tmp_path)
    printed = capsys.readouterr().out
    bleu = {x: float(y) for x, y in re.findall(r"^(\S+) +([\d.]+) ±", printed, re.MULTILINE)}
    assert min(bleu["lattice"], bleu["network"]) > bleu["1-best"] + 10
    assert [float(x) > 0 for x in re.findall(r"the arcs weigh (\S+)", printed)] == [True, True]
    # A second run finds its models, and tunes nothing.
    assert "dev BLEU" in printed
    experiment(HERE / "sample", tmp_path)
    again = capsys.readouterr().out
    assert "dev BLEU" not in again and again.split("system")[1:] == printed.split("system")[1:]
