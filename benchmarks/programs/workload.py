"""What a row is made of, and how a call in this process is timed."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dedux

SPECS = Path(__file__).parent.parent / "specs"
LIMITS = {"max_memory": 4096, "max_items": 10**9}
Answer = Sequence[float]


class Missing(Exception):
    """A program is not installed."""


@dataclass(frozen=True)
class Figure:
    seconds: float  # CPU time for each instance
    answer: Answer
    note: str = ""


@dataclass(frozen=True)
class Job:
    """A loaded model and its input. One call solves all the instances."""

    call: Callable[[], Answer]
    instances: int = 1

    def measure(self, budget: float = 1.5) -> Figure:
        """The least of the rounds that fit in about `budget` seconds, and of two at least."""
        best, spent, rounds, calls = math.inf, 0.0, 0, 1
        while rounds < 2 or spent < budget:
            start = time.process_time()
            for _ in range(calls):
                answer = self.call()
            elapsed = time.process_time() - start
            best, spent, rounds = min(best, elapsed / calls), spent + elapsed, rounds + 1
            calls = max(1, int(0.05 / max(best, 1e-6)))
        return Figure(best / self.instances, answer)


# Each of these takes the shared folder and a size.
Prepare = Callable[[Path, int], Job]
Measure = Callable[[Path, int], Figure]


@dataclass(frozen=True)
class Peer:
    name: str
    measure: Measure
    size: int | None = None  # for a peer that is too slow at the row's own size


@dataclass(frozen=True)
class Growth:
    size: int
    time_degree: int
    memory_degree: int
    factor: int = 10  # less only where the algorithm could not finish


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    size: int
    unit: str
    prepare: Prepare
    c: Measure | None = None
    peers: Sequence[Peer] = ()
    growth: Growth | None = None
    needs_shared: bool = False


def load(name: str, semiring: str, **options: Any) -> dedux.Model:
    return dedux.load(SPECS / f"{name}.dx", semiring=semiring, **LIMITS, **options)


def value(model: dedux.Model, given: Any) -> float:
    found: Any = model.run(given).value
    return -math.inf if found is None else float(found)


def agree(ours: Answer, theirs: Answer) -> bool:
    """To the six decimals that the C programs print, so whole numbers must be equal."""
    return len(ours) == len(theirs) and all(
        math.isclose(a, b, rel_tol=1e-10, abs_tol=2e-6) for a, b in zip(ours, theirs, strict=True)
    )
