"""One generated function of a kernel: its loops and factors, and the locals that they turn out
to need."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import reduce

from dedux.codegen.expressions import SKIP, Expressions, c_type, from_word
from dedux.codegen.firing import weigh
from dedux.codegen.writer import Unit, array
from dedux.interface import Setting
from dedux.kernel.affine import Affine, Forms
from dedux.kernel.model import (
    LANE,
    TOP_RANK,
    Absent,
    Evaluate,
    Guard,
    Kernel,
    Layout,
    Listing,
    Load,
    Loop,
    Step,
    Tilt,
    Walk,
)
from dedux.plan.linear import Linear
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import Type


@dataclass(frozen=True)
class Factor:
    """A number, or with `moves` a row whose lane l is at `place + l` in the pool."""

    value: str
    place: str | None = None  # of its adjoint, or None for a constant
    is_derived: bool = False
    moves: bool = False
    mask: str | None = None
    is_constant: bool = False  # a row that lies outside the pool, and has no adjoint


class Storage:
    """Numbers a kernel's sheets and listings."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.layouts = list(kernel.floors)
        steps = [step for nest in kernel.nests for step in nest.steps]
        self.listings = list(
            dict.fromkeys(s.listing for s in steps if isinstance(s, Walk | Absent))
        )
        self.masked = {
            s.layout
            for nest in kernel.nests
            if nest.picks_rows
            for s in nest.inner
            if isinstance(s, Load)
        }


