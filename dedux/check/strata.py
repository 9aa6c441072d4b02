"""`not` and `value` need a finished relation, so neither may lie on a cycle of rules."""

from collections.abc import Mapping

from dedux.check.program import Program, is_on_demand, plain_name
from dedux.errors import Report
from dedux.graphs import reachable
from dedux.syntax import nodes as n


def dependencies(
    rules: list[n.Rule], demands: Mapping[str, list[str]] | None = None
) -> dict[str, list[str]]:
    graph = {name: list(heads) for name, heads in (demands or {}).items()}
    for rule in rules:
        atoms = rule.atoms[is_on_demand(rule.head.relation) :]
        graph.setdefault(rule.head.relation, []).extend(atom.relation for atom in atoms)
    return graph


def check_strata(program: Program, rules: list[n.Rule], report: Report) -> None:
    graph = dependencies(rules, program.demands)
    for rule in (rule for rule in rules if is_on_demand(rule.head.relation)):
        for atom in rule.atoms[1:]:
            if rule.head.relation in reachable(graph, [atom.relation]):
                name = plain_name(rule.head.relation)
                what = f"`{name}`" if name in program.estimates else "what the window scores"
                report.error(
                    atom.at,
                    f"`{plain_name(atom.relation)}` must be finished first, but it depends "
                    f"on {what}",
                    "derive it from a coarser model, or from the input",
                )
    for rule in (rule for rule in rules if not is_on_demand(rule.head.relation)):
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
