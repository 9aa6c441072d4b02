"""The semirings, as the compiler and the results see them. Their arithmetic is in `native/`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from dedux.values import Type


class Reading(Enum):
    """What a weight means."""

    POTENTIALS = "DX_POTENTIALS"
    COSTS = "DX_COSTS"
    UNWEIGHTED = "DX_UNWEIGHTED"


@dataclass(frozen=True)
class Semiring:
    name: str
    native: str | None  # dx_NAME in semiring_NAME.h; None if existence is all there is to know
    reading: Reading
    selective: bool  # a value is the score of one derivation
    value_type: Type  # of `V = value(atom, name)`
    from_native: Callable[[Any], float | int | bool]
    no_derivation: int | bool | None = None


def _negate(score: float) -> float:
    return 0.0 - score


def _whole_number(digits: bytes) -> int:
    return int.from_bytes(digits, "little")


SEMIRINGS = {
    semiring.name: semiring
    for semiring in (
        Semiring("viterbi", "best", Reading.POTENTIALS, True, Type.FLOAT, float),
        Semiring("inside", "inside", Reading.POTENTIALS, False, Type.FLOAT, float),
        Semiring("tropical", "best", Reading.COSTS, True, Type.FLOAT, _negate),
        Semiring("count", "count", Reading.UNWEIGHTED, False, Type.INT, _whole_number, 0),
        Semiring("boolean", None, Reading.UNWEIGHTED, False, Type.INT, bool, False),
    )
}