class Scope:
    def __init__(
        self, unit: Unit, storage: Storage, affine: Affine, minima: dict[str, Forms]
    ) -> None:
        self.unit, self.out, self.storage, self.affine, self.minima = (
            unit,
            unit.out,
            storage,
            affine,
            minima,
        )
        self.code = Expressions(unit, affine.number)
        self.code.on_mishap = lambda _: self.out.line("return false;")
        self.locals: dict[str, str] = {}

    @contextmanager
    def function(self, signature: str) -> Iterator[None]:
        """`continue` at its top level returns true."""
        out = self.out
        out.line()
        out.comment(unparse(self.unit.plan.spec.rules[self.affine.number]))
        with out.block(f"static __attribute__((noinline)) bool {signature}"):
            out.line("DxChart *const chart = sheets->chart;")
            top = len(out.lines)
            with out.block("do", "} while (0);"):
                yield
            out.line("return true;")
            out.lines[top:top] = [f"    {declaration};" for declaration in self.locals.values()]

    def local(self, name: str, kind: str, value: str) -> str:
        self.locals.setdefault(name, f"{kind} const {name} = {value}")
        return name

    # ---- Linear forms

    def _name(self, name: str) -> str:
        kind, *parts = name.split(":", 3)
        if kind == "$box":
            end, column, table = parts
            number = self.unit.table_id(table)
            return self.local(
                f"{number}_{end}{column}", "int64_t", f"sheets->boxes[{number}][{column}].{end}"
            )
        if kind == "$param":
            place = self.unit.constant(Setting(parts[0], is_param=True), Type.INT)
            return self.local(f"param{place}", "int64_t", f"chart->setup.constants[{place}]")
        if kind == "$symbol":
            return self.local(f"symbol{parts[0]}", "int64_t", f"sheets->symbols[{parts[0]}]")
        if name in self.minima:
            return self.local(name[1:], "int64_t", self.extreme("dx_min", self.minima[name]))
        return "sheets->top_rank" if name == TOP_RANK else name

    def form(self, form: Linear) -> str:
        terms = [(c, f"{abs(c)} * " * (abs(c) != 1) + self._name(name)) for name, c in form.terms]
        terms += [(form.constant, str(abs(form.constant)))] if form.constant or not terms else []
        text = " ".join(
            f"{'-' if c < 0 else '+'} {term}"
            for c, term in sorted(terms, key=lambda term: term[0] < 0)
        )
        return text.removeprefix("+ ")

    def extreme(self, function: str, forms: Forms) -> str:
        return reduce(lambda a, b: f"{function}({a}, {b})", map(self.form, forms))

    def guard(self, non_negative: Forms) -> None:
        if non_negative:
            self.out.line(
                f"if ({' || '.join(f'{self.form(form)} < 0' for form in non_negative)}) {SKIP}"
            )

    # ---- Sheets

    def sheet(self, layout: Layout, field: str, kind: str = "int64_t") -> str:
        number = self.storage.layouts.index(layout)
        name = f"{field.replace('[', '').replace(']', '')}_{number}"
        return self.local(name, kind, f"sheets->sheets[{number}].{field}")

    def row(self, layout: Layout, args: Forms) -> str:
        coordinates = list(layout.row(args).items())
        terms = [
            f"({self.form(x)}) * {self.sheet(layout, f'strides[{c}]')}" for c, x in coordinates[:-1]
        ]
        return " + ".join(
            [
                self.sheet(layout, "origin"),
                *terms,
                *(f"({self.form(x)})" for _, x in coordinates[-1:]),
            ]
        )

    def offset(self, layout: Layout, row: str) -> str:
        return f"{self.sheet(layout, 'offsets', 'const int32_t *')}[{row}]"

    def shift(self, layout: Layout, args: Forms, moves: bool) -> Linear:
        """The lane or, for a row that moves, how far it is ahead of the head's."""
        return layout.lane(args).minus(Linear.variable(LANE), int(moves))

    def place(self, layout: Layout, args: Forms, offset: str, moves: bool) -> str:
        return (
            f"{offset} + ({self.form(self.shift(layout, args, moves))} - "
            f"{self.sheet(layout, 'first_lane')})"
        )

    def mask(self, layout: Layout, args: Forms, row: str) -> str:
        masks = self.sheet(layout, "masks", "uint64_t *")
        return f"dx_shift_mask({masks}[{row}], {self.form(self.shift(layout, args, True))})"

    @property
    def pool(self) -> str:
        return self.local("pool", "double *", "sheets->pool")

    @property
    def adjoints(self) -> str:
        return self.local("adjoints", "double *", "sheets->adjoints")

    def let(self, kind: str, prefix: str, value: str) -> str:
        name = self.code.fresh(prefix)
        self.out.line(f"{kind} {name} = {value};")
        return name

    # ---- Steps

    def steps(
        self,
        steps: tuple[Step, ...],
        loops: ExitStack,
        skips_zeros: bool,
        reverse: bool = False,
        skips_numbers: bool = False,
        watches_first: bool = False,
    ) -> list[Factor]:
        """Opens the steps' loops, and returns their factors. With `watches_first`, the outermost
        can be interrupted."""
        factors: list[Factor | None] = []
        last_loop = max(
            (i for i, step in enumerate(steps) if isinstance(step, Loop | Walk | Evaluate)),
            default=-1,
        )
        for index, step in enumerate(steps):
            match step:
                case Loop(symbol, lows, highs):
                    start, end = self.extreme("dx_max", lows), self.extreme("dx_min", highs)
                    loops.enter_context(
                        self.out.block(
                            f"for (int64_t {symbol} = {start}, {symbol}_end = {end}; "
                            f"{symbol} <= {symbol}_end; {symbol}++)"
                        )
                    )
                case Guard(non_negative):
                    self.guard(non_negative)
                case Walk():
                    factors.append(self._walk(step, loops, reverse))
                case Absent(atom, listing):
                    found = self._entries(atom, listing)
                    self.out.line(f"if ({found}.low < {found}.high) {SKIP}")
                case Load():
                    # A test pays where it saves a loop, or a whole block of vectors.
                    saves_work = index < last_loop or (skips_numbers and not step.moves)
                    factors.append(self._load(step, skips_zeros or saves_work))
                case Evaluate(literal):
                    factors.append(self._evaluate(literal))
                case Tilt(ranks):
                    factors.append(
                        Factor(self.let("double", "tilt", f"dx_tilt(sheets, {self.form(ranks)})"))
                    )
            if isinstance(step, Loop | Walk) and watches_first:
                watches_first = False
                self.check_cancelled()
        return [factor for factor in factors if factor]

    def check_cancelled(self) -> None:
        arena = self.local("arena", "DxArena *", "&sheets->chart->store.arena")
        self.out.line(f"dx_check_cancelled({arena});")

    def _is_factor(self, atom: int) -> bool:
        return self.affine.rule.atoms[atom].role is n.Role.FACTOR

    def _load(self, step: Load, skips_zeros: bool) -> Factor | None:
        layout, args = step.layout, self.affine.atoms[step.atom]
        is_derived = layout.table in self.storage.kernel.derived
        row = self.let("int64_t", "row", self.row(layout, args))
        if step.moves and skips_zeros:
            self.out.line(f"if (!{self.offset(layout, row)}) {SKIP}")
        place = self.let(
            "int64_t", "at", self.place(layout, args, self.offset(layout, row), step.moves)
        )
        if step.moves:
            mask = self.mask(layout, args, row) if layout in self.storage.masked else None
            return Factor(self.pool, place, is_derived, True, mask)
        value = self.let("double", "x", f"{self.pool}[{place}]")
        if skips_zeros or not self._is_factor(step.atom):
            self.out.line(f"if ({value} == DX_ZERO) {SKIP}")
        return (
            Factor(value, f"{self.adjoints}[{place}]", is_derived)
            if self._is_factor(step.atom)
            else None
        )

    def _list(self, listing: Listing, field: str, kind: str) -> str:
        number = self.storage.listings.index(listing)
        return self.local(f"{field}_of_{number}", kind, f"sheets->lists[{number}].{field}")

    def _entries(self, atom: int, listing: Listing) -> str:
        number, args = self.storage.listings.index(listing), self.affine.atoms[atom]
        key = array("int64_t", [self.form(args[column]) for column in listing.key])
        found = (
            f"dx_entries(&sheets->lists[{number}], &sheets->kernel->listings[{number}], "
            f"{len(args)}, {key})"
        )
        return self.let("DxInterval", "entries", found)

    def _walk(self, walk: Walk, loops: ExitStack, reverse: bool) -> Factor | None:
        found, entry = self._entries(walk.atom, walk.listing), f"entry{walk.atom}"
        step = (
            f"{entry} = {self._list(walk.listing, 'run_ends', 'const int32_t *')}[{entry}]"
            if walk.scattered
            else f"{entry}++"
        )
        header = (
            f"{found}.high; {entry}-- > {found}.low;"
            if reverse
            else f"{found}.low; {entry} < {found}.high; {step}"
        )
        loops.enter_context(self.out.block(f"for (int64_t {entry} = {header})"))
        self._bind(walk, entry, walk.columns)
        return None if walk.scattered else self._entry_factor(walk, entry)

    def scatter(self, walk: Walk, loops: ExitStack, guard: Forms) -> list[Factor]:
        """Loops over the entries of the walk's current run."""
        first, end = f"entry{walk.atom}", self._list(walk.listing, "run_ends", "const int32_t *")
        loops.enter_context(
            self.out.block(f"for (int64_t each = {first}; each < {end}[{first}]; each++)")
        )
        self._bind(walk, "each", walk.scattered)
        self.guard(guard)
        return list(filter(None, [self._entry_factor(walk, "each")]))

    def _bind(self, walk: Walk, entry: str, columns: tuple[tuple[int, str | None], ...]) -> None:
        args = self.affine.atoms[walk.atom]
        for column, symbol in columns:
            cell = (
                f"{self._list(walk.listing, 'coordinates', 'const int32_t *')}[{entry} * "
                f"{len(args)} + {column}]"
            )
            if symbol is None:
                self.out.line(f"if ({cell} != {self.form(args[column])}) {SKIP}")
                continue
            sign = args[column].coefficient(symbol)
            rest = args[column].minus(Linear.variable(symbol), sign)
            self.out.line(
                f"int64_t {symbol} = {'-' * (sign < 0)}({cell} - (int64_t)({self.form(rest)}));"
            )

    def _entry_factor(self, walk: Walk, entry: str) -> Factor | None:
        if not self._is_factor(walk.atom):
            return None
        value = self.let(
            "double", "x", f"{self._list(walk.listing, 'values', 'const double *')}[{entry}]"
        )
        return Factor(value, f"{self._list(walk.listing, 'adjoints', 'double *')}[{entry}]")

    def scratch(self, number: int) -> str:
        return self.local(
            f"scratch{number}", "double *", f"sheets->scratch + {number} * sheets->zero_row"
        )

    # ---- Weights, and tests that are not linear

    def evaluate_row(self, literals: tuple[n.Literal, ...]) -> Factor:
        """For the lanes from `low` to `high`. Tests take no branch, as words are hard to
        predict."""
        row, out = self.scratch(2), self.out
        tests = [x for x in literals if isinstance(x, n.Compare)]
        with out.block("for (int64_t l = low; l <= high; l++)"):
            holds = " & ".join(self._test(test) for test in tests) or "true"
            out.line(f"{row}[l - low] = dx_indicator({holds});")
            if weights := [x for x in literals if x not in tests]:
                out.line(f"if (!({holds})) {SKIP}")
                product = " DX_TIMES ".join(self._weight(weight) for weight in weights)
                out.line(f"{row}[l - low] = {product};")
        out.line(f"dx_end_row({row} + (high - low + 1));")
        return Factor(row, "-low", moves=True, is_constant=True)

    def _evaluate(self, literal: n.Literal) -> Factor | None:
        if not isinstance(literal, n.Compare):
            return Factor(self._weight(literal))
        self.out.line(f"if (!{self._test(literal)}) {SKIP}")
        return None

    def _test(self, literal: n.Compare) -> str:
        code, holds = self.code, self.let("bool", "holds", "true")
        with self.out.block(""):
            agreements = self._define_variables(literal)
            if literal.left != literal.right or not agreements or literal.op != "==":
                sides = code.value(literal.left), code.value(literal.right)
                agreements.append(code.compare("==" if literal.op == "=" else literal.op, *sides))
            self.out.line(f"{holds} = {' & '.join(f'({test})' for test in agreements)};")
        return holds

    def _weight(self, literal: n.Literal) -> str:
        result = self.let("double", "x", "DX_ZERO")
        with self.out.block(""):
            self._define_variables(literal)
            weigh(self.code, [literal], self.unit.plan.spec.main.reading, SKIP)
            self.out.line(f"{result} = dx_scalar(factor);")
        return result

    def _define_variables(self, literal: n.Literal) -> list[str]:
        """Returns tests that a word which stands in several places is the same in them all."""
        affine, agreements = self.affine, []
        for name in sorted(n.names(literal)):
            variable, value = self.code.variable(name), self.form(affine.values[name])
            if name in affine.words:
                value, *others = (self._word(*place) for place in affine.words[name])
                agreements += [f"{variable.code} == {other}" for other in others]
            elif variable.type is not Type.INT:
                table, column = next(
                    (a.relation, c)
                    for a in affine.rule.atoms
                    for c, arg in enumerate(a.args)
                    if n.names(arg) == {name}
                )
                domain = self.storage.kernel.domains[table, column]
                value = from_word(f"dx_symbol_of(sheets, {domain}, {value})", variable.type).code
            self.out.line(f"{c_type(variable.type)} {variable.code} = {value};")
        return agreements

    def _word(self, table: str, position: Linear) -> str:
        """A reader gives a sentence's words in order."""
        number = self.unit.table_id(table)
        items = self.local(f"{number}_items", "DxItem **", f"chart->tables[{number}].items.at")
        return f"{items}[{self.form(position)}]->args[0]"
