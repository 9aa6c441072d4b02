"""Values with holes in them, and how a rule's expressions stand to them."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import Any

from dedux.results import Item
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import CONS, NIL, PAIR, SET, Term, Value, quote

ANY = Term("_", ())  # a hole; no spec can write this term

Bindings = Mapping[str, Value]  # with each param under its own name


def _set(members: Iterable[Any]) -> Term:
    return Term(SET, tuple(sorted(members)))


def _first(members: Term, start: int, end: int, is_member: bool) -> int:
    return next((i for i in range(start, end) if (i in members.args) is is_member), end)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "neg": operator.neg,
    "min": min,
    "max": max,
    "abs": abs,
    "log": math.log,
    "exp": math.exp,
    "symbol.concat": operator.add,
    "symbol.starts": lambda a, b: int(a.startswith(b)),
    "set.empty": lambda: _set(()),
    "set.add": lambda members, i, j: _set({*members.args, *range(i, j)}),
    "set.remove": lambda members, i, j: _set(x for x in members.args if not i <= x < j),
    "set.count": lambda members, i, j: sum(i <= x < j for x in members.args),
    "set.next": partial(_first, is_member=True),
    "set.gap": partial(_first, is_member=False),
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _parts(value: Value) -> tuple[str, tuple[Value, ...]] | None:
    if isinstance(value, tuple):
        return (CONS, (value[0], value[1:])) if value else (NIL, ())
    return (value.functor, value.args) if isinstance(value, Term) else None


def is_whole(value: Value) -> bool:
    if isinstance(value, Term):
        return value is not ANY and all(map(is_whole, value.args))
    return not isinstance(value, tuple) or all(map(is_whole, value))


def fits(pattern: Value, value: Value) -> bool:
    if pattern is ANY or pattern == value:
        return True
    one, other = _parts(pattern), _parts(value)
    if not (one and other) or (one[0], len(one[1])) != (other[0], len(other[1])):
        return False
    return all(map(fits, one[1], other[1], strict=False))


def operate(op: str, *args: Value) -> Any:
    """ANY if it cannot be told here: an operand is missing, or the function is the engine's."""
    if op not in _OPERATIONS or not all(map(is_whole, args)):
        return ANY
    try:
        return _OPERATIONS[op](*args)
    except ArithmeticError, TypeError, ValueError:
        return ANY


def evaluate(expr: n.Expr, bound: Bindings) -> Value:
    match expr:
        case n.Var(name) | n.Param(name):
            return bound.get(name, ANY)
        case n.Const(value):
            return value
        case n.Compound(functor, parts):
            args = tuple(evaluate(part, bound) for part in parts)
            if functor == CONS and isinstance(args[1], tuple):
                return (args[0], *args[1])
            return () if functor == NIL else Term(functor, args)
        case n.Op(op, operands):
            result: Value = operate(op, *(evaluate(operand, bound) for operand in operands))
            return result
    return ANY


def match(expr: n.Expr, value: Value, bound: dict[str, Value]) -> bool:
    """Binds what it can. False only if the expression cannot have this value."""
    if value is ANY:
        return True
    match expr:
        case n.Var(name) if name not in bound:
            if is_whole(value):
                bound[name] = value
            return True
        case n.Compound(functor, args):
            parts = _parts(value)
            if not parts or (parts[0], len(parts[1])) != (functor, len(args)):
                return False
            return all(match(arg, part, bound) for arg, part in zip(args, parts[1], strict=True))
        case n.Op("+" | "-" as op, (left, right)) if evaluate(expr, bound) is ANY:
            first, second = evaluate(left, bound), evaluate(right, bound)
            if first is ANY:
                return match(left, operate("-" if op == "+" else "+", value, second), bound)
            rest = operate("-", value, first) if op == "+" else operate("-", first, value)
            return match(right, rest, bound)
        case n.Op("neg", (operand,)):
            return match(operand, operate("neg", value), bound)
        case n.Op("*", (n.Const(int(factor)), other) | (other, n.Const(int(factor)))) if factor:
            if isinstance(value, int):
                return value % factor == 0 and match(other, value // factor, bound)
    own = evaluate(expr, bound)
    return own is ANY or fits(value, own)


def instantiate(atom: n.Atom, bound: Bindings) -> Item:
    return Item(atom.relation, tuple(evaluate(arg, bound) for arg in atom.args))


def as_written(value: Value) -> str:
    """As a spec or a pattern would have it."""
    match value:
        case str():
            return quote(value)
        case tuple():
            return f"[{', '.join(map(as_written, value))}]"
        case Term(functor, (head, tail)) if functor == CONS:
            return f"[{as_written(head)} | {as_written(tail)}]"
        case Term(functor, (left, right)) if functor == PAIR:
            return f"{as_written(left)}-{as_written(right)}"
        case Term(functor, args) if functor == SET:
            return f"{{{', '.join(_runs(args))}}}"
        case Term(functor, args):
            return f"{functor}({', '.join(map(as_written, args))})" if args else functor
    return repr(value)


def _runs(members: tuple[Any, ...]) -> Iterator[str]:
    for _, pairs in groupby(enumerate(members), key=lambda pair: pair[1] - pair[0]):
        run = [str(member) for _, member in pairs]
        yield from run if len(run) < 3 else [f"{run[0]}..{run[-1]}"]


def show_item(item: Item) -> str:
    return as_written(Term(item.relation, item.args))


def with_values(literal: n.Literal, bound: Bindings) -> str:
    """A test, and the values for which it is meant."""
    names = dict.fromkeys(x.name for x in n.walk(literal) if isinstance(x, n.Var | n.Param))
    known = [f"{name} = {as_written(bound[name])}" for name in names if name in bound]
    return f"`{unparse(literal)}`" + f" for {', '.join(known)}" * bool(known)
