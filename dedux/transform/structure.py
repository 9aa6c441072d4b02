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

    def renumber(piece: n.Literal | n.Piece) -> n.Literal | n.Piece:
        return (
            replace(piece, index=kept.index(piece.index))
            if isinstance(piece, n.Antecedent)
            else piece
        )

    demoted = n.map_atoms(rule, lambda x: replace(x, role=n.Role.SIDE) if is_structure(x) else x)
    return n.rewrite_yield(demoted, renumber)
