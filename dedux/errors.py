"""The one family of exceptions, and messages that point into a spec."""

from collections.abc import Iterable
from dataclasses import dataclass
lazy from difflib import get_close_matches


class DeduxError(Exception):
    """The root of everything that dedux raises on purpose."""


class OptionError(DeduxError):
    """An option is unknown, missing or has a bad value."""


class ModelError(DeduxError):
    """A model file is malformed, or what follows from the model alone cannot be derived."""


class InputError(DeduxError):
    """One input is malformed or could not be processed. The model is still usable."""


class LimitError(InputError):
    """One input is past a limit on its size, or on the time or memory that it may take."""


class ClusterError(DeduxError):
    """A Dask cluster could not be reached, or could not finish the work."""


class BuildError(DeduxError):
    """The generated C could not be built or loaded."""


class DeduxWarning(UserWarning):
    """A file was read as the documentation says, but may have been meant another way."""


@dataclass(frozen=True)
class Position:
    """A stretch of one line of a spec. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    width: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Diagnostic:
    position: Position
    message: str
    remedy: str
    severity = "error"

    def __str__(self) -> str:
        at = self.position
        indent = "".join(c if c == "\t" else " " for c in at.text[: at.column - 1])
        return (
            f"{at}:{at.column}: {self.severity}: {self.message}\n"
            f"    {at.text}\n"
            f"    {indent}{'^' * max(at.width, 1)}\n"
            f"  help: {self.remedy}"
        )


class SpecError(DeduxError):
    """Every mistake found in a spec, in the order of the source."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = sorted(
            dict.fromkeys(diagnostics),
            key=lambda d: (d.position.file, d.position.line, d.position.column),
        )
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class Report:
    """Collects mistakes, so that one run shows them all."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []

    def error(self, position: Position, message: str, remedy: str) -> None:
        self.diagnostics.append(Diagnostic(position, message, remedy))

    def raise_errors(self) -> None:
        if self.diagnostics:
            raise SpecError(self.diagnostics)


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy for an unknown name: its nearest known spelling, if there is one."""
    close = get_close_matches(name, sorted(known), n=1)
    return f"did you mean `{close[0]}`? If not, {otherwise}" if close else otherwise


# What Python raises when one input is too much for it.
EXHAUSTION = (MemoryError, RecursionError)


def as_limit(error: Exception) -> LimitError:
    if isinstance(error, MemoryError):
        return LimitError("out of memory")
    return LimitError("a term is nested too deeply for Python to handle")
