"""Plain text for people to read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

WIDEST_COLUMN = 100  # a longer cell sticks out, and leaves the other rows as they are


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Indented lines, with the columns lined up."""
    rows = list(rows)
    widths = [
        max(len(cell) for cell in ("", *column) if len(cell) <= WIDEST_COLUMN)
        for column in zip_longest(*rows, fillvalue="")
    ]
    for row in rows:
        yield "".join(f"  {c:{width}}" for c, width in zip(row, widths, strict=False)).rstrip()


def number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def show_features(features: Mapping[str, float]) -> str:
    return " ".join(f"{name}={number(total)}" for name, total in features.items())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
