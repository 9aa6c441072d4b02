"""The options that every run has, whatever its spec declares."""

from dataclasses import dataclass, fields
from numbers import Integral

from dedux.errors import OptionError
from dedux.semirings import SEMIRINGS

INPUT_FORMATS = ("auto", "text", "plf", "plf-probabilities", "confusion")


@dataclass(frozen=True)
class RunOptions:
    """The options that may change from one input to the next without reloading the model."""

    semiring: str = "viterbi"
    k_best: int | None = None
    unique_k_best: bool = False
    show_tree: bool = False
    show_alignment: bool = False
    input_format: str = "auto"
    max_items: int = 20_000_000
    max_memory: int = 8192

    def __post_init__(self) -> None:
        for name, choices in (("semiring", SEMIRINGS), ("input_format", INPUT_FORMATS)):
            if getattr(self, name) not in choices:
                raise OptionError(
                    f"{flag(name)} must be one of {', '.join(choices)}, not {getattr(self, name)!r}"
                )
        for name in ("k_best", "max_items", "max_memory"):
            value = getattr(self, name)
            in_range = isinstance(value, Integral) and 1 <= int(value) < 2**31
            if not in_range and (name, value) != ("k_best", None):
                raise OptionError(f"{flag(name)} must be from 1 to {2**31 - 1}, not {value!r}")


RUN_OPTIONS = frozenset(field.name for field in fields(RunOptions))
LOAD_OPTIONS = frozenset({"config", "facts", "weights"})
COMMAND_OPTIONS = frozenset({"help", "input", "json", "model", "query", "target_input", "threads"})
BUILT_IN_OPTIONS = RUN_OPTIONS | LOAD_OPTIONS | COMMAND_OPTIONS


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
