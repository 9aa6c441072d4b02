"""A nest as C: forwards for values, backwards for adjoints, or by cells to trace the best."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_scope import Factor, Scope, Storage
from dedux.codegen.writer import Unit, c_bool, elements
from dedux.kernel.model import EvaluateRow, Load, Loop, Nest
from dedux.plan.linear import Linear
from dedux.syntax import nodes as n

MAX_PICKS = 100_000  # they are kept on the stack


def _product(terms: Iterable[str]) -> str:
    return " DX_TIMES ".join(terms) or "DX_ONE"


class NestWriter:
    """By rows, a block holds several vectors, so that their sums do not wait for each other.

    By cells, a block is one double.
    """

    def __init__(self, unit: Unit, storage: Storage, nest: Nest) -> None:
        self.scope = Scope(unit, storage, nest.affine, nest.minima)
        self.unit, self.out, self.storage, self.nest = unit, unit.out, storage, nest
        self.by_rows = nest.lanes is not None
        self.kind, self.plus = (
            ("DxVec", "dx_vector_plus") if self.by_rows else ("double", "dx_plus")
        )
        self.scattering = nest.scattering
        self.picked: list[Load] = []

    # ---- Shared by both directions

    def _at(self, pool: str, place: str, vector: int) -> str:
        return (
            f"DX_AT({pool} + {place} + l + {vector} * DX_LANES)"
            if self.by_rows
            else f"{pool}[{place}]"
        )

    def _terms(
        self, factors: list[Factor], vector: int, without: Factor | None = None
    ) -> list[str]:
        """Numbers first, so that they are multiplied together before they meet a vector."""
        kept = sorted((f for f in factors if f is not without), key=lambda factor: factor.moves)
        return [self._at(f.value, str(f.place), vector) if f.moves else f.value for f in kept]

    def _spread(self, number: str) -> str:
        return f"dx_splat({number})" if self.by_rows else number

    def _trim(self, value: str, vector: int) -> str:
        return (
            f"dx_first_lanes({value}, high - l + 1 - {vector} * DX_LANES)"
            if self.by_rows
            else value
        )

    def _total(self, value: str) -> str:
        return f"dx_total({value})" if self.by_rows else value

    def _open(self, loops: ExitStack, reverse: bool = False) -> tuple[list[Factor], str]:
        """Enters the outer loops. Returns their factors, and a mask of the lanes that may
        matter."""
        scope, nest = self.scope, self.nest
        outer = scope.steps(nest.outer, loops, skips_zeros=True, reverse=reverse)
        masks = [factor.mask for factor in outer if factor.mask]
        if nest.lanes:
            low, high = (
                scope.extreme("dx_max", nest.lanes.lows),
                scope.extreme("dx_min", nest.lanes.highs),
            )
            self.out.line(f"const int64_t low = {low}, high = {high};")
            self.out.line(f"if (low > high) {SKIP}")
        if nest.picks_rows:
            masks.append(self._pick_rows())
        elif self.by_rows:
            self._skip_empty_sum()
        outer += [scope.evaluate_row(x.literals) for x in nest.outer if isinstance(x, EvaluateRow)]
        return outer, " & ".join(masks) or "UINT64_MAX"

    def _skip_empty_sum(self) -> None:
        """If no item that scales the rows exists, no head row is made. In a dense chart the search
        ends at once."""
        steps, derived = self.nest.inner, self.storage.kernel.derived
        for end, step in enumerate(steps, 1):
            if isinstance(step, Load) and not step.moves and step.layout.table in derived:
                with self.out.block(""), ExitStack() as loops:
                    self.scope.steps(steps[:end], loops, skips_zeros=True)
                    self.out.line("goto has_terms;")
                self.out.line(SKIP)
                self.out.line("has_terms:;")
                return

    def _pick_rows(self) -> str:
        scope, out, (loop, *loads) = self.scope, self.out, self.nest.inner
        assert isinstance(loop, Loop)
        self.picked = [load for load in loads if isinstance(load, Load)]
        rows = [(load.layout, self.nest.affine.atoms[load.atom]) for load in self.picked]
        first, last = scope.extreme("dx_max", loop.lows), scope.extreme("dx_min", loop.highs)
        for layout, args in rows:
            (column, leading), *others = layout.row(args).items()
            if leading.coefficient(loop.symbol):
                continue
            place = f"{scope.form(leading)} - {scope.sheet(layout, f'lows[{column}]')}"
            used = scope.let(
                "DxUsed", "used", f"{scope.sheet(layout, 'used', 'const DxUsed *')}[{place}]"
            )
            out.line(f"if (!{used}.end) {SKIP}")
            if len(others) == 1 and abs(sign := others[0][1].coefficient(loop.symbol)) == 1:
                column, form = others[0]
                rest = scope.form(form.minus(Linear.variable(loop.symbol), sign))
                ends = [
                    f"{sign} * ({scope.sheet(layout, f'lows[{column}]')} + {used}.{end} - ({rest}))"
                    for end in ("first", "end - 1")[::sign]
                ]
                first, last = f"dx_max({first}, {ends[0]})", f"dx_min({last}, {ends[1]})"
        out.line(f"const int64_t first = {first}, last = {last};")
        out.line(f"if (first > last) {SKIP}")
        out.line(f"if (last - first >= {MAX_PICKS}) return false;")
        out.line("int32_t picks[last - first + 1], pick_count = 0;")
        out.line("uint64_t picked_lanes = 0;")
        with out.block(
            f"for (int64_t {loop.symbol} = first; {loop.symbol} <= last; {loop.symbol}++)"
        ):
            masks = (scope.mask(layout, args, scope.row(layout, args)) for layout, args in rows)
            out.line(f"uint64_t lanes = {' & '.join(masks)};")
            out.line(f"picks[pick_count] = (int32_t){loop.symbol};")
            out.line("pick_count += lanes != 0;")
            out.line("picked_lanes |= lanes;")
        out.line(f"if (!pick_count) {SKIP}")
        return "picked_lanes"

    @contextmanager
    def _inner(self) -> Iterator[list[Factor]]:
        steps = self.nest.inner
        with self.out.block(""), ExitStack() as loops:
            if self.picked:
                assert isinstance(steps[0], Loop)
                loops.enter_context(
                    self.out.block("for (int32_t pick = 0; pick < pick_count; pick++)")
                )
                self.out.line(f"int64_t {steps[0].symbol} = picks[pick];")
            yield self.scope.steps(
                steps[bool(self.picked) :], loops, skips_zeros=False, skips_numbers=self.by_rows
            )

    def _blocks(self, write: Callable[[range], None]) -> None:
        if not self.by_rows:
            write(range(1))
            return
        streams = sum(isinstance(step, Load) and step.moves for step in self.nest.inner)
        sizes = (
            (1,)
            if not self.nest.inner
            else (8, 4, 2)
            if streams == 1 and not self.picked
            else (4, 2)
        )
        self.out.line("int64_t l = low;")
        for size in sizes:
            least = 0 if size == sizes[-1] else size - sizes[-1]
            with self.out.block(f"for (; high - l >= {least} * DX_LANES; l += {size} * DX_LANES)"):
                write(range(size))

    @contextmanager
    def _each_vector(self) -> Iterator[None]:
        with self.out.block(
            "for (int64_t l = low; l <= high; l += DX_LANES)" if self.by_rows else ""
        ):
            yield

    @contextmanager
    def _heads(self) -> Iterator[tuple[list[Factor], str]]:
        """For each head that the sum goes to: any further factor, and its row."""
        with ExitStack() as loops:
            factors = (
                self.scope.scatter(self.scattering, loops, self.nest.scatter_guard)
                if self.scattering
                else []
            )
            yield (
                factors,
                self.scope.let(
                    "int64_t", "row", self.scope.row(self.nest.head, self.nest.affine.head)
                ),
            )

    def _head_place(self, offset: str) -> str:
        return self.scope.let(
            "int64_t",
            "head",
            self.scope.place(self.nest.head, self.nest.affine.head, offset, self.by_rows),
        )

    def _scratch(self, number: int, vector: int) -> str:
        if not self.by_rows:
            return f"kept{number}"
        return self._at(self.scope.scratch(number), "-low", vector)

    def _sums(self, vectors: range) -> list[str]:
        return [
            self.scope.let(
                self.kind, "sum", self._spread("DX_ZERO" if self.nest.inner else "DX_ONE")
            )
            for _ in vectors
        ]

    def _add_terms(self, sums: list[str], inner: list[Factor]) -> None:
        for vector, total in enumerate(sums):
            term = _product(self._terms(inner, vector))
            term = term if any(factor.moves for factor in inner) else self._spread(term)
            self.out.line(f"{total} = {self.plus}({total}, {term});")
        self._count_firings(len(sums))

    def _count_firings(self, vectors: int) -> None:
        if self.unit.profiles:
            lanes = f"dx_min(high - l + 1, {vectors} * DX_LANES)" if self.by_rows else "1"
            self.out.line(f"chart->profile[{self.nest.affine.number}].firings += {lanes};")

    # ---- Panels, which replace the loops over a run's entries if the listing turns out dense

    @contextmanager
    def _function(
        self, name: str, unload: Callable[[], None] = lambda: None
    ) -> Iterator[ExitStack]:
        with self.scope.function(f"{name}(DxSheets *sheets, int64_t r)"):
            if self.nest.has_panel:
                self.out.line("DxPanel panel = {0};")
            with ExitStack() as loops:
                yield loops
            if self.nest.has_panel:
                self.out.line(f"if (!panel.list) {SKIP}")
                self.out.line("dx_flush_panel(&panel);")
                unload()

    @property
    def _run(self) -> str:
        assert self.scattering
        return f"entry{self.scattering.atom}"

    @contextmanager
    def _opening_panel(self, is_backward: bool) -> Iterator[None]:
        assert self.scattering
        listed = f"&sheets->lists[{self.storage.listings.index(self.scattering.listing)}]"
        with self.out.block(f"if (!panel.list && ({listed})->run_length)"):
            self.out.line(
                f"dx_open_panel(&panel, sheets, {listed}, low, high, {c_bool(is_backward)});"
            )
            yield

    @contextmanager
    def _unless_panel(self, instead: Callable[[], str]) -> Iterator[None]:
        with ExitStack() as otherwise:
            if self.nest.has_panel:
                self.out.line(f"if (panel.list) {instead()};")
                otherwise.enter_context(self.out.block("else"))
            yield

    def _add_to_panel(self, scale: str) -> str:
        return f"dx_add_to_panel(&panel, {self._run}, {self.scope.scratch(0)}, {scale})"

    def _unload_panel(self) -> None:
        with self.out.block(""):
            self.out.line(f"const int64_t {self._run} = 0;")
            with self._heads() as (_, row):
                cell = f"{self.scope.pool}[{self._touch(row, 'panel.mask')} + l]"
                self.out.line("for (int64_t l = panel.low; l <= panel.high; l++)")
                self.out.line(f"    {cell} = dx_plus({cell}, *dx_panel_cell(&panel, each, l));")

    # ---- Forwards

    def forward(self, name: str) -> None:
        scope, out = self.scope, self.out
        with self._function(name, self._unload_panel) as loops:
            outer, mask = self._open(loops)
            rows = [factor for factor in outer if factor.moves]
            scale = scope.let("double", "scale", _product(f.value for f in outer if not f.moves))
            buffered = bool(self.scattering) or not self.by_rows
            head = ""
            if not buffered:
                with self._heads() as (_, row):
                    head = self._touch(row, mask)
            elif not self.by_rows:
                out.line("double kept0;")

            def block(vectors: range) -> None:
                sums = self._sums(vectors)
                if self.nest.inner:
                    with self._inner() as inner:
                        self._add_terms(sums, inner)
                else:
                    self._count_firings(1)
                for vector, total in enumerate(sums):
                    value = self._trim(_product([total, scale, *self._terms(rows, vector)]), vector)
                    cell = (
                        self._scratch(0, vector) if buffered else self._at(scope.pool, head, vector)
                    )
                    out.line(f"{cell} = {value if buffered else f'{self.plus}({cell}, {value})'};")

            self._blocks(block)
            if not buffered:
                return
            if not self.by_rows:
                out.line(f"if (kept0 == DX_ZERO) {SKIP}")
            if self.nest.has_panel:
                with self._opening_panel(is_backward=False):
                    pass
                out.line(f"panel.mask |= {mask};")
            with (
                self._unless_panel(lambda: self._add_to_panel("DX_ONE")),
                self._heads() as (factors, row),
            ):
                cell = self._at(scope.pool, self._touch(row, mask), 0)
                with self._each_vector():
                    out.line(
                        f"{cell} = {self.plus}({cell}, "
                        f"{_product([*self._terms(factors, 0), self._scratch(0, 0)])});"
                    )

    def _touch(self, row: str, mask: str) -> str:
        scope, layout = self.scope, self.nest.head
        offset = scope.let("int64_t", "offset", scope.offset(layout, row))
        self.out.line(
            f"if (DX_UNLIKELY(!{offset})) {offset} = dx_new_row(sheets, "
            f"{self.storage.layouts.index(layout)}, {row});"
        )
        if layout in self.storage.masked:
            lanes = (
                mask
                if self.by_rows
                else f"(uint64_t)1 << (({scope.form(layout.lane(self.nest.affine.head))}) & 63)"
            )
            self.out.line(f"{scope.sheet(layout, 'masks', 'uint64_t *')}[{row}] |= {lanes};")
        return self._head_place(offset)

    # ---- Backwards: the same loops, in which each factor gains the head's adjoint times the others

    def backward(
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
            scale = scope.let("double", "scale", _product(f.value for f in numbers))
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
                        scope.let(
                            self.kind, "g", _product([heads[v], scale, *self._terms(rows, v)])
                        )
                        for v in vectors
                    ]
                    with self._inner() as inner:
                        self._add_terms(sums, inner)
                        self._hand_down(wanted(inner), inner, above)
                self._hand_down(
                    wanted(rows),
                    rows,
                    [_product([g, total, scale]) for g, total in zip(heads, sums, strict=True)],
                )
                for vector, total in enumerate(sums):
                    whole = scope.let(
                        self.kind,
                        "whole",
                        self._trim(_product([total, *self._terms(rows, vector)]), vector),
                    )
                    out.line(f"{flow} += {heads[vector]} * {whole};")
                    if self.scattering:
                        out.line(f"{self._scratch(0, vector)} = {whole};")

            self._blocks(block)
            for factor in wanted(numbers):
                out.line(
                    f"{factor.place} += "
                    f"{_product([*self._terms(numbers, 0, factor), self._total(flow)])};"
                )
            if self.scattering and base:
                with self._unless_panel(lambda: self._add_to_panel(scale)):
                    self._count_run(scale)

    def _hand_down(self, targets: list[Factor], factors: list[Factor], above: list[str]) -> None:
        """All is read before anything is written, since a write might otherwise force a reload."""
        updates = []
        for factor in targets:
            gains = [_product([*self._terms(factors, v, factor), g]) for v, g in enumerate(above)]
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
                f"{_product([*self._terms(factors, 0), adjoint])};"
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

    # ---- Tracing

    def trace(self, name: str, finds_all: bool) -> None:
        """Asks for the atoms of an instance that is as good as its head, and then sets *found."""
        scope, out, affine = self.scope, self.out, self.nest.affine
        with (
            scope.function(f"{name}(DxSheets *sheets, const int64_t *head, bool *found)"),
            ExitStack() as loops,
        ):
            for column in range(len(affine.head)):
                scope.local(f"given{column}", "int64_t", f"head[{column}]")
            factors = scope.steps(self.nest.outer, loops, skips_zeros=True)
            offset = scope.offset(self.nest.head, scope.row(self.nest.head, affine.head))
            best = scope.let("double", "best", f"{scope.pool}[{self._head_place(offset)}]")
            out.line(
                f"if ({_product(self._terms(factors, 0))} < {best} - 1e-13 * (1 + "
                f"fabs({best}))) {SKIP}"
            )
            for atom, args in zip(affine.rule.atoms, affine.atoms, strict=True):
                if atom.role is n.Role.FACTOR:
                    coordinates = elements("int64_t", list(map(scope.form, args)))
                    out.line(
                        f"dx_want(sheets, {self.unit.table_id(atom.relation)}, {coordinates});"
                    )
            out.line("*found = true;" if finds_all else "return *found = true;")


def _balanced_sum(terms: list[str]) -> str:
    half = len(terms) // 2
    return f"({_balanced_sum(terms[:half])} + {_balanced_sum(terms[half:])})" if half else terms[0]
