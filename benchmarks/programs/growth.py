"""How time and memory grow from a workload's usual size to ten times that, or to what fits."""

import math
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import MeasureError
from benchmarks.programs.markdown import duration, rounded
from benchmarks.programs.workload import LIMITS, Growth, Workload

COLUMNS = ("Workload", "Sizes", "Time", "Exponent", "Degree", "Memory (MB)", "Exponent", "Degree")
FACTORS = (10, 7, 5, 4, 3, 2, 1.5)
SECONDS = 4  # for one call, as the degree predicts it
TIMEOUT = 25  # for a whole probe, loading included


def _probe(workload: Workload, shared: Path, size: int) -> tuple[float, float]:
    command = [sys.executable, "-m", "benchmarks.programs.probe", workload.name, str(shared)]
    root = Path(__file__).parents[2]
    try:
        done = subprocess.run(
            [*command, str(size)], capture_output=True, text=True, timeout=TIMEOUT, cwd=root
        )
    except subprocess.TimeoutExpired:
        raise MeasureError(f"{size:,} took over {TIMEOUT} s") from None
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise MeasureError(f"{size:,} failed: {reason}")
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes


def _exponent(small: float, large: float, factor: float) -> str:
    return f"{math.log(large / small, factor):.2f}" if min(small, large) > 0 else "n/a"


def measure(workload: Workload, growth: Growth, shared: Path) -> list[str]:
    seconds, megabytes = _probe(workload, shared, growth.size)
    fitting = [
        factor
        for factor in FACTORS
        if seconds * factor**growth.time_degree <= SECONDS
        and megabytes * factor**growth.memory_degree <= LIMITS["max_memory"]
    ]
    remarks = [] if FACTORS[0] in fitting else [f"10 times would not fit {SECONDS} s and 4 GB"]
    for factor in fitting[::2] or FACTORS[-1:]:
        size = round(growth.size * factor)
        try:
            more_seconds, more_megabytes = _probe(workload, shared, size)
        except MeasureError as error:
            remarks.append(str(error))
            continue
        return [
            workload.title,
            "; ".join([f"{growth.size:,} to {size:,} {workload.unit}", *remarks]),
            f"{duration(seconds)} to {duration(more_seconds)}",
            _exponent(seconds, more_seconds, factor),
            str(growth.time_degree),
            f"{rounded(megabytes)} to {rounded(more_megabytes)}",
            _exponent(megabytes, more_megabytes, factor),
            str(growth.memory_degree),
        ]
    raise MeasureError("; ".join(remarks))
