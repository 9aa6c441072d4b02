"""Best proofs, with the weight and features of each step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dedux.diagnosis.partial import show_item
from dedux.forest.forest import Forest
from dedux.forest.labels import copy_out
from dedux.graphs import preorder
from dedux.layout import number, show_features, table
from dedux.results import Item
from dedux.runtime.derivations import PASS
from dedux.values import show_word

WORD, GAP = 0, 9  # DX_WORD and DX_GAP, of `DxOperation`
DEEPEST_INDENT = 30


@dataclass(eq=False)
class Step:
    """An item in its best proof. Weights and values are natural logs, or costs."""

    item: Item
    rule: str | None  # None for a fact
    value: float
    weight: float  # this step's own: the value less those of the children
    features: dict[str, float]
    template: str | None = None  # a grammar rule's target side
    children: list[Step] = field(default_factory=list, repr=False)

    def walk(self) -> Iterator[Step]:
        """Each use of each step, from the top."""
        return preorder(self)

    def total_features(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for step in self.walk():
            _add(totals, step.features)
        return totals


def _add(totals: dict[str, float], features: dict[str, float]) -> None:
    for name, value in features.items():
        totals[name] = totals.get(name, 0.0) + value


class Proofs:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._steps: dict[int, Step] = {}
        self._found = forest.posteriors(sums=False)

    @cached_property
    def places(self) -> dict[Item, int]:
        """Where each item stands; under a language model, in its most useful state."""
        forest, found = self.forest, self._found
        is_pass = forest.labels.arrays["rules"][forest.first_edge[:-1]] == PASS
        order = np.argsort(found.inside + found.outside, kind="stable")
        items = forest.items
        return {items[place]: place for place in order[~is_pass[order]].tolist()}

    @cached_property
    def _best_edges(self) -> dict[int, int]:
        """Ties go to the forest's own best derivation, and never round a cycle."""
        forest, found = self.forest, self._found
        near_best = found.choices >= -1e-9 * (1 + np.abs(found.inside[forest.heads]))
        has_chosen = np.bincount(forest.heads, found.edge_counts, len(forest)) > 0
        edges = np.where(has_chosen[forest.heads], found.edge_counts > 0, near_best).nonzero()[0]
        # Only on a cycle does it matter which of several best edges is taken.
        is_free = (
            copy_out(forest.graph.cycle_sizes, len(forest), np.int32)[forest.heads[edges]] == 0
        )
        free, bound = edges[is_free][::-1], edges[~is_free]
        best = dict(zip(forest.heads[free].tolist(), free.tolist(), strict=True))
        waiting = list(zip(bound.tolist(), forest.heads[bound].tolist(), strict=True))
        while waiting:
            before = len(best)
            for edge, head in waiting:
                if head not in best and all(tail in best for tail in self._tails(edge)):
                    best[head] = edge
            waiting = [pair for pair in waiting if pair[1] not in best and len(best) > before]
        return best

    def _tails(self, edge: int) -> list[int]:
        first = self.forest.first_tail
        tails: list[int] = self.forest.tails[first[edge] : first[edge + 1]].tolist()
        return tails

    def step(self, place: int) -> Step:
        todo = [place]
        while todo:
            edge = self._best_edges[todo[-1]]
            if todo[-1] in self._steps:
                todo.pop()
            elif needed := [tail for tail in self._tails(edge) if tail not in self._steps]:
                todo += needed
            else:
                head = todo.pop()
                self._steps[head] = self._make(head, edge)
        return self._steps[place]

    def _make(self, place: int, edge: int) -> Step:
        forest = self.forest
        terms, arrays, report = forest.labels.terms, forest.labels.arrays, forest.meaning.report
        features: dict[str, float] = {}
        for i in range(*arrays["first_feature"][edge : edge + 2]):
            name = show_word(terms[arrays["feature_names"][i]])
            _add(features, {name: float(arrays["feature_values"][i])})
        value, weight = report(float(self._found.inside[place])), report(float(forest.scores[edge]))
        children = [self._steps[tail] for tail in self._tails(edge)]
        if (number_of_rule := arrays["rules"][edge]) == PASS:
            (inner,) = children
            _add(features, inner.features)
            weight += inner.weight
            return Step(inner.item, inner.rule, value, weight, features, None, inner.children)
        if number_of_rule >= 0:
            rule = forest.workspace.rules[number_of_rule]
            name = rule.label or rule.location
            return Step(forest.items[place], name, value, weight, features, None, children)
        first, last = arrays["first_step"][edge : edge + 2]
        pieces = arrays["steps"].reshape(-1, 3)[first:last].tolist()
        words = [f"[{a}]" if op == GAP else show_word(terms[a]) for op, a, _ in pieces]
        return Step(forest.items[place], None, value, weight, features, " ".join(words) or None)


def proof_lines(root: Step, is_routine: Callable[[str], bool]) -> Iterator[str]:
    """A table, with each item indented beneath the one that uses it. The items of a routine
    relation get one line, with all the features beneath them."""
    rows = [["item", "rule", "value", "weight", "features"]]
    todo, shown = [(root, 0)], set()
    while todo:
        step, depth = todo.pop()
        is_closed = depth > 0 and is_routine(step.item.relation)
        is_repeat = bool(step.children) and step in shown and not is_closed
        shown.add(step)
        indent = "  " * depth if depth <= DEEPEST_INDENT else f"{depth:<{2 * DEEPEST_INDENT}}"
        template = f" -> {step.template}" if step.template else ""
        features = step.total_features() if is_closed else step.features
        weight = step.value if is_closed else step.weight
        rows.append(
            [
                indent + show_item(step.item) + template,
                "(as above)" if is_repeat else step.rule or "fact",
                number(step.value),
                number(weight) if weight and not is_repeat else "",
                "" if is_repeat else show_features(features),
            ]
        )
        if not (is_closed or is_repeat):
            todo += [(child, depth + 1) for child in reversed(step.children)]
    if not any(row[-1] for row in rows[1:]):
        rows[0].pop()
    return table(rows)
