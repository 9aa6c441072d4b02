"""Finds the lookups in the model that an item will lead to, so that they can be begun early.

Only those are taken whose keys are the item's own columns, or one step from them through a table
of the input that is finished.
"""

from collections.abc import Iterator

from dedux.codegen.writer import Unit, array
from dedux.plan.loops import Choice, Component, Join, Probe, Scan, Steps
from dedux.syntax import nodes as n

_Known = dict[n.Expr, tuple[str, str]]  # for each variable: a column in C, and its type's code
_Lookup = tuple[str | None, str]  # the items to loop over as `other`, if any; the call


def write_warming(unit: Unit, name: str, component: Component) -> str:
    """Returns the function's name, or NULL."""
    out, found = unit.out, dict[str, dict[_Lookup, None]]()
    for join in (*component.level, *component.rising):
        atom = unit.plan.spec.rules[join.rule].atoms[join.trigger or 0]
        for lookup in _lookups(
            unit, component, join, join.steps, _columns(unit, atom, "item"), None
        ):
            found.setdefault(atom.relation, {})[lookup] = None
    if not found or not component.tables[0].per_input:
        return "NULL"
    out.line()
    with out.block(f"static void {name}(DxChart *chart, const DxItem *item)"):
        for table, lookups in found.items():
            with out.block(f"if (item->relation == {unit.table_id(table)})"):
                for items, call in lookups:
                    with out.block(""):
                        if items:
                            out.line(f"DxItems items = {items};")
                        out.line(f"DX_EACH(other, items) {call};" if items else f"{call};")
    return name


def _columns(unit: Unit, atom: n.Atom, item: str) -> _Known:
    types = unit.plan.spec.tables[atom.relation].types
    return {
        arg: (f"{item}->args[{column}]", types[column].code)
        for column, arg in enumerate(atom.args)
        if isinstance(arg, n.Var)
    }


def _lookups(
    unit: Unit, component: Component, join: Join, steps: Steps, known: _Known, loop: str | None
) -> Iterator[_Lookup]:
    for step in steps:
        if isinstance(step, Choice):
            for branch in step.branches:
                yield from _lookups(unit, component, join, branch, known, loop)
        if not isinstance(step, Scan | Probe):
            continue
        atom = unit.plan.spec.rules[join.rule].atoms[step.atom]
        table, number = unit.plan.spec.tables[atom.relation], unit.table_id(atom.relation)
        is_scan = isinstance(step, Scan)
        columns = step.whole_columns if isinstance(step, Scan) else range(len(atom.args))
        words = [known.get(atom.args[column], ("", "")) for column in columns]
        key = array("DxWord", [word for word, _ in words])
        is_known = bool(words) and [kind for _, kind in words] == [
            table.types[c].code for c in columns
        ]
        index = 0
        if isinstance(step, Scan):
            is_known &= len(columns) == len(step.key)
            index = unit.plan.indexes[table.name].index(step.key) if is_known else 0
        if is_known and not table.per_input:
            keyed = f"indexes[{index}]" if is_scan else "by_args"
            call = (
                f"dx_warm(chart->warming, &chart->tables[{number}].{keyed}, {int(is_scan)}, {key})"
            )
            yield (loop if "other->" in key else None), call
        if not is_scan:
            continue
        if loop or not is_known or not table.per_input or table.name in component.names:
            return
        loop = f"dx_lookup(chart, {number}, {index}, {key})"
        known = _columns(unit, atom, "other") | known
