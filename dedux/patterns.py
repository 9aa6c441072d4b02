"""Patterns that select items, such as `span(X, 0, _)`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from dedux.errors import OptionError, suggest
from dedux.values import INT_RANGE, NIL, Scalar, Term, Value
lazy from dedux.syntax import nodes as n
lazy from dedux.syntax.nodes import Atom
lazy from dedux.syntax.parser import parse_patterns

VARIABLE = "$"


@dataclass(frozen=True)
class Pattern:
    relation: str
    args: tuple[Value, ...]  # variable n is the term $(n)
    variables: tuple[str, ...]


@lru_cache(maxsize=256)
def _atoms(text: str) -> list[Atom]:
    return parse_patterns(text)


def read_patterns(
    text: str, arities: Mapping[str, int], params: Mapping[str, Scalar]
) -> list[Pattern]:
    """One or more, separated by commas. A relation's name alone stands for all its items."""
    if not isinstance(text, str):
        raise OptionError(f"expected a pattern such as 'span(X, 0, _)', but found {text!r}")
    return [_pattern(atom, arities, params) for atom in _atoms(text)]


def _pattern(atom: Atom, arities: Mapping[str, int], params: Mapping[str, Scalar]) -> Pattern:
    name = atom.relation
    if name not in arities:
        remedy = suggest(name, arities, f"use one of: {', '.join(arities)}")
        raise OptionError(f"there is no relation `{name}`; {remedy}")
    args = atom.args or tuple(n.Var(f"_#{i}", at=atom.at) for i in range(arities[name]))
    if len(args) != arities[name]:
        raise OptionError(
            f"`{name}` has {arities[name]} arguments, but the pattern gives {len(args)}"
        )
    variables = list(dict.fromkeys(variable.name for variable in n.variables(*args)))

    def value(expr: n.Expr) -> Value:
        match expr:
            case n.Var():
                return Term(VARIABLE, (variables.index(expr.name),))
            case n.Const(constant) if not isinstance(constant, int) or constant in INT_RANGE:
                return constant
            case n.Param(param) if param in params:
                return params[param]
            case n.Param(param):
                raise OptionError(
                    f'`{param}` in the pattern is not a param; write "{param}" for a symbol'
                )
            case n.Compound(functor, parts):
                return () if functor == NIL else Term(functor, tuple(map(value, parts)))
        raise OptionError("a pattern holds variables, constants and terms, but no arithmetic")

    return Pattern(name, tuple(map(value, args)), tuple(variables))
