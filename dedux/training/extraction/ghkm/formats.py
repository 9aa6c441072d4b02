"""Tree rules as text: ISI's and Galley's notation, and flattened for Joshua and cdec."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from dedux.formats.escapes import escape_rule_word
from dedux.training.extraction.ghkm.fragments import Branch, TreeRule, Variable

FORMATS = ("isi", "xrs", "joshua", "cdec")
_LABEL_ESCAPES = str.maketrans({",": "COMMA", "[": "&#91;", "]": "&#93;"})


class Counts(NamedTuple):
    """How often the rule was found, and all rules with its root, its tree side, its string side."""

    rule: int
    root: int
    tree: int
    string: int


def as_xrs(rule: TreeRule) -> str:
    """VP(VBD("were") x0:VP) -> x0"""
    string = " ".join(f"x{x}" if isinstance(x, int) else f'"{x}"' for x in rule.string)
    return f"{_fragment(rule.tree, count())} -> {string}"


def _fragment(part: Branch | Variable | str, numbers: Iterator[int]) -> str:
    if isinstance(part, str):
        return f'"{part}"'
    if isinstance(part, Variable):
        return f"x{next(numbers)}:{part.label}"
    return f"{part.label}({' '.join([_fragment(child, numbers) for child in part.children])})"


def as_synchronous(rule: TreeRule) -> str:
    """[VP] ||| [VP,1] ||| were [VP,1], which translates the string to the fragment's leaves."""
    leaves = list(rule.tree.leaves())
    labels = [x.label.translate(_LABEL_ESCAPES) for x in leaves if isinstance(x, Variable)]
    order = [x for x in rule.string if isinstance(x, int)]
    gaps = [f"[{label},{order.index(n) + 1}]" for n, label in enumerate(labels)]
    source = " ".join(gaps[x] if isinstance(x, int) else escape_rule_word(x) for x in rule.string)
    next_gap = iter(gaps).__next__
    target = " ".join(escape_rule_word(x) if isinstance(x, str) else next_gap() for x in leaves)
    return f"[{rule.tree.label.translate(_LABEL_ESCAPES)}] ||| {source} ||| {target}"


def format_rule(rule: TreeRule, counts: Counts, format: str) -> str:
    if format == "isi":
        return as_xrs(rule)
    given_root, given_tree = counts.rule / counts.root, counts.rule / counts.tree
    if format != "cdec":
        sides = as_xrs(rule) if format == "xrs" else as_synchronous(rule)
        return f"{sides} ||| {given_root:.8g} {given_tree:.8g}"
    features = {
        "RuleGivenRoot": math.log10(counts.root / counts.rule),
        "RuleGivenTree": math.log10(counts.tree / counts.rule),
        "RuleGivenString": math.log10(counts.string / counts.rule),
        "CountEF": math.log10(1 + counts.rule),
        "IsSingletonFE": counts.rule == 1,
    }
    return f"{as_synchronous(rule)} ||| " + " ".join(f"{k}={x:.8g}" for k, x in features.items())
