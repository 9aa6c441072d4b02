"""Which fact each cell of a relation's tied arrays stands for, over a whole corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import prod
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock
from typing import Any
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from dedux.errors import DeduxError
from dedux.forest.labels import Integers
from dedux.learning.corpus import Chunk, Corpus, Run
from dedux.learning.lookups import Axis, Formula, Lookup
from dedux.learning.rows import Numbering
from dedux.values import Scalar

BYTES_IN_MEMORY = 1 << 28  # a larger corpus keeps its cells' facts in a temporary file
LARGEST = 2**31 - 1

_OPERATORS: dict[Any, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.mod,
    "neg": np.negative,
    "abs": np.abs,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}


class Untieable(Exception):
    """The lookups do not fit this corpus or these facts, so the spec must run as it is written."""


@dataclass(frozen=True)
class Layout:
    """A lookup in the corpus's own terms: its sides are the corpus's, and come in their order."""

    axes: tuple[Axis, ...]
    args: tuple[Formula, ...]

    @property
    def reads_words(self) -> bool:
        return any(isinstance(arg, tuple) and arg[0] == "word" for arg in self.args)


class Grounding:
    """Inputs of the same lengths share an array, unless its arguments are words."""

    def __init__(self, corpus: Corpus, layouts: Sequence[Layout]) -> None:
        self.corpus, self.layouts = corpus, layouts
        self._file, self._lock = SpooledTemporaryFile(BYTES_IN_MEMORY), Lock()  # noqa: SIM115
        finalize(self, self._file.close)
        self._spans: dict[tuple[int, int], tuple[int, int]] = {}
        self._places: dict[tuple[int, int], Integers] = {}
        numbering = Numbering(len(layouts[0].args))
        for number, layout in enumerate(layouts):
            for chunk in corpus.chunks:
                rows, self._places[number, chunk.number] = self._cells(layout, chunk)
                self._spans[number, chunk.number] = self._keep(numbering(rows))
        self.columns = [column.copy() for column in numbering.rows.T]

    def _keep(self, facts: NDArray[np.int32]) -> tuple[int, int]:
        try:
            span = self._file.tell(), self._file.write(facts.data)
            self._file.flush()
        except OSError as error:
            raise DeduxError(
                f"cannot write a temporary file in {gettempdir()}: {error.strerror}; "
                "set TMPDIR to a folder with more room"
            ) from None
        return span

    def facts(self, layout: int, chunk: Chunk) -> NDArray[np.int32]:
        start, size = self._spans[layout, chunk.number]
        with self._lock:
            self._file.seek(start)
            return np.frombuffer(self._file.read(size), np.int32)

    def places(self, layout: int, chunk: Chunk) -> Integers:
        """For each input: its first cell, each axis's size, and each axis's stride."""
        return self._places[layout, chunk.number]

    def _cells(self, layout: Layout, chunk: Chunk) -> tuple[Integers, Integers]:
        sides = sorted(set(_sides(*layout.args, *(axis.size for axis in layout.axes))))
        blocks, places, total = [], [], 0
        shared: dict[tuple[int, ...], int] = {}
        for run in chunk.runs:
            shape = [max(int(self._value(axis.size, layout, run)), 0) for axis in layout.axes]
            key, size = tuple(run.lengths[side] for side in sides), prod(shape)
            copies = len(run.inputs) if layout.reads_words else int(key not in shared)
            block = np.empty((copies, *shape, len(layout.args)), np.int32)
            for column, arg in enumerate(layout.args if block.size else ()):
                block[..., column] = self._value(arg, layout, run, shape)
            blocks.append(block.reshape(-1, len(layout.args)))
            strides = [prod(shape[axis + 1 :]) for axis in range(len(shape))]
            own = np.tile([shared.setdefault(key, total), *shape, *strides], (len(run.inputs), 1))
            if layout.reads_words:
                own[:, 0] = total + size * np.arange(copies)
            places.append(own)
            total += size * copies
        return np.concatenate(blocks), np.concatenate(places)

    def _value(self, formula: Any, layout: Layout, run: Run, shape: Sequence[int] = ()) -> Any:
        """A number, or an array that broadcasts over the run's inputs and then the axes."""
        match formula:
            case int():
                return formula
            case ("length", side):
                return run.lengths[side]
            case ("axis" | "word" as kind, axis):
                along = [-1, *(size if i == axis else 1 for i, size in enumerate(shape))]
                side = layout.axes[axis].side
                if kind == "word" and side is not None:
                    return self.corpus.matrix(side, run).reshape(along)
                return np.arange(shape[axis]).reshape(along)
        operator, *operands = formula
        values = [self._value(operand, layout, run, shape) for operand in operands]
        if operator in ("//", "%") and not np.all(values[1]):
            raise Untieable  # whether that is an error depends on the rest of the rule
        if np.abs(result := _OPERATORS[operator](*values)).max() > LARGEST:
            raise Untieable
        return result


