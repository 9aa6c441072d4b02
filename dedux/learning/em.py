"""Expectation maximisation of facts' weights."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dedux.errors import InputError, LimitError, OptionError
from dedux.facts import FactTable
from dedux.forest.labels import Floats, Integers
from dedux.interface import Interface
from dedux.learning.counts import Expectation, require_model_facts
from dedux.learning.rows import Numbering, Rows
from dedux.learning.totals import Counts
from dedux.model import Model
from dedux.options import as_list, require_count, require_number
from dedux.patterns import VARIABLE, read_patterns
from dedux.runtime.spreading import Scheduler
from dedux.values import Term

MStep = Callable[[Counts], Mapping[str, Any]]


@dataclass(frozen=True)
class Normalizer:
    """The usual M-step. Each distribution is a pattern such as `binary(X, _, _), unary(X, _)`,
    whose facts sum to one for each value of its named variables."""

    distributions: list[dict[str, list[int]]]  # for each relation, the columns that are given
    smoothing: float = 0.0

    @staticmethod
    def parse(interface: Interface, patterns: Sequence[str], smoothing: float = 0.0) -> Normalizer:
        distributions, seen = [], set()
        for text in patterns:
            columns, shared = {}, None
            for pattern in read_patterns(text, interface.arities, {}):
                named = sorted(name for name in pattern.variables if not name.startswith("_#"))
                all_variables = pattern.args == tuple(
                    Term(VARIABLE, (i,)) for i in range(len(pattern.args))
                )
                if not all_variables or named != (shared := named if shared is None else shared):
                    raise OptionError(
                        f"in {text!r}, write the same variables for what is given in each "
                        "relation, and `_` for the rest"
                    )
                if pattern.relation in seen:
                    raise OptionError(f"`{pattern.relation}` is normalised twice")
                seen.add(pattern.relation)
                columns[pattern.relation] = [pattern.variables.index(name) for name in named]
            distributions.append(columns)
        if not distributions:
            raise OptionError("EM needs a distribution to normalise, such as 'emit(State, _)'")
        require_number("smoothing", smoothing, 0)
        return Normalizer(distributions, smoothing)

    @property
    def relations(self) -> list[str]:
        return [name for distribution in self.distributions for name in distribution]

    def __call__(self, counts: Counts) -> dict[str, FactTable]:
        amounts = {name: found + self.smoothing for name, found in counts.counts.items()}
        return self.normalize(counts.tables, amounts)

    def normalize(
        self, tables: Mapping[str, FactTable], amounts: Mapping[str, Floats]
    ) -> dict[str, FactTable]:
        """Where a condition has nothing to share out, its weights stay as they are."""
        result = {}
        for distribution in self.distributions:
            groups, size = _groups(tables, distribution)
            totals = np.sum(
                [np.bincount(groups[name], amounts[name], size) for name in distribution],
                axis=0,
            )
            for name, group in groups.items():
                weights = np.divide(
                    amounts[name],
                    totals[group],
                    out=tables[name].weights.copy(),
                    where=totals[group] > 0,
                )
                result[name] = tables[name].with_weights(weights)
        return result


def _groups(
    tables: Mapping[str, FactTable], distribution: Mapping[str, list[int]]
) -> tuple[dict[str, Integers], int]:
    """A number for each fact's condition, and a bound on those numbers."""
    match [(name, tables[name].rows, columns) for name, columns in distribution.items()]:
        case [(name, rows, [])]:
            return {name: np.zeros(len(rows), np.int64)}, 1
        case [(name, Rows() as rows, [column])] if rows.are_symbols[column]:
            return {name: rows.columns[column]}, len(rows.vocabulary)
        case [(name, Rows() as rows, columns)]:
            numbering = Numbering(len(columns))
            return {name: numbering(np.stack([rows.columns[c] for c in columns], 1))}, len(rows)
    numbers: dict[tuple[Any, ...], int] = {}
    groups: dict[str, Integers] = {
        name: np.array(
            [
                numbers.setdefault(tuple(row[c] for c in columns), len(numbers))
                for row in tables[name].rows
            ],
            np.int64,
        )
        for name, columns in distribution.items()
    }
    return groups, len(numbers)


def em(
    model: Model,
    inputs: Iterable[Any],
    normalize: str | Sequence[str],
    iterations: int = 10,
    smoothing: float = 0.0,
    m_step: MStep | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    **options: Any,
) -> Iterator[Counts]:
    """Updates the model in place, once for each count that is drawn from it.

    Each count holds the log likelihood before its update. The weights are normalised first.
    `m_step` replaces the usual one; it returns what `Model.update` is to be given.
    """
    normalizer = Normalizer.parse(
        model.interface, [normalize] if isinstance(normalize, str) else normalize or (), smoothing
    )
    require_count("iterations", iterations)
    corpus = as_list("inputs", inputs)
    require_model_facts(model, normalizer.relations)
    declared = {d.name for d in model.interface.declarations if d.reader == "facts"}
    for name in (name for name in normalizer.relations if name not in declared):
        raise OptionError(f"EM can change only a relation declared as `model {name}(...).`")
    tables = {name: model.facts(name) for name in normalizer.relations}
    for name in (name for name, table in tables.items() if np.isinf(table.weights).any()):
        raise OptionError(f"a weight of `{name}` is too large to normalise; scale them down")
    model.update(
        **normalizer.normalize(
            tables, {name: np.nan_to_num(t.weights, nan=1) for name, t in tables.items()}
        )
    )

    def steps() -> Iterator[Counts]:
        expectation = Expectation(model, corpus, normalizer.relations, threads, options, scheduler)
        for _ in range(iterations):
            counts = expectation.counts()
            if counts.underivable + len(counts.refused) == counts.inputs:
                for number, reason in counts.refused.items():
                    raise LimitError(f"input {number + 1}: {reason}")
                raise InputError(
                    f"none of the {counts.inputs} inputs has a derivation, so there is "
                    "nothing to learn from"
                )
            changes = (m_step or normalizer)(counts)
            if not isinstance(changes, Mapping):
                raise OptionError("`m_step` must return a mapping from relations to their facts")
            model.update(**changes)
            expectation.follow(changes)
            yield counts

    return steps()
