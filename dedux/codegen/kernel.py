"""A kernel's passes, which call its nests in order, and its description for the core."""

from collections.abc import Callable

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_backward import BackwardWriter
from dedux.codegen.kernel_forward import ForwardWriter
from dedux.codegen.kernel_scope import Scope, Storage
from dedux.codegen.kernel_trace import TraceWriter
from dedux.codegen.writer import Unit, array, c_bool
from dedux.kernel.bounds import box_end
from dedux.kernel.model import Kernel, Layout, Listing, Nest, Propagation
from dedux.plan.linear import Linear
from dedux.syntax import nodes as n

_KINDS = {"best": "DX_MAXIMA", "inside": "DX_SUMS", "count": "DX_WHOLE_SUMS"}
_MAX_RANKS = 2**26  # more means that small boxes lie far apart


def write_kernel(unit: Unit, kernel: Kernel, backward: bool) -> None:
    out, storage = unit.out, Storage(kernel)
    kind = _KINDS[unit.plan.spec.main.native or ""]
    out.line()
    out.comment("---- The kernel")
    out.line(f"#define DX_KERNEL_SUMS {int(kind != 'DX_MAXIMA')}")
    has_panels = any(nest.has_panel for nest in kernel.nests)
    out.line(f'#include "kernel_{"panels" if has_panels else "loops"}.h"')
    _write_propagation(unit, storage)

    def forward(nest: Nest) -> list[str]:
        ForwardWriter(unit, storage, nest).write(name := f"forward_{nest.affine.number}")
        return [name]

    def reverse(nest: Nest) -> list[str]:
        name, as_written = (
            f"backward_{nest.affine.number}",
            kernel.closure_rules.get(nest.affine.number),
        )
        BackwardWriter(unit, storage, nest).write(
            name, base=not as_written, reverse=bool(as_written)
        )
        if not as_written:
            return [name]
        BackwardWriter(unit, storage, as_written).write(f"{name}_counts", derived=False)
        return [name, f"{name}_counts"]

    _write_pass(unit, storage, "forward", forward)
    if backward:
        _write_pass(unit, storage, "backward", reverse)
    if kernel.traces:
        _write_trace(unit, storage)
    _write_description(unit, storage, kind, backward)


def _write_propagation(unit: Unit, storage: Storage) -> None:
    out, propagations = unit.out, storage.kernel.propagations
    for propagation in propagations:
        _write_reach(unit, storage, propagation)
    calls = " && ".join(f"reach_{p.affine.number}(sheets, heads)" for p in propagations)
    out.line()
    out.line(
        f"static bool dx_propagate(DxSheets *sheets, DxInterval (*heads)[DX_MAX_AXES]) {{ "
        f"return {calls}; }}"
    )


def _write_reach(unit: Unit, storage: Storage, propagation: Propagation) -> None:
    affine, out = propagation.affine, unit.out
    scope = Scope(unit, storage, affine, propagation.minima)
    with scope.function(
        f"reach_{affine.number}(DxSheets *sheets, DxInterval (*heads)[DX_MAX_AXES])"
    ):
        for name in sorted(
            {name for form in affine.forms() for name, _ in form.terms if name.startswith("$param")}
        ):
            out.line(f"if (!dx_is_small({scope.form(Linear.variable(name))})) return false;")
        for atom in affine.rule.atoms:
            if atom.args and atom.role is not n.Role.NEGATED:
                low, high = (scope.form(box_end(atom.relation, 0, end)) for end in ("low", "high"))
                out.line(f"if ({low} > {high}) {SKIP}")
        scope.guard(propagation.feasible)
        for column, (lows, highs) in enumerate(propagation.columns):
            low = scope.extreme("dx_max", lows) if lows else "-DX_FAR"
            high = scope.extreme("dx_min", highs) if highs else "DX_FAR"
            out.line(
                "dx_reach(sheets, "
                f"&heads[{unit.table_id(affine.rule.head.relation)}][{column}], {low}, {high});"
            )


