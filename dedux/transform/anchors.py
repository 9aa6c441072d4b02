"""Finds the relations whose strings always start the output, and so need no left context."""

from dedux.check.program import is_on_demand
from dedux.interface import Shape
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized


def starting_output(spec: Specialized) -> set[str]:
    starting = {name for name, table in spec.tables.items() if table.shape is Shape.STRING}
    starting -= {name for name in starting if is_on_demand(name)}
    while True:
        elsewhere = {
            atom.relation
            for rule in spec.rules
            for index, atom in enumerate(rule.factors)
            if rule.head.relation not in starting
            or n.yield_pieces(rule)[:1] != [n.Antecedent(index, at=atom.at)]
        }
        if starting.isdisjoint(elsewhere):
            return starting
        starting -= elsewhere
