"""What `dedux align` can be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from dedux.errors import OptionError, suggest
from dedux.options import require_number
from dedux.training.bitext import MAX_LENGTH

ITERATIONS = 5  # of a model that is named without a number
LEAST_ITG_THRESHOLD = 0.1  # with more links to choose from, the search takes too long
METHODS = (
    "posterior",
    "itg",
    "forward",
    "reverse",
    "intersect",
    "union",
    "grow",
    "grow-diag",
    "grow-diag-final",
    "grow-diag-final-and",
)


@dataclass(frozen=True)
class Settings:
    models: str = "ibm1:3,hmm:3"
    method: str = "posterior"
    threshold: float = 0.5
    agreement: bool = True
    unaligned: float | None = None  # None to learn it
    stem_length: int = 4
    max_length: int = MAX_LENGTH

    @staticmethod
    def of(keywords: Mapping[str, Any]) -> Settings:
        known = [field.name for field in fields(Settings)]
        for name in keywords.keys() - known:
            remedy = suggest(name, known, f"it has: {', '.join(known)}")
            raise OptionError(f"`align` has no option `{name}`; {remedy}")
        return Settings(**keywords)

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise OptionError(f"--method must be one of {', '.join(METHODS)}, not {self.method!r}")
        require_number("--threshold", self.threshold, 0, 1)
        if self.method == "itg" and self.threshold < LEAST_ITG_THRESHOLD:
            raise OptionError(f"--method itg needs a --threshold of {LEAST_ITG_THRESHOLD} or more")
        if self.unaligned is not None:
            require_number("--unaligned", self.unaligned, 0, 1)
            if self.unaligned in (0, 1):
                raise OptionError("--unaligned must be more than 0 and less than 1")
        for name in ("stem_length", "max_length"):
            if not isinstance(value := getattr(self, name), int) or value < 0:
                raise OptionError(f"--{name.replace('_', '-')} takes a count, not {value!r}")
        self.schedule()

    def schedule(self) -> list[tuple[str, int]]:
        """Each model's spec, with its number of iterations."""
        stages = []
        for entry in str(self.models).split(","):
            name, colon, count = entry.strip().rpartition(":")
            name, count = (name, count) if colon else (count, str(ITERATIONS))
            if not (name and count.isascii() and count.isdigit()):
                raise OptionError(
                    f"--models takes a list such as ibm1:5,hmm:5, not {self.models!r}"
                )
            stages.append(("hmm_alignment" if name == "hmm" else name, int(count)))
        return stages
