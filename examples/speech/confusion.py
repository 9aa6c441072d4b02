"""A lattice as a confusion network (Mangu, Brill and Stolcke 2000), for lattices with no times.

The likeliest arcs are placed first. Each goes to a column after those of the arcs that can precede
it, and before those that can follow, so every path of the lattice is a path of the network.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import dedux
from dedux.formats.lattices import Arc, Lattice, log_probability

SAME_TIME = 5  # letters
ROUNDING = 1e-6  # a column that lacks less than this gets no epsilon


class Heard(NamedTuple):
    word: str
    start: int
    end: int
    posterior: float


@dataclass
class Column:
    time: float  # that of its likeliest arc
    arcs: list[Heard] = field(default_factory=list)

    def affinity(self, word: str, time: float) -> float:
        """From 0 to 1 for spelling, less a tenth for each letter's time of distance."""
        spelling = max(SequenceMatcher(None, word, arc.word).ratio() for arc in self.arcs)
        return spelling - abs(time - self.time) / 10


def confusion_network(lattice: Lattice, posteriors: dedux.Model) -> Lattice:
    """`posteriors` is posteriors.dx."""
    answers: list[Any] = posteriors.chart(lattice).query("crossed(_, _, _)")
    heard = [Heard._make((*x.item.args, x.marginal)) for x in answers if x.marginal]
    arcs = []
    columns = _columns(heard, _reachable(lattice))
    for node, column in enumerate(columns):
        shares: defaultdict[str | None, float] = defaultdict(float)
        for arc in column.arcs:
            shares[arc.word] += arc.posterior
        if (rest := 1 - sum(shares.values())) > ROUNDING:
            shares[None] = rest
        for word, share in shares.items():
            arcs.append(Arc(word, node, node + 1, {"LatticeCost_0": log_probability(share)}))
    return Lattice(arcs, len(columns))


def _columns(heard: list[Heard], reachable: list[set[int]]) -> list[Column]:
    times, columns = _times(heard), list[Column]()

    def time(arc: Heard) -> float:
        return times[arc.start] + len(arc.word) / 2

    def allowed(arc: Heard) -> range:
        first = 0
        for n, column in enumerate(columns):
            if any(arc.start in reachable[other.end] for other in column.arcs):
                first = n + 1
            elif any(other.start in reachable[arc.end] for other in column.arcs):
                return range(first, n)
        return range(first, len(columns))

    waiting = sorted(heard, key=lambda arc: (-arc.posterior, arc.start, arc.end, arc.word))
    while waiting:
        arc = waiting.pop(0)
        if not (places := allowed(arc)):
            columns.insert(places.start, Column(time(arc)))
        n = max(
            places, key=lambda n: columns[n].affinity(arc.word, time(arc)), default=places.start
        )
        columns[n].arcs.append(arc)
        # The same word on other branches goes next, before anything else can get in its way.
        for twin in [other for other in waiting if other.word == arc.word]:
            if abs(time(twin) - time(arc)) <= SAME_TIME and n in allowed(twin):
                columns[n].arcs.append(twin)
                waiting.remove(twin)
    return columns


def _times(heard: list[Heard]) -> defaultdict[int, float]:
    """The expected number of letters before each node."""
    times, mass = defaultdict[int, float](float), defaultdict[int, float](float)
    for word, start, end, posterior in sorted(heard, key=lambda arc: arc.start):
        mass[end] += posterior
        times[end] += (times[start] + len(word) - times[end]) * posterior / mass[end]
    return times


def _reachable(lattice: Lattice) -> list[set[int]]:
    reachable = [{node} for node in range(lattice.final + 1)]
    for arc in sorted(lattice.arcs, key=lambda arc: -arc.start):
        reachable[arc.start] |= reachable[arc.end]
    return reachable
