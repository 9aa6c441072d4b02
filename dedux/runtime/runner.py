"""Runs inputs under one set of options."""

import math
from dataclasses import replace
from typing import Any

from dedux.errors import InputError
from dedux.formats.inputs import Encoded
from dedux.options import RunOptions
from dedux.patterns import Pattern
from dedux.results import Answer, Result, RuleProfile, sum_by_rule
from dedux.runtime.derivations import read_derivations
from dedux.runtime.engine import Engine
from dedux.runtime.library import Pointer
from dedux.runtime.tasks import Method, Use
from dedux.runtime.workspace import Workspace
from dedux.semirings import SEMIRINGS, SYMBOLIC
lazy from dedux.forest.chart import Chart
lazy from dedux.forest.extras import add_extras
lazy from dedux.runtime.snapshot import Snapshot


class Runner:
    def __init__(
        self,
        engine: Engine,
        options: RunOptions,
        method: Method,
        patterns: list[Pattern],
        use: Use,
    ) -> None:
        self.engine, self.options, self.method = engine, options, method
        self.patterns, self.use = patterns, use
        self.semiring = options.chosen_semiring
        self.request = self._request(exhaustive=bool(patterns))

    def _request(self, exhaustive: bool, forest: bool = False) -> Pointer:
        options, method = self.options, self.method
        fields = {
            "k_best": method.k_best,
            "unique": options.unique_k_best,
            "fixed_beams": options.fixed_beams,
            "trees": options.show_tree or options.show_alignment,
            "sum": method.sum,
            "exhaustive": exhaustive,
            "forest": method.forest or forest,
            "counts": method.counts,
            "profile": options.show_profile,
            "constrained": options.constrained,
        }
        return self.engine.core.ffi.new("DxRequest *", fields)

    def run(self, given: Encoded, snapshot: Snapshot, number: int) -> Result:
        """`number` is the input's place, which makes its samples differ from its neighbours'."""
        if given.files and (fuller := snapshot.with_files()) is not snapshot:
            return fuller.runner(self.options, self.use).run(given, fuller, number)
        if self.method.forest:
            return add_extras(self.chart(given, snapshot), self.options, number)
        if self.patterns or self.options.show_profile:
            workspace, report = self.engine.open(given, self.request)
            result = self._with_profile(self._result(report), workspace)
            if self.patterns:
                result.answers = self.answers(workspace, given, snapshot, self.patterns)
        else:
            result = self._result(self.engine.run(given, self.request))
        if self.options.check_estimates:
            self._check_estimates(result, given)
        return result

    def chart(self, given: Encoded, snapshot: Snapshot) -> Chart:
        if given.files and (fuller := snapshot.with_files()) is not snapshot:
            return fuller.runner(self.options, self.use).chart(given, fuller)
        workspace, report = self.engine.open(given, self.request)
        if not report:  # the kernel declined
            return snapshot.runner(self.options, Use.FOREST).chart(given, snapshot)
        return Chart(
            self, snapshot, workspace, given, self._with_profile(self._result(report), workspace)
        )

    def _with_profile(self, result: Result, workspace: Workspace) -> Result:
        if self.options.show_profile:
            found = workspace.core.c.dx_chart_profile(workspace.chart)
            result.profile = sum_by_rule(
                RuleProfile(
                    f"{rule.location} {rule.label or rule.text}",
                    x.seconds,
                    x.firings,
                    x.items,
                    x.in_kernel,
                )
                for rule, x in zip(workspace.rules, found[0 : len(workspace.rules)], strict=True)
            )
        return result

    def _result(self, report: list[Any]) -> Result:
        value, exact, items, derivations = report
        if value is None:
            value = self.semiring.no_derivation
        elif self.semiring is not SYMBOLIC:
            value = self.semiring is SEMIRINGS["boolean"] or self.semiring.from_native(value)
        if derivations:
            compiled, options = self.engine.compiled, self.options
            derivations = read_derivations(
                derivations,
                compiled.relations,
                compiled.rules,
                self.method.deduction.from_native,
                options.show_tree,
                options.show_alignment,
            )
        return Result(0, value, list(derivations), bool(exact), items)

    def answers(
        self, workspace: Workspace, given: Encoded, snapshot: Snapshot, patterns: list[Pattern]
    ) -> list[Answer]:
        """The matching items with their values, which no language model or constraint affects."""
        present = {relation.name for relation in workspace.relations if relation.answers_queries}
        missing = (
            {pattern.relation for pattern in patterns}
            - present
            - {p.relation for p in self.patterns}
        )
        if missing or self.method.deduction is not self.semiring:
            query = ", ".join(dict.fromkeys(pattern.relation for pattern in patterns))
            plain = RunOptions(self.options.semiring, query=query, **self.options.limits)
            other = snapshot.runner(plain, Use.QUERY)
            given = replace(given, wire=given.wire[: given.facts_size])
            return other.answers(
                other.engine.open(given, other.request)[0], given, snapshot, patterns
            )
        found = {item: value for pattern in patterns for item, value in workspace.match(pattern)}
        if None in found.values():
            # Naming the cycle takes a run that keeps every edge, in which the query then fails.
            again, _ = self.engine.open(given, self._request(exhaustive=True, forest=True))
            found = {item: value for pattern in patterns for item, value in again.match(pattern)}
        return [Answer(item, self.semiring.from_native(value)) for item, value in found.items()]

    def _check_estimates(self, result: Result, given: Encoded) -> None:
        true = self._result(self.engine.run(given, self._request(exhaustive=True))).value
        found = result.value
        if (found is None) != (true is None) or (
            found is not None and not math.isclose(found, true, rel_tol=1e-11, abs_tol=1e-13)
        ):
            raise InputError(
                f"an estimate is too pessimistic: the search found {found}, but the value "
                f"is {true}. "
                "An item's estimate must be at least as good as its best way to the goal"
            )
