"""examples/string_to_tree. tests/translation/test_many_labels.py enumerates the derivations."""

import re

import pytest

import dedux
from dedux.training.extraction import Extractor, build_index
from dedux.training.extraction.ghkm import extract_ghkm
from dedux.training.trees import prepare_trees
from examples.parsed_bitext import SAMPLE
from examples.string_to_tree.__main__ import experiment
from examples.string_to_tree.labels import entity_tags

# "à" is "to" before a person, and more often "in", before a place.
TREES = [
    "(VP (V speaks) (PP (P to) (NP (N ada))))",
    "(VP (V speaks) (PP (P in) (NP (N paris))))",
    "(VP (V speaks) (PP (P in) (NP (N lyon))))",
    "(NP (N marie))",
]
FRENCH = ["parle à ada", "parle à paris", "parle à lyon", "marie"]
ENGLISH = ["speaks to ada", "speaks in paris", "speaks in lyon", "marie"]
LINKS = ["0-0 1-1 2-2"] * 3 + ["0-0"]
TAGS = ["O O B-PERSON", "O O B-PLACE", "O O B-PLACE", "B-PERSON"]
WEIGHTS = {"EgivenFCoherent": -1, "RuleGivenString": -1, "Glue": -1, "PassThrough": -5}


@pytest.mark.parametrize("kind", ["samt", "ghkm"])
def test_an_entity_tag_chooses_the_preposition(kind, tmp_path):
    def translate(trees):
        if kind == "samt":
            grammar = Extractor(build_index(FRENCH, ENGLISH, LINKS, trees=trees), "samt")
        else:
            extract_ghkm(trees, FRENCH, LINKS, grammar := tmp_path / "g", format="cdec", compose=2)
        model = dedux.load("string_to_tree", grammar=grammar, weights=WEIGHTS)
        return model.run("parle à marie").output

    assert translate(TREES) == "speaks in marie"
    assert translate(prepare_trees(TREES, tags=[TAGS])) == "speaks to marie"


def test_a_rule_with_no_words_reorders_what_hiero_cannot(tmp_path):
    trees = ["(NP (A red) (N house))", "(A green)", "(N boat)"]
    french, english = ["maison rouge", "vert", "bateau"], ["red house", "green", "boat"]
    links = ["0-1 1-0", "0-0", "0-0"]
    rules = Extractor(build_index(french, english, links), "hiero")
    extract_ghkm(trees, french, links, tmp_path / "g", format="cdec")
    hiero = dedux.load("hiero", grammar=rules, weights=WEIGHTS)
    ghkm = dedux.load("string_to_tree", grammar=tmp_path / "g", weights=WEIGHTS)
    assert [x.run("bateau vert").output for x in (hiero, ghkm)] == ["boat green", "green boat"]


def test_entities_are_tagged_by_rule():
    tree = "(S (NP (NNP mr.) (NNP speaker)) (VP (V left) (NP (NNP ottawa)) (NP (NN today))))"
    assert entity_tags(tree) == "B-PERSON I-PERSON O B-NAME B-DATE"


def test_the_experiment(tmp_path, capsys):
    experiment(SAMPLE, tmp_path)
    printed = capsys.readouterr().out
    bleu = {x: float(y) for x, y in re.findall(r"^(\S+) +([\d.]+) ±", printed, re.MULTILINE)}
    minimal = bleu.pop("ghkm-minimal")
    assert len(bleu) == 5 and min(bleu.values()) > max(minimal, 90)
    scores = dict(re.findall(r"^(\S+): .* mean score (\S+)$", printed, re.MULTILINE))
    assert scores["ghkm-binarised"] == scores["ghkm"]
