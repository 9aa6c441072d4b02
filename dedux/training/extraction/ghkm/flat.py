"""A tree rule as a synchronous context-free rule, from its string to its fragment's leaves."""

from typing import NamedTuple

from dedux.training.extraction.ghkm.fragments import TreeRule, Variable

Side = tuple[str | int, ...]


class FlatRule(NamedTuple):
    """A side holds words, and gaps that are numbered from 0 in the source's order."""

    label: str
    gaps: tuple[str, ...]  # their labels
    source: Side
    target: Side


def flatten(rule: TreeRule) -> FlatRule:
    leaves = rule.tree.leaves()
    labels = [x.label for x in leaves if isinstance(x, Variable)]
    order = [x for x in rule.string if isinstance(x, int)]
    next_gap = map(order.index, range(len(order))).__next__
    return FlatRule(
        rule.tree.label,
        tuple(labels[x] for x in order),
        tuple(order.index(x) if isinstance(x, int) else x for x in rule.string),
        tuple(x if isinstance(x, str) else next_gap() for x in leaves),
    )
