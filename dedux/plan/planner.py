"""Splits the rules into components, orders each, and plans every way for a rule to fire."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from dedux.check.program import GOAL, Program, is_on_demand
from dedux.check.search import named_columns
from dedux.check.strata import dependencies
from dedux.check.typing_rules import RuleTypes
from dedux.graphs import components
from dedux.kernel.affine import Unsuitable
from dedux.kernel.assumptions import assuming, guesses
from dedux.kernel.model import Kernel
from dedux.kernel.select import plan_kernel
from dedux.plan.best_first import joined_with_goal, only_lowers
from dedux.plan.invariants import Invariants, RuleArithmetic, infer_invariants, integer_columns
from dedux.plan.joins import JoinPlanner
from dedux.plan.loops import Choice, Component, Compute, Join, Key, Scan, Steps
from dedux.plan.order import find_order
from dedux.plan.sweep import add_sweep
from dedux.transform.facts import separate_facts
from dedux.transform.fold import fold
from dedux.transform.specialize import Specialized, specialize
from dedux.transform.unfold import unfold
from dedux.variants import Purpose, Variant


@dataclass(frozen=True)
class Plan:
    spec: Specialized
    types: list[RuleTypes]  # by rule
    components: list[Component]
    indexes: dict[str, list[Key]]  # by table: each index's key
    variant: Variant
    kernel: Kernel | str  # or why there is none
    on_demand: dict[str, list[Join]]  # by head

    def is_prunable(self, table: str) -> bool:
        """What rests on a pruned item of its own component is pruned with it."""
        return any(
            table in c.names and self.spec.pruned.intersection(c.names) for c in self.components
        )


def make_plan(program: Program, variant: Variant) -> Plan:
    spec = specialize(program, variant.semiring, sorted(variant.queried), variant.absent)
    if variant.purpose is Purpose.CHART:
        return _plan(spec, variant, f"the run needs {variant.purpose.value}")
    if "fold" not in variant.without:
        spec = unfold(spec) if variant.purpose is Purpose.BEST else fold(unfold(spec))
    if "kernel" in variant.without:
        return _plan(spec, variant, "it is switched off")
    separated = separate_facts(spec)
    try:
        return _plan(separated, variant, None)
    except Unsuitable as reason:
        plain = _plan(spec, variant, str(reason))
    for assumptions in guesses(spec, plain.components):
        with suppress(Unsuitable):
            kernel = _plan(assuming(separated, assumptions), variant, None).kernel
            if isinstance(kernel, Kernel) and all(x.table in kernel.bases for x in assumptions):
                # The agenda takes over where they do not hold, so it must do without them.
                return _plan(separated, variant, replace(kernel, assumptions=assumptions))
    return plain


def _plan(spec: Specialized, variant: Variant, given: Kernel | str | None) -> Plan:
    """Unless a kernel or the reason for none is given, it plans one, or raises Unsuitable."""
    columns = {name: table.types for name, table in spec.tables.items()}
    types = [RuleTypes(rule, columns, spec.program) for rule in spec.rules]
    graph = {name: list[str]() for name in spec.tables} | dependencies(spec.rules, spec.demands)
    invariants: Invariants = {}
    groups = components(graph)
    planned = [_plan_component(spec, types, names, invariants, variant) for names in groups]
    kernel = given or plan_kernel(spec, types, planned, invariants, variant)
    searched = joined_with_goal(spec, graph, lambda names: planned[groups.index(names)].best_first)
    spares_bases = isinstance(kernel, str) or kernel.derived.keys() >= set(searched)
    if searched and spares_bases and "best_first" not in variant.without:
        graph |= {name: [*graph[name], GOAL] for name in searched}
        whole = _plan_component(spec, types, searched, invariants, variant)
        whole = replace(whole, best_first=True, only_lowers=only_lowers(spec, searched))
        planned = [
            whole if GOAL in names else planned[groups.index(names)] for names in components(graph)
        ]
    if "order" not in variant.without:
        planned = [_with_sweep(spec, types, component, invariants) for component in planned]
    on_demand = {name: list[Join]() for name in spec.tables if is_on_demand(name)}
    for number, rule in enumerate(spec.rules):
        if rule.head.relation in on_demand:
            steps = JoinPlanner(rule, types[number], spec.tables).plan(0)
            on_demand[rule.head.relation].append(Join(number, 0, steps))
    indexes: dict[str, list[Key]] = {name: [] for name in spec.tables}
    for joins, growing in (
        *((component.joins, component.names) for component in planned),
        *((joins, []) for joins in on_demand.values()),
    ):
        for join in joins:
            for scan in _scans(join.steps):
                name = spec.rules[join.rule].atoms[scan.atom].relation
                # A finished table lists its items already.
                if (scan.key or name in growing) and scan.key not in indexes[name]:
                    indexes[name].append(scan.key)
    return Plan(spec, types, planned, indexes, variant, kernel, on_demand)


def _with_sweep(
    spec: Specialized, types: list[RuleTypes], component: Component, invariants: Invariants
) -> Component:
    """Best-first order needs every trigger."""
    if component.best_first or not component.order.uses_columns:
        return component
    # A beam's group must still finish together, so its items must agree on the column.
    allowed = {table.name: integer_columns(table) for table in component.tables}
    for (name, _), beam in spec.beams.items():
        if name in allowed and name in spec.pruned and beam.pattern.args:
            allowed[name] = [i for i in allowed[name] if i in named_columns(beam.pattern)]
    rules = {j.rule: RuleArithmetic(spec.rules[j.rule], types[j.rule]) for j in component.joins}
    return add_sweep(component, rules, invariants, list(allowed.values()))


def _plan_component(
    spec: Specialized,
    types: list[RuleTypes],
    names: list[str],
    invariants: Invariants,
    variant: Variant,
) -> Component:
    tables = [spec.tables[name] for name in names]
    rules = {i: rule for i, rule in enumerate(spec.rules) if rule.head.relation in names}
    arithmetic = {i: RuleArithmetic(rule, types[i]) for i, rule in rules.items()}
    arithmetic = {} if is_on_demand(names[0]) else arithmetic
    infer_invariants(tables, list(arithmetic.values()), invariants)
    component = Component(
        tables,
        find_order(tables, arithmetic, invariants, "order" not in variant.without),
        [],
        [],
        [],
    )
    for number, rule in rules.items():
        if is_on_demand(rule.head.relation):
            continue
        planner = JoinPlanner(rule, types[number], spec.tables)
        triggers = [i for i, atom in enumerate(rule.atoms) if atom.relation in names]
        if not triggers:
            component.seeds.append(Join(number, None, planner.plan(None)))
        for trigger in triggers:
            joins = (
                component.level if (number, trigger) in component.order.level else component.rising
            )
            joins.append(Join(number, trigger, planner.plan(trigger)))
    selective = (
        "best_first" not in variant.without
        and all(table.semiring.selective for table in tables)
        and any(t.has_values for t in tables)
    )
    return replace(
        component,
        best_first=selective and bool(component.level) and not component.order.uses_columns,
    )


def _scans(steps: Steps) -> Iterator[Scan]:
    for step in steps:
        if isinstance(step, Scan):
            yield step
        elif isinstance(step, Compute):
            yield from _scans(step.confirm)
        elif isinstance(step, Choice):
            for branch in step.branches:
                yield from _scans(branch)
