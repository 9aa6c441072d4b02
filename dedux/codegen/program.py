"""The whole C file: a function for each rule, each component's loops, and their description."""

from dedux.check.describe import as_setting, source_numbers
from dedux.check.program import GOAL, estimate_name, is_on_demand, plain_name
from dedux.check.search import named_columns
from dedux.codegen.firing import write_firing
from dedux.codegen.joins import JoinWriter, write_indexing
from dedux.codegen.kernel import write_kernel
from dedux.codegen.on_demand import write_on_demand
from dedux.codegen.user_code import write_user_code
from dedux.codegen.warming import write_warming
from dedux.codegen.writer import Unit, array, c_bool
from dedux.codegen.yields import YieldCode, compile_yield
from dedux.interface import Compiled, Control, RelationInfo, RuleInfo
from dedux.kernel.model import Kernel
from dedux.plan.loops import Component, Join
from dedux.plan.planner import Plan
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.transform.anchors import starting_output
from dedux.transform.specialize import Specialized, Table
from dedux.variants import Purpose


def generate(plan: Plan) -> Compiled:
    unit, spec = Unit(plan), plan.spec
    out, program = unit.out, spec.program
    out.line('#include "chart.h"')
    user_files = write_user_code(unit)
    for native in sorted({t.semiring.native or "" for t in spec.tables.values() if t.has_values}):
        out.line(f'#include "semiring_{native}.h"')
    out.line()
    out.line(f"enum {{ {', '.join([*map(unit.table_id, spec.tables), 'RELATIONS'])} }};")
    for name in dict.fromkeys(
        rule.head.relation for rule in spec.rules if not is_on_demand(rule.head.relation)
    ):
        table, number_of = spec.tables[name], unit.table_id(name)
        out.line(
            f"DX_DEFINE_ITEM(item_of_{number_of}, {number_of}, {_semiring(table)}, "
            f"{len(table.types)})"
        )
    yields = [compile_yield(unit, number) for number in range(len(spec.rules))]
    for number, code in enumerate(yields):
        if not is_on_demand(spec.rules[number].head.relation):
            out.line()
            write_firing(unit, number, code)
    windows = write_on_demand(unit)
    components = [
        _write_component(unit, i, component) for i, component in enumerate(plan.components)
    ]

    if isinstance(plan.kernel, Kernel):
        write_kernel(unit, plan.kernel, backward=plan.variant.purpose is Purpose.COUNTS)

    numbers = source_numbers(program)
    sources = {
        t.name: numbers.get(plain_name(t.name)) if t.relation.has_facts else None
        for t in spec.tables.values()
    }
    _write_description(unit, sources, yields, components, windows)
    written = (program.written[rule.at] for rule in spec.rules)
    return Compiled(
        c_source="\n".join(out.lines) + "\n",
        user_files=user_files,
        has_kernel=isinstance(plan.kernel, Kernel),
        counted={
            sources[name]: list(spec.tables).index(name)
            for name in spec.tables
            if _only_for_kernel(plan, name) and list(sources.values()).count(sources[name]) == 1
        },
        relations=tuple(_relation_info(spec, table) for table in spec.tables.values()),
        rules=tuple(RuleInfo(rule.label, str(rule.at), unparse(rule)) for rule in written),
        constants=tuple(setting for setting, _ in unit.constants),
        estimated_features=tuple(
            dict.fromkeys(
                as_setting(x.name)
                for rule in spec.rules
                for x in rule.body
                if is_on_demand(rule.head.relation)
                and isinstance(x, n.Feature)
                and isinstance(x.name, n.Const | n.Param)
            )
        ),
    )


def _semiring(table: Table) -> str:
    return f"&dx_{table.semiring.native}" if table.has_values else "NULL"


def _only_facts(plan: Plan, name: str) -> bool:
    return not any(rule.head.relation == name for rule in plan.spec.rules)


def _only_for_kernel(plan: Plan, name: str) -> bool:
    """Whether the table holds facts, whose every use is as a factor in the kernel."""
    kernel = plan.kernel
    if not isinstance(kernel, Kernel) or name not in kernel.bases or not _only_facts(plan, name):
        return False
    uses = [
        (r.head.relation, a.role) for r in plan.spec.rules for a in r.atoms if a.relation == name
    ]
    return all(head in kernel.derived and role is n.Role.FACTOR for head, role in uses)


def _relation_info(spec: Specialized, table: Table) -> RelationInfo:
    # What a reader takes from each input is limited like the model's part.
    names = (table.name, table.name.removesuffix("@input"))
    beams = {kind: beam for (name, kind), beam in spec.beams.items() if name in names}
    columns = {kind: tuple(named_columns(beam.pattern)) for kind, beam in beams.items()}
    control = Control(
        {kind: as_setting(beam.limit) for kind, beam in beams.items()},
        columns.get("keep", columns.get("within", ())),
        columns["pop"] if "pop" in beams and beams["pop"].pattern.args else None,
    )
    provided, name = table.relation.provided, plain_name(table.name)
    is_own = table.name in (name, f"{name}@input") and (
        table.has_values or not table.semiring.native
    )
    return RelationInfo(
        name,
        len(table.types),
        table.shape,
        is_own,
        provided.position_column if provided else None,
        control,
    )


