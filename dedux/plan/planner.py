"""Splits the rules into components, orders each, and plans every way for a rule to fire."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from dedux.check.program import GOAL
from dedux.check.strata import dependencies
from dedux.check.typing_rules import RuleTypes
from dedux.graphs import components
from dedux.plan.best_first import joined_with_goal, only_lowers
from dedux.plan.invariants import Invariants, RuleArithmetic, infer_invariants
from dedux.plan.joins import JoinPlanner
from dedux.plan.loops import Choice, Compute, Join, Scan, Steps
from dedux.plan.order import Order, find_order
from dedux.transform.specialize import Specialized, Table


@dataclass(frozen=True)
class Component:
    tables: list[Table]
    order: Order
    seeds: list[Join]  # the rules with no atom of this component
    level: list[Join]  # fired while a bucket is open
    rising: list[Join]  # fired once it is finished
    best_first: bool = False  # tried before the buckets
    only_lowers: bool = False

    @property
    def names(self) -> list[str]:
        return [table.name for table in self.tables]

    @property
    def joins(self) -> list[Join]:
        return [*self.seeds, *self.level, *self.rising]


@dataclass(frozen=True)
class Plan:
    spec: Specialized
    types: list[RuleTypes]  # by rule
    components: list[Component]
    indexes: dict[str, list[tuple[int, ...]]]  # by table: each index's key columns

    def is_prunable(self, table: str) -> bool:
        """What rests on a pruned item of its own component is pruned with it."""
        beams = {name for name, kind in self.spec.beams if kind != "pop"}
        return any(table in c.names and beams.intersection(c.names) for c in self.components)


def make_plan(spec: Specialized) -> Plan:
    columns = {name: table.types for name, table in spec.tables.items()}
    types = [RuleTypes(rule, columns, spec.program) for rule in spec.rules]
    graph = {name: list[str]() for name in spec.tables} | dependencies(spec.rules, spec.estimates)
    invariants: Invariants = {}
    groups = components(graph)
    planned = [_plan_component(spec, types, names, invariants) for names in groups]
    searched = joined_with_goal(spec, graph, lambda names: planned[groups.index(names)].best_first)
    if searched:
        graph |= {name: [*graph[name], GOAL] for name in searched}
        whole = _plan_component(spec, types, searched, invariants)
        whole = replace(whole, best_first=True, only_lowers=only_lowers(spec, searched))
        planned = [
            whole if GOAL in names else planned[groups.index(names)] for names in components(graph)
        ]
    indexes: dict[str, list[tuple[int, ...]]] = {name: [] for name in spec.tables}
    for component in planned:
        for join in component.joins:
            for scan in _scans(join.steps):
                name = spec.rules[join.rule].atoms[scan.atom].relation
                # A finished table lists its items already.
                if (scan.key or name in component.names) and scan.key not in indexes[name]:
                    indexes[name].append(scan.key)
    return Plan(spec, types, planned, indexes)


def _plan_component(
    spec: Specialized, types: list[RuleTypes], names: list[str], invariants: Invariants
) -> Component:
    tables = [spec.tables[name] for name in names]
    rules = {i: rule for i, rule in enumerate(spec.rules) if rule.head.relation in names}
    arithmetic = {i: RuleArithmetic(rule, types[i]) for i, rule in rules.items()}
    infer_invariants(tables, list(arithmetic.values()), invariants)
    component = Component(tables, find_order(tables, arithmetic, invariants), [], [], [])
    for number, rule in rules.items():
        planner = JoinPlanner(rule, types[number], spec.tables)
        triggers = [i for i, atom in enumerate(rule.atoms) if atom.relation in names]
        if not triggers:
            component.seeds.append(Join(number, None, planner.plan(None)))
        for trigger in triggers:
            joins = (
                component.level if (number, trigger) in component.order.level else component.rising
            )
            joins.append(Join(number, trigger, planner.plan(trigger)))
    selective = all(table.semiring.selective for table in tables) and any(
        t.has_values for t in tables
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
