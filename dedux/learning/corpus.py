"""Many sentences, or pairs of them, as arrays. Inputs of the same lengths are worked on
together."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from dedux.forest.labels import Integers

# Chunks are the units of work. They never depend on the threads, and so neither do the sums.
CELLS_PER_CHUNK = 1 << 17
LEAST_CHUNKS = 8


@dataclass(frozen=True)
class Run:
    """Inputs that are alike in their lengths."""

    lengths: tuple[int, ...]
    inputs: Integers


@dataclass(frozen=True)
class Chunk:
    number: int
    runs: list[Run]
    inputs: Integers


class Corpus:
    """On each side, input n has `words[starts[n] : starts[n + 1]]`, as places in `vocabulary`."""

    def __init__(
        self, vocabulary: Sequence[str], words: Sequence[Integers], starts: Sequence[Integers]
    ) -> None:
        self.numbers = {word: number for number, word in enumerate(vocabulary)}
        self.vocabulary, self.words, self.starts = list(vocabulary), words, starts
        self.lengths = np.stack([np.diff(side) for side in starts], axis=1)
        self.chunks = self._chunks()
        self.groundings: dict[Hashable, Any] = {}  # kept for every model that can use them

    @staticmethod
    def of(inputs: Sequence[Sequence[Sequence[str]]]) -> Corpus:
        """Each input is a list of words for each side."""
        numbers: dict[str, int] = {}
        sides = list(zip(*inputs, strict=True))
        words = [
            np.array([numbers.setdefault(w, len(numbers)) for x in side for w in x], np.int32)
            for side in sides
        ]
        return Corpus(list(numbers), words, [np.cumsum([0, *map(len, side)]) for side in sides])

    def __len__(self) -> int:
        return len(self.lengths)

    def number(self, word: str) -> int:
        if self.numbers.setdefault(word, len(self.vocabulary)) == len(self.vocabulary):
            self.vocabulary.append(word)
        return self.numbers[word]

    def sentence(self, side: int, number: int) -> list[str]:
        start, end = self.starts[side][number : number + 2]
        return [self.vocabulary[word] for word in self.words[side][start:end].tolist()]

    def matrix(self, side: int, run: Run) -> Integers:
        """The run's words, with a row for each input."""
        starts = self.starts[side][run.inputs]
        return self.words[side].take(starts[:, None] + np.arange(run.lengths[side]))

    def _chunks(self) -> list[Chunk]:
        order = np.lexsort(self.lengths.T[::-1])
        lengths = self.lengths[order]
        cells = np.cumsum(np.prod(lengths + 1, axis=1))
        size = min(CELLS_PER_CHUNK, int(cells.max(initial=0)) // LEAST_CHUNKS + 1)
        chunks = []
        for number, (first, end) in enumerate(_stretches(cells[:, None] // size)):
            own, inputs = lengths[first:end], order[first:end]
            runs = [Run(tuple(own[a].tolist()), inputs[a:b]) for a, b in _stretches(own)]
            chunks.append(Chunk(number, runs, inputs))
        return chunks


def _stretches(rows: Integers) -> list[tuple[int, int]]:
    """Where each stretch of equal rows starts and ends."""
    changes = np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)) + 1
    return list(pairwise([0, *changes.tolist(), len(rows)])) if len(rows) else []
