"""Where dependents go: a classifier of each one's position, and templates of whole orders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from math import log10

from examples.parallel_treebank import ROOT, Tree
from examples.tree_classifier import Classifier
from examples.treelets.extraction import Facts
from examples.treelets.projection import Projection

FARTHEST = 4  # as in the spec
POSITIONS = [k for k in range(-FARTHEST, FARTHEST + 1) if k]
LEAST_PROBABILITY = 1e-6


class OrderModel:
    def __init__(self, pairs: Sequence[Projection]) -> None:
        examples = []
        orders: dict[str, Counter[tuple[tuple[int, int], ...]]] = defaultdict(Counter)
        for pair in pairs:
            for n in range(len(pair.source.words)):
                order = []
                for side, dependents in zip((-1, 1), pair.sides(n), strict=True):
                    for k, c in enumerate(dependents, 1):
                        examples.append((_context(pair.source, c), side * min(k, FARTHEST)))
                        order.append((pair.source.children[n].index(c), side))
                orders[_signature(pair.source, n)][tuple(order)] += 1
        self.positions = Classifier(examples)

        numbers, steps = count(1), dict[tuple[int, int, int], int]()
        self.roots = {signature: next(numbers) for signature in orders}
        ends = []
        for signature, counts in orders.items():
            for seen, times in counts.items():
                template = self.roots[signature]
                for slot, side in seen:
                    template = steps.setdefault((template, slot, side), next(numbers))
                ends.append((template, {"Template": log10(times / (counts.total() + 1))}))
        self.facts: Facts = {
            "template_step": [(*step, after) for step, after in steps.items()],
            "template_end": [*ends],
        }

    def describe(self, tree: Tree) -> Facts:
        """The decoder's input."""
        nodes = tree.subtree(ROOT)[:0:-1]
        number = {n: place for place, n in enumerate(nodes)}
        facts: Facts = {"node": [], "child": [], "position": []}
        for n, scores in zip(nodes, self._scores(tree, nodes), strict=True):
            template = self.roots.get(_signature(tree, n), 0)
            facts["node"].append((number[n], tree.words[n].form, len(tree.children[n]), template))
            facts["position"] += [(number[n], k, {"Order": score}) for k, score in scores]
            for slot, c in enumerate(tree.children[n]):
                facts["child"].append((number[n], slot, number[c], tree.words[c].relation))
        return facts

    def _scores(self, tree: Tree, nodes: list[int]) -> Iterator[list[tuple[int, float]]]:
        for chances in self.positions.predict([_context(tree, n) for n in nodes]):
            yield [(k, log10(chances.get(k, 0) + LEAST_PROBABILITY)) for k in POSITIONS]


def _signature(tree: Tree, n: int) -> str:
    """The unlexicalised source side of a template."""
    row = sorted([n, *tree.children[n]])
    return " ".join(tree.words[c].upos if c == n else tree.words[c].relation for c in row)


def _context(tree: Tree, n: int) -> list[str]:
    word = tree.words[n]
    if word.head == ROOT:
        return []
    head, row = tree.words[word.head], sorted([word.head, *tree.children[word.head]])
    offset = row.index(n) - row.index(word.head)
    markers = [tree.words[c].form for c in tree.children[n] if tree.words[c].upos == "ADP"]
    role = "+".join([word.relation, *markers])
    return [
        f"word {word.form}",
        f"head {head.form} {word.relation}",
        f"tags {word.upos} {head.upos} {word.relation}",
        f"role {role}",
        f"offset {offset} {role}",
        f"followers {len(row) - row.index(n)} {role}",
        *(
            f"sibling {role} {tree.words[c].relation} {c < n}"
            for c in row
            if c not in (n, word.head)
        ),
    ]
