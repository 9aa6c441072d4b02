"""Numbers as model files write them."""

import math
import re

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_WHOLE_TEXT = re.compile(NUMBER)


def parse_number(text: str) -> float | None:
    """None unless it is a finite decimal number."""
    return value if _WHOLE_TEXT.fullmatch(text) and math.isfinite(value := float(text)) else None


def not_a_number(text: str, what: str) -> str:
    hint = (
        "; write decimals with a point, not a comma" if re.fullmatch(r"[-+]?\d+,\d+", text) else ""
    )
    return f"expected {what}, but found {text!r}{hint}"
