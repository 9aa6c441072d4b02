"""`not` and `value` need a finished relation, so neither may lie on a cycle of rules."""

from collections.abc import Mapping

from dedux.check.program import Program, plain_name
from dedux.errors import Report
from dedux.graphs import reachable
from dedux.syntax import nodes as n


def dependencies(
    rules: list[n.Rule], estimates: Mapping[str, n.Estimate] | None = None
) -> dict[str, list[str]]:
    graph = {name: [estimate.by.relation] for name, estimate in (estimates or {}).items()}
    for rule in rules:
        graph.setdefault(rule.head.relation, []).extend(atom.relation for atom in rule.atoms)
    return graph


def check_strata(program: Program, rules: list[n.Rule], report: Report) -> None:
    graph = dependencies(rules, program.estimates)
    for name, estimate in program.estimates.items():
        if name in reachable(graph, [estimate.by.relation]):
            message = f"the estimate must be finished first, but it depends on `{name}`"
            report.error(
                estimate.by.at, message, "derive it from a coarser model, or from the input"
            )
    for rule in rules:
        for literal in rule.body:
            if isinstance(literal, n.ValueOf):
                what, atom = "`value`", literal.atom
            elif isinstance(literal, n.Atom) and literal.role is n.Role.NEGATED:
                what, atom = "negation", literal
            else:
                continue
            if rule.head.relation in reachable(graph, [atom.relation]):
                needed, head = plain_name(atom.relation), plain_name(rule.head.relation)
                if needed == "forall":
                    what, needed = "`forall`", "its first atom"
                report.error(
                    literal.at,
                    f"{what} through recursion: `{needed}` must be finished before this rule "
                    f"fires, but it depends on `{head}`, which this rule derives",
                    f"the spec must be stratified, so derive `{needed}` without using `{head}`",
                )
