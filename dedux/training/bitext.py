"""Two files whose lines translate each other."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dedux.errors import OptionError
from dedux.training.text import Lines, Text, read_parallel

MAX_LENGTH = 100


@dataclass(frozen=True)
class Bitext:
    """The usable pairs. Pair `n` came from line `lines[n]` of the files, counted from 0."""

    source: Text
    target: Text
    lines: NDArray[np.int64]
    empty: int  # skipped pairs with no word on one side
    overlong: int

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def line_count(self) -> int:
        return len(self) + self.empty + self.overlong

    def summary(self) -> str:
        skipped = f"; skipped {self.empty} empty and {self.overlong} overlong"
        return f"{len(self)} sentence pairs" + skipped * (len(self) < self.line_count)


def read_bitext(source: Lines, target: Lines, max_length: int = MAX_LENGTH) -> Bitext:
    """A pair is skipped if either side has no words, or more than `max_length`."""
    if max_length < 1:
        raise OptionError(f"--max-length must be at least 1, not {max_length}")
    sources, targets = map(Text.of, read_parallel(source, target))
    empty = np.minimum(sources.lengths, targets.lengths) == 0
    overlong = (np.maximum(sources.lengths, targets.lengths) > max_length) & ~empty
    keep = ~(empty | overlong)
    return Bitext(
        sources.select(keep),
        targets.select(keep),
        np.flatnonzero(keep),
        int(empty.sum()),
        int(overlong.sum()),
    )
