"""Finds the facts whose weights reach a derivation's score through `value`.

Expected counts are the gradient only for the others, so for these it is refused.
"""

from dedux.check.program import Program
from dedux.check.strata import dependencies
from dedux.graphs import reachable
from dedux.semirings import SEMIRINGS, Reading
from dedux.syntax import nodes as n


def read_through_values(program: Program) -> dict[str, str]:
    """Each such relation, with the place of the `value`."""
    graph = dependencies(program.rules)
    found: dict[str, str] = {}
    for rule in program.rules:
        equations = [n.names(x) for x in rule.body if isinstance(x, n.Compare) and x.op == "="]
        links = {
            name: set().union(*(e for e in equations if name in e)) for e in equations for name in e
        }
        used = n.names(rule.head, *(x for x in rule.body if isinstance(x, n.Weight | n.Feature)))
        for literal in rule.body:
            if (
                not isinstance(literal, n.ValueOf)
                or SEMIRINGS[literal.semiring].reading is Reading.UNWEIGHTED
            ):
                continue
            if used.intersection(reachable(links, n.names(literal.target))):
                found |= dict.fromkeys(reachable(graph, [literal.atom.relation]), str(literal.at))
    return found
