"""Lark's parse tree to syntax nodes. Each method is named after its production."""

from itertools import count
from typing import Any

from lark import Token, Transformer, v_args
from lark.tree import Meta

from dedux.errors import Position, Report
from dedux.sets import EMPTY_SET, SET_FUNCTIONS
from dedux.syntax import nodes as n
from dedux.values import CONS, NIL, NOTE, PAIR, unquote

FUNCTIONS = ("min", "max", "abs", "log", "exp", "symbol.concat", "symbol.starts", *SET_FUNCTIONS)


@v_args(meta=True)
class Builder(Transformer[Token, list[n.Statement]]):
    def __init__(self, file: str, lines: list[str], report: Report) -> None:
        super().__init__()
        self.file, self.lines, self.report = file, lines, report
        self.wildcards = count(1)

    def _at(self, meta: Meta) -> Position:
        text = self.lines[meta.line - 1]
        end = meta.end_column if meta.end_line == meta.line else len(text) + 1
        return Position(self.file, meta.line, meta.column, end - meta.column, text)

    def _keyword(self, _: Meta, children: list[Token]) -> str:
        return str(children[0])

    name = scope = comparison = sum_operator = product_operator = _keyword

    def _sequence(self, _: Meta, children: list[Any]) -> tuple[Any, ...]:
        return tuple(children)

    body = yields = _sequence

    def start(self, _: Meta, children: list[n.Statement]) -> list[n.Statement]:
        return children

    # ---- Declarations

    def use(self, meta: Meta, children: list[str]) -> n.Use:
        return n.Use(children[0], tuple(children[1:]), at=self._at(meta))

    def facts(self, meta: Meta, children: list[Any]) -> n.FactsDecl:
        optional, scope, name, *columns = children
        columns = [column for column in columns if column is not None]
        return n.FactsDecl(scope, name, tuple(columns), bool(optional), at=self._at(meta))

    def reader(self, meta: Meta, children: list[Any]) -> n.ReaderDecl:
        optional, scope, name, reader = children
        return n.ReaderDecl(scope, name, reader, bool(optional), at=self._at(meta))

    def column(self, meta: Meta, children: list[Any]) -> n.Column:
        name, kind = children
        return n.Column(name.name if isinstance(name, n.Var) else name, kind, at=self._at(meta))

    def param(self, meta: Meta, children: list[Any]) -> n.ParamDecl:
        return n.ParamDecl(*children, at=self._at(meta))

    def default(self, meta: Meta, children: list[Any]) -> n.DefaultWeight | n.DefaultFact:
        name, value = children
        if isinstance(name, str):
            return n.DefaultFact(name, value, at=self._at(meta))
        return n.DefaultWeight(name.value, value, at=self._at(meta))

    def function(self, meta: Meta, children: list[Any]) -> n.Function:
        name, *columns, result, file = children
        return n.Function(name, tuple(columns), result, file.value, at=self._at(meta))

    def estimate(self, meta: Meta, children: list[Any]) -> n.Estimate:
        return n.Estimate(*children, at=self._at(meta))

    def agenda(self, meta: Meta, children: list[Any]) -> n.Agenda:
        return n.Agenda(*children, at=self._at(meta))

    def intersect(self, meta: Meta, children: list[Any]) -> n.Intersect:
        return n.Intersect(*children, at=self._at(meta))

    def window(self, meta: Meta, children: list[Any]) -> n.Window:
        return n.Window(*children, at=self._at(meta))

    def beam(self, meta: Meta, children: list[Any]) -> n.Beam:
        return n.Beam(*children, at=self._at(meta))

    def penalize(self, meta: Meta, children: list[Any]) -> n.Penalize:
        return n.Penalize(*children, at=self._at(meta))

    # ---- Rules

    def fact(self, meta: Meta, children: list[Any]) -> n.Rule:
        label, head, weight, yields = children
        body = () if weight is None else (n.Weight(weight, at=weight.at),)
        return n.Rule(label, head, body, yields, at=self._at(meta))

    def constant_fact(self, meta: Meta, children: list[Any]) -> n.Rule:
        fact: n.Rule = self.fact(meta, [*children, None])
        return fact

    def rule(self, meta: Meta, children: list[Any]) -> n.Rule:
        return n.Rule(*children, at=self._at(meta))

    def head(self, meta: Meta, children: list[Any]) -> n.Atom:
        return n.Atom(children[0], tuple(children[1:]), at=self._at(meta))

    constant = head

    def side(self, _: Meta, children: list[n.Atom]) -> n.Atom:
        return n.Atom(children[0].relation, children[0].args, n.Role.SIDE, at=children[0].at)

    def negation(self, _: Meta, children: list[n.Atom]) -> n.Atom:
        return n.Atom(children[0].relation, children[0].args, n.Role.NEGATED, at=children[0].at)

    def plain(self, _: Meta, children: list[n.Expr]) -> n.Literal:
        return self._literal(children[0])

    def _literal(self, expr: n.Expr) -> n.Literal:
        match expr:
            case n.Compound("forall", (first, *body)) if body and (generator := _as_atom(first)):
                return n.ForAll(generator, tuple(map(self._literal, body)), at=expr.at)
            case n.Compound("weight" | "logweight", (value,)):
                return n.Weight(value, expr.functor == "logweight", at=expr.at)
            case n.Compound("feature", (name, value)):
                return n.Feature(name, value, at=expr.at)
        if atom := _as_atom(expr):
            return atom
        self.report.error(
            expr.at,
            "this is neither an atom nor a test",
            "an atom starts with a lower-case name, as in `span(X, I, J)`; a test is like `I < J`",
        )
        return n.Compare("==", expr, expr, at=expr.at)

    def compare(self, meta: Meta, children: list[Any]) -> n.Literal:
        left, op, right = children
        for target, source in ((left, right), (right, left)):
            match op, source:
                case "=" | "==", n.Compound("value", (inner, n.Param(semiring))):
                    if atom := _as_atom(inner):
                        return n.ValueOf(target, atom, semiring, at=self._at(meta))
        return n.Compare(op, left, right, at=self._at(meta))

    def interval(self, meta: Meta, children: list[n.Expr]) -> n.Range:
        return n.Range(*children, at=self._at(meta))

    # ---- Yields

    def part(self, _: Meta, children: list[n.Piece]) -> tuple[n.Piece, ...]:
        return tuple(children)

    def nth(self, meta: Meta, children: list[Token]) -> n.Antecedent:
        return n.Antecedent(int(children[0][1:]) - 1, at=self._at(meta))

    def pair(self, meta: Meta, children: list[n.Expr]) -> n.Compound:
        return n.Compound(PAIR, tuple(children), at=self._at(meta))

    def note(self, meta: Meta, children: list[n.Expr]) -> n.Compound:
        return n.Compound(NOTE, tuple(children), at=self._at(meta))

    def bracket(self, meta: Meta, children: list[n.Piece]) -> n.Bracket:
        return n.Bracket(tuple(children), at=self._at(meta))

    def apply(self, meta: Meta, children: list[Any]) -> n.Apply:
        args = tuple(arg for arg in children[1:] if arg is not None)
        return n.Apply(children[0], args, at=self._at(meta))

    # ---- Expressions

    def binary(self, meta: Meta, children: list[Any]) -> n.Op:
        left, op, right = children
        return n.Op(op, (left, right), at=self._at(meta))

    def negative(self, meta: Meta, children: list[n.Expr]) -> n.Expr:
        match children[0]:
            case n.Const(int(value) | float(value)):
                return n.Const(-value, at=self._at(meta))
        return n.Op("neg", (children[0],), at=self._at(meta))

    def positive(self, _: Meta, children: list[n.Expr]) -> n.Expr:
        return children[0]

    def call(self, meta: Meta, children: list[Any]) -> n.Expr:
        name, *args = children
        return (n.Op if name in FUNCTIONS else n.Compound)(name, tuple(args), at=self._at(meta))

    def empty_set(self, meta: Meta, _: list[Any]) -> n.Op:
        return n.Op(EMPTY_SET, (), at=self._at(meta))

    def tail(self, _: Meta, children: list[n.Expr]) -> n.Expr:
        return children[0]

    def bare(self, meta: Meta, children: list[str]) -> n.Param:
        return n.Param(children[0], at=self._at(meta))

    def variable(self, meta: Meta, children: list[Token]) -> n.Var:
        name = f"_#{next(self.wildcards)}" if children[0] == "_" else str(children[0])
        return n.Var(name, at=self._at(meta))

    def symbol(self, meta: Meta, children: list[Token]) -> n.Const:
        text = unquote(children[0])
        return n.Const(text, at=self._at(meta))

    def integer(self, meta: Meta, children: list[Token]) -> n.Const:
        # Anything this long is refused later; Python will not convert thousands of digits.
        return n.Const(int(children[0].lstrip("0")[:40] or 0), at=self._at(meta))

    def decimal(self, meta: Meta, children: list[Token]) -> n.Const:
        return n.Const(float(children[0]), at=self._at(meta))

    def elements(self, meta: Meta, children: list[Any]) -> n.Expr:
        at = self._at(meta)
        result: n.Expr = (children and children[-1]) or n.Compound(NIL, (), at=at)
        for element in reversed(children[:-1]):
            result = n.Compound(CONS, (element, result), at=at)
        return result


def _as_atom(expr: n.Expr) -> n.Atom | None:
    match expr:
        case n.Param(name):
            return n.Atom(name, (), at=expr.at)
        case n.Compound(name, args) if name not in (CONS, NIL):
            return n.Atom(name, args, at=expr.at)
        case n.Op(name, args) if name in FUNCTIONS:
            return n.Atom(name, args, at=expr.at)
    return None
