"""A reader's structural relations, such as a trie's arcs, weigh one and hold once.

As side conditions they cost no multiplication and take no room in an edge.
"""

from dataclasses import replace

from dedux.check.program import Program
from dedux.syntax import nodes as n


def demote_structure(program: Program, rule: n.Rule) -> n.Rule:
    def is_structure(atom: n.Atom) -> bool:
        provided = program.relations[atom.relation].provided
        return atom.role is n.Role.FACTOR and provided is not None and not provided.is_factor

    kept = [index for index, atom in enumerate(rule.factors) if not is_structure(atom)]

    def renumber(piece: n.Piece) -> n.Piece:
        match piece:
            case n.Antecedent(index):
                return replace(piece, index=kept.index(index))
            case n.Bracket(pieces):
                return replace(piece, pieces=tuple(map(renumber, pieces)))
            case n.Apply(template, args):
                return replace(piece, template=renumber(template), args=tuple(map(renumber, args)))
        return piece

    rule = n.map_atoms(rule, lambda x: replace(x, role=n.Role.SIDE) if is_structure(x) else x)
    if rule.yields is None:
        return rule
    return replace(rule, yields=tuple(tuple(map(renumber, part)) for part in rule.yields))
