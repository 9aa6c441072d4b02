"""Decides where best-first order is tried, and whether it may stop at the goal without
estimates."""

from collections.abc import Callable

from dedux.check.program import GOAL
from dedux.graphs import components, reachable
from dedux.semirings import Reading
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized


def joined_with_goal(
    spec: Specialized, graph: dict[str, list[str]], lacks_order: Callable[[list[str]], bool]
) -> list[str]:
    """The tables that share one agenda with the goal, so that finding it ends the search."""
    goal = spec.tables.get(GOAL)
    if not (goal and goal.semiring.selective and goal.per_input) or spec.program.stacked:
        return []
    finished = [head for heads in spec.demands.values() for head in heads]
    for rule in spec.rules:
        finished += [x.atom.relation for x in rule.body if isinstance(x, n.ValueOf)]
        finished += [atom.relation for atom in rule.atoms if atom.role is n.Role.NEGATED]
    free = set(reachable(graph, [GOAL])) - set(reachable(graph, finished))
    free = {name for name in free if spec.tables[name].per_input}
    cycles = [
        group
        for group in components(graph)
        if group[0] in free
        and any(name in group for name in graph[group[0]])
        and any(spec.tables[name].has_values for name in group)
    ]
    asked = spec.program.best_first or bool(spec.estimates)
    if asked:
        searched = {name for group in cycles for name in group} | (spec.estimates & free)
    else:
        searched = set(cycles[-1]) if cycles and lacks_order(cycles[-1]) else set()
    return [
        name for name in graph if name in free and searched.intersection(reachable(graph, [name]))
    ]


def only_lowers(spec: Specialized, names: list[str]) -> bool:
    """Whether a head never scores more than its atoms of this component, if no table has a gain."""

    def is_harmless(literal: n.Literal, reading: Reading) -> bool:
        match literal:
            case n.Weight(n.Const(int(x) | float(x)), is_log):
                return x <= 0 if is_log else x >= 0 if reading is Reading.COSTS else x <= 1
            case n.Atom(relation, _, role):
                # A poor item could unlock a good derivation.
                return role is n.Role.FACTOR or relation not in names
        return not isinstance(literal, n.Weight | n.Feature)

    return all(
        is_harmless(literal, spec.tables[rule.head.relation].semiring.reading)
        for rule in spec.rules
        if rule.head.relation in names
        for literal in rule.body
    )
