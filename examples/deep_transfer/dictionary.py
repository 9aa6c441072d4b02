"""Proposes translations of a label: a maximum-entropy model, interpolated with counts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from examples.tree_classifier import Classifier, Context

LEAST_COUNT = 2  # of a translation that the classifier learns
CONTEXT_SHARE = 0.9


class Dictionary[Label: Hashable]:
    def __init__(self, examples: Iterable[tuple[str, Context, Label]]) -> None:
        self.counts: dict[str, Counter[Label]] = defaultdict(Counter)
        self.examples: dict[str, list[tuple[Context, Label]]] = defaultdict(list)
        for source, context, target in examples:
            self.counts[source][target] += 1
            self.examples[source].append((context, target))
        self.classifiers: dict[str, Classifier[Label]] = {}

    def propose(self, source: str, context: Context, most: int) -> list[tuple[Label, float]]:
        """The likeliest first, and none for an unknown label."""
        counts = self.counts.get(source, Counter())
        if source not in self.classifiers:
            common = [(x, y) for x, y in self.examples[source] if counts[y] >= LEAST_COUNT]
            self.classifiers[source] = Classifier(common)
        (predicted,) = self.classifiers[source].predict([context])
        share, total = CONTEXT_SHARE * bool(predicted), counts.total()
        chances = {
            target: share * predicted.get(target, 0) + (1 - share) * count / total
            for target, count in counts.items()
        }
        return sorted(chances.items(), key=lambda x: -x[1])[:most]
