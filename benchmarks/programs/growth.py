"""How time and memory grow from a workload's usual size to ten times that."""

import math
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import MeasureError
from benchmarks.programs.markdown import duration, rounded
from benchmarks.programs.workload import Growth, Workload

COLUMNS = ("Workload", "Sizes", "Time", "Exponent", "Degree", "Memory (MB)", "Exponent", "Degree")
TIMEOUT = 120  # for a whole probe, loading included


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
    size = growth.size * growth.factor
    seconds, megabytes = _probe(workload, shared, growth.size)
    more_seconds, more_megabytes = _probe(workload, shared, size)
    return [
        workload.title,
        f"{growth.size:,} to {size:,} {workload.unit}",
        f"{duration(seconds)} to {duration(more_seconds)}",
        _exponent(seconds, more_seconds, growth.factor),
        str(growth.time_degree),
        f"{rounded(megabytes)} to {rounded(more_megabytes)}",
        _exponent(megabytes, more_megabytes, growth.factor),
        str(growth.memory_degree),
    ]
