"""Facts' arguments as a matrix of numbers, for tables of millions of rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dedux.errors import ModelError
from dedux.forest.labels import Integers, address
from dedux.runtime.library import core
from dedux.values import Value

MAX_ROWS = 2**31 - 1


class Numbering:
    """Numbers distinct rows of 32-bit integers, in the order in which they come."""

    def __init__(self, width: int) -> None:
        self._known, self.count = np.empty((0, width), np.int32), 0
        self._reserve(1)

    @property
    def rows(self) -> NDArray[np.int32]:
        return self._known[: self.count]

    def __call__(self, rows: Integers) -> NDArray[np.int32]:
        if self.count + len(rows) > len(self._known):
            self._reserve(self.count + len(rows))
        rows, numbers = np.ascontiguousarray(rows, np.int32), np.empty(len(rows), np.int32)
        self.count = core().c.dx_number_rows(
            address(rows),
            *rows.shape,
            address(self._known),
            self.count,
            address(self._slots),
            self._bits,
            address(numbers),
        )
        return numbers

    def _reserve(self, needed: int) -> None:
        if needed > MAX_ROWS:
            raise ModelError(f"a relation may have at most {MAX_ROWS} facts")
        rows, self.count, self._bits = self.rows, 0, needed.bit_length() + 1
        self._known = np.empty((1 << (self._bits - 1), rows.shape[1]), np.int32)
        self._slots = np.zeros(1 << self._bits, np.int32)
        self(rows)


class Rows(Sequence[tuple[Value, ...]]):
    """A column of symbols holds their places in `vocabulary`."""

    def __init__(
        self, columns: Sequence[Integers], are_symbols: Sequence[bool], vocabulary: Sequence[str]
    ) -> None:
        self.columns, self.are_symbols, self.vocabulary = columns, are_symbols, vocabulary

    def shares_columns_with(self, other: Rows) -> bool:
        return list(map(id, self.columns)) == list(map(id, other.columns))

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, place: Any) -> Any:
        """A row; or the rows that a slice or an array picks."""
        if not isinstance(place, slice | np.ndarray):
            cells = zip(self.columns, self.are_symbols, strict=True)
            return tuple(self.vocabulary[x[place]] if word else int(x[place]) for x, word in cells)
        return Rows([column[place] for column in self.columns], self.are_symbols, self.vocabulary)

    def as_lists(self) -> list[list[Any]]:
        """By column."""
        words = np.array(self.vocabulary, object)
        return [
            (words[column] if is_symbol else column).tolist()
            for column, is_symbol in zip(self.columns, self.are_symbols, strict=True)
        ]

    def __iter__(self) -> Iterator[tuple[Value, ...]]:
        return zip(*self.as_lists(), strict=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
