"""The options that every run has, whatever its spec declares."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.errors import OptionError
from dedux.formats.blocks import BLOCK_FORMATS
from dedux.formats.factors import is_choice
from dedux.formats.lattices import MIXED_FORMATS
from dedux.semirings import Semiring, find_semiring
from dedux.variants import read_passes
lazy from dedux.formats.automata import read_symbols

INPUT_FORMATS = (*MIXED_FORMATS, "text", "plf", "plf-probabilities", *BLOCK_FORMATS)


@dataclass(frozen=True)
class RunOptions:
    """The options that may change from one input to the next without reloading the model."""

    semiring: str | PathLike[str] | Semiring = "viterbi"
    input_format: str = "auto"
    input_symbols: str | PathLike[str] | None = None
    input_factors: str | None = None
    output_factors: str | None = None
    constrained: bool = False
    k_best: int | None = None
    unique_k_best: bool = False
    fixed_beams: bool = False
    rescore: Callable[[list[Any], list[str]], Any] | None = None
    rescore_depth: int = 100
    rescore_batch: int = 64
    rescore_weight: float = 1.0
    draw_samples: int | None = None
    sample_seed: int = 0
    min_risk: str | None = None
    show_tree: bool = False
    show_alignment: bool = False
    query: str | None = None
    show_marginals: bool = False
    show_expectations: bool = False
    show_forest: bool = False
    prune_forest: float | None = None
    check_estimates: bool = False
    show_profile: bool = False
    without_passes: str = ""
    max_input_length: int | None = None  # by default it depends on the spec's cost
    max_input_size: int = 256
    max_lattice_arcs: int = 1_000_000
    max_term_depth: int = 100_000
    max_items: int = 20_000_000
    max_memory: int = 8192
    max_seconds: float = 600.0

    def __post_init__(self) -> None:
        if self.input_format not in INPUT_FORMATS:
            raise OptionError(
                f"--input-format must be one of {', '.join(INPUT_FORMATS)}, not "
                f"{self.input_format!r}"
            )
        for name in ("input_factors", "output_factors"):
            choice = getattr(self, name)
            if choice is not None and not (isinstance(choice, str) and is_choice(choice)):
                raise OptionError(
                    f'{flag(name)} takes numbers such as "0" or "0,2", not {choice!r}'
                )
        if self.input_symbols and not self.input_format.startswith(("kaldi", "openfst")):
            raise OptionError("--input-symbols needs --input-format kaldi or openfst")
        for name in ("k_best", "draw_samples", "max_input_length"):
            if getattr(self, name) is not None:
                require_count(flag(name), getattr(self, name))
        for name in (x for x in LIMITS if x not in ("max_input_length", "max_seconds")):
            require_count(flag(name), getattr(self, name))
        if not (isinstance(self.max_seconds, Real) and float(self.max_seconds) > 0):
            raise OptionError(f"--max-seconds must be more than 0, not {self.max_seconds!r}")
        require_integer("--sample-seed", self.sample_seed)
        if self.prune_forest is not None:
            require_number("--prune-forest", self.prune_forest, 0, 1)
        if (
            len(chosen := [x for x in ("k_best", "draw_samples", "min_risk") if getattr(self, x)])
            > 1
        ):
            raise OptionError(
                f"{' and '.join(map(flag, chosen))} each choose the derivations; give one"
            )
        if self.rescore is not None:
            self._check_rescoring()
        if self.show_marginals and not self.query:
            raise OptionError("--show-marginals needs a --query that says which items")

    def _check_rescoring(self) -> None:
        if not callable(self.rescore):
            raise OptionError(f"`rescore` takes a function, not {self.rescore!r}")
        require_count("--rescore-depth", self.rescore_depth)
        require_count("--rescore-batch", self.rescore_batch)
        require_number("--rescore-weight", self.rescore_weight)
        if self.draw_samples or self.min_risk:
            other = flag("draw_samples" if self.draw_samples else "min_risk")
            raise OptionError(f"--rescore and {other} each choose the derivations; give one")
        if self.chosen_semiring.name not in ("viterbi", "tropical"):
            raise OptionError("--rescore needs the semiring viterbi or tropical")

    @property
    def limits(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in LIMITS}

    @property
    def skipped_passes(self) -> frozenset[str]:
        return read_passes(self.without_passes)

    @cached_property
    def symbols(self) -> dict[str, str] | None:
        """The words of `input_symbols`, by number."""
        if not self.input_symbols:
            return None
        return read_symbols(Path(self.input_symbols))

    @cached_property
    def chosen_semiring(self) -> Semiring:
        return find_semiring(self.semiring)

    @property
    def needs_forest(self) -> bool:
        wanted = (
            self.draw_samples,
            self.min_risk,
            self.show_marginals,
            self.show_expectations,
            self.show_forest,
        )
        return any(wanted) or self.prune_forest is not None


LIMITS = tuple(field.name for field in fields(RunOptions) if field.name.startswith("max_"))
RUN_OPTIONS = frozenset(field.name for field in fields(RunOptions))
LOAD_OPTIONS = frozenset({"config", "facts", "weights"})
COMMAND_OPTIONS = frozenset(
    {"help", "input", "json", "model", "profile", "save_forests", "target_input", "threads"}
    | {"graphviz", "html", "scheduler", "tokenized", "watch"}
)
BUILT_IN_OPTIONS = RUN_OPTIONS | LOAD_OPTIONS | COMMAND_OPTIONS


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def require_count(name: str, value: object) -> None:
    if not (isinstance(value, Integral) and 1 <= int(value) < 2**31):
        raise OptionError(f"{name} must be from 1 to {2**31 - 1}, not {value!r}")


def require_integer(name: str, value: object) -> None:
    if not isinstance(value, Integral):
        raise OptionError(f"{name} must be an integer, not {value!r}")


def require_number(
    name: str, value: object, low: float = -math.inf, high: float = math.inf
) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high):
        bounds = f" from {low} to {high}" if high < math.inf else f" from {low}" * (low > -math.inf)
        raise OptionError(f"{name} must be a finite number{bounds}, not {value!r}")


def as_list(name: str, values: object) -> list[Any]:
    """A string is iterable too, but its letters are never what was meant."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        found = "one string" if isinstance(values, str) else repr(values)
        raise OptionError(f"expected a list of {name}, but found {found}")
    return list(values)
