"""A relation's facts as arrays, to read, change and write."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dedux.errors import OptionError, suggest
from dedux.formats.files import writing
from dedux.formats.rows import Columns
from dedux.interface import Interface, Source
from dedux.runtime.loading import Loaded
from dedux.runtime.store import Store
from dedux.runtime.wire import to_bytes
from dedux.values import Type, Value, show_value


@dataclass(frozen=True)
class FactTable:
    """Give it to `Model.update`, perhaps after `with_weights`. A weight that is missing is NaN."""

    source: Source
    rows: Sequence[tuple[Value, ...]]
    weights: NDArray[np.float64]
    features: Sequence[dict[str, float]]
    shape: tuple[int, ...] | None = None  # if the relation was given as an array

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for row, weight, features in zip(
            self.rows, self.weights.tolist(), self.features, strict=True
        ):
            yield (*row, None if math.isnan(weight) else weight, features)

    def with_weights(self, weights: ArrayLike) -> FactTable:
        array = as_floats(weights, "expected numbers as the weights").ravel()
        if len(array) != len(self):
            raise OptionError(
                f"`{self.source.relation}` has {len(self)} facts, but {len(array)} weights "
                "were given"
            )
        return replace(self, weights=array)

    def with_rows(self, rows: list[tuple[Value, ...]], weight: float) -> FactTable:
        """The table with more facts at its end."""
        weights = np.concatenate([self.weights, np.full(len(rows), weight)])
        return (
            FactTable(
                self.source, [*self.rows, *rows], weights, [*self.features, *({} for _ in rows)]
            )
            if rows
            else self
        )

    def select(self, keep: NDArray[np.bool_]) -> FactTable:
        """Only the facts that are marked."""
        rows: Any = self.rows
        rows = rows[keep] if hasattr(rows, "as_lists") else list(compress(rows, keep))
        features = list(compress(self.features, keep.tolist()))
        return FactTable(self.source, rows, self.weights[keep], features)

    def as_data(self) -> Any:
        if self.shape is None:
            return [columns] if (columns := self._columns()) else list(self)
        with np.errstate(divide="ignore"):
            return np.log(self.weights).reshape(self.shape)

    def save(self, path: str | PathLike[str]) -> None:
        """As a facts file, with a header."""
        with writing(Path(path)) as file:
            file.write(to_bytes("\t".join(self.source.columns) + "\n"))
            if columns := self._columns():
                texts = [
                    map({cell: _cell(cell, kind) for cell in set(cells)}.__getitem__, cells)
                    for cells, kind in zip(columns.cells, self.source.types, strict=True)
                ]
                lines = map("\t".join, zip(*texts, map(repr, self.weights.tolist()), strict=True))
                file.write(to_bytes("\n".join(lines) + "\n"))
                return
            for *row, weight, features in self:
                cells = [
                    *map(_cell, row, self.source.types, strict=False),
                    *([] if weight is None else [repr(weight)]),
                ]
                cells += [_feature(name, value) for name, value in features.items()]
                file.write(to_bytes("\t".join(cells) + "\n"))

    def _columns(self) -> Columns | None:
        """Each distinct cell of a plain table need only be looked at once."""
        kinds = set(self.source.types)
        if not (self.rows and kinds and kinds <= {Type.INT, Type.SYMBOL}):
            return None
        if any(self.features) or np.isnan(self.weights).any():
            return None
        rows = self.rows
        cells = rows.as_lists() if hasattr(rows, "as_lists") else zip(*rows, strict=True)
        return Columns(list(cells), self.weights.copy())


def as_floats(given: Any, complaint: str) -> NDArray[np.float64]:
    try:
        return np.array(given, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise OptionError(complaint) from None


def _cell(value: Value, kind: Type) -> str:
    if kind is not Type.SYMBOL or not isinstance(value, str):
        return show_value(value)
    if not value or value != value.strip(" \r") or re.search("[\t\n\0]", value):
        raise OptionError(
            f"a facts file cannot hold the symbol {value!r}; declare its column as `term`"
        )
    return value


def _feature(name: str, value: float) -> str:
    if not re.fullmatch("[^ \t\r\n\0]+", name):
        raise OptionError(f"a facts file cannot hold the feature {name!r}; name it by one word")
    return f"{name}={value!r}"


def source_number(interface: Interface, relation: str) -> int:
    names = [source.relation for source in interface.sources]
    if relation not in names:
        remedy = suggest(str(relation), names, f"these have: {', '.join(names)}")
        raise OptionError(f"`{relation}` has no facts; {remedy}")
    return names.index(relation)


def read_table(loaded: Loaded, interface: Interface, relation: str) -> FactTable:
    number = source_number(interface, relation)
    source = interface.sources[number]
    if dense := loaded.arrays.get(number):
        rows: list[tuple[Value, ...]] = list(np.ndindex(dense.array.shape))
        with np.errstate(over="ignore"):
            weights = np.exp(dense.array).ravel()
        return FactTable(source, rows, weights, [{}] * len(rows), dense.array.shape)
    listed = loaded.store.list_facts(number)
    features = [
        {str(k): v for k, v in zip(pairs[::2], pairs[1::2], strict=True)} for pairs in listed[1::2]
    ]
    return FactTable(source, listed[::2], fact_weights(loaded.store, number), features)


def fact_weights(store: Store, number: int) -> NDArray[np.float64]:
    c = store.core.c
    weights = np.empty(c.dx_store_fact_count(store.pointer, number))
    c.dx_store_get_weights(store.pointer, number, store.core.ffi.from_buffer("double[]", weights))
    return weights
