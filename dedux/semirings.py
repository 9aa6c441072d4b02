"""The semirings, as the compiler and the results see them. Their arithmetic is in `native/`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.errors import OptionError
from dedux.source import read_spec_file
from dedux.values import Type


class Reading(Enum):
    """What a weight means."""

    POTENTIALS = "DX_POTENTIALS"
    COSTS = "DX_COSTS"
    UNWEIGHTED = "DX_UNWEIGHTED"
    OWN = "DX_OWN_READING"


@dataclass(frozen=True)
class Semiring:
    name: str
    native: str | None  # dx_NAME in semiring_NAME.h; None if existence is all there is to know
    reading: Reading
    selective: bool  # a value is the score of one derivation
    value_type: Type  # of `V = value(atom, name)`
    from_native: Callable[[Any], Any]
    no_derivation: int | bool | None = None
    code: str = ""  # a user's own definition, in C

    @property
    def has_scores(self) -> bool:
        """Whether its values are weights, which can be compared and normalised."""
        return self.reading in (Reading.POTENTIALS, Reading.COSTS)

    def __reduce__(self) -> str | tuple[Any, ...]:
        """The built-in ones are told apart by identity."""
        if self.reading is Reading.OWN:
            return Semiring.from_c, (self.code, self.name)
        return "UNIFORM" if self is UNIFORM else (find_semiring, (self.name,))

    @staticmethod
    def from_c(code: str, name: str = "<semiring>") -> Semiring:
        """`code` defines Value, zero, one, plus, times and from_weight."""
        return Semiring(name, "own", Reading.OWN, False, Type.FLOAT, _unchanged, code=code)


def _unchanged(value: Any) -> Any:
    return value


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

# A polynomial is read off the forest, and a constraint needs a forest of scores even for counting.
SYMBOLIC = Semiring("symbolic", None, Reading.POTENTIALS, False, Type.TERM, _unchanged, 0)
UNIFORM = Semiring("uniform", "best", Reading.UNWEIGHTED, True, Type.FLOAT, float)
SEMIRING_NAMES = (*SEMIRINGS, SYMBOLIC.name)


def find_semiring(given: str | PathLike[str] | Semiring) -> Semiring:
    """By its name, or by the path of a C file."""
    if isinstance(given, Semiring):
        return given
    if given in SEMIRING_NAMES:
        return SEMIRINGS.get(str(given), SYMBOLIC)
    if str(given).endswith((".c", ".h")):
        return Semiring.from_c(read_spec_file(Path(given)).text, str(given))
    raise OptionError(
        f"--semiring must be one of {', '.join(SEMIRING_NAMES)} or a .c file, not {given!r}"
    )
