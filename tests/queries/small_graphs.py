"""One spec that reads any hypergraph, seeded inputs for it, and their derivations."""

import math
from collections import Counter
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import dedux

TEXT = """
input leaf(head: int, name: symbol).
input one(head: int, a: int, name: symbol).
input two(head: int, a: int, b: int, name: symbol).
item(H) <- leaf(H, N) yields N.
item(H) <- one(H, A, N), item(A) yields N item.
item(H) <- two(H, A, B, N), item(A), item(B) yields N $2 $3.
goal <- item(0).
"""
RELATIONS = ("leaf", "one", "two")
SIZE = 5


@cache
def model(semiring="viterbi"):
    return dedux.load(TEXT, semiring=semiring)


def random_graph(seed, cyclic=False, ties=False):
    """Every edge has a name of its own, so an output spells out its derivation."""
    rng, facts = Random(seed), {name: [] for name in RELATIONS}
    for head in range(SIZE):
        below = range(SIZE) if cyclic else range(head + 1, SIZE)
        for k in range(rng.randint(2, 3)):
            tails = rng.choices(below, k=rng.randint(1, 2)) if below and k else []
            weight = 0.5 if ties else rng.uniform(0.05, 0.3 if cyclic else 2)
            row = (head, *tails, f"e{head}{k}", weight, {"F": rng.randint(1, 3)})
            facts[RELATIONS[len(tails)]].append(row)
    return facts


class Tree(NamedTuple):
    weights: tuple
    edges: tuple  # their names, in preorder
    items: Counter
    feature: int

    @property
    def weight(self):
        return math.prod(self.weights)

    @property
    def output(self):
        return " ".join(self.edges)


def trees(facts, root=0, above=()):
    """The derivations in which no item lies under itself."""
    found = []
    for head, *tails, name, weight, features in (row for rows in facts.values() for row in rows):
        if head == root and root not in above:
            for parts in product(*(trees(facts, tail, (*above, root)) for tail in tails)):
                found.append(
                    Tree(
                        sum((part.weights for part in parts), (weight,)),
                        sum((part.edges for part in parts), (name,)),
                        sum((part.items for part in parts), Counter([root])),
                        sum((part.feature for part in parts), features["F"]),
                    )
                )
    return found


def expected(found, measure):
    return sum(t.weight * measure(t) for t in found) / sum(t.weight for t in found)
