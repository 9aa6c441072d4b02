"""A reader declared both `model` and `input` fills two layers of each of its relations.

A rule is copied for each choice of layers, so that the model's layer is indexed just once.
"""

from dataclasses import replace

from dedux.check.program import Program, Relation
from dedux.syntax import nodes as n


def split_layers(program: Program, rules: list[n.Rule]) -> tuple[dict[str, Relation], list[n.Rule]]:
    relations = dict(program.relations)
    layered = [name for name, relation in relations.items() if len(relation.scopes) > 1]
    for name in layered:
        relations[f"{name}@input"] = replace(
            relations[name], name=f"{name}@input", scopes={"input"}
        )
        relations[name] = replace(relations[name], scopes={"model"})

    def choices(literal: n.Literal) -> list[tuple[n.Literal, ...]]:
        atom = literal.atom if isinstance(literal, n.ValueOf) else literal
        if not isinstance(atom, n.Atom) or atom.relation not in layered:
            return [(literal,)]
        own = replace(atom, relation=f"{atom.relation}@input")
        if isinstance(literal, n.ValueOf):
            return [(literal,), (replace(literal, atom=own),)]
        return [(atom, own)] if atom.role is n.Role.NEGATED else [(atom,), (own,)]

    return relations, [copy for rule in rules for copy in n.alternatives(rule, choices)]
