"""A chart in C: calling into it, reading its reports, and explaining its failures."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from threading import RLock
from typing import Any

from dedux.errors import DeduxError, InputError, LimitError
from dedux.interface import RelationInfo, RuleInfo
from dedux.patterns import Pattern
from dedux.results import Item
from dedux.runtime import wire
from dedux.runtime.library import Pointer, core
from dedux.runtime.store import Store


class Workspace:
    """`owners` is whatever the C points into."""

    def __init__(
        self,
        chart: Pointer,
        relations: Sequence[RelationInfo],
        rules: Sequence[RuleInfo],
        data: Store,
    ) -> None:
        self.core, self.chart, self.relations, self.rules, self.data = (
            core(),
            chart,
            relations,
            rules,
            data,
        )
        self.owners: list[object] = []
        self.lock = RLock()
        self.was_interrupted = False

    @cached_property
    def store(self) -> Store:
        return Store(self.core.c.dx_chart_store(self.chart), self.data.sources)

    def call(
        self, function: Callable[..., Any], *args: Any, raises: type[DeduxError] = InputError
    ) -> Any:
        with self.lock:
            if self.was_interrupted:
                raise InputError("work on this chart was interrupted; run its input again")
            self.was_interrupted = True  # an exception may leave the C's marks on the items
            outcome = function(self.chart, *args)
            self.was_interrupted = False
            if not outcome:
                is_limit = raises is InputError and self.store.fault.is_limit
                raise (LimitError if is_limit else raises)(self._explain())
            return outcome

    def ask(self, function: Callable[..., Any], *args: Any) -> list[Any]:
        """Calls a function that leaves a report."""
        with self.lock:
            self.call(function, *args)
            return self._report()

    def match(
        self, pattern: Pattern, graph: Pointer = None, conditions: bool = False
    ) -> Iterator[tuple[Item, Any]]:
        """Each item with its place in the graph or, with no graph, its value. With `conditions`,
        also the items that the run kept no value for."""
        encoded = wire.encode_all(pattern.args)
        for number, relation in enumerate(self.relations):
            is_named = (relation.name, relation.arity) == (pattern.relation, len(pattern.args))
            if is_named and (relation.answers_queries or conditions):
                found = self.ask(
                    self.core.c.dx_chart_query,
                    graph or self.core.ffi.NULL,
                    number,
                    encoded,
                    len(encoded),
                )
                for args, extra in zip(found[::2], found[1::2], strict=True):
                    yield Item(relation.name, args), extra

    def _report(self) -> list[Any]:
        report = self.core.c.dx_chart_report(self.chart)
        return wire.decode(self.core.ffi.unpack(report.data, report.size)) if report.size else []

    def _explain(self) -> str:
        store = self.store
        fault, message = store.fault, store.message
        if fault.source >= 0:
            return f"{self.data.locate(fault.source, fault.line)}: {message}"
        if cycle := self._report():
            items = ", ".join(str(Item(self.relations[r].name, args)) for r, args, _ in cycle[0])
            rules = dict.fromkeys(str(self.rules[rule]) for _, _, rule in cycle[0] if rule >= 0)
            return f"{message}: {items}, through {' and '.join(rules)}"
        return f"in {self.rules[fault.rule]}: {message}" if fault.rule >= 0 else message
