"""The loops of a nest as C, which its forward, backward and tracing functions share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_scope import Factor, Scope, Storage
from dedux.codegen.writer import Unit
from dedux.kernel.model import EvaluateRow, Load, Loop, Nest, Step, Walk
from dedux.plan.linear import Linear

MAX_PICKS = 100_000  # they are kept on the stack


def product(terms: Iterable[str]) -> str:
    return " DX_TIMES ".join(terms) or "DX_ONE"


def _count_loops(steps: Iterable[Step]) -> int:
    return sum(isinstance(step, Loop | Walk) for step in steps)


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
        # Ctrl-C is looked for between ranks, and in a nest wherever that costs next to nothing.
        ranked = nest.affine.number in {x.affine.number for x in storage.kernel.each_rank}
        self.long_loops = 2 if ranked else 1  # so many, nested, are worth a check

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
        within = self.by_rows + max(_count_loops(nest.inner), bool(self.scattering))
        around = _count_loops(nest.outer)
        watches_first = within < 2 and around + within > self.long_loops
        outer = scope.steps(
            nest.outer, loops, skips_zeros=True, reverse=reverse, watches_first=watches_first
        )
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
        if around and within >= 2:  # only now, since sparse rules seldom get this far
            scope.check_cancelled()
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
                steps[bool(self.picked) :],
                loops,
                skips_zeros=False,
                skips_numbers=self.by_rows,
                watches_first=_count_loops(steps) > 2,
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
                if _count_loops(self.nest.inner) >= self.long_loops:
                    self.scope.check_cancelled()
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
            term = product(self._terms(inner, vector))
            term = term if any(factor.moves for factor in inner) else self._spread(term)
            self.out.line(f"{total} = {self.plus}({total}, {term});")
        self._count_firings(len(sums))

    def _count_firings(self, vectors: int) -> None:
        if self.unit.profiles:
            lanes = f"dx_min(high - l + 1, {vectors} * DX_LANES)" if self.by_rows else "1"
            self.out.line(f"chart->profile[{self.nest.affine.number}].firings += {lanes};")
