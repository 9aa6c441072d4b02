"""A chain or a cycle of unary rules is found whichever files its rules are in.

tests/translation/test_unary_cycles.py has cycles under language models, and in `hiero`'s layers.
"""

from itertools import product
from math import log

import pytest
from pytest import approx

import dedux

CHAIN = [("S", "A", 0.5), ("A", "B", 0.25), ("B", "C", 0.5)]
CYCLES = [("C", "A", 0.5), ("B", "B", 0.125)]
# b = c / 2 + b / 8, c = 1 + a / 2 and a = b / 4, so b = 8 / 13.
INSIDE = 1 / 13

# The spec, its option, a word's rule, and how a unary rule is written.
NOTATIONS = {
    "cdec": ("hiero", "grammar", "[C] ||| w ||| w", "[{0}] ||| [{1},1] ||| [1] ||| {3}"),
    "moses": (
        "hiero",
        "grammar",
        "w [X] ||| w [C] ||| 1",
        "[X][{1}] [X] ||| [X][{1}] [{0}] ||| {2} ||| 0-0",
    ),
    "nltk": ("cky", "grammar", "C -> 'w' [1]", "{0} -> {1} [{2}]"),
    "nltk, dotted": ("earley", "grammar", "C -> 'w' [1]", "{0} -> {1} [{2}]"),
    "facts": ("cky", "unary", "Y\tZ", "{0}\t{1}\t{2}"),
}


@pytest.mark.parametrize("notation", NOTATIONS)
def test_every_way_to_share_the_rules_between_two_files(notation, tmp_path):
    name, option, leaf, unary = NOTATIONS[notation]
    spec, paths = dedux.Spec(name), [tmp_path / "first", tmp_path / "second"]
    options = {option: paths, "start": "S", "weights": {"PhraseModel_0": 1}}
    options |= {"glue": 0, "pass_through": 0} if name == "hiero" else {}
    options |= {"lexical": [("C", "w")], "binary": []} if notation == "facts" else {}
    for rules, total in ((CHAIN, 1 / 16), (CHAIN + CYCLES, INSIDE)):
        lines = [unary.format(*rule, log(rule[2])) for rule in rules]
        for sides in product((0, 1), repeat=len(lines)):
            for number, path in enumerate(paths):
                own = [line for line, side in zip(lines, sides, strict=True) if side == number]
                path.write_text("\n".join([*own, leaf.replace("C", "CZ"[number])]))
            model = spec.load(**options)
            assert model.run("w", k_best=1).value == approx(log(1 / 16))
            assert model.run("w", semiring="inside").value == approx(log(total))
