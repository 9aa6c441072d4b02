"""Chooses the part of a spec that becomes a kernel: its heaviest recursion, and all above that."""

from collections.abc import Iterator, Sequence
from math import inf

from dedux.check.describe import as_setting
from dedux.check.program import GOAL, plain_name
from dedux.check.strata import dependencies
from dedux.check.typing_rules import RuleTypes
from dedux.graphs import components, reachable
from dedux.interface import Setting
from dedux.kernel.affine import Affine, Unsuitable, as_affine, symbols
from dedux.kernel.bounds import Eliminator, limits, within_box
from dedux.kernel.lanes import Frame, candidate_layouts
from dedux.kernel.model import Kernel, Layout, Load, Propagation
from dedux.kernel.nests import NestPlanner, Skeleton
from dedux.kernel.words import without_word_atoms
from dedux.plan.invariants import Invariants
from dedux.plan.linear import Linear
from dedux.plan.loops import Component
from dedux.plan.order import Rank
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized, Table
from dedux.values import Type
from dedux.variants import Purpose, Variant

MAX_AXES = 8  # DX_MAX_AXES
MAX_RULES = 40


def plan_kernel(
    spec: Specialized,
    types: list[RuleTypes],
    planned: Sequence[Component],
    invariants: Invariants,
    variant: Variant,
) -> Kernel:
    """Raises Unsuitable, with the reason."""
    ordered, names = _choose_tables(spec, planned)
    dense = [name for name in spec.tables if plain_name(name) in variant.dense]
    early = _over_arrays(spec, planned, names, dense)
    graph = dependencies(spec.rules)
    if any(set(early) & set(graph.get(name, ())) for name in spec.tables.keys() - {*early, *names}):
        raise Unsuitable("another recursion reads what its arrays make")
    names = [*early, *names]
    numbers = [
        i for name in names for i, rule in enumerate(spec.rules) if rule.head.relation == name
    ]
    bases = list(
        dict.fromkeys(
            a.relation for i in numbers for a in spec.rules[i].atoms if a.relation not in names
        )
    )
    if len(numbers) > MAX_RULES or any(
        len(spec.tables[name].types) > MAX_AXES for name in (*names, *bases)
    ):
        raise Unsuitable(f"it has more than {MAX_RULES} rules, or more than {MAX_AXES} columns")
    if any(
        a.relation in names and a.role is not n.Role.FACTOR
        for i in numbers
        for a in spec.rules[i].atoms
    ):
        raise Unsuitable("its items are used as conditions")
    domains = _domains(spec, [spec.rules[i] for i in numbers])
    constants: dict[tuple[Setting, Type, int], str] = {}

    def name_symbol(expr: n.Expr, table: str, column: int) -> str:
        kind = Type.FLOAT if spec.tables[table].types[column] is Type.FLOAT else Type.SYMBOL
        return constants.setdefault(
            (as_setting(expr), kind, domains[table, column]), f"$symbol:{len(constants)}"
        )

    rules = [as_affine(spec, i, types[i], name_symbol) for i in numbers]
    level = {number for number, _ in ordered.order.level}
    ranks = ordered.order.ranks
    closures = {rule.number: _closure(rule, names, ranks) for rule in rules if rule.number in level}
    if len({spec.rules[number].head.relation for number in closures}) < len(closures):
        raise Unsuitable("several rules keep the rank of one relation")

    tables = [spec.tables[name] for name in (GOAL, *(name for name in names if name != GOAL))]

    # A word's own count comes from its atom.
    counts = variant.purpose is Purpose.COUNTS
    summed = rules if counts else [without_word_atoms(rule, spec.tables) for rule in rules]

    def skeletons(planner: NestPlanner) -> list[Skeleton]:
        return [planner.skeleton(rule, rule.number in closures) for rule in summed]

    def work_by_rows(frame: Frame) -> int:
        found = skeletons(NestPlanner(frame, invariants, {}))
        return sum(
            4 ** len(symbols(*s.affine.forms()))
            for s in found
            if s.moving is not None and frame.is_recursive(s.affine.rule)
        )

    frame = max(
        (
            Frame(spec.tables, layouts, ranks, early)
            for layouts in candidate_layouts(tables, ranks, early)
        ),
        key=work_by_rows,
    )
    needed = [
        x for s in skeletons(NestPlanner(frame, invariants, {})) for x in (s.moving or {}).values()
    ]
    sheets = {name: _along_last_column(spec.tables[name]) for name in dense}
    sheets |= {x.table: x for x in reversed(needed) if x.table not in names}
    planner = NestPlanner(frame, invariants, sheets)

    kernel = Kernel(
        dict(frame.derived),
        ranks,
        domains,
        {name: key for key, name in constants.items()},
        bases=bases,
    )
    kernel.propagations = [_propagation(rule) for rule in rules]
    for skeleton in skeletons(planner):
        rule, number = skeleton.affine.rule, skeleton.affine.number
        if number in closures:
            kernel.closure_rules[number] = planner.nest(skeleton)
        stage = (
            kernel.each_rank
            if frame.is_recursive(rule)
            else kernel.before
            if rule.head.relation in (*ranks, *early)
            else kernel.after
        )
        stage.append(planner.nest(skeleton, closures.get(number)))
    kernel.each_rank.sort(
        key=lambda nest: (ranks[nest.head.table].stage, nest.affine.number in closures)
    )
    kernel.traces = (
        [planner.trace(rule) for rule in rules] if variant.purpose is Purpose.BEST else []
    )
    layouts = [
        *frame.derived.values(),
        *(s.layout for nest in kernel.nests for s in nest.steps if isinstance(s, Load)),
    ]
    kernel.floors = {layout: dict(_floors(layout, invariants)) for layout in layouts}
    return kernel


