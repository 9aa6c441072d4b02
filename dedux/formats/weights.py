"""Weights files: `Name value` on each line. A later line overrides an earlier one."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

from dedux.errors import ModelError, OptionError
from dedux.formats.files import read_settings
from dedux.formats.numbers import not_a_number, parse_number
from dedux.runtime.wire import to_bytes
from dedux.values import quote, unquote

_QUOTED = r'"(?:[^"\\]|\\.)*"'
# A name holds a space only inside a term's parentheses or quotes.
_LINE = re.compile(
    rf"({_QUOTED}|[^ \t]+?|.*[)\]\"])(?:[ \t]*+=[ \t]*+|[ \t]++)([^ \t=]++)(?:[ \t]+#.*)?"
)
_UNWRITABLE = re.compile(r"[ \t\r\n]|\A(?:[#\ufeff]|\Z)|=\Z")


def _as_written(name: str) -> str:
    return quote(name) if _UNWRITABLE.search(name) or _as_read(name) != name else name


def _as_read(text: str) -> str:
    """Quotes that a name has no need of are part of it."""
    if not re.fullmatch(_QUOTED, text):
        return text
    name = unquote(text)
    return name if _as_written(name) == text else text


def format_weights(weights: Mapping[str, float]) -> bytes:
    return to_bytes("".join(f"{_as_written(name)} {x!r}\n" for name, x in weights.items()))


def read_weights(path: Path) -> dict[str, float]:
    weights = {}
    for place, line in read_settings(path):
        if not (parts := _LINE.fullmatch(line)):
            raise ModelError(f"{place}: expected a name, a space and a weight, but found {line!r}")
        name, text = parts.groups()
        if (weight := parse_number(text)) is None:
            raise ModelError(f"{place}: {not_a_number(text, f'a number as the weight of {name}')}")
        weights[_as_read(name)] = weight
    return weights


def check_weights(weights: Mapping[str, float]) -> dict[str, float]:
    for name, weight in weights.items():
        if not isinstance(weight, Real) or not math.isfinite(weight):
            raise OptionError(f"the weight of {name} must be a finite number, not {weight!r}")
    return {str(name): float(weight) for name, weight in weights.items()}
