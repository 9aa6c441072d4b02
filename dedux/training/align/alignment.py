"""The links of a whole bitext."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dedux.forest.labels import Integers
from dedux.training.bitext import Bitext


@dataclass(frozen=True, eq=False)
class Alignment:
    """Line n has `links[starts[n] : starts[n + 1]]`: source and target positions, from 0."""

    links: Integers
    starts: Integers
    empty: int  # skipped pairs, which have no links
    overlong: int

    @staticmethod
    def of(bitext: Bitext, links: Integers) -> Alignment:
        """Each row of `links` starts with the number of its pair. A pair's rows are in order."""
        lines = bitext.lines[links[:, 0]]
        starts = np.cumsum(np.bincount(lines + 1, minlength=bitext.line_count + 1))
        order = np.argsort(lines, kind="stable")
        return Alignment(links[order, 1:], starts, bitext.empty, bitext.overlong)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, line: int) -> list[tuple[int, int]]:
        line = range(len(self))[line]
        return [(i, j) for i, j in self.links[self.starts[line] : self.starts[line + 1]].tolist()]

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        return map(self.__getitem__, range(len(self)))

    def lines(self) -> Iterator[str]:
        """As `i-j` text, with a line for each line of the files."""
        width = int(self.links.max(initial=0)) + 1
        used, places = np.unique(self.links @ np.array([width, 1]), return_inverse=True)
        texts = np.array([f"{x // width}-{x % width}" for x in used.tolist()], object)[places]
        return (" ".join(texts[start:end]) for start, end in pairwise(self.starts.tolist()))
