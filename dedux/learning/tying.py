"""Rewrites a spec over sentences or pairs so that it reads tied arrays; see `lookups.py`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dedux.check.normalize import is_data
from dedux.check.program import GOAL
from dedux.learning.lookups import Lookup, Reader, RuleLookups, array_name, as_text
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse

_PLAIN = (n.Rule, n.FactsDecl, n.ParamDecl, n.DefaultFact, n.DefaultWeight)


@dataclass(frozen=True)
class Tying:
    text: str  # a spec with the same value, given an array for each lookup
    lookups: tuple[Lookup, ...]


def tie(statements: Sequence[n.Statement]) -> Tying | None:
    """None if there is nothing to tie, or if the spec has more than rules, facts and params."""
    match [x for x in statements if not isinstance(x, _PLAIN)]:
        case [n.ReaderDecl(reader="text" | "bitext") as declaration]:
            reader = Reader(declaration)
        case _:
            return None
    declared = [x for x in statements if isinstance(x, n.FactsDecl)]
    written = [x for x in statements if isinstance(x, n.Rule)]
    if any(x.scope == "input" for x in declared) or any(
        isinstance(x, n.ForAll | n.ValueOf) for rule in written for x in rule.body
    ):
        return None
    # A declared relation's facts come from the model, which has those of the spec too.
    names = {x.name for x in declared}
    written = [r for r in written if r.head.relation not in names or not is_data(r)]
    rules = [RuleLookups(rule, reader) for rule in _without_views(written, reader, names)]
    tied = [
        x.name
        for x in declared
        if all(column.type in ("int", "symbol") for column in x.columns)
        and all(rule.head.relation != x.name for rule in written)
        and all(r.find(atom) for r in rules for atom in r.rule.atoms if atom.relation == x.name)
    ]
    lookups: list[Lookup] = []
    lines = [as_text(rule.rewritten(tied, lookups)) for rule in rules]
    for number, lookup in enumerate(lookups):
        columns = ", ".join(f"axis{axis}: int" for axis in range(len(lookup.axes)))
        lines.append(f"input {array_name(number)}({columns}).")
    for x in statements:
        name = x.name if isinstance(x, n.FactsDecl) else getattr(x, "relation", None)
        lines += [unparse(x)] * (not isinstance(x, n.Rule) and name not in tied)
    return Tying("\n".join(lines), tuple(lookups)) if lookups else None


def _without_views(rules: list[n.Rule], reader: Reader, declared: set[str]) -> list[n.Rule]:
    """A view, such as `word(W, I, I + 1) <- sentence.word(W, I)`, gives way to its body."""
    heads = [rule.head.relation for rule in rules]

    def is_view(rule: n.Rule) -> bool:
        plain = tuple(arg for arg in rule.head.args if isinstance(arg, n.Var))
        match rule.body:
            case (n.Atom(name, args, n.Role.FACTOR),) if name in (*reader.sides, reader.lengths):
                return (
                    args == plain
                    and len(set(plain)) == len(plain)
                    and heads.count(rule.head.relation) == 1
                    and rule.head.relation not in declared
                )
        return False

    views = {rule.head.relation: rule for rule in rules if is_view(rule)}

    def expand(literal: n.Literal) -> list[n.Literal]:
        if not isinstance(literal, n.Atom) or literal.relation not in views:
            return [literal]
        view = views[literal.relation]
        pairs = list(zip(view.head.args, literal.args, strict=True))
        given: dict[n.Literal | n.Piece, n.Expr] = {
            own: arg for own, arg in pairs if isinstance(own, n.Var)
        }
        computed = [(own, arg) for own, arg in pairs if own not in given]
        hides_choices = literal.role is not n.Role.FACTOR and (
            computed and (literal.role is n.Role.NEGATED or _has_wildcard(literal))
        )
        if hides_choices:
            return [literal]

        def substitute(node: n.Literal | n.Piece) -> n.Literal | n.Piece:
            return given.get(node, node)

        return [
            replace(n.rewrite(view.atoms[0], substitute), role=literal.role),
            *(n.Compare("=", arg, n.rewrite(own, substitute), at=arg.at) for own, arg in computed),
        ]

    rules = [replace(r, body=tuple(x for old in r.body for x in expand(old))) for r in rules]
    unused = views.keys() - {atom.relation for rule in rules for atom in rule.atoms} - {GOAL}
    return [rule for rule in rules if rule.head.relation not in unused]


def _has_wildcard(atom: n.Atom) -> bool:
    return any(variable.is_wildcard for variable in n.variables(atom))
