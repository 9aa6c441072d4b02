"""A spec's E-step over one corpus, with its facts' weights kept in arrays between iterations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dedux.errors import LimitError, SpecError
from dedux.facts import FactTable, source_number
from dedux.forest.labels import Floats, Integers
from dedux.learning.batch import Batch, ChunkEncoder, Share
from dedux.learning.corpus import Chunk, Corpus
from dedux.learning.grounding import LARGEST, Cells, Untieable
from dedux.learning.lookups import array_name
from dedux.learning.rows import Numbering, Rows
from dedux.learning.totals import Counts
from dedux.learning.tying import Tying, tie
from dedux.runtime import cache as disk
from dedux.runtime.spreading import Scheduler, spread
from dedux.spec import Spec
from dedux.values import Scalar, Type
lazy from dedux.syntax.modules import parse_with_modules


@dataclass(frozen=True)
class Uses:
    """What one chunk makes of the facts."""

    values: Floats  # each input's log weight
    counts: dict[str, Floats]  # of the tied arrays' cells, and of the facts that are not tied
    refused: dict[int, str]  # why each input that is past a limit is, by its number


@dataclass(frozen=True)
class Step:
    """What one model needs for any chunk."""

    batch: Batch
    weights: dict[str, Floats]  # for each tied array, by its name in the tied spec
    counted: dict[str, int | None]  # how many facts each relation has; None for a tied array
    may_refuse: bool  # otherwise an input that is past a limit is an error

    def __call__(self, chunk: Chunk, share: Share) -> Uses:
        counts = {
            name: np.zeros(len(share.cells[name][0]) if size is None else size)
            for name, size in self.counted.items()
        }
        values, errors = self.batch.run(share, self.weights, counts)
        for place, error in errors.items():
            if not (self.may_refuse and isinstance(error, LimitError)):
                raise type(error)(f"input {chunk.inputs[place] + 1}: {error}")
        return Uses(values, counts, {int(chunk.inputs[x]): str(errors[x]) for x in errors})


class TiedRelation:
    """Its table has the listed facts and then, if it has a default, all that the corpus can use."""

    def __init__(self, cells: Cells, corpus: Corpus, table: FactTable, default: float | None):
        self.cells = cells
        symbols = [kind is Type.SYMBOL for kind in table.source.types]
        rows = Rows(cells.columns, symbols, corpus.vocabulary)
        self._places: Integers | None = None  # in the table, of the grounding's facts
        listed = len(table)
        if not listed and default is not None:
            table = FactTable(table.source, rows, np.full(len(rows), default), [{}] * len(rows))
        elif not (isinstance(table.rows, Rows) and table.rows.shares_columns_with(rows)):
            self._places = _find(rows, table, corpus)
            unlisted = np.flatnonzero(self._places < 0)
            if default is not None:
                self._places[unlisted] = len(table) + np.arange(len(unlisted))
                table = table.with_rows(list(rows[unlisted]), default)
        self.reweigh(table)
        self.listed = listed

    def reweigh(self, table: FactTable) -> None:
        """`table` must have the same rows as before."""
        weights = table.weights
        if np.isnan(weights.max(initial=0)):
            weights = np.where(np.isnan(weights), 1, weights)
        if weights.min(initial=0) < 0 or weights.max(initial=0) == np.inf:
            raise Untieable
        self.table, self.listed = table, len(table)
        self.weights = weights if self._places is None else np.append(weights, 0)[self._places]

    def by_row(self, counts: Floats) -> Floats:
        """From the grounding's order to the table's."""
        if self._places is None:
            return counts
        found = np.zeros(len(self.table) + 1)
        found[self._places] = counts
        return found[:-1]


def _find(rows: Rows, table: FactTable, corpus: Corpus) -> Integers:
    """Each row's place in the table, or -1."""
    listed = [
        [corpus.number(x) if isinstance(x, str) else x for x in column]
        for column in zip(*table.rows, strict=True)
    ]
    matrix = np.array(listed, np.int64).T.reshape(len(table), len(rows.columns))
    numbering = Numbering(len(rows.columns))
    numbering(matrix)
    if numbering.count < len(table) or any(table.features) or abs(matrix).max(initial=0) > LARGEST:
        raise Untieable
    places = numbering(np.stack(rows.columns, axis=1))
    return np.where(places < len(table), places, -1)


def tying_of(spec: Spec) -> Tying:
    """Raises Untieable if there is none."""
    tying = disk.recall(key := f"tying-{spec.key}")
    if tying is None:
        disk.remember(key, tying := tie(parse_with_modules(spec.source).statements) or False)
    if not isinstance(tying, Tying):
        raise Untieable
    return tying


