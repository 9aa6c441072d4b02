"""Builds a C program in a temporary folder with each compiler, and reports the faster build."""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.measure import MeasureError, run
from benchmarks.programs.workload import Figure, Measure, Missing

PLAIN = Path(__file__).parent.parent / "plain"
PLAIN_FLAGS = ("-O3", "-march=native")
TUNED_FLAGS = (*PLAIN_FLAGS, "-ffast-math", "-mprefer-vector-width=512")
# Without 512-bit vectors gcc makes the tuned programs several times slower, so clang goes first.
COMPILERS = ("clang", "cc")


def build(compiler: str, source: Path, flags: Sequence[str], folder: Path) -> str:
    program = str(folder / f"{source.stem}-{compiler}")
    run([compiler, *flags, str(source), "-o", program, "-lm"], b"", folder)
    return program


def fastest(
    source: Path, flags: Sequence[str], arguments: Sequence[str], read: Callable[[str], Figure]
) -> Figure:
    """A build that runs for twice as long as an earlier one cannot win, and is stopped."""
    compilers = [compiler for compiler in COMPILERS if shutil.which(compiler)]
    if not compilers or not source.is_file():
        raise Missing
    figures, limit = [], None
    with tempfile.TemporaryDirectory() as folder:
        for compiler in compilers:
            command = [build(compiler, source, flags, Path(folder)), *arguments]
            start = time.monotonic()
            try:
                done = subprocess.run(command, capture_output=True, text=True, timeout=limit)
            except subprocess.TimeoutExpired:
                continue
            if done.returncode:
                raise MeasureError(f"{source.name} exited with {done.returncode}: {done.stderr}")
            limit = 2 * (time.monotonic() - start)
            figure = read(done.stdout)
            figures.append(Figure(figure.seconds, figure.answer, compiler))
    return min(figures, key=lambda figure: figure.seconds)


def _read_tuned(output: str) -> Figure:
    """The answers are the numbers with six decimals, and the time comes last."""
    answers, _, seconds = output.strip().rpartition("  ")
    numbers = re.findall(r"-?\d+\.\d{6}\b", answers)
    return Figure(float(seconds.split()[0]), [float(number) for number in numbers])


def _read_plain(output: str) -> Figure:
    answer, seconds = map(float, output.split())
    return Figure(seconds, [answer])


def tuned(name: str, *flags: str, data: Callable[[Path], Path] | None = None) -> Measure:
    """A program of the shared folder, whose argument is the size or else a folder of data."""

    def measure(shared: Path, size: int) -> Figure:
        argument = str(data(shared) if data else size)
        source = shared / "limits" / f"{name}.c"
        return fastest(source, (*TUNED_FLAGS, *flags), [argument], _read_tuned)

    return measure


def plain(name: str) -> Measure:
    return lambda _, size: fastest(PLAIN / f"{name}.c", PLAIN_FLAGS, [str(size), "5"], _read_plain)
