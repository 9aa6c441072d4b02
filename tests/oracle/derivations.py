"""Derivations by brute force."""

from itertools import product

from oracle.hypergraph import GOAL, reachable


def derivations(graph, item=GOAL):
    """Every derivation, as (score, (item, *subtrees)). No cycle may lie beneath the item."""
    return [
        (edge.score + sum(score for score, _ in parts), (item, *(tree for _, tree in parts)))
        for edge in graph.edges.get(item, ())
        for parts in product(*(derivations(graph, tail) for tail in edge.tails))
    ]


def best_scores(graph, k, item=GOAL):
    """The k best scores, from ever taller derivations. Cycles are fine unless they gain."""
    best = {x: [] for x in reachable(graph.successors(), item)}
    while True:
        taller = {}
        for x in best:
            scores = (
                edge.score + sum(parts)
                for edge in graph.edges.get(x, ())
                for parts in product(*(best[tail] for tail in edge.tails))
            )
            taller[x] = sorted(scores, reverse=True)[:k]
        if all(_same(taller[x], best[x]) for x in best):
            return best[item]
        best = taller


def _same(a, b):
    return len(a) == len(b) and all(abs(x - y) < 1e-12 for x, y in zip(a, b, strict=True))
