"""The values that items hold, as Python sees them, and their types."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Any

CONS = "[|]"
NIL = "[]"
PAIR = "-"
SET = "{}"
NOTE = "<>"  # a token of a yield that only scorers see
LOG_WEIGHT = "logweight"  # in a row of facts, {"logweight": x} is a weight given as its log
UNSEEN = "unseen"  # unseen(relation, arguments) names the feature of a fact that is not listed
INT_RANGE = range(-(2**63), 2**63)

Scalar = int | float | str


@dataclass(frozen=True)
class Term:
    """A compound term. A proper list is a Python tuple instead."""

    functor: str
    args: tuple[Value, ...]

    def __str__(self) -> str:
        return show_value(self)


Value = Scalar | Term | tuple["Value", ...]


class Type(Enum):
    INT = "int"
    FLOAT = "float"
    SYMBOL = "symbol"
    SET = "set"
    STRUCTURE = "symbol or compound term"
    TERM = "term"  # anything at all, numbers included

    @property
    def is_number(self) -> bool:
        return self in (Type.INT, Type.FLOAT)

    @property
    def is_never_number(self) -> bool:
        return self in (Type.SYMBOL, Type.SET, Type.STRUCTURE)

    @property
    def code(self) -> str:
        """The letter by which the C core knows the type."""
        return {"int": "i", "float": "f", "symbol": "s", "set": "b"}.get(self.value, "t")


def type_of_scalar(value: Scalar) -> Type:
    if isinstance(value, str):
        return Type.SYMBOL
    return Type.INT if isinstance(value, int) else Type.FLOAT


ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_ESCAPED = str.maketrans({plain: "\\" + letter for letter, plain in ESCAPES.items()})
_NEEDS_QUOTES = re.compile(r'[\s"(),|=;\[\]]|^[-+]?\.?\d|^$')


def quote(symbol: str) -> str:
    return f'"{symbol.translate(_ESCAPED)}"'


def unquote(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[0]), text[1:-1])


def show_value(value: Value) -> str:
    """A value as one token that a facts or weights file reads back."""
    if isinstance(value, str):
        return _show_symbol(value)
    if not isinstance(value, Term | tuple):
        return repr(value)
    shown: list[str] = []
    waiting: list[Value] = [value]  # a term may be far deeper than Python's stack
    while waiting:
        if isinstance(part := waiting.pop(), Term | tuple):
            opening, parts, separator, closing = _layout(part)
            shown.append(opening)
            waiting.append(closing)
            for place, element in enumerate(reversed(parts)):
                waiting += [separator] * bool(place)
                waiting.append(_show_symbol(element) if isinstance(element, str) else element)
        else:
            shown.append(part if isinstance(part, str) else repr(part))
    return "".join(shown)


def _show_symbol(symbol: str) -> str:
    return quote(symbol) if _NEEDS_QUOTES.search(symbol) else symbol


def _layout(value: Term | tuple[Value, ...]) -> tuple[str, tuple[Value, ...], str, str]:
    """Its opening, its parts, what separates them, and its closing."""
    if isinstance(value, tuple):
        return "[", value, ",", "]"
    if value.functor == CONS and len(value.args) == 2:
        return "[", value.args, "|", "]"
    if value.functor == PAIR and len(value.args) == 2:
        return "", value.args, "-", ""
    if value.functor == SET:
        return "{", value.args, ",", "}"
    return f"{value.functor}(", value.args, ",", ")"


def show_word(value: Value) -> str:
    """As an output or a feature's name shows it."""
    return value if isinstance(value, str) else show_value(value)


def to_json(value: Value) -> Any:
    if isinstance(value, Term):
        return {value.functor: [to_json(arg) for arg in value.args]}
    return [to_json(element) for element in value] if isinstance(value, tuple) else value
