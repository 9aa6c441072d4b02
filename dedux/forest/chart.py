"""One input's chart, kept for questions."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from dedux.errors import OptionError
from dedux.facts import fact_weights, source_number
from dedux.forest.forest import Forest, Meaning
from dedux.forest.labels import Floats, Integers, address
from dedux.formats.inputs import Encoded
from dedux.options import RunOptions
from dedux.patterns import read_patterns
from dedux.results import Answer, Result
from dedux.runtime.library import Pointer
from dedux.runtime.oversight import Allowance
from dedux.runtime.store import Store
from dedux.runtime.tasks import Use
from dedux.runtime.workspace import Workspace
from dedux.semirings import Reading
lazy from dedux.display.notebook import chart_html
lazy from dedux.runtime.runner import Runner
lazy from dedux.runtime.snapshot import Snapshot

_USE = np.dtype([("place", np.int64), ("count", np.float64)])  # a DxUse


class Chart:
    """Made by `Model.chart`. Its `forest` answers the questions that need no model."""

    def __init__(
        self,
        runner: Runner,
        snapshot: Snapshot,
        workspace: Workspace,
        given: Encoded,
        result: Result,
    ) -> None:
        self.runner, self.workspace, self.given, self.result = runner, workspace, given, result
        self.snapshot, self.interface = snapshot, runner.engine.interface

    def __repr__(self) -> str:
        return (
            f"<dedux.Chart: value {self.value}, {self.result.items} "
            f"items{'' if self.exact else ', pruned'}>"
        )

    def _repr_html_(self) -> str:
        return str(chart_html(self))

    @property
    def value(self) -> Any:
        """The goal's, as `run` gives it."""
        return self.result.value

    @property
    def exact(self) -> bool:
        """False after pruning. Every answer then describes the derivations that were built."""
        return self.result.exact

    @cached_property
    def _whole(self) -> Chart:
        """A kernel gives values and counts without any edges. Other questions need a second run."""
        return self._run(self.given, self.runner.options, Use.FOREST)

    @property
    def whole(self) -> Chart:
        """This chart, with every item in its tables."""
        return self._whole if self.runner.method.counts else self

    @cached_property
    def forest(self) -> Forest:
        if self.runner.method.counts:
            return self._whole.forest
        return self._as_forest(self.workspace.call(self.workspace.core.c.dx_chart_graph))

    def _as_forest(self, graph: Pointer) -> Forest:
        semiring, params = self.runner.semiring, self.runner.engine.loaded.params
        meaning = Meaning(
            not semiring.selective, semiring.reading is Reading.COSTS, self.exact, params
        )
        return Forest(self.workspace, graph, meaning)

    def item_limit(self, more: int) -> int:
        """A `max_items` that leaves room for this many, besides the model's own facts."""
        store, sources = self.workspace.data, range(len(self.interface.sources))
        facts: int = sum(store.core.c.dx_store_fact_count(store.pointer, x) for x in sources)
        return min(2 * facts + more, self.runner.options.max_items)

    def rerun(self, use: Use, given: Encoded | None = None, /, **options: Any) -> Chart:
        """The chart of another input, or of this one without any reference, under other options.
        With `Use.QUERY` there is no language model."""
        chosen = RunOptions(**self.runner.options.limits | options)
        given = given or replace(self.given, wire=self.given.wire[: self.given.facts_size])
        return self._run(given, chosen, use)

    def _run(self, given: Encoded, options: RunOptions, use: Use) -> Chart:
        runner = self.snapshot.runner(options, use)
        with Allowance(options.max_seconds, options.max_memory):
            return runner.chart(given, self.snapshot)

    @property
    def is_searched(self) -> bool:
        """Whether a scorer or a constraint came between its items and its forest."""
        has_scorer = self.snapshot.loaded.scorers or self.interface.always_searches
        scores = self.runner.semiring.has_scores
        return scores and bool(has_scorer or self.runner.options.constrained)

    def forest_over(self, relations: Collection[str]) -> Forest:
        """At least the best proof of every item of these relations, even if the goal does not use
        it, with no scorer or constraint. The root only passes them on."""
        costs = self.runner.semiring.reading is Reading.COSTS
        options = {"semiring": "tropical" if costs else "viterbi", "show_tree": True}
        # Without its search, a relation in stacks may have exponentially many items.
        plain = (
            self
            if self.is_searched
            else self.rerun(Use.QUERY, query=", ".join(relations), **options)
        )
        space = plain.workspace
        numbers = [
            number
            for number, relation in enumerate(space.relations)
            if relation.name in relations and relation.answers_queries
        ]
        return plain._as_forest(space.call(space.core.c.dx_chart_graph_over, numbers, len(numbers)))

    def query(self, pattern: str, marginals: bool = True) -> list[Answer]:
        """Every item that matches, whether or not the goal needs it."""
        if self.runner.method.counts:
            return self._whole.query(pattern, marginals)
        patterns = read_patterns(pattern, self.interface.arities, self.runner.engine.loaded.params)
        answers = self.runner.answers(self.workspace, self.given, self.snapshot, patterns)
        used = (
            {answer.item: answer for answer in self.forest.answers(patterns)} if marginals else {}
        )
        for answer in answers if marginals else ():
            found = used.get(answer.item) or Answer(
                answer.item, None, self.forest.meaning.report(-np.inf), 0.0
            )
            answer.outside, answer.marginal = found.outside, found.marginal
        return answers

    def counts(self, relation: str) -> Floats:
        """How often each fact is expected to be used: in the shape of the array that gave the
        facts, or else in their order. Under `viterbi` or `tropical`, its uses in the best
        derivation."""
        number = source_number(self.interface, relation)
        own, store, dense = self._origin(number)
        listed = store.core.c.dx_store_fact_count(store.pointer, number)
        if dense is not None and listed:
            raise OptionError(
                f"`{relation}` has an array and facts in the spec too, so its counts have "
                "no one shape"
            )
        size = listed if dense is None else dense.size
        counts = self._kernel_counts(number, own, size)
        if counts is None:
            counts = np.bincount(*self._forest_uses(number, own), size).astype(np.float64)
            counts[(counts > 1) & (counts < 1 + 1e-9)] = 1
        return counts if dense is None else counts.reshape(dense.shape)

    def gradient(self, relation: str, log: bool = True) -> Floats:
        """Of `value`, for the natural log of each fact's weight, or with log=False for the weight.

        Under `tropical` it is for each listed fact's cost. A fact of weight zero is absent, and
        its gradient is zero.
        """
        self._require_direct(relation)
        counts, number = self.counts(relation), source_number(self.interface, relation)
        _, store, dense = self._origin(number)
        if self.runner.semiring.reading is Reading.COSTS:
            return counts if dense is None else 0.0 - counts
        if log:
            return counts
        with np.errstate(over="ignore", divide="ignore"):
            weights = (
                np.nan_to_num(fact_weights(store, number), nan=1)
                if dense is None
                else np.exp(dense)
            )
            result: Floats = np.divide(
                counts, weights, out=np.zeros_like(counts), where=counts != 0
            )
        return result

    def weight_gradient(self) -> dict[str, float]:
        """Of `value`, for each feature's weight."""
        for relation in self.interface.read_through_values:
            self._require_direct(relation)
        meaning = self.forest.meaning
        return {
            name: meaning.report(total)
            for name, total in self.forest.expectations(meaning.sums).items()
        }

    def fact_uses(self, source: int) -> tuple[Integers, Floats]:
        """The places of the model's facts of a source that are used, and how often. A place may
        repeat."""
        if self._origin(source)[0]:
            return self._forest_uses(source, False)
        if not (dense := self.runner.engine.loaded.arrays.get(source)):
            return self._kernel_uses(source) or self._forest_uses(source, False)
        if (counts := self._kernel_counts(source, False, dense.array.size)) is None:
            return self._forest_uses(source, False)
        places = np.flatnonzero(counts)
        return places, counts[places]

    def _kernel_table(self, source: int) -> int | None:
        counted = self.runner.engine.compiled.counted
        return counted.get(source) if self.runner.method.counts else None

    def _kernel_uses(self, source: int) -> tuple[Integers, Floats] | None:
        if (table := self._kernel_table(source)) is None:
            return None
        space, ffi = self.workspace, self.workspace.core.ffi
        first = ffi.new("DxUse **")
        with space.lock:
            if (count := space.core.c.dx_kernel_uses(space.chart, table, first)) < 0:
                return None
            uses = np.frombuffer(ffi.buffer(first[0], count * _USE.itemsize)[:], _USE)
        return uses["place"], uses["count"]

    def _kernel_counts(self, source: int, given_by_input: bool, size: int) -> Floats | None:
        if (table := self._kernel_table(source)) is None:
            return None
        counts, space = np.zeros(size), self.workspace
        with space.lock:
            done = space.core.c.dx_kernel_counts(
                space.chart,
                table,
                given_by_input,
                address(counts),
                size,
            )
        return counts if done else None

    def _forest_uses(self, source: int, given_by_input: bool) -> tuple[Integers, Floats]:
        sources, places = self.fact_edges
        chosen = sources == 2 * source + given_by_input
        return places[chosen], self.forest.posteriors().edge_counts[chosen]

    @cached_property
    def fact_edges(self) -> tuple[Integers, Integers]:
        """See dx_graph_facts."""
        graph = self.forest.graph
        sources, places = np.empty(graph.edge_count, np.int32), np.empty(graph.edge_count, np.int64)
        space = self.forest.workspace
        space.core.c.dx_graph_facts(space.chart, graph, address(sources), address(places))
        return sources, places

    def _origin(self, source: int) -> tuple[bool, Store, Floats | None]:
        """Whether the input gave the facts, the store that holds them, and their array if any."""
        store = self.workspace.store
        own = source in self.given.arrays or bool(
            store.core.c.dx_store_fact_count(store.pointer, source)
        )
        dense = (self.given.arrays if own else self.runner.engine.loaded.arrays).get(source)
        return own, store if own else self.workspace.data, dense.array if dense else None

    def _require_direct(self, relation: str) -> None:
        if place := self.interface.read_through_values.get(relation):
            raise OptionError(
                f"no gradient is computed through `value`, and the one at {place} turns "
                f"`{relation}` "
                "into a weight; `counts` and `expectations` treat that value as a constant"
            )
