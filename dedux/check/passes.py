"""Runs the checks in order."""

from dataclasses import replace

from dedux.check.declarations import collect
from dedux.check.names import check_names
from dedux.check.normalize import flatten, is_data, project_wildcards
from dedux.check.program import GOAL, Program
from dedux.check.search import check_search
from dedux.check.strata import check_strata
from dedux.check.sugar import expand
from dedux.check.types import can_fire, check_types
from dedux.check.yields import check_yield, infer_shapes, resolve_references
from dedux.errors import Diagnostic, Position, Report
from dedux.syntax import nodes as n

MAX_RULES = 2000
MAX_BODY = 200  # planning takes time cubic in this


def missing_goal(start: Position) -> Diagnostic:
    """A mistake, unless a run asks only for a query."""
    return Diagnostic(start, "the spec has no `goal`", "add a rule such as `goal <- item(0, N).`")


def check(statements: list[n.Statement], start: Position, float_params: frozenset[str]) -> Program:
    report = Report()
    program = collect(statements, float_params, report)
    expand(program, report)
    rules = check_names(program, report)
    complete = len(rules) == len(program.rules)
    if sum(not is_data(rule) for rule in rules) > MAX_RULES:
        report.error(start, f"the spec has more than {MAX_RULES} rules", "give a grammar as facts")
        report.raise_errors()
    if long := next((rule for rule in rules if len(rule.body) > MAX_BODY), None):
        report.error(long.at, f"the body has more than {MAX_BODY} parts", "split it into rules")
        report.raise_errors()
    rules = [flatten(rule) for rule in project_wildcards(program, rules)]
    check_types(program, rules, report)
    check_strata(program, rules, report)

    errors = len(report.diagnostics)
    rules = [resolve_references(program, rule, report) for rule in rules]
    # A rule that was set aside may have been the one that made a relation yield.
    if len(report.diagnostics) == errors and complete:
        rules = infer_shapes(program, rules)
        for rule in rules:
            check_yield(program, rule, report)
        check_search(program, report)
    if report.diagnostics and GOAL not in program.relations:
        report.diagnostics.append(missing_goal(start))
    report.raise_errors()

    for rule in rules:
        if is_data(rule):
            program.relations[rule.head.relation].inline.append(rule)
    program.rules = _without_dead_rules(program, [rule for rule in rules if not is_data(rule)])
    return program


def _without_dead_rules(program: Program, rules: list[n.Rule]) -> list[n.Rule]:
    """A relation that nothing can derive has no types, so no mention of it may remain."""
    inhabited = {name: r.types for name, r in program.relations.items() if r.types is not None}

    def matters(literal: n.Literal) -> bool:
        return not isinstance(literal, n.Atom) or literal.relation in inhabited

    return [
        replace(r, body=tuple(filter(matters, r.body))) for r in rules if can_fire(r, inhabited)
    ]