def _write_component(unit: Unit, number: int, component: Component) -> str:
    """Returns its entry in the description."""
    out, plan = unit.out, unit.plan

    def write_joins(joins: list[Join], table: Table | None) -> None:
        for join in joins:
            atoms = plan.spec.rules[join.rule].atoms
            if table is None or atoms[join.trigger or 0].relation == table.name:
                JoinWriter(unit, join, component.names).write()

    def write_handler(name: str, joins: list[Join], indexes: bool) -> str:
        out.line()
        with out.block(f"static void {name}(DxChart *chart, DxItem *item)"):
            for table in component.tables:
                with out.block(f"if (item->relation == {unit.table_id(table.name)})"):
                    for index, key in enumerate(plan.indexes[table.name] if indexes else ()):
                        write_indexing(unit, index, key)
                    write_joins(joins, table)
        return name

    out.line()
    out.comment(f"---- {', '.join(component.names)}")
    rank = "NULL" if component.order.is_trivial else _write_rank(unit, number, component)
    out.line()
    with out.block(f"static void seed_{number}(DxChart *chart)"):
        first = component.tables[0]
        if first.relation.numbering is None:
            write_joins(component.seeds, None)
        else:
            source = unit.table_id(plan.spec.rules[component.seeds[0].rule].atoms[0].relation)
            out.line(
                f"dx_number_items(chart, {source}, {unit.table_id(first.name)}, "
                f"{first.relation.numbering});"
            )
    opener = write_handler(f"open_{number}", component.level, indexes=True)
    closer = (
        write_handler(f"close_{number}", component.rising, False) if component.rising else "NULL"
    )
    relations = array("const int", [unit.table_id(name) for name in component.names])
    factors = {
        unit.table_id(atom.relation): None
        for join in component.joins
        for atom in plan.spec.rules[join.rule].factors
        if component.only_lowers and atom.relation not in component.names
    }
    fields = (
        *(relations, rank, f"seed_{number}", opener, closer),
        *(c_bool(first.per_input), c_bool(component.best_first)),
        *(array("const int", list(factors)), c_bool(component.only_lowers)),
        c_bool(isinstance(plan.kernel, Kernel) and first.name in plan.kernel.derived),
        write_warming(unit, f"warm_{number}", component),
    )
    return f"{{{', '.join(fields)}}}"


def _write_rank(unit: Unit, number: int, component: Component) -> str:
    ranks, out = component.order.ranks, unit.out
    stages = 1 + max(rank.stage for rank in ranks.values())
    out.line()
    with out.block(f"static DxRank rank_{number}(const DxItem *item)"):
        for name, rank in ranks.items():
            columns = "".join(
                f" {'+' if c > 0 else '-'} item->args[{i}]"
                for i, c in enumerate(rank.coefficients)
                if c
            )
            sign, swept = component.sweep or (1, {})
            first = f"{'~' * (sign < 0)}item->args[{swept[name]}]" if swept else "0"
            value = (
                f"(DxRank){{{first}, ((DxWide){rank.offset}{columns}) * {stages} + {rank.stage}}}"
            )
            out.line(f"if (item->relation == {unit.table_id(name)}) return {value};")
        out.line("return (DxRank){0};")
    return f"rank_{number}"


def _write_description(
    unit: Unit,
    sources: dict[str, int | None],
    yields: list[YieldCode],
    components: list[str],
    windows: list[str],
) -> None:
    out, tables = unit.out, unit.plan.spec.tables
    starting, estimates = starting_output(unit.plan.spec), unit.plan.spec.estimates

    def relation(table: Table) -> str:
        source, given = sources[table.name], table.relation
        # An `input` relation may also be given a file, which then holds for every input.
        from_model = source is not None and not (given.provided and "input" in given.scopes)
        fields = (
            f'"{"".join(kind.code for kind in table.types)}"',
            len(table.types),
            array("const int", [str(len(key)) for key in unit.plan.indexes[table.name]]),
            _semiring(table),
            table.semiring.reading.value,
            table.shape.value,
            c_bool(table.per_input),
            -1 if source is None else source,
            c_bool(from_model),
            c_bool("input" in given.scopes),
            c_bool(
                not any(
                    t.has_values
                    for c in unit.plan.components
                    if table in c.tables
                    for t in c.tables
                )
            ),
            next((key[0].column for key in unit.plan.indexes[table.name] if key), -1),
            c_bool(_only_facts(unit.plan, table.name)),
            c_bool(_only_for_kernel(unit.plan, table.name)),
            c_bool(table.name in starting),
            unit.function_id(estimate_name(table.name)) if table.name in estimates else "NULL",
        )
        return f"{{{', '.join(map(str, fields))}}}"

    def rule(code: YieldCode) -> str:
        steps = array("const DxStep", [f"{{{op}, {a}, {b}}}" for op, a, b in code.steps])
        return f"{{{steps}, {len(code.terms)}}}"

    lists = (
        ("DxRelation", "relation", [relation(table) for table in tables.values()]),
        ("DxRule", "rule", [rule(code) for code in yields]),
        ("DxComponent", "component", components),
        ("DxWindow", "window", windows),
    )
    out.line()
    with out.block("static const DxProgram dx_this_program =", "};"):
        for kind, name, entries in lists:
            out.line(f".{name}_count = {len(entries)},")
            if entries:
                with out.block(f".{name}s = (const {kind}[])", "},"):
                    for entry in entries:
                        out.line(f"{entry},")
        if isinstance(unit.plan.kernel, Kernel):
            out.line(".kernel = &dx_this_kernel,")
        out.line(f'.constant_types = "{"".join(kind.code for _, kind in unit.constants)}",')
        out.line(f".goal = {unit.table_id(GOAL) if GOAL in tables else -1},")
    out.line()
    out.line("const DxProgram *dx_program(void) { return &dx_this_program; }")
