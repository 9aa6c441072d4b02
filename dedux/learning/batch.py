"""Runs a tied spec's loop nests on a chunk of a corpus, in one call to C."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dedux.errors import InputError
from dedux.facts import FactTable, source_number
from dedux.forest.labels import Floats, Integers, address
from dedux.formats.arrays import as_dense
from dedux.formats.inputs import Encoded, InputEncoder
from dedux.learning.corpus import Chunk, Corpus
from dedux.learning.grounding import Untieable
from dedux.runtime.arguments import resolve_arguments
from dedux.runtime.engine import Running
from dedux.runtime.library import Pointer, core
from dedux.runtime.loading import load_data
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


class Batch:
    """`tables` has the facts that are not tied."""

    def __init__(
        self,
        spec: Spec,
        corpus: Corpus,
        tables: Mapping[str, FactTable],
        settings: Mapping[str, Any],
        mirrored: bool,
    ) -> None:
        self.interface, self.corpus = spec.interface, corpus
        self.sides = list(range(len(corpus.words)))[:: -1 if mirrored else 1]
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
        self.encoder = InputEncoder(self.interface, ())
        self._wires: dict[int, tuple[bytes, Integers]] = {}
        self._idle: list[Pointer] = []

    def table_of(self, relation: str) -> int:
        table = self.runner.engine.compiled.counted.get(source_number(self.interface, relation))
        if table is None:
            raise Untieable
        return table

    def run(
        self, chunk: Chunk, arrays: Mapping[str, TiedArray], counts: Mapping[str, Floats]
    ) -> Floats:
        """Adds to `counts`, by cell or by fact, and returns each input's log weight."""
        c = core().c
        relations: list[dict[str, Any]] = []
        for name in dict.fromkeys((*arrays, *counts)):
            given = vars(arrays[name]) if name in arrays else {}
            given = given | ({"counts": counts[name]} if name in counts else {})
            relations.append({field: address(array) for field, array in given.items()})
            relations[-1]["relation"] = self.table_of(name)
        if chunk.number not in self._wires:
            self._wires[chunk.number] = self._encode(chunk)
        wire, spans = self._wires[chunk.number]
        values, chart = np.empty(len(chunk.inputs)), self._chart()
        c.dx_kernel_batch(
            chart, len(values), wire, address(spans), relations, len(relations), address(values)
        )
        self._idle.append(chart)
        for place in np.flatnonzero(np.isnan(values)).tolist():
            alone = Encoded(wire[slice(*spans[place])])
            try:
                values[place] = self._run_alone(alone, place, arrays, counts)
            except InputError as error:
                raise InputError(f"input {chunk.inputs[place] + 1}: {error}") from None
        return values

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
        chart = runner.chart(given, self.snapshot, Running())
        for name, total in counts.items():
            if name in cells:
                total[cells[name]] += chart.counts(name)
            else:
                np.add.at(total, *chart.fact_uses(source_number(self.interface, name)))
        return -np.inf if chart.value is None else float(chart.value)

    def _encode(self, chunk: Chunk) -> tuple[bytes, Integers]:
        """The facts that are left to give: the lengths and, if some rule still reads them,
        words."""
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
        return self.encoder.encode(sides if len(sides) > 1 else sides[0], self.runner.options).wire
