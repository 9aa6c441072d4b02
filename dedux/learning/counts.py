"""The E-step: expected counts over many inputs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from dedux.errors import InputError, LimitError, OptionError
from dedux.facts import FactTable, source_number
from dedux.forest.chart import Chart
from dedux.learning.corpus import Corpus
from dedux.learning.grounding import Untieable
from dedux.learning.tied import TiedModel, tying_of
from dedux.learning.totals import Counts
from dedux.model import Model
from dedux.options import as_list
from dedux.runtime.spreading import Scheduler
from dedux.semirings import Reading
from dedux.values import UNSEEN, Term, Value

BYTES_PER_CELL = 64  # about what it takes to tie a pair of positions to its fact


def require_model_facts(model: Model, relations: Sequence[str]) -> None:
    """Facts that come with each input have no table in which to sum their counts."""
    interface = model.interface
    shared = {source for d in interface.declarations if not d.per_input for source in d.sources}
    own = {source for d in interface.declarations if d.per_input for source in d.sources} - shared
    for name in relations:
        if source_number(interface, name) in own and not len(model.facts(name)):
            raise OptionError(f"`{name}` is given with each input; declare it with `model`")


def expected_counts(
    model: Model,
    inputs: Iterable[Any],
    relations: Sequence[str],
    threads: int | None = None,
    scheduler: Scheduler = None,
    **options: Any,
) -> Counts:
    """How often each of the model's facts of these relations is used, summed over the inputs."""
    return Expectation(model, inputs, relations, threads, options, scheduler).counts()


class Expectation:
    """E-steps over one corpus. Where the spec allows, its words are looked up only once."""

    def __init__(
        self,
        model: Model,
        inputs: Iterable[Any],
        relations: Sequence[str],
        threads: int | None,
        options: Mapping[str, Any],
        scheduler: Scheduler = None,
    ) -> None:
        self.model, self.threads, self.options, self.scheduler = model, threads, options, scheduler
        self.relations = as_list("relations", relations)
        require_model_facts(model, self.relations)
        self.inputs = inputs
        self.tied: TiedModel | None = None
        with suppress(Untieable):
            _require_plain_run(model, options)
            tying_of(model.spec)
            self.inputs = as_list("inputs", inputs)
            self.corpus, self.too_large = _as_corpus(model, self.inputs)
            self._tie({})

    def counts(self) -> Counts:
        if self.tied is None:
            options = {"threads": self.threads, "scheduler": self.scheduler, **self.options}
            return _count_each(self.model, self.inputs, self.relations, options)
        counts = self.tied.counts(self.threads, self.scheduler, may_refuse=True)
        if self.too_large:
            kept = np.delete(np.arange(len(self.corpus) + len(self.too_large)), [*self.too_large])
            counts.refused = {int(kept[n]): why for n, why in counts.refused.items()}
            counts.inputs += len(self.too_large)
        counts.refused = dict(sorted((counts.refused | self.too_large).items()))
        for name in self.tied.tied.keys() & counts.tables.keys():
            used = counts.counts[name] > 0
            used[: self.tied.tied[name].listed] = True
            if not used.all():
                counts.tables[name] = counts.tables[name].select(used)
                counts.counts[name] = counts.counts[name][used]
        return counts

    def follow(self, changes: Mapping[str, Any]) -> None:
        """Call it with what `Model.update` was given."""
        if self.tied is None:
            return
        tables = {name: x for name, x in changes.items() if isinstance(x, FactTable)}
        known = self.tied.tables
        try:
            if all(
                name in tables.keys() & known.keys() and tables[name].rows is known[name].rows
                for name in changes
            ):
                self.tied.reweigh(tables)
            else:
                self._tie(tables)
        except Untieable:
            self.tied = None

    def _tie(self, known: Mapping[str, FactTable]) -> None:
        model = self.model
        declared = (d.name for d in model.interface.declarations if d.reader == "facts")
        tables = {name: known.get(name) or model.facts(name) for name in declared}
        settings = {**model.params, **model.options.limits, "weights": model.weights}
        self.tied = TiedModel(model.spec, self.corpus, self.relations, tables, settings)


def _require_plain_run(model: Model, options: Mapping[str, Any]) -> None:
    own = model.options
    if options or own.constrained or own.skipped_passes or own.show_profile:
        raise Untieable
    if own.chosen_semiring.reading is Reading.COSTS:
        raise Untieable


def _as_corpus(model: Model, inputs: Sequence[Any]) -> tuple[Corpus, dict[int, str]]:
    """Also why each input that is left out is too large. One that is more than words, or is
    malformed, is left for a run of its own."""
    if not all(isinstance(x, str | list | tuple) and "\0" not in x for x in inputs):
        raise Untieable
    kept, refused, options = [], {}, model.options
    for number, given in enumerate(inputs):
        try:
            sides = model.encoder.split_sides(given, options)
        except LimitError as error:
            refused[number] = str(error)
        except InputError:
            raise Untieable from None
        else:
            if prod(map(len, sides)) * BYTES_PER_CELL > options.max_memory << 20:
                refused[number] = (
                    f"more than {options.max_memory} MB of memory is needed; "
                    "raise --max-memory to allow it"
                )
            else:
                kept.append(sides)
    if not kept:
        raise Untieable
    return Corpus.of(kept), refused


def _count_each(
    model: Model, inputs: Iterable[Any], relations: Sequence[str], options: Mapping[str, Any]
) -> Counts:
    interface = model.interface
    numbers = [source_number(interface, name) for name in relations]
    defaults = {
        name: setting.resolve(model.params)
        for name, setting in interface.default_facts.items()
        if name in relations
    }
    total = Counts(tables={name: model.facts(name) for name in relations})
    total.counts = {name: np.zeros(len(table)) for name, table in total.tables.items()}
    unseen: dict[str, dict[tuple[Value, ...], float]] = {name: {} for name in defaults}

    def count(chart: Chart) -> tuple[Any, bool, list[Any], dict[Value, float]] | str:
        if chart.runner.semiring.reading is not Reading.POTENTIALS:
            raise OptionError("expected counts need weights that are potentials, not costs")
        used = [chart.fact_uses(number) for number in numbers]
        return chart.value, chart.exact, used, chart.forest.term_expectations() if defaults else {}

    for number, outcome in enumerate(model.map_charts(count, inputs, past_limit=str, **options)):
        total.inputs += 1
        if isinstance(outcome, str):
            total.refused[number] = outcome
            continue
        value, exact, used, features = outcome
        total.underivable += value is None
        total.log_likelihood += value or 0.0
        total.exact &= exact
        for name, (places, amounts) in zip(relations, used, strict=True):
            np.add.at(total.counts[name], places, amounts)
        for term, amount in features.items():
            match term:
                case Term(functor, (str(name), tuple(args))) if (
                    functor == UNSEEN and name in unseen
                ):
                    unseen[name][args] = unseen[name].get(args, 0.0) + amount
    for name, found in unseen.items():
        total.tables[name] = total.tables[name].with_rows(list(found), float(defaults[name]))
        total.counts[name] = np.concatenate([total.counts[name], list(found.values())])
    return total
