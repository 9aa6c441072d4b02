"""Synchronous binarisation (Zhang, Huang, Gildea and Knight 2006).

Two gaps that are neighbours on both sides become one, so that a language model can score their
translations together. Joining the leftmost such pair never spoils a rule that can be binarised.
"""

from dedux.training.extraction.ghkm.flat import FlatRule, Side

VIRTUAL = "@@"  # begins the label of a joined pair; specs/string_to_tree.dx never glues one


class VirtualRules(dict[FlatRule, str]):
    """Each one's label. Rules with a part in common share it."""

    def label_for(self, part: FlatRule) -> str:
        return self.setdefault(part, f"{VIRTUAL}{len(self)}")

    def rules(self) -> list[FlatRule]:
        return [part._replace(label=label) for part, label in self.items()]


def split_rule(rule: FlatRule, virtual: VirtualRules | None = None) -> FlatRule | None:
    """The rule with at most two gaps, whose parts are added to `virtual`. None if there is none."""
    # Any three gaps can be joined. More may fail halfway, which must add nothing.
    if virtual is not None and len(rule.gaps) > 3 and not split_rule(rule):
        return None
    virtual = VirtualRules() if virtual is None else virtual
    while len(rule.gaps) > 2:
        order = [x for x in rule.target if isinstance(x, int)]
        pairs = (n for n in range(len(order) - 1) if abs(order.index(n) - order.index(n + 1)) == 1)
        if (first := next(pairs, None)) is None:
            return None
        source, inner_source = _cut(rule.source, first)
        target, inner_target = _cut(rule.target, first)
        part = FlatRule("", rule.gaps[first : first + 2], inner_source, inner_target)
        gaps = (*rule.gaps[:first], virtual.label_for(part), *rule.gaps[first + 2 :])
        rule = FlatRule(rule.label, gaps, source, target)
    return rule


def _cut(side: Side, first: int) -> tuple[Side, Side]:
    """The side with one gap for `first`, the next and the words between them; and that stretch."""
    low, high = sorted((side.index(first), side.index(first + 1)))
    outer = (*side[:low], first, *side[high + 1 :])
    return (
        tuple(x - (x > first) if isinstance(x, int) else x for x in outer),
        tuple(x - first if isinstance(x, int) else x for x in side[low : high + 1]),
    )
