"""A nest as C in which each factor gains the head's adjoint times the other factors."""

from collections.abc import Iterator
from contextlib import contextmanager

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_nests import product
from dedux.codegen.kernel_panels import PanelWriter
from dedux.codegen.kernel_scope import Factor


class BackwardWriter(PanelWriter):
    def write(
        self, name: str, derived: bool = True, base: bool = True, reverse: bool = False
    ) -> None:
        scope, out = self.scope, self.out

        def wanted(factors: list[Factor]) -> list[Factor]:
            return [
                f
                for f in factors
                if f.place and not f.is_constant and (derived if f.is_derived else base)
            ]

        with self._function(name) as loops:
            outer, _ = self._open(loops, reverse)
            rows, numbers = [f for f in outer if f.moves], [f for f in outer if not f.moves]
            scale = scope.let("double", "scale", product(f.value for f in numbers))
            if self.nest.has_panel:
                with self._opening_panel(is_backward=True), self._head_adjoints() as (_, head):
                    out.line("for (int64_t l = low; l <= high; l++)")
                    out.line(
                        f"    dx_set_panel_adjoint(&panel, each - {self._run}, l, "
                        f"{scope.adjoints}[{head} + l]);"
                    )
            with self._unless_panel(
                lambda: f"dx_gather_from_panel(&panel, {self._run}, {self.scope.scratch(1)})"
            ):
                self._gather_adjoint()
            flow = scope.let(self.kind, "flow", self._spread("0"))

            def block(vectors: range) -> None:
                sums = self._sums(vectors)
                heads = [
                    scope.let(self.kind, "g", self._trim(self._scratch(1, v), v)) for v in vectors
                ]
                if self.nest.inner:
                    above = [
                        scope.let(self.kind, "g", product([heads[v], scale, *self._terms(rows, v)]))
                        for v in vectors
                    ]
                    with self._inner() as inner:
                        self._add_terms(sums, inner)
                        self._hand_down(wanted(inner), inner, above)
                self._hand_down(
                    wanted(rows),
                    rows,
                    [product([g, total, scale]) for g, total in zip(heads, sums, strict=True)],
                )
                for vector, total in enumerate(sums):
                    whole = scope.let(
                        self.kind,
                        "whole",
                        self._trim(product([total, *self._terms(rows, vector)]), vector),
                    )
                    out.line(f"{flow} += {heads[vector]} * {whole};")
                    if self.scattering:
                        out.line(f"{self._scratch(0, vector)} = {whole};")

            self._blocks(block)
            for factor in wanted(numbers):
                out.line(
                    f"{factor.place} += "
                    f"{product([*self._terms(numbers, 0, factor), self._total(flow)])};"
                )
            if self.scattering and base:
                with self._unless_panel(lambda: self._add_to_panel(scale)):
                    self._count_run(scale)

    def _hand_down(self, targets: list[Factor], factors: list[Factor], above: list[str]) -> None:
        """All is read before anything is written, since a write might otherwise force a reload."""
        updates = []
        for factor in targets:
            gains = [product([*self._terms(factors, v, factor), g]) for v, g in enumerate(above)]
            if factor.moves:
                for vector, gain in enumerate(gains):
                    updates.append(
                        (
                            self._at(self.scope.adjoints, str(factor.place), vector),
                            self.scope.let(self.kind, "gain", gain),
                        )
                    )
            else:
                updates.append(
                    (
                        str(factor.place),
                        self.scope.let("double", "gain", self._total(_balanced_sum(gains))),
                    )
                )
        for cell, gain in updates:
            self.out.line(f"{cell} += {gain};")

    @contextmanager
    def _head_adjoints(self) -> Iterator[tuple[list[Factor], str]]:
        with self._heads() as (factors, row):
            offset = self.scope.let("int64_t", "offset", self.scope.offset(self.nest.head, row))
            self.out.line(f"if (!{offset}) {SKIP}")
            yield factors, self._head_place(offset)

    def _gather_adjoint(self) -> None:
        out, total = self.out, self._scratch(1, 0)
        if not self.by_rows:
            out.line("double kept0 = 0, kept1 = 0;")
        if self.scattering:
            with self._each_vector():
                out.line(f"{total} = {self._spread('0')};")
        with self._head_adjoints() as (factors, head), self._each_vector():
            adjoint = self._at(self.scope.adjoints, head, 0)
            out.line(
                f"{total} {'+=' if self.scattering else '='} "
                f"{product([*self._terms(factors, 0), adjoint])};"
            )
        if not self.by_rows:
            out.line(f"if (kept1 == 0) {SKIP}")

    def _count_run(self, scale: str) -> None:
        with self._head_adjoints() as (factors, head):
            adjoint = self._at(self.scope.adjoints, head, 0)
            dot = self.scope.let(self.kind, "dot", self._spread("0"))
            with self._each_vector():
                self.out.line(f"{dot} += {adjoint} * {self._scratch(0, 0)};")
            for factor in factors:
                self.out.line(f"{factor.place} += {scale} * {self._total(dot)};")


def _balanced_sum(terms: list[str]) -> str:
    half = len(terms) // 2
    return f"({_balanced_sum(terms[:half])} + {_balanced_sum(terms[half:])})" if half else terms[0]
