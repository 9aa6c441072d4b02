"""Measures a command from outside: its CPU time and peak memory, as the kernel accounts them."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

DEDUX = (sys.executable, "-m", "dedux")
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class MeasureError(Exception):
    """A command could not be run, failed, or printed something unexpected."""


@dataclass(frozen=True)
class Run:
    seconds: float  # user and system time, over all threads
    peak_mb: float
    output: str
    errors: str


@dataclass(frozen=True)
class Timing:
    loading: float
    working: float  # loading apart, so on a tiny input it may come out below zero
    peak_mb: float
    output: str


def run(command: Sequence[str], stdin: bytes, folder: Path) -> Run:
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(stdin)
        given.seek(0)
        try:
            child = subprocess.Popen(command, stdin=given, stdout=output, stderr=errors, cwd=folder)
        except OSError as error:
            raise MeasureError(f"cannot run {command[0]}: {error.strerror}") from None
        # Unlike getrusage, this gives the peak of this child alone.
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        if child.returncode:
            raise MeasureError(
                f"`{shlex.join(command)}` exited with status {child.returncode}:\n"
                + errors.read().decode(errors="replace")[-2000:]
            )
        output.seek(0)
        return Run(
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / _MAXRSS_PER_MB,
            output.read().decode(errors="replace"),
            errors.read().decode(errors="replace"),
        )


def time_apart(command: Sequence[str], stdin: bytes, folder: Path, repeats: int) -> Timing:
    """Loading is a run on empty input. Each time is the least of `repeats` runs."""
    run(command, b"", folder)  # fills the build cache and the page cache
    pairs = [(run(command, b"", folder), run(command, stdin, folder)) for _ in range(repeats)]
    loading = min(empty.seconds for empty, _ in pairs)
    return Timing(
        loading,
        min(full.seconds for _, full in pairs) - loading,
        max(full.peak_mb for _, full in pairs),
        pairs[0][1].output,
    )


def ratio(numerator: float, denominator: float) -> str:
    return f"{numerator / denominator:.2f}x" if min(numerator, denominator) > 0 else "n/a"


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths, strict=True)])
        for name, *cells in rows
    )