def _choose_tables(spec: Specialized, planned: Sequence[Component]) -> tuple[Component, list[str]]:
    """The ordered component, and every table of the kernel in the order in which it is derived."""
    if spec.main.native not in ("best", "inside", "count"):
        raise Unsuitable(f"the semiring {spec.main.name} has no arithmetic on doubles")
    if spec.demands or spec.program.best_first or spec.pruned:
        raise Unsuitable("the spec controls its own search")
    if any(Type.SET in table.types for table in spec.tables.values()):
        raise Unsuitable("a column holds sets")
    recursive = [
        c
        for c in planned
        if (c.level or c.rising)
        and c.tables[0].per_input
        and c.tables[0].semiring is spec.main
        and any(t.has_values for t in c.tables)
    ]
    if not recursive:
        raise Unsuitable("no recursion has values that depend on the input")

    def weight(component: Component) -> int:
        return max(
            len(n.names(*spec.rules[join.rule].atoms))
            for join in (*component.level, *component.rising)
        )

    ordered = max(reversed(recursive), key=weight)
    if not ordered.order.uses_columns:
        raise Unsuitable(f"no order was found on the items of `{ordered.names[0]}`")
    graph = dependencies(spec.rules)
    above = [c for c in planned if c is ordered or ordered.names[0] in reachable(graph, c.names)]
    tables = [table for component in above for table in component.tables]
    if any(c is not ordered and (c.level or c.rising) for c in above):
        raise Unsuitable(f"another recursion depends on `{ordered.names[0]}`")
    if (
        not all(table.has_values and table.semiring is spec.main for table in tables)
        or tables[-1].name != GOAL
    ):
        raise Unsuitable("its items are used as conditions")
    return ordered, [table.name for table in tables]


def _over_arrays(
    spec: Specialized, planned: Sequence[Component], above: list[str], dense: list[str]
) -> list[str]:
    """The tables below the recursion that are made from arrays, and so are as full as those."""
    graph = dependencies(spec.rules)
    return [
        table.name
        for component in planned
        if not (component.level or component.rising)
        for table in component.tables
        if table.name not in (*above, *dense)
        and table.has_values
        and table.semiring is spec.main
        and not set(dense).isdisjoint(reachable(graph, [table.name]))
    ]


def _along_last_column(table: Table) -> Layout:
    return Layout(table.name, (*[0] * (len(table.types) - 1), 1))


def _domains(spec: Specialized, rules: list[n.Rule]) -> dict[tuple[str, int], int]:
    """Columns that share a variable must number their symbols alike."""
    graph: dict[tuple[str, int], list[tuple[str, int]]] = {}
    for number, rule in enumerate(rules):
        for atom in (rule.head, *rule.atoms):
            for column, arg in enumerate(atom.args):
                if spec.tables[atom.relation].types[column] is Type.INT:
                    continue
                links = graph.setdefault((atom.relation, column), [])
                if isinstance(arg, n.Var):
                    links.append((f" {arg.name}", number))
                    graph.setdefault(links[-1], []).append((atom.relation, column))
    return {
        place: domain
        for domain, group in enumerate(components(graph))
        for place in group
        if place[0] in spec.tables
    }


def _closure(affine: Affine, names: list[str], ranks: dict[str, Rank]) -> tuple[int, int]:
    """For `item(X, ...) <- item(Y, ...), table(X, Y)`, the columns of X and Y in the table."""
    rule = affine.rule
    own = [i for i, atom in enumerate(rule.atoms) if atom.relation == rule.head.relation]
    if len(own) == 1 and len(rule.body) == len(rule.factors) == 2:
        tail, table = affine.atoms[own[0]], affine.atoms[1 - own[0]]
        changed = [(a, b) for a, b in zip(affine.head, tail, strict=True) if a != b]
        name = rule.atoms[1 - own[0]].relation
        everything = [*affine.head, *(b for _, b in changed)]
        distinct = len(symbols(*everything)) == len(everything) and all(
            x == Linear.variable(min(symbols(x), default="")) for x in everything
        )
        if (
            distinct
            and len(changed) == 1
            and not ranks[rule.head.relation].coefficients[affine.head.index(changed[0][0])]
            and name not in names
            and len(table) == 2
            and set(table) == set(changed[0])
        ):
            return table.index(changed[0][0]), table.index(changed[0][1])
    raise Unsuitable(f"the rule at {rule.at} may keep the rank, and does more than change a label")


def _propagation(affine: Affine) -> Propagation:
    rule, eliminator = affine.rule, Eliminator()
    system = list(affine.tests)
    for atom, args in zip(rule.atoms, affine.atoms, strict=True):
        system += within_box(atom.relation, args) if atom.role is not n.Role.NEGATED else []

    def project(inequalities: list[Linear], keep: str) -> list[Linear]:
        merged = eliminator.merge(inequalities)
        while left := symbols(*merged) - {keep}:
            cheapest = min(
                sorted(left), key=lambda name: sum(bool(form.coefficient(name)) for form in merged)
            )
            merged = eliminator.eliminate(merged, cheapest)
        return merged

    columns = []
    for form in affine.head:
        zero = form.minus(Linear.variable("head"))
        columns.append(limits(project([*system, zero, Linear().minus(zero)], "head"), "head"))
    return Propagation(affine, eliminator.minima, tuple(project(system, "")), tuple(columns))


def _floors(layout: Layout, invariants: Invariants) -> Iterator[tuple[int, int]]:
    names = list(map(str, range(len(layout.direction))))
    for column, coordinate in layout.row(tuple(map(Linear.variable, names))).items():
        bound = invariants[layout.table].get(tuple(map(coordinate.coefficient, names)), inf)
        if abs(bound) != inf:
            yield column, int(bound)
