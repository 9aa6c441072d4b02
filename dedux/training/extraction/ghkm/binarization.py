"""Synchronous binarisation (Zhang, Huang, Gildea and Knight 2006).

Two gaps that are neighbours on both sides become one, so that a language model can score their
translations together. Joining the leftmost such pair never spoils a rule that can be binarised.
"""

from collections.abc import Iterable

from dedux.training.extraction.ghkm.flat import FlatRule, Side

VIRTUAL = "@@"  # begins the label of a joined pair; specs/string_to_tree.dx never glues one

Features = dict[str, float]
Scored = tuple[FlatRule, Features]


def binarize(rules: Iterable[Scored]) -> list[Scored]:
    """A rule that cannot be binarised is kept whole. Every derivation keeps its features' totals.

    Rules with a part in common share it. So that it competes fairly in a beam, it is charged in
    advance with the features of the first rule to use it, and each rule above it is charged less.
    """
    labels: dict[FlatRule, str] = {}
    charges: dict[str, Features] = {}

    def less_charges(rule: FlatRule, features: Features) -> Scored:
        rest = dict(features)
        for name, x in (item for gap in rule.gaps for item in charges.get(gap, {}).items()):
            rest[name] = rest.get(name, 0) - x
        return rule, rest

    done = []
    for rule, features in rules:
        for _ in range(len(rule.gaps) - 2 if can_binarize(rule) else 0):
            first = _joinable(rule)
            assert first is not None
            rule, part = _join(rule, first)
            if part not in labels:
                labels[part] = label = f"{VIRTUAL}{len(labels)}"
                done.append(less_charges(part._replace(label=label), features))
                charges[label] = features
            rule = rule._replace(gaps=(*rule.gaps[:first], labels[part], *rule.gaps[first + 1 :]))
        done.append(less_charges(rule, features))
    return done


def can_binarize(rule: FlatRule) -> bool:
    while len(rule.gaps) > 3:  # any three can be joined
        if (first := _joinable(rule)) is None:
            return False
        rule, _ = _join(rule, first)
    return True


def _joinable(rule: FlatRule) -> int | None:
    """The first gap that the next is beside in the target too."""
    order = [x for x in rule.target if isinstance(x, int)]
    pairs = (n for n in range(len(order) - 1) if abs(order.index(n) - order.index(n + 1)) == 1)
    return next(pairs, None)


def _join(rule: FlatRule, first: int) -> tuple[FlatRule, FlatRule]:
    """The rule with one gap for `first` and the next, and the part that fills it, unlabelled."""
    (source, inner_source), (target, inner_target) = (_cut(side, first) for side in rule[2:])
    gaps = (*rule.gaps[:first], "", *rule.gaps[first + 2 :])
    return (
        FlatRule(rule.label, gaps, source, target),
        FlatRule("", rule.gaps[first : first + 2], inner_source, inner_target),
    )


def _cut(side: Side, first: int) -> tuple[Side, Side]:
    """The side with one gap for `first`, the next and the words between them; and that stretch."""
    low, high = sorted((side.index(first), side.index(first + 1)))
    outer = (*side[:low], first, *side[high + 1 :])
    return (
        tuple(x - (x > first) if isinstance(x, int) else x for x in outer),
        tuple(x - first if isinstance(x, int) else x for x in side[low : high + 1]),
    )