def _sides(*formulas: Any) -> Iterator[int]:
    for formula in formulas:
        if isinstance(formula, tuple):
            yield from formula[1:] if formula[0] == "length" else _sides(*formula[1:])


class Cells:
    """One model's view of a relation's grounding. `mirrored` swaps the corpus's two sides.

    A model and its mirror image share the grounding if they look up the same words, so the same
    cell has the same place in both.
    """

    def __init__(
        self,
        corpus: Corpus,
        lookups: Sequence[Lookup],
        params: Mapping[str, Scalar],
        mirrored: bool,
    ) -> None:
        self._orders, layouts = zip(
            *(_in_corpus_terms(lookup, corpus, params, mirrored) for lookup in lookups), strict=True
        )
        columns = list(zip(*(layout.args for layout in layouts), strict=True))
        order = sorted(range(len(columns)), key=lambda column: repr(columns[column]))
        key = tuple(Layout(x.axes, tuple(x.args[column] for column in order)) for x in layouts)
        if key not in corpus.groundings:
            corpus.groundings[key] = Grounding(corpus, key)
        self.grounding: Grounding = corpus.groundings[key]
        self.columns = [self.grounding.columns[order.index(c)] for c in range(len(columns))]

    def places(self, lookup: int, chunk: Chunk) -> Integers:
        """As `Grounding.places`, in the order of the lookup's own axes."""
        picks = _picks(self._orders[lookup])
        return np.ascontiguousarray(self.grounding.places(lookup, chunk)[:, picks], np.int64)


@cache
def _picks(order: tuple[int, ...]) -> list[int]:
    return [0, *(1 + axis for axis in order), *(1 + len(order) + axis for axis in order)]


def _in_corpus_terms(
    lookup: Lookup, corpus: Corpus, params: Mapping[str, Scalar], mirrored: bool
) -> tuple[tuple[int, ...], Layout]:
    """Also the new place of each axis."""
    sides = [None if axis.side is None else axis.side ^ mirrored for axis in lookup.axes]
    order = sorted(range(len(sides)), key=lambda axis: sides[axis] or 0)

    def convert(formula: Any) -> Formula:
        match formula:
            case ("param", name):
                value = params[name]
                return convert(("symbol", value) if isinstance(value, str) else value)
            case ("symbol", text):
                return corpus.number(text)
            case ("length", side):
                return ("length", side ^ mirrored)
            case ("axis" | "word" as kind, axis):
                return (kind, order.index(axis))
            case (operator, *operands):
                return (operator, *map(convert, operands))
            case int() if abs(formula) <= LARGEST:
                return formula
        raise Untieable

    axes = tuple(Axis(convert(lookup.axes[axis].size), sides[axis]) for axis in order)
    places = tuple(map(order.index, range(len(order))))
    return places, Layout(axes, tuple(map(convert, lookup.args)))
