"""examples/backoff: a network's derivations are those of all the sentences that it stands for."""

import itertools
import re
from random import Random

import pytest
from pytest import approx
from translation import plain_translation as plain

import dedux
from dedux.training.extraction import Extractor, build_index

pytest.importorskip("morfessor")
pytest.importorskip("simplemma")

from examples.backoff.__main__ import HERE, SAMPLE, experiment
from examples.backoff.morphs import morph_facts
from examples.backoff.network import NetworkRules, with_room_for_morphs

SPEC = dedux.compile(HERE / "backoff.dx")
WEIGHTS = {"LanguageModel": 1, "PassThrough": -5, "Backoff": -1, "Split": -1}


@pytest.fixture
def flat_lm(tmp_path):
    dedux.estimate_lm(["dog", "hound", "with", "cat"], tmp_path / "lm.arpa", 2)
    return tmp_path / "lm.arpa"


@pytest.mark.parametrize("seed", range(8))
def test_against_every_reading(seed, tmp_path):
    rng = Random(seed)
    rules, lm = plain.random_grammar(rng), plain.BackoffModel(rng, 2)
    weights = plain.random_weights(rng) | {x: rng.uniform(-1, 1) for x in ("Backoff", "Morphs")}
    weights["Split"] = -0.3
    morph = plain.write_lines(tmp_path / "morph", ["c\ta\t0\t1", "c\tb\t1\t2", "c\tc\t1\t2"])
    readings = {
        "a": [("a", {}), ("b", {"Backoff": 1})],
        "b": [("b", {})],
        "c": [("c", {}), *((x, {"Split": 1, "Morphs": 2}) for x in ("ab", "ac"))],
    }
    model = SPEC.load(
        grammar=plain.write_lines(tmp_path / "grammar", rules),
        lm=lm.write(tmp_path / "lm"),
        lemma=[("a", "b")],
        morph=morph,
        weights=weights,
        pop_limit=0,
        pass_through=0,
    )
    found = 0
    for words in ("a", "c", "ac", "cb", "aba"):
        scores = []
        for path in itertools.product(*(readings[word] for word in words)):
            tokens, cost = "".join(x for x, _ in path), sum(plain.dot(x, weights) for _, x in path)
            derivations = plain.derivations(tokens, rules, pass_through=0, most=10**5)
            scores += [score + cost for score, _, _ in plain.finish(derivations, weights, lm)]
        (lattice,) = with_room_for_morphs([" ".join(words)], morph)
        listed = [x.score for x in model.run(lattice, k_best=len(scores) + 1).derivations]
        assert listed == approx(sorted(scores, reverse=True), abs=1e-4)
        found += len(scores)
    assert found


def test_an_unseen_form_backs_off_to_its_lemma(flat_lm):
    index = build_index(["pes", "L:pes"], ["hound", "dog"], ["0-0", "0-0"])
    lemma = [("pes", "L:pes"), ("psem", "L:pes"), ("rex", "L:rex")]
    surface = SPEC.load(grammar=Extractor(index), lm=flat_lm, weights=WEIGHTS)
    rules = NetworkRules(Extractor(index), lemma=lemma)
    both = SPEC.load(grammar=rules, lemma=lemma, lm=flat_lm, weights=WEIGHTS)
    assert surface.run("psem").output == "psem"
    assert [both.run(word).output for word in ("psem", "pes", "rex")] == ["dog", "hound", "rex"]


def test_an_unseen_form_is_split(flat_lm, tmp_path):
    index = build_index(["M:kočk M:+a", "M:ps M:+ou"], ["cat", "with dog"], ["0-0", "0-1 1-0"])
    morph = plain.write_lines(tmp_path / "morph", morph_facts([["ps", "a"], ["p", "s", "a"]]))
    (lattice,) = with_room_for_morphs(["psa"], morph)
    loose = Extractor(index, loose=True)
    assert SPEC.load(grammar=loose, lm=flat_lm, weights=WEIGHTS).run(lattice).output == "psa"
    grammar = [NetworkRules(loose, morph=morph), tmp_path / "endings"]
    plain.write_lines(grammar[1], ["[X] ||| M:+a ||| "])
    model = SPEC.load(grammar=grammar, morph=morph, lm=flat_lm, weights=WEIGHTS)
    assert model.run(lattice).output == "dog"


def test_segmentations_share_their_cuts():
    assert [line.split("\t")[1:] for line in morph_facts([["ab", "c"], ["a", "b", "c"]])] == [
        ["M:ab", "0", "2"],
        ["M:+c", "2", "3"],
        ["M:a", "0", "1", "RunnerUp=1"],
        ["M:+b", "1", "2", "RunnerUp=1"],
    ]


def test_the_experiment(tmp_path, capsys):
    experiment(SAMPLE, tmp_path)
    rows = re.findall(r"^([a-z+]+) +([\d.]+) ±", capsys.readouterr().out, re.MULTILINE)
    bleu = {name: float(score) for name, score in rows}
    assert len(bleu) == 5 and min(bleu.values()) > 50
    assert bleu["surface+lemmas"] > bleu["lemmas"]
    english = set((SAMPLE / "train.en").read_text().split())
    untranslated = {
        name: sum(word not in english for word in (tmp_path / f"{name}.out").read_text().split())
        for name in bleu
    }
    assert untranslated["surface"] > max(untranslated[f"surface+{x}"] for x in ("lemmas", "morphs"))
