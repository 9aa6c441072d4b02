"""`not` and `value` need a finished relation, so neither may lie on a cycle of rules."""

from dedux.check.program import plain_name
from dedux.errors import Report
from dedux.graphs import reachable
from dedux.syntax import nodes as n


def dependencies(rules: list[n.Rule]) -> dict[str, list[str]]:
    graph: dict[str, list[str]] = {}
    for rule in rules:
        graph.setdefault(rule.head.relation, []).extend(atom.relation for atom in rule.atoms)
    return graph


def check_strata(rules: list[n.Rule], report: Report) -> None:
    graph = dependencies(rules)
    for rule in rules:
        for literal in rule.body:
            if isinstance(literal, n.ValueOf):
                what, atom = "`value`", literal.atom
            elif isinstance(literal, n.Atom) and literal.role is n.Role.NEGATED:
                what, atom = "negation", literal
            else:
                continue
            if rule.head.relation in reachable(graph, [atom.relation]):
                needed, head = plain_name(atom.relation), rule.head.relation
                report.error(
                    literal.at,
                    f"{what} through recursion: `{needed}` must be finished before this rule "
                    f"fires, but it depends on `{head}`, which this rule derives",
                    f"the spec must be stratified, so derive `{needed}` without using `{head}`",
                )
