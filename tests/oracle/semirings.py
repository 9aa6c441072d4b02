"""The value of an item of a hypergraph, one strongly connected component at a time."""

import math

import numpy as np

from oracle.hypergraph import GOAL, components

SEMIRINGS = ("viterbi", "inside", "tropical", "count", "boolean")
DIVERGES = "diverges"


def evaluate(graph, item=GOAL):
    """What dedux would report for the item, or DIVERGES."""
    if graph.semiring == "boolean":
        return item in graph.edges
    if item not in graph.edges:
        return 0 if graph.semiring == "count" else None
    solve = {"inside": _inside, "count": _count}.get(graph.semiring, _best)
    values = {}
    for items in components(graph.successors(), item):
        if (solution := solve({x: graph.edges[x] for x in items}, values)) is None:
            return DIVERGES
        values |= solution
    if graph.semiring == "inside":
        return math.log(values[item])
    return -values[item] if graph.semiring == "tropical" else values[item]


def _count(component, below):
    if any(t in component for edges in component.values() for e in edges for t in e.tails):
        return None
    return {
        item: sum(math.prod(below[tail] for tail in edge.tails) for edge in edges)
        for item, edges in component.items()
    }


def _best(component, below):
    """A best derivation repeats no item along a path, unless repeating it gains for ever."""
    values = below | dict.fromkeys(component, -math.inf)
    for _ in range(len(component) + 1):
        new = {
            item: max(edge.score + sum(values[tail] for tail in edge.tails) for edge in edges)
            for item, edges in component.items()
        }
        if all(new[item] <= values[item] + 1e-12 for item in component):
            return new
        values |= new
    return None


def _inside(component, below):
    """Newton's method from zero. It takes a cycle that is exactly critical to diverge."""
    place = {item: i for i, item in enumerate(component)}
    x = np.zeros(len(place))
    for _ in range(len(place) + 100):
        values = below | dict(zip(place, x, strict=True))
        image, jacobian = np.zeros(len(x)), np.zeros((len(x), len(x)))
        for item, edges in component.items():
            for edge in edges:
                factors = [math.exp(edge.score), *(values[tail] for tail in edge.tails)]
                image[place[item]] += math.prod(factors)
                for k, tail in enumerate(edge.tails, 1):
                    if tail in place:
                        others = factors[:k] + factors[k + 1 :]
                        jacobian[place[item], place[tail]] += math.prod(others)
        if max(abs(np.linalg.eigvals(jacobian))) > 1 - 1e-9:
            return None
        if np.allclose(image, x, rtol=1e-13, atol=0):
            return dict(zip(place, map(float, image), strict=True))
        x = x + np.linalg.solve(np.eye(len(x)) - jacobian, image - x)
    raise AssertionError("the oracle did not converge")
