"""Rewrites the forms that are short for plain rules: `forall`, default weights and function
calls."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from dedux.check.program import Program
from dedux.errors import Position, Report
from dedux.syntax import nodes as n
from dedux.values import CONS, NIL, UNSEEN

FORALL = "forall"


def expand(program: Program, report: Report) -> None:
    numbers = count(1)
    rules = [_with_calls(program, rule) for rule in program.rules]
    rules = [plain for rule in rules for plain in _without_forall(program, rule, numbers)]
    helpers: dict[str, n.Rule] = {}
    for name, default in program.unseen.items():
        relation = program.relations.get(name)
        if (
            relation is None
            or relation.provided
            or any(r.head.relation == name and r.atoms for r in rules)
        ):
            remedy = 'name a declared relation, or for a feature write `default "Name" = 1.`'
            report.error(default.at, f"`{name}` is not a relation of facts", remedy)
            continue
        rules = [variant for rule in rules for variant in _with_default(default, rule, helpers)]
    program.rules = [*rules, *helpers.values()]


def _always(name: str, at: Position, yields: n.Yield | None) -> n.Rule:
    """A stand-in for an atom, so that the others keep their numbers."""
    zero = n.Const(0, at=at)
    return n.Rule(
        None, n.Atom(name, (), at=at), (n.Compare("==", zero, zero, at=at),), yields, at=at
    )


# ---- Calls to the user's C


def _with_calls(program: Program, rule: n.Rule) -> n.Rule:
    def call(node: n.Literal | n.Piece) -> n.Literal | n.Piece:
        match node:
            case n.Compound(name, args) if name in program.functions:
                return n.Op(name, args, at=node.at)
            case n.Atom(name, args, role) if name in program.functions:
                test = "==" if role is n.Role.NEGATED else "!="
                return n.Compare(
                    test, n.Op(name, args, at=node.at), n.Const(0, at=node.at), at=node.at
                )
        return node

    if not program.functions:
        return rule
    head = replace(rule.head, args=tuple(n.rewrite(arg, call) for arg in rule.head.args))
    return replace(rule, head=head, body=tuple(n.rewrite(literal, call) for literal in rule.body))


# ---- forall


def _without_forall(program: Program, rule: n.Rule, numbers: Iterator[int]) -> Iterator[n.Rule]:
    """The generator's items are numbered, and the product is taken over them one at a time."""
    place = next((i for i, x in enumerate(rule.body) if isinstance(x, n.ForAll)), None)
    if place is None:
        yield rule
        return
    forall, at = rule.body[place], rule.body[place].at
    assert isinstance(forall, n.ForAll)
    before, after = rule.body[:place], rule.body[place + 1 :]
    outside = n.names(rule.head, *before, *after, *n.yield_pieces(rule))
    listed = [v for v in dict.fromkeys(n.variables(forall.generator)) if not v.is_wildcard]
    keys = [v for v in listed if v.name in outside]
    own = [v for v in listed if v.name not in outside]
    shared = [
        v for v in dict.fromkeys(n.variables(*forall.body)) if v.name in outside and v not in keys
    ]
    number = next(numbers)

    def atom(name: str, *args: n.Expr, role: n.Role = n.Role.FACTOR) -> n.Atom:
        return n.Atom(f"{FORALL}@{name}{number}", args, role, at=at)

    def helper(head: n.Atom, *body: n.Literal) -> Iterator[n.Rule]:
        return _without_forall(program, n.Rule(rule.label, head, body, at=rule.at), numbers)

    zero, one, side = n.Const(0, at=at), n.Const(1, at=at), n.Role.SIDE
    index, is_last = n.Var(f"#index{number}", at=at), n.Var(f"#last{number}", at=at)
    following = n.Op("+", (index, one), at=at)
    anything = [n.Var(f"_#{FORALL}{number}.{i}", at=at) for i in range(len(own) + 1)]
    yield from helper(atom("item", *keys, *own), replace(forall.generator, role=side))
    yield from helper(atom("nth", *keys, *own, zero, zero), atom("item", *keys, *own, role=side))
    program.numbered[atom("nth").relation] = len(keys)
    yield from helper(
        atom("upto", *keys, *shared, zero, is_last),
        atom("nth", *keys, *own, zero, is_last, role=side),
        *forall.body,
    )
    yield from helper(
        atom("upto", *keys, *shared, following, is_last),
        atom("upto", *keys, *shared, index, zero),
        atom("nth", *keys, *own, following, is_last, role=side),
        *forall.body,
    )

    factor = sum(isinstance(x, n.Atom) and x.role is n.Role.FACTOR for x in before)

    def name_to_number(piece: n.Literal | n.Piece) -> n.Literal | n.Piece:
        return n.Antecedent(factor, at=piece.at) if piece == n.Param(FORALL, at=at) else piece

    rule = n.rewrite_yield(rule, name_to_number)
    is_yielded = n.Antecedent(factor, at=at) in n.walk(*n.yield_pieces(rule))
    yield _always(atom("none").relation, rule.at, ((),) if is_yielded else None)
    some = (atom("upto", *keys, *shared, anything[0], one),)
    none = (atom("none"), atom("item", *keys, *anything[1:], role=n.Role.NEGATED))
    for middle in (some, none):
        yield from _without_forall(program, replace(rule, body=(*before, *middle, *after)), numbers)


# ---- Facts that are not listed


def _with_default(
    default: n.DefaultFact, rule: n.Rule, helpers: dict[str, n.Rule]
) -> Iterator[n.Rule]:
    """Each use of an unlisted fact also adds to a feature, whose expectation is then its count."""

    def choices(literal: n.Literal) -> list[tuple[n.Literal, ...]]:
        is_use = isinstance(literal, n.Atom) and literal.role is n.Role.FACTOR
        if not (is_use and isinstance(literal, n.Atom) and literal.relation == default.relation):
            return [(literal,)]
        at, name = literal.at, literal.relation
        columns = tuple(n.Var(f"#column{i}", at=at) for i in range(len(literal.args)))
        # Under `boolean` even a fact of weight zero is there.
        exists = n.ValueOf(n.Const(1, at=at), replace(literal, args=columns), "boolean", at=at)
        listed = n.Atom(f"{name}@listed", columns, at=at)
        helpers.setdefault(listed.relation, n.Rule(None, listed, (exists,), at=rule.at))
        helpers.setdefault(f"{name}@unlisted", _always(f"{name}@unlisted", rule.at, None))
        args: n.Expr = n.Compound(NIL, (), at=at)
        for arg in reversed(literal.args):
            args = n.Compound(CONS, (arg, args), at=at)
        return [
            (literal,),
            (
                n.Atom(f"{name}@unlisted", (), at=at),
                replace(listed, args=literal.args, role=n.Role.NEGATED),
                n.Weight(default.weight, at=default.at),
                n.Feature(
                    n.Compound(UNSEEN, (n.Const(name, at=at), args), at=at),
                    n.Const(1, at=at),
                    at=at,
                ),
            ),
        ]

    return n.alternatives(rule, choices)
