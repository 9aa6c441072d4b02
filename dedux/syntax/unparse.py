"""Syntax nodes back to text, for messages, `dedux show` and the comments in generated C."""

from collections.abc import Iterable

from dedux.sets import EMPTY_SET
from dedux.syntax import nodes as n
from dedux.values import CONS, NIL, NOTE, PAIR, quote

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2}


def unparse(node: n.Statement | n.Literal | n.Piece) -> str:
    match node:
        case n.Rule(label, head, body, yields):
            text = f"{label}: {unparse(head)}" if label else unparse(head)
            if body:
                text += f" <- {_commas(body)}"
            if yields is not None:
                parts = ", ".join(" ".join(map(unparse, part)) for part in yields)
                text += f" yields {parts}".rstrip()
            return text + "."
        case n.Atom(relation, args, role):
            return role.value + (f"{relation}({_commas(args)})" if args else relation)
        case n.Compare(op, left, right):
            return f"{unparse(left)} {op} {unparse(right)}"
        case n.Range(target, low, high):
            return f"{unparse(target)} in {unparse(low)}..{unparse(high)}"
        case n.Weight(value, is_log):
            return f"{'logweight' if is_log else 'weight'}({unparse(value)})"
        case n.Feature(name, value):
            return f"feature({_commas((name, value))})"
        case n.ValueOf(target, atom, semiring):
            return f"{unparse(target)} = value({unparse(atom)}, {semiring})"
        case n.ForAll(generator, body):
            return f"forall({_commas((generator, *body))})"
        case n.Antecedent(index):
            return f"${index + 1}"
        case n.Bracket(pieces):
            return f"[{' '.join(map(unparse, pieces))}]"
        case n.Apply(template, args):
            return f"{unparse(template)}({_commas(args)})"
        case n.Var() | n.Const() | n.Param() | n.Compound() | n.Op():
            return _expression(node, 0)
    return _declaration(node)


def _commas(nodes: Iterable[n.Literal | n.Piece]) -> str:
    return ", ".join(map(unparse, nodes))


def _expression(expr: n.Expr, context: int) -> str:
    match expr:
        case n.Var(name):
            return "_" if expr.is_wildcard else name
        case n.Param(name):
            return name
        case n.Const(value):
            return quote(value) if isinstance(value, str) else repr(value)
        case n.Op(op, (left, right)) if op in _PRECEDENCE:
            level = _PRECEDENCE[op]
            text = f"{_expression(left, level)} {op} {_expression(right, level + 1)}"
            return f"({text})" if level < context else text
        case n.Op(op, ()) if op == EMPTY_SET:
            return "{}"
        case n.Compound(functor, (inner,)) if functor == NOTE:
            return f"<{unparse(inner)}>"
        case n.Op("neg", (operand,)):
            return f"-{_expression(operand, 3)}"
        case n.Compound(functor, (left, right)) if functor == PAIR:
            return f"{unparse(left)}-{unparse(right)}"
        case n.Compound(functor) if functor in (CONS, NIL):
            return _list(expr)
    return f"{expr.op if isinstance(expr, n.Op) else expr.functor}({_commas(expr.args)})"


def _list(rest: n.Expr) -> str:
    elements = []
    while isinstance(rest, n.Compound) and rest.functor == CONS:
        element, rest = rest.args
        elements.append(element)
    proper = isinstance(rest, n.Compound) and rest.functor == NIL
    return f"[{_commas(elements)}{'' if proper else ' | ' + unparse(rest)}]"


def _declaration(node: n.Statement) -> str:
    match node:
        case n.FactsDecl(scope, name, columns, optional):
            listed = ", ".join(f"{column.name}: {column.type}" for column in columns)
            return f"{'optional ' * optional}{scope} {name}{f'({listed})' if listed else ''}."
        case n.ReaderDecl(scope, name, reader, optional):
            return f"{'optional ' * optional}{scope} {name}: {reader}."
        case n.ParamDecl(name, value):
            return f"param {name} = {unparse(value)}."
        case n.DefaultWeight(feature, value):
            return f"default {quote(feature)} = {unparse(value)}."
        case n.Intersect(model, name_of_feature):
            return f"intersect {model} as {unparse(name_of_feature)}."
        case n.Beam(pattern, kind, limit):
            return f"beam {unparse(pattern)} {kind} {unparse(limit)}."
        case n.Window(relation, over):
            return f"intersect {relation} over {over}."
        case n.Estimate(pattern, body):
            return f"estimate {unparse(pattern)} by {_commas(body)}."
        case n.Agenda(order):
            return f"agenda {order}."
        case n.DefaultFact(relation, weight):
            return f"default {relation} = {unparse(weight)}."
        case n.Function(name, columns, result, file):
            listed = ", ".join(f"{column.name}: {column.type}" for column in columns)
            return f"function {name}({listed}): {result} in {quote(file)}."
        case n.Penalize(amount, name_of_feature):
            return f"penalize words by {unparse(amount)} as {unparse(name_of_feature)}."
    assert isinstance(node, n.Use)
    without = f" without {', '.join(node.without)}" if node.without else ""
    return f"use {node.module}{without}."
