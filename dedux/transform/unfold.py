"""Replaces a relation that only repeats another with more columns, such as `word(W, I, I + 1)`, by
that other. The rules that use it then show that the extra columns add no loop."""

from dataclasses import replace

from dedux.check.program import GOAL
from dedux.check.typing_rules import RuleTypes
from dedux.interface import Shape
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized
from dedux.values import Type


def unfold(spec: Specialized) -> Specialized:
    views = {r.head.relation: r for r in spec.rules if _is_view(spec, r)}
    columns = {name: table.types for name, table in spec.tables.items()}
    rules = [_unfold_rule(r, views, RuleTypes(r, columns, spec.program)) for r in spec.rules]
    unused = views.keys() - {atom.relation for rule in rules for atom in rule.atoms}
    return replace(
        spec,
        tables={name: table for name, table in spec.tables.items() if name not in unused},
        rules=[rule for rule in rules if rule.head.relation not in unused],
    )


def _is_view(spec: Specialized, rule: n.Rule) -> bool:
    table = spec.tables[rule.head.relation]
    if len(rule.body) != 1 or not isinstance(atom := rule.body[0], n.Atom):
        return False
    source = spec.tables[atom.relation]
    plain = [
        (arg, kind)
        for arg, kind in zip(rule.head.args, table.types, strict=True)
        if isinstance(arg, n.Var)
    ]
    controlled = {*spec.demands, *(name for name, _ in spec.beams)}
    return (
        table.name not in {GOAL, *controlled}
        and not table.relation.has_facts
        and table.shape is source.shape is Shape.SILENT
        and atom.role is (n.Role.FACTOR if table.has_values else n.Role.SIDE)
        and sum(other.head.relation == table.name for other in spec.rules) == 1
        and plain == list(zip(atom.args, source.types, strict=True))
        and len(n.names(atom)) == len(plain) < len(rule.head.args)
        and all(isinstance(arg, n.Var) or _is_offset(arg) for arg in rule.head.args)
        # A reader's positions are small, so the sums cannot overflow wherever they are moved.
        and bool(source.relation.provided)
    )


def _is_offset(arg: n.Expr) -> bool:
    match arg:
        case n.Op("+" | "-", (n.Var(), n.Const(int(step)))):
            return abs(step) < 2**31
    return False


def _unfold_rule(rule: n.Rule, views: dict[str, n.Rule], types: RuleTypes) -> n.Rule:
    body: list[n.Literal] = []
    for literal in rule.body:
        if (
            not isinstance(literal, n.Atom)
            or literal.relation not in views
            or literal.role is n.Role.NEGATED
        ):
            body.append(literal)
            continue
        view = views[literal.relation]
        pairs = list(zip(view.head.args, literal.args, strict=True))
        given = {own: arg for own, arg in pairs if isinstance(own, n.Var)}
        shifted = [(own, arg) for own, arg in pairs if isinstance(own, n.Op)]
        if any(
            types.of(x) is not Type.INT
            for own, arg in shifted
            for x in (arg, given[n.variables(own)[0]])
        ):
            body.append(literal)
            continue

        def substitute(
            node: n.Literal | n.Piece, given: dict[n.Var, n.Expr] = given
        ) -> n.Literal | n.Piece:
            return given[node] if isinstance(node, n.Var) else node

        body.append(replace(n.rewrite(view.atoms[0], substitute), role=literal.role, at=literal.at))
        body += [
            n.Compare("=", arg, n.rewrite(own, substitute), at=literal.at) for own, arg in shifted
        ]
    return replace(rule, body=tuple(body))
