"""Runs the rewriting spec on a tree, for a string or a lattice."""

import re
from pathlib import Path
from typing import Any

import dedux
from dedux.formats.lattices import EPSILON
from examples.parallel_treebank import Tree

SPEC = Path(__file__).with_name("rewrite.dx")


def describe(tree: Tree) -> dict[str, Any]:
    """The spec's input. Only a finite verb has a mood."""
    words = list(enumerate(tree.words))
    return {
        "token": [(n, word.form, word.head, word.relation) for n, word in words],
        "finite": [(n,) for n, word in words if "Mood=" in word.feats],
    }


def lattice(rewriter: dedux.Model, tree: Tree) -> str:
    """In PLF. A forest lists its items in an order that suits a lattice's nodes."""
    items: list[Any] = rewriter.chart(describe(tree)).forest.items
    nodes = {x.args[0]: n for n, x in enumerate(x for x in items if x.relation == "said")}
    leaving = ["" for _ in range(len(nodes) - 1)]
    for start, end, words, joins, moves in (x.args for x in items if x.relation == "arc"):
        word = re.sub(r"['\\]", r"\\\g<0>", words[0]) if words else EPSILON
        features = f"{{'Prefix': {joins}, 'Inversion': {moves}}}"
        leaving[nodes[start]] += f"('{word}', {features}, {nodes[end] - nodes[start]}),"
    return "(" + "".join(f"({arcs})," for arcs in leaving) + ")"
