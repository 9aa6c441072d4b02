"""The E-step: expected counts over many inputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dedux.errors import OptionError
from dedux.facts import FactTable, source_number
from dedux.forest.chart import Chart
from dedux.forest.labels import Floats
from dedux.model import Model
from dedux.options import as_list
from dedux.semirings import Reading
from dedux.values import UNSEEN, Term, Value


@dataclass
class Counts:
    """`counts[r]` goes with `tables[r]`, which ends with the unlisted facts that were used."""

    log_likelihood: float = 0.0
    tables: dict[str, FactTable] = field(default_factory=dict)
    counts: dict[str, Floats] = field(default_factory=dict)
    inputs: int = 0
    underivable: int = 0  # inputs with no derivation, which count for nothing
    exact: bool = True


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
    **options: Any,
) -> Counts:
    """How often each of the model's facts of these relations is used, summed over the inputs."""
    interface, relations = model.interface, as_list("relations", relations)
    require_model_facts(model, relations)
    numbers = [source_number(interface, name) for name in relations]
    defaults = {
        name: setting.resolve(model.params)
        for name, setting in interface.default_facts.items()
        if name in relations
    }
    total = Counts(tables={name: model.facts(name) for name in relations})
    total.counts = {name: np.zeros(len(table)) for name, table in total.tables.items()}
    unseen: dict[str, dict[tuple[Value, ...], float]] = {name: {} for name in defaults}

    def count(chart: Chart) -> tuple[Any, bool, list[Any], dict[Value, float]]:
        if chart.runner.semiring.reading is not Reading.POTENTIALS:
            raise OptionError("expected counts need weights that are potentials, not costs")
        used = [chart.fact_uses(number) for number in numbers]
        return chart.value, chart.exact, used, chart.forest.term_expectations() if defaults else {}

    for value, exact, used, features in model.map_charts(count, inputs, threads, **options):
        total.inputs += 1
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
