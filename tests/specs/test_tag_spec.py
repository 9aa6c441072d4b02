"""Generates every derivation of up to a few words, top-down, and parses what they spell."""

from collections import defaultdict
from itertools import product

from enumerated import check

import dedux
from dedux import Term

FOOT = None


def node(label, *children, kind="node"):
    return Term(kind, (label, children))


INITIAL = [
    ("clause", node("S", Term("subst", ("N",)), node("V", "b")), 0.9),
    ("nothing", node("S"), 0.8),
    ("noun", node("N", "a"), 0.7),
]
AUXILIARY = [
    ("wrap", node("S", "a", node("S", Term("foot", ("S",)), "b"), kind="fixed"), 0.6),
    ("before", node("V", "a", Term("foot", ("V",))), 0.5),
    ("after", node("N", Term("foot", ("N",)), "b"), 0.4),
]


def elementary(trees, label, budget):
    """(words, derivation trees, weight) for each derivation that uses up to `budget` trees."""
    return [
        (words, [f"({' '.join([name, *used])})"], weight * below)
        for name, tree, weight in trees
        if tree.args[0] == label and budget > 0
        for words, used, below in expand(tree, budget - 1)
    ]


def size(used):
    return "".join(used).count("(")


def expand(tree, budget):
    if isinstance(tree, str) or tree.functor == "foot":
        return [((tree if isinstance(tree, str) else FOOT,), [], 1)]
    if tree.functor == "subst":
        return elementary(INITIAL, tree.args[0], budget)
    plain = [((), [], 1)]
    for child in tree.args[1]:
        plain = [
            (words + more, used + also, x * y)
            for words, used, x in plain
            for more, also, y in expand(child, budget - size(used))
        ]
    return plain + [
        (outer[: outer.index(FOOT)] + words + outer[outer.index(FOOT) + 1 :], also + used, x * y)
        for words, used, x in plain
        if tree.functor == "node"
        for outer, also, y in elementary(AUXILIARY, tree.args[0], budget - size(used))
    ]


def test_every_derivation():
    language = defaultdict(list)
    for words, (tree,), weight in elementary(INITIAL, "S", 6):  # only `nothing` has no word
        language[words].append((tree, weight))
    model = dedux.load("tag", initial=INITIAL, auxiliary=AUXILIARY)
    sentences = [words for n in range(7) for words in product("ab", repeat=n)]
    assert sum(check(model, words, language[words]) for words in sentences) > 20
