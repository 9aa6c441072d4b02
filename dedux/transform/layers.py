"""A reader declared both `model` and `input` fills two layers of each of its relations.

A rule is copied for each choice of layers, so that the model's layer is indexed just once.
"""

from dataclasses import replace

from dedux.check.program import Program, Relation
from dedux.syntax import nodes as n
from dedux.values import Type


def split_layers(program: Program, rules: list[n.Rule]) -> tuple[dict[str, Relation], list[n.Rule]]:
    relations = dict(program.relations)
    layered = [name for name, relation in relations.items() if len(relation.scopes) > 1]
    for name in layered:
        relations[f"{name}@input"] = replace(
            relations[name], name=f"{name}@input", scopes={"input"}
        )
        relations[name] = replace(relations[name], scopes={"model"})

    # What `?p(X, _)` became gets layers too, or each input would go through all the model's facts.
    projections = {
        rule.head.relation: rule
        for rule in rules
        if "@some" in rule.head.relation and rule.atoms[0].relation in layered
    }
    for name in projections:
        relations[f"{name}@input"] = replace(relations[name], name=f"{name}@input")
    layered += projections

    def choices(literal: n.Literal) -> list[tuple[n.Literal, ...]]:
        atom = literal.atom if isinstance(literal, n.ValueOf) else literal
        if not isinstance(atom, n.Atom) or atom.relation not in layered:
            return [(literal,)]
        own = replace(atom, relation=f"{atom.relation}@input")
        if isinstance(literal, n.ValueOf):
            return [(literal,), (replace(literal, atom=own),)]
        if atom.role is n.Role.NEGATED:
            return [(atom, own)]
        only_once = (replace(atom, role=n.Role.NEGATED),) * (atom.relation in projections)
        return [(atom,), (own, *only_once)]

    def copies(rule: n.Rule) -> list[n.Rule]:
        found = list(n.alternatives(rule, choices))
        if rule.head.relation not in projections:
            return [copy for copy in found if not _crosses_tries(relations, copy)]
        head = replace(rule.head, relation=f"{rule.head.relation}@input")
        return [found[0], replace(found[1], head=head)]

    return relations, [copy for rule in rules for copy in copies(rule)]


def _crosses_tries(relations: dict[str, Relation], rule: n.Rule) -> bool:
    """No node of the model's trie is one of the input's."""
    nodes: tuple[set[n.Expr], set[n.Expr]] = (set(), set())
    for atom in rule.atoms:
        relation = relations[atom.relation]
        if relation.provided and atom.role is not n.Role.NEGATED:
            columns = zip(relation.columns, relation.types or (), atom.args, strict=True)
            nodes[atom.relation.endswith("@input")].update(
                arg for name, kind, arg in columns if name in ("node", "next") and kind is Type.INT
            )
    return not nodes[0].isdisjoint(nodes[1])
