"""examples/tree_to_string. tests/translation/test_tree_rules.py enumerates the derivations."""

import re

import dedux
from dedux.training.extraction.ghkm import extract_ghkm
from examples.parsed_bitext import SAMPLE
from examples.tree_to_string.__main__ import experiment
from examples.tree_to_string.parser import parse

# "with" is "à" under a noun, and "avec" under a verb. The parser prefers the verb.
UNDER_NOUN = "(VP (V sells) (NP (NP (N houses)) (PP (P with) (NP (N roofs)))))"
UNDER_VERB = "(VP (@VP (V sells) (NP (N houses))) (PP (P with) (NP (N roofs))))"


def test_the_language_model_overrules_the_parser(tmp_path):
    trees = [UNDER_NOUN, *[UNDER_VERB] * 3]
    french = ["vend maisons à toits", *["vend maisons avec toits"] * 3]
    # With no link, the preposition belongs to the rule that attaches its phrase.
    links = ["0-0 1-1 3-3"] * 4
    extract_ghkm(trees, french, links, tmp_path / "rules", format="t2s")
    dedux.estimate_lm(["vend maisons à toits"] * 3, tmp_path / "lm", 2)
    weights = {"LanguageModel": 1, "ParseScore": 0.5, "PassThrough": -9}
    model = dedux.load(
        "tree_to_string", grammar=tmp_path / "rules", lm=tmp_path / "lm", weights=weights
    )
    (best,), (forest,) = parse(trees, ["sells houses with roofs"], 0.01)
    assert model.run(best).output == "vend maisons avec toits"
    assert model.run(forest).output == "vend maisons à toits"


def test_the_experiment(tmp_path, capsys):
    experiment(SAMPLE, tmp_path)
    printed = capsys.readouterr().out
    bleu = {x: float(y) for x, y in re.findall(r"^(\S+) +([\d.]+) ±", printed, re.MULTILINE)}
    assert list(bleu) == ["best-parse", "forest", "given-trees", "hiero"]
    assert min(bleu.values()) > 70
