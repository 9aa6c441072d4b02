"""Cuts a word-aligned pair into the minimal phrase pairs that an ITG can put in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from dedux.training.extraction.index import SentencePair

STRAIGHT, INVERTED = 0, 1
Phrase = tuple[str, ...]
PhrasePair = tuple[Phrase, Phrase]


@dataclass(frozen=True)
class Blocks:
    leaves: list[PhrasePair]  # in source order
    ranks: list[int]  # of each leaf, in the target

    def runs(self) -> list[tuple[int, int, int]]:
        """The turn, start and end of each run of leaves that is whole in the target too."""
        found = []
        for start, first in enumerate(self.ranks):
            low = high = first
            for end, last in enumerate(self.ranks[start + 1 :], start + 2):
                low, high = min(low, last), max(high, last)
                if high - low + 1 == end - start:
                    found.append((INVERTED if last < first else STRAIGHT, start, end))
        return found


def cut(pair: SentencePair) -> Blocks:
    """An unaligned word goes with the next aligned word, or at the end with the last."""
    source, target, links = pair
    if not links:
        return Blocks([(tuple(source), tuple(target))], [0])
    source_bounds, rows = _bounds([i for i, _ in links], len(source))
    target_bounds, columns = _bounds([j for _, j in links], len(target))
    boxes = _leaves([(rows[i], columns[j]) for i, j in links])
    starts = sorted(left for _, _, left, _ in boxes)
    return Blocks(
        [
            (
                tuple(source[source_bounds[top] : source_bounds[bottom + 1]]),
                tuple(target[target_bounds[left] : target_bounds[right + 1]]),
            )
            for top, bottom, left, right in boxes
        ],
        [starts.index(left) for _, _, left, _ in boxes],
    )


def _bounds(aligned: Sequence[int], length: int) -> tuple[list[int], dict[int, int]]:
    """Where each aligned word's group starts, and each one's number."""
    places = sorted(set(aligned))
    return [0, *(place + 1 for place in places[:-1]), length], {x: n for n, x in enumerate(places)}


def _leaves(links: list[tuple[int, int]]) -> list[tuple[int, int, int, int]]:
    """Splits in two, straight or inverted, for as long as that cuts no link."""
    links = sorted(links)
    columns = [j for _, j in links]
    for at, ((before, _), (after, _)) in enumerate(pairwise(links), 1):
        first, second = columns[:at], columns[at:]
        if before < after and (max(first) < min(second) or min(first) > max(second)):
            return _leaves(links[:at]) + _leaves(links[at:])
    return [(links[0][0], links[-1][0], min(columns), max(columns))]