class TiedModel:
    """Raises Untieable for a spec or facts that must run as they are written.

    A relation that `tables` leaves out has no facts. `settings` are as for `Spec.load`.
    """

    def __init__(
        self,
        spec: Spec,
        corpus: Corpus,
        relations: Sequence[str],
        tables: Mapping[str, FactTable],
        settings: Mapping[str, Any],
        mirrored: bool = False,
    ) -> None:
        interface, tying = spec.interface, tying_of(spec)
        self.corpus, self.relations, self.lookups = corpus, relations, tying.lookups
        params: dict[str, Scalar] = {
            p.name: settings.get(p.name, p.default) for p in interface.params
        }
        defaults = {name: float(x.resolve(params)) for name, x in interface.default_facts.items()}
        given = {
            d.name: tables.get(d.name)
            or FactTable(interface.sources[source_number(interface, d.name)], [], np.empty(0), [])
            for d in interface.declarations
            if d.reader == "facts"
        }
        tied = dict.fromkeys(lookup.relation for lookup in self.lookups)
        self._untied = {name: table for name, table in given.items() if name not in tied}
        counted = [name for name in relations if name not in tied]
        if any(name in defaults or name not in given for name in counted):
            raise Untieable
        self.settings, rest = dict(settings), _tied_spec(spec, tying, params)
        self._new_batch = partial(Batch, rest, self._untied, self.settings)
        self._encode = ChunkEncoder(rest.interface, corpus, mirrored)
        self._batch = self._new_batch()
        for name in (*map(array_name, range(len(self.lookups))), *counted):
            self._batch.table_of(name)
        self.tied: dict[str, TiedRelation] = {}
        for name in tied:
            cells = Cells(corpus, [x for x in self.lookups if x.relation == name], params, mirrored)
            self.tied[name] = TiedRelation(cells, corpus, given[name], defaults.get(name))

    @property
    def tables(self) -> dict[str, FactTable]:
        return self._untied | {name: relation.table for name, relation in self.tied.items()}

    def reweigh(self, tables: Mapping[str, FactTable], **params: float) -> None:
        """Each table must keep its rows. A param must be one that only goes into weights."""
        self.settings.update(params)
        for name, table in tables.items():
            if name in self.tied:
                self.tied[name].reweigh(table)
            else:
                self._untied[name] = table
        if params or tables.keys() - self.tied.keys():
            self._batch = self._new_batch()

    def arrays_of(self, relation: str) -> list[str]:
        return [array_name(i) for i, x in enumerate(self.lookups) if x.relation == relation]

    def step(self, relations: Sequence[str] | None = None, may_refuse: bool = False) -> Step:
        """By default it counts all the model's `relations`."""
        weights = {
            x: tied.weights for name, tied in self.tied.items() for x in self.arrays_of(name)
        }
        counted: dict[str, int | None] = {}
        for name in self.relations if relations is None else relations:
            is_tied = name in self.tied
            counted |= (
                dict.fromkeys(self.arrays_of(name)) if is_tied else {name: len(self._untied[name])}
            )
        return Step(self._batch, weights, counted, may_refuse)

    def share(self, chunk: Chunk) -> Share:
        cells = {
            array: (tied.cells.grounding.facts(number, chunk), tied.cells.places(number, chunk))
            for name, tied in self.tied.items()
            for number, array in enumerate(self.arrays_of(name))
        }
        return Share(*self._encode(chunk), cells)

    def counts(
        self, threads: int | None = None, scheduler: Scheduler = None, may_refuse: bool = False
    ) -> Counts:
        tally, step = Tally(self), self.step(may_refuse=may_refuse)
        for chunk, uses in map_chunks(step, [self], threads, scheduler):
            tally.add(chunk, uses)
        return tally.counts()


def _tied_spec(spec: Spec, tying: Tying, params: Mapping[str, Scalar]) -> Spec:
    try:
        rest = Spec(source := replace(spec.source, text=tying.text))
    except SpecError:
        raise Untieable from None
    widened = [p.name for p in rest.interface.params if type(params[p.name]) is not type(p.default)]
    return Spec(source, frozenset(widened)) if widened else rest


class Tally:
    """Sums chunks' uses, in the order in which they are added."""

    def __init__(self, model: TiedModel) -> None:
        self.model, self._total = model, Counts()
        sizes = {name: len(table) for name, table in model.tables.items()}
        sizes |= {name: len(relation.weights) for name, relation in model.tied.items()}
        self.sums = {name: np.zeros(sizes[name]) for name in model.relations}

    def add(self, chunk: Chunk, uses: Uses, without: Iterable[str] = ()) -> None:
        derived = uses.values > -np.inf
        self._total.inputs += len(derived)
        self._total.underivable += int((~derived).sum()) - len(uses.refused)
        self._total.refused |= uses.refused
        self._total.log_likelihood += float(uses.values[derived].sum())
        for name in self.sums.keys() - without:
            if name not in self.model.tied:
                self.sums[name] += uses.counts[name]
            for number, array in enumerate(self.model.arrays_of(name)):
                facts = self.model.tied[name].cells.grounding.facts(number, chunk)
                np.add.at(self.sums[name], facts, uses.counts[array])

    def counts(self) -> Counts:
        tied, tables = self.model.tied, self.model.tables
        return replace(
            self._total,
            tables={name: tables[name] for name in self.sums},
            counts={k: tied[k].by_row(x) if k in tied else x for k, x in self.sums.items()},
        )


def map_chunks[Outcome](
    function: Callable[..., Outcome],
    models: Sequence[TiedModel],
    threads: int | None,
    scheduler: Scheduler,
) -> Iterator[tuple[Chunk, Outcome]]:
    """`function` gets each chunk, and each model's share of it. The work goes only a little ahead,
    since each outcome is large."""
    chunks = models[0].corpus.chunks
    shares = ((chunk, *(model.share(chunk) for model in models)) for chunk in chunks)
    outcomes = spread(partial(_apply, function), shares, threads, scheduler, read_ahead=3)
    with closing(outcomes):
        yield from zip(chunks, outcomes, strict=True)


def _apply[Outcome](function: Callable[..., Outcome], arguments: tuple[Any, ...]) -> Outcome:
    return function(*arguments)
