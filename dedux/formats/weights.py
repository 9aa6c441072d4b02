"""Weights files: `Name value` on each line. A later line overrides an earlier one."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

from dedux.errors import ModelError, OptionError
from dedux.formats.files import read_settings
from dedux.formats.numbers import not_a_number, parse_number

# A name holds a space only inside a term's parentheses or quotes.
_LINE = re.compile(r"([^ \t]+?|.*[)\]\"])(?:[ \t]*=[ \t]*|[ \t]+)([^ \t=]+)(?:[ \t]+#.*)?")


def read_weights(path: Path) -> dict[str, float]:
    weights = {}
    for place, line in read_settings(path):
        if not (parts := _LINE.fullmatch(line)):
            raise ModelError(f"{place}: expected a name, a space and a weight, but found {line!r}")
        name, text = parts.groups()
        if (weight := parse_number(text)) is None:
            raise ModelError(f"{place}: {not_a_number(text, f'a number as the weight of {name}')}")
        weights[name] = weight
    return weights


def check_weights(weights: Mapping[str, float]) -> dict[str, float]:
    for name, weight in weights.items():
        if not isinstance(weight, Real) or not math.isfinite(weight):
            raise OptionError(f"the weight of {name} must be a finite number, not {weight!r}")
    return {str(name): float(weight) for name, weight in weights.items()}
