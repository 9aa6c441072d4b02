"""Evaluating and matching expressions. An environment maps variables and params to values."""

import math
import operator
from fractions import Fraction

from dedux.syntax import nodes as n
from dedux.values import CONS, NIL, Term

OPERATIONS = {
    "symbol.concat": operator.add,
    "symbol.starts": lambda a, b: int(a.startswith(b)),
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
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def known(env, *exprs):
    return all(
        x.name in env if isinstance(x, n.Var) else known(env, *getattr(x, "args", ()))
        for x in exprs
    )


def compute(expr, env):
    if isinstance(expr, n.Const):
        return expr.value
    if isinstance(expr, n.Var | n.Param):
        return env[expr.name]
    args = tuple(compute(arg, env) for arg in expr.args)
    if isinstance(expr, n.Op):
        return OPERATIONS[expr.op](*args)
    if expr.functor == NIL:
        return ()
    if expr.functor == CONS and isinstance(args[1], tuple):
        return (args[0], *args[1])
    return Term(expr.functor, args)


def match(pairs, env):
    """Matches (pattern, value) pairs. Gives None, or the bindings and the pairs that must wait."""
    env, todo, waiting = dict(env), list(pairs), []
    while todo:
        pattern, value = todo.pop()
        if isinstance(pattern, n.Var):
            if env.setdefault(pattern.name, value) != value:
                return None
        elif isinstance(pattern, n.Compound):
            if isinstance(value, tuple):
                value = Term(CONS, (value[0], value[1:])) if value else Term(NIL, ())
            shape = (value.functor, len(value.args)) if isinstance(value, Term) else None
            if shape != (pattern.functor, len(pattern.args)):
                return None
            todo += zip(pattern.args, value.args, strict=True)
        elif not known(env, pattern):
            waiting.append((pattern, value))
        elif compute(pattern, env) != value:
            return None
    return env, waiting


def is_linear(expr, env):
    """Whether one unknown occurs, once, under only sums and constant multiples."""
    if not isinstance(expr, n.Op):
        return True
    unknown = [arg for arg in expr.args if not known(env, arg)]
    scales = expr.op == "*" and any(isinstance(arg, n.Const) and arg.value for arg in expr.args)
    invertible = scales or expr.op in ("+", "-", "neg")
    return invertible and len(unknown) == 1 and is_linear(unknown[0], env)


def solve_for_unknown(pattern, value, env):
    """Draws a line through two points. Gives the extended environment, or None if no int fits."""
    (name,) = n.names(pattern) - env.keys()
    at_zero, at_one = (compute(pattern, env | {name: x}) for x in (0, 1))
    solution = Fraction(value - at_zero) / Fraction(at_one - at_zero)
    return env | {name: int(solution)} if solution.denominator == 1 else None
