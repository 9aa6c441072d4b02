"""Runs a tied spec's loop nests on a chunk of a corpus, in one call to C."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dedux.errors import InputError, LimitError
from dedux.facts import FactTable, source_number
from dedux.forest.labels import Floats, Integers, address
from dedux.formats.arrays import as_dense
from dedux.formats.inputs import Encoded, InputEncoder
from dedux.interface import Interface
from dedux.learning.corpus import Chunk, Corpus
from dedux.learning.grounding import LARGEST, Untieable
from dedux.options import RunOptions
from dedux.runtime.arguments import resolve_arguments
from dedux.runtime.library import Pointer, core
from dedux.runtime.loading import load_data
from dedux.runtime.oversight import Allowance
from dedux.runtime.snapshot import Snapshot
from dedux.runtime.tasks import Use
from dedux.runtime.wire import encode_fact
from dedux.semirings import SEMIRINGS
from dedux.spec import Spec
from dedux.variants import Purpose, Variant


@dataclass(frozen=True)
class TiedArray:
    """See `DxBatchRelation`."""

    weights: Floats
    facts: Integers
    places: Integers

    def cells(self, place: int) -> Integers:
        """Those of the chunk's input at this place, in its array's shape."""
        first, *rest = self.places[place].tolist()
        shape, strides = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        cells: Integers = first + np.tensordot(strides, np.indices(shape), 1)
        return cells


@dataclass(frozen=True)
class Share:
    """What one model needs of one chunk, apart from its weights."""

    wire: bytes  # the facts that are not tied; see `dx_kernel_batch`
    spans: Integers
    cells: Mapping[str, tuple[Integers, Integers]]  # for each tied array: its facts and places


class Batch:
    """`tables` has the facts that are not tied."""

    def __init__(
        self, spec: Spec, tables: Mapping[str, FactTable], settings: Mapping[str, Any]
    ) -> None:
        self.interface, self._made_from = spec.interface, (spec, dict(tables), dict(settings))
        declared = self.interface.declarations
        dense = frozenset(d.name for d in declared if d.per_input and d.reader == "facts")
        if not spec.compile(Variant(SEMIRINGS["inside"], Purpose.COUNTS, dense=dense)).has_kernel:
            raise Untieable
        arguments = resolve_arguments(self.interface, {**settings, **tables, "semiring": "inside"})
        loaded = load_data(self.interface, arguments)
        self.snapshot = Snapshot(
            self.interface, lambda variant: spec.compile(replace(variant, dense=dense)), loaded
        )
        self.runner = self.snapshot.runner(arguments.options, Use.COUNTS)
        self._idle: list[Pointer] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, self._made_from

    def table_of(self, relation: str) -> int:
        table = self.runner.engine.compiled.counted.get(source_number(self.interface, relation))
        if table is None:
            raise Untieable
        return table

    def run(
        self, share: Share, weights: Mapping[str, Floats], counts: Mapping[str, Floats]
    ) -> tuple[Floats, dict[int, InputError]]:
        """Fills `counts`, by cell or by fact. Returns each input's log weight, and by their places
        the errors of those that failed, whose weight is then zero."""
        arrays = {name: TiedArray(weights[name], *cells) for name, cells in share.cells.items()}
        values, errors = np.full(len(share.spans), np.nan), dict[int, InputError]()
        try:
            self._run_nests(share, arrays, counts, values)
        except LimitError as error:
            for total in counts.values():
                total.fill(0)
            if len(values) == 1:
                return np.array([-np.inf]), {0: error}
            values.fill(np.nan)  # which finds out whose time it was
        for place in np.flatnonzero(np.isnan(values)).tolist():
            alone = Encoded(share.wire[slice(*share.spans[place])])
            try:
                with self._allowance():
                    values[place] = self._run_alone(alone, place, arrays, counts)
            except InputError as error:
                values[place], errors[place] = -np.inf, type(error)(str(error))
        return values, errors

    def _allowance(self) -> Allowance:
        return Allowance(self.runner.options.max_seconds, self.runner.options.max_memory)

    def _run_nests(
        self,
        share: Share,
        arrays: Mapping[str, TiedArray],
        counts: Mapping[str, Floats],
        values: Floats,
    ) -> None:
        relations: list[dict[str, Any]] = []
        for name in dict.fromkeys((*arrays, *counts)):
            given = vars(arrays[name]) if name in arrays else {}
            given = given | ({"counts": counts[name]} if name in counts else {})
            relations.append({field: address(array) for field, array in given.items()})
            relations[-1]["relation"] = self.table_of(name)
        c, chart, spans = core().c, self._chart(), address(share.spans)
        with self._allowance():
            try:
                c.dx_kernel_batch(
                    chart,
                    len(values),
                    share.wire,
                    spans,
                    relations,
                    len(relations),
                    address(values),
                )
            finally:
                if c.dx_chart_clear(chart):
                    self._idle.append(chart)

    def _chart(self) -> Pointer:
        try:
            return self._idle.pop()
        except IndexError:
            c = core().c
            return core().own(c.dx_chart_new(self.runner.engine.model.chart), c.dx_chart_free)

    def _run_alone(
        self,
        given: Encoded,
        place: int,
        arrays: Mapping[str, TiedArray],
        counts: Mapping[str, Floats],
    ) -> float:
        """On the agenda, where the loop nests declined."""
        cells = {name: array.cells(place) for name, array in arrays.items()}
        for name, array in arrays.items():
            number = source_number(self.interface, name)
            with np.errstate(divide="ignore"):
                logs = np.log(array.weights[array.facts[cells[name]]])
            given.arrays[number] = as_dense(logs, self.interface.sources[number], InputError, False)
        runner = self.snapshot.runner(self.runner.options, Use.FOREST)
        chart = runner.chart(given, self.snapshot)
        found = {
            name: (cells[name], chart.counts(name))
            if name in cells
            else chart.fact_uses(source_number(self.interface, name))
            for name in counts
        }
        for name, total in counts.items():  # only now that nothing can fail
            np.add.at(total, *found[name])
        return -np.inf if chart.value is None else float(chart.value)


class ChunkEncoder:
    """The facts that are left to give: the lengths and, if some rule still reads them, words."""

    def __init__(self, interface: Interface, corpus: Corpus, mirrored: bool) -> None:
        self.corpus, self.encoder = corpus, InputEncoder(interface, ())
        self.sides = list(range(len(corpus.words)))[:: -1 if mirrored else 1]
        self.options = RunOptions(max_input_length=LARGEST)  # the corpus has been vetted
        self._wires: dict[int, tuple[bytes, Integers]] = {}

    def __call__(self, chunk: Chunk) -> tuple[bytes, Integers]:
        if chunk.number not in self._wires:
            self._wires[chunk.number] = self._encode(chunk)
        return self._wires[chunk.number]

    def _encode(self, chunk: Chunk) -> tuple[bytes, Integers]:
        assert self.encoder.line_reader
        *words, lengths = self.encoder.line_reader.sources
        if max(words) < 0:
            wires = [encode_fact(lengths, [r.lengths[s] for s in self.sides]) for r in chunk.runs]
            uses = [len(run.inputs) for run in chunk.runs]
        else:
            wires, uses = list(map(self._encode_words, chunk.inputs)), [1] * len(chunk.inputs)
        ends = np.cumsum([0, *map(len, wires)], dtype=np.int64)
        return b"".join(wires), np.repeat(np.stack([ends[:-1], ends[1:]], axis=1), uses, axis=0)

    def _encode_words(self, number: int) -> bytes:
        sides = [self.corpus.sentence(side, number) for side in self.sides]
        return self.encoder.encode(sides if len(sides) > 1 else sides[0], self.options).wire
