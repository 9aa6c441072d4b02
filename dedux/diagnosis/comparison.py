"""Looks for the smallest input on which two models' values differ."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dedux.diagnosis.generation import Trials
from dedux.diagnosis.trials import Hunt, Trial, smallest
from dedux.errors import OptionError
from dedux.layout import table
from dedux.model import Model
from dedux.options import require_number
from dedux.results import Result

Pair = tuple[Result, Result]


@dataclass(repr=False)
class Comparison(Hunt):
    names: tuple[str, str]
    semiring: str
    results: Pair | None = None  # on the input that tells them apart

    @property
    def same(self) -> bool:
        return self.trial is None

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        both = " and ".join(self.names)
        if self.results:
            yield f"{both} differ under {self.semiring}. The smallest input found is:"
            yield f"  {self.trial}"
            yield "Their values on it are:"
            yield from table(map(_row, self.names, self.results, strict=False))
            return
        yield f"{both} agree under {self.semiring} on {self.coverage}"


def _row(name: str, result: Result) -> list[str]:
    if result.error is not None:
        return [name, f"error: {result.error}"]
    value = "no derivation" if result.value is None else str(result.value)
    return [name, value + " (after pruning)" * (not result.exact), result.output or ""]


def _agree(first: Result, second: Result, tolerance: float) -> bool:
    if first.error is not None or second.error is not None:
        return first.error is not None and second.error is not None
    one, other = (x.value if isinstance(x.value, tuple) else (x.value,) for x in (first, second))
    if all(isinstance(x, float) for x in (*one, *other)) and len(one) == len(other):
        pairs = zip(one, other, strict=True)
        return all(math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance) for a, b in pairs)
    if hasattr(first.value, "expand"):  # a polynomial
        return bool((first.value - second.value).expand() == 0)
    return one == other


def compare(
    first: Model,
    second: Model,
    inputs: Iterable[Any] = (),
    semiring: Any = "inside",
    generate: int = 1000,
    max_length: int = 8,
    seed: int = 0,
    tolerance: float = 1e-6,
    threads: int | None = None,
) -> Comparison:
    """Runs both on the inputs, and on about `generate` more of up to `max_length` words."""
    require_number("the tolerance", tolerance, 0)
    kinds = [
        {"lattice": "text"}.get(m.encoder.reads or "", m.encoder.reads) for m in (first, second)
    ]
    if kinds[0] != kinds[1]:
        raise OptionError(
            f"the specs cannot take the same inputs: one reads {kinds[0] or 'facts'}, and "
            "the other "
            f"{kinds[1] or 'facts'}"
        )
    trials = Trials([first, second], inputs, generate, max_length, seed)
    names = (first.interface.spec_text.name, second.interface.spec_text.name)
    found = Comparison(names, str(semiring), complete=trials.complete)

    def first_bad(batch: list[Trial]) -> Trial | None:
        runs = [
            model.run_many((trial.given for trial in batch), threads, semiring=semiring)
            for model in (first, second)
        ]
        for trial, one, other in zip(batch, runs[0], runs[1], strict=True):
            found.tried += 1
            found.derivable += any(map(has_derivation, (one, other)))
            found.failed += one.error is not None and other.error is not None
            if not _agree(one, other, tolerance):
                found.results = (one, other)
                return trial
        return None

    found.trial = smallest(trials.all, first_bad)
    return found


def has_derivation(result: Result) -> bool:
    return isinstance(result.value, float) or bool(result.value)
