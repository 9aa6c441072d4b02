"""Treelet pairs: connected pieces of a source tree, with the target words that they own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log10
from typing import Any, NamedTuple

from dedux import Term
from examples.parallel_treebank import ROOT
from examples.treelets.projection import Lexicon, Projection

Shape = tuple[str, tuple[tuple[str, "Shape"], ...]]  # a word, and its dependents by relation
Facts = dict[str, list[tuple[Any, ...]]]


class Treelet(NamedTuple):
    nodes: frozenset[int]
    shape: Shape
    places: list[int]  # of its target words, in order
    piece: Term | None  # None if its parts' words interleave


def treelets(pair: Projection, size: int) -> Iterator[Treelet]:
    """All those of up to `size` source words."""
    source = pair.source
    rooted: dict[int, list[Treelet]] = {}
    for n in reversed(source.subtree(ROOT)[1:]):
        choices: list[tuple[int, list[tuple[int, Treelet]]]] = [(1, [])]
        for c in source.children[n]:
            choices += [
                (used + len(part.nodes), [*parts, (c, part)])
                for used, parts in choices
                for part in rooted[c]
                if used + len(part.nodes) <= size
            ]
        rooted[n] = [_join(pair, n, parts) for _, parts in choices]
        yield from rooted[n]


def _join(pair: Projection, n: int, parts: list[tuple[int, Treelet]]) -> Treelet:
    words, anchor = pair.source.words, pair.anchor(n)
    nodes = frozenset([n]).union(*(part.nodes for _, part in parts))
    shape = words[n].form, tuple(sorted((words[c].relation, part.shape) for c, part in parts))
    places = sorted([*pair.owned[n], *(j for _, part in parts for j in part.places)])
    silent = []
    row: list[tuple[list[int], Term | str]] = [([anchor], "turn")]
    row += [([j], Term("say", (pair.target[j],))) for j in pair.owned[n] if j != anchor]
    for c, part in sorted(parts, key=lambda x: (words[x[0]].relation, x[1].shape)):
        if part.piece is None:
            return Treelet(nodes, shape, places, None)
        if extent := part.places or sorted(pair.reach(c))[:1]:
            row.append((extent, Term("cover", (words[c].relation, part.piece, "placed"))))
        else:
            silent.append(Term("cover", (words[c].relation, part.piece, "silent")))
    row.sort(key=lambda step: step[0])
    if any(a[-1] > b[0] for (a, _), (b, _) in pairwise(row)):
        return Treelet(nodes, shape, places, None)
    left = [step for extent, step in reversed(row) if extent[0] < anchor]
    right = [step for extent, step in row if extent[0] >= anchor]
    head = tuple(pair.target[anchor : anchor + 1])
    piece = Term("piece", (words[n].form, head, (*silent, *left, *right)))
    return Treelet(nodes, shape, places, piece)


def treelet_facts(
    pairs: Iterable[Projection], lexicon: Lexicon, size: int = 4, most: int = 20
) -> Facts:
    """Each source side keeps its `most` frequent translations."""
    matches: Counter[Shape] = Counter()
    targets: Counter[tuple[str, ...]] = Counter()
    found: dict[Shape, Counter[tuple[Term | None, tuple[str, ...]]]] = defaultdict(Counter)
    torn: Counter[Term | None] = Counter()
    for pair in pairs:
        for nodes, shape, places, piece in treelets(pair, size):
            matches[shape] += 1
            is_whole = all(pair.partners[n] <= nodes for n in nodes)
            # A single word is kept even if it shares its translation, so that it has one.
            if piece is None or not (is_whole or len(nodes) == 1):
                continue
            is_silent = not places and not any(map(pair.reach, nodes))
            if is_silent and len(nodes) > 1:
                continue
            target = tuple(pair.target[j] for j in places)
            found[shape][None if is_silent else piece, target] += 1
            targets[target] += 1
            torn[Term("deleted", (shape[0],)) if is_silent else piece] += not is_whole

    facts: Facts = {"leaf": [], "branch": [], "treelet": [], "deletion": []}
    numbers: dict[Shape, int] = {}

    def number(shape: Shape) -> int:
        if shape not in numbers:
            word, dependents = shape
            numbers[shape] = len(numbers)
            if dependents:
                relation, last = dependents[-1]
                smaller = number((word, dependents[:-1]))
                facts["branch"].append((smaller, relation, number(last), numbers[shape]))
            else:
                facts["leaf"].append((word, numbers[shape]))
        return numbers[shape]

    for shape, counts in found.items():
        source = list(_words(shape))
        for (piece, target), count in counts.most_common(most):
            features = lexicon.features(source, target) | {
                "EgivenF": log10(count / matches[shape]),
                "FgivenE": log10(count / targets[target]),
                "Count": log10(count),
                "Rarity": 1 / count,
                "Torn": torn[piece or Term("deleted", (shape[0],))] / count,
                "Treelets" if piece else "Deletions": 1,
            }
            if piece:
                facts["treelet"].append((number(shape), piece, features))
            else:
                facts["deletion"].append((shape[0], features))
    return facts


def _words(shape: Shape) -> Iterator[str]:
    yield shape[0]
    for _, dependent in shape[1]:
        yield from _words(dependent)