def _write_pass(
    unit: Unit, storage: Storage, name: str, write: Callable[[Nest], list[str]]
) -> None:
    out, kernel, is_forward = unit.out, storage.kernel, name == "forward"
    order = 1 if is_forward else -1
    first, middle, last = (
        [(nest.affine.number, call) for nest in nests[::order] for call in write(nest)]
        for nests in (kernel.before, kernel.each_rank, kernel.after)[::order]
    )

    def call_all(calls: list[tuple[int, str]], rank: str) -> None:
        for number, function in calls:
            with unit.timed(number, in_kernel=True):
                out.line(f"done = {function}(sheets, {rank});")
            out.line("if (!done) return false;")

    out.line()
    with out.block(f"static bool dx_{name}(DxSheets *sheets)"):
        out.line("DxChart *const chart = sheets->chart;")
        out.line("bool done;")
        out.line("DxInterval ranks = {DX_FAR, -DX_FAR};")
        for table, rank in kernel.ranks.items():
            box = f"sheets->boxes[{unit.table_id(table)}]"
            low, high = (
                "".join(
                    f" {'+' if c > 0 else '-'} {box}[{i}].{ends[c < 0]}"
                    for i, c in enumerate(rank.coefficients)
                    if c
                )
                for ends in (("low", "high"), ("high", "low"))
            )
            filled = " && ".join(
                f"{box}[{i}].low <= {box}[{i}].high" for i in range(len(rank.coefficients))
            )
            out.line(
                f"if ({filled or 'true'}) "
                f"dx_cover(&ranks, {rank.offset}{low}, {rank.offset}{high});"
            )
        out.line("if (ranks.low > ranks.high) ranks = (DxInterval){0, -1};")
        out.line(f"if (ranks.high - ranks.low > {_MAX_RANKS}) return false;")
        out.line("sheets->top_rank = ranks.high;")
        call_all(first, "0")
        loop = (
            "ranks.low; r <= ranks.high; r++" if is_forward else "ranks.high; r >= ranks.low; r--"
        )
        with out.block(f"for (int64_t r = {loop})"):
            out.line(
                "if (!dx_next_bucket(sheets, r)) return false;"
                if is_forward
                else "dx_check_cancelled(&chart->store.arena);"
            )
            call_all(middle, "r")
        call_all(last, "0")
        out.line("return true;")


def _write_trace(unit: Unit, storage: Storage) -> None:
    out, kernel = unit.out, storage.kernel
    for nest in kernel.traces:
        number = nest.affine.number
        TraceWriter(unit, storage, nest).write(f"trace_{number}", number in kernel.closure_rules)
    out.line()
    with out.block("static bool dx_trace(DxSheets *sheets, int relation, const int64_t *head)"):
        out.comment(
            "A closure's best may be a circle of ties, so the other rules are asked as well."
        )
        out.line("bool found = false, closed = false;")
        for nest in kernel.traces:
            number = nest.affine.number
            flag = "closed" if number in kernel.closure_rules else "found"
            out.line(
                f"if (relation == {unit.table_id(nest.head.table)} && !{flag}) "
                f"trace_{number}(sheets, head, &{flag});"
            )
        out.line("return found || closed;")


def _write_description(unit: Unit, storage: Storage, kind: str, backward: bool) -> None:
    out, kernel, tables = unit.out, storage.kernel, unit.plan.spec.tables
    hull = {layout for nest in kernel.nests for layout in nest.hull}

    def braces(values: list[int] | list[str] | tuple[int, ...]) -> str:
        return f"{{{', '.join(map(str, values)) or 0}}}"

    def table(name: str) -> str:
        domains = [kernel.domains.get((name, c), -1) for c in range(len(tables[name].types))]
        return braces([unit.table_id(name), c_bool(name in kernel.bases), braces(domains)])

    def layout(x: Layout) -> str:
        floors = [str(kernel.floors[x].get(c, "-DX_FAR")) for c in range(len(x.direction))]
        flags = (x.table in kernel.bases, x in storage.masked, x in hull)
        return braces(
            [
                unit.table_id(x.table),
                str(x.lane_column),
                braces(x.direction),
                braces(floors),
                *map(c_bool, flags),
            ]
        )

    def listing(x: Listing) -> str:
        closure = map(str, x.closure or (-1, -1))
        return braces(
            [
                unit.table_id(x.table),
                str(len(x.key)),
                str(len(x.run)),
                braces(x.key + x.run),
                *closure,
            ]
        )

    names = (*kernel.derived, *kernel.bases)
    symbols = [
        braces([unit.constant(setting, t), domain])
        for setting, t, domain in kernel.symbols.values()
    ]
    assumptions = [
        braces([unit.table_id(x.table), str(x.column), str(-1 if x.exceeds is None else x.exceeds)])
        for x in kernel.assumptions
    ]
    out.line()
    with out.block("static const DxKernel dx_this_kernel =", "};"):
        out.line(f"{kind},")
        out.line(f"{array('const DxKernelTable', list(map(table, names)))},")
        out.line(f"{array('const DxLayout', list(map(layout, storage.layouts)))},")
        out.line(f"{array('const DxListing', list(map(listing, storage.listings)))},")
        out.line(f"{array('const DxAssumption', assumptions)},")
        out.line(f"{array('const DxKernelSymbol', symbols)},")
        out.line(f"{max(kernel.domains.values(), default=-1) + 1}, DX_LANES,")
        passes = (
            "dx_forward",
            "dx_backward" if backward else "NULL",
            "dx_trace" if kernel.traces else "NULL",
        )
        out.line(
            f"dx_propagate, {', '.join(passes)}, "
            f"{'dx_exponentiate' if kind == 'DX_SUMS' else 'NULL'},"
        )
