"""Brings rules to the form that typing and planning work on.

Afterwards a side condition or negation has no `_`, an atom's arguments are variables or constants,
a range's or a `value`'s target is a variable, and no arithmetic stands inside a pattern's terms.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from dedux.check.program import Program, Relation
from dedux.syntax import nodes as n


def is_ground(*exprs: n.Expr) -> bool:
    return all(isinstance(x, n.Const | n.Compound) for x in n.walk(*exprs))


def is_data(rule: n.Rule) -> bool:
    """Whether it is a fact made of constants. Those are loaded like any others, not compiled."""
    match rule.body:
        case () | (n.Weight(n.Const(int() | float()), is_log=False),) if rule.yields is None:
            return is_ground(*rule.head.args)
    return False


def project_wildcards(program: Program, rules: list[n.Rule]) -> list[n.Rule]:
    """`?p(X, _)` becomes `?q(X)`, with a new rule `q(A) <- ?p(A, B)`: so it holds once at most."""
    projections: dict[n.Atom, n.Rule] = {}

    def project(atom: n.Atom, rule: n.Rule) -> n.Atom:
        if atom.role is n.Role.FACTOR or not any(v.is_wildcard for v in n.variables(atom)):
            return atom
        outer: list[n.Expr] = []
        inner: list[n.Expr] = []
        numbers = count(1)

        def abstract(expr: n.Expr) -> n.Expr:
            has_wildcard = any(v.is_wildcard for v in n.variables(expr))
            if isinstance(expr, n.Const):
                return expr
            if has_wildcard and isinstance(expr, n.Compound | n.Op):
                return replace(expr, args=tuple(map(abstract, expr.args)))
            variable = n.Var(f"#w{next(numbers)}", at=expr.at)
            if not has_wildcard:
                outer.append(expr)
                inner.append(variable)
            return variable

        pattern = replace(atom, args=tuple(map(abstract, atom.args)), role=n.Role.SIDE)
        head = n.Atom(f"{atom.relation}@some{len(projections) + 1}", tuple(inner), at=atom.at)
        key = replace(pattern, args=(*pattern.args, n.Compound("", head.args, at=atom.at)))
        name = projections.setdefault(
            key, n.Rule(rule.label, head, (pattern,), at=rule.at)
        ).head.relation
        program.relations.setdefault(name, Relation(name, len(inner), atom.at))
        return replace(atom, relation=name, args=tuple(outer))

    projected = [n.map_atoms(rule, partial(project, rule=rule)) for rule in rules]
    return [*projected, *projections.values()]


def flatten(rule: n.Rule) -> n.Rule:
    numbers = count(1)
    equations: list[n.Compare] = []

    def name(expr: n.Expr) -> n.Var:
        variable = n.Var(f"#{next(numbers)}", at=expr.at)
        equations.append(n.Compare("=", variable, pattern(expr), at=expr.at))
        return variable

    def pattern(expr: n.Expr) -> n.Expr:
        if not isinstance(expr, n.Compound):
            return expr
        return replace(
            expr, args=tuple(name(x) if isinstance(x, n.Op) else pattern(x) for x in expr.args)
        )

    def simple(atom: n.Atom) -> n.Atom:
        args = (name(x) if isinstance(x, n.Op | n.Compound) else x for x in atom.args)
        return replace(atom, args=tuple(args))

    def literals() -> Iterator[n.Literal]:
        for literal in rule.body:
            match literal:
                case n.Atom():
                    yield simple(literal)
                case n.Compare("=", left, right):
                    yield replace(literal, left=pattern(left), right=pattern(right))
                case n.Range(target) if not isinstance(target, n.Var):
                    yield replace(literal, target=name(target))
                case n.ValueOf(target, atom):
                    yield replace(literal, target=name(target), atom=simple(atom))
                case _:
                    yield literal

    return replace(rule, body=(*literals(), *equations))
