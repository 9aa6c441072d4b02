"""Facts given as Python or JSON rows: the columns, then perhaps a weight, then perhaps features."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from dedux.errors import DeduxError
from dedux.formats.arrays import is_integer_table
from dedux.formats.weights import check_weights
from dedux.interface import Source
from dedux.runtime.wire import encode, encode_endings, encode_fact, encode_integer_facts
from dedux.values import INT_RANGE, LOG_WEIGHT, Term, Type, Value


@dataclass(frozen=True)
class Columns:
    """Many facts of integers and symbols, which all have weights. It stands alone in a list."""

    cells: list[Sequence[Any]]
    weights: Any  # an array of floats


def encode_rows(number: int, source: Source, rows: Any, kind: type[DeduxError]) -> bytes:
    """A mistake raises `kind`."""
    arity = len(source.types)
    if (
        is_integer_table(rows)
        and set(source.types) == {Type.INT}
        and rows.shape[1] - arity in (0, 1)
    ):
        return encode_integer_facts(number, rows, arity)
    if isinstance(rows, list) and len(rows) == 1 and isinstance(table := rows[0], Columns):
        with suppress(DeduxError, UnicodeError, ValueError):  # one by one, the mistake is named
            return _encode_columns(number, source, table)
        rows = zip(*table.cells, table.weights.tolist(), strict=True)
    facts = []
    for place, row in enumerate(rows, 1):
        try:
            facts.append(_encode_row(number, source, row))
        except (DeduxError, UnicodeError, RecursionError) as error:
            raise kind(f"fact {place} of `{source.relation}`: {error}") from None
    return b"".join(facts)


def _encode_columns(number: int, source: Source, table: Columns) -> bytes:
    pieces: list[Iterable[bytes]] = []
    for cells, kind, column in zip(table.cells, source.types, source.columns, strict=True):
        encoded = {cell: encode(_cell(cell, kind, column)) for cell in set(cells)}
        pieces.append(map(encoded.__getitem__, cells))
    pieces.append(encode_endings(number, table.weights))
    return b"".join(map(b"".join, zip(*pieces, strict=True)))


def _encode_row(number: int, source: Source, row: Any) -> bytes:
    is_sequence = type(row) in (list, tuple) or (
        isinstance(row, Iterable) and not isinstance(row, str | Mapping)
    )
    cells = list(row) if is_sequence else [row]
    arity = len(source.types)
    features = (
        check_weights(cells.pop())
        if len(cells) > arity and isinstance(cells[-1], Mapping)
        else None
    )
    is_log = features is not None and LOG_WEIGHT in features and len(cells) == arity
    weight = (
        features.pop(LOG_WEIGHT)
        if features and is_log
        else cells.pop()
        if len(cells) == arity + 1
        else None
    )
    if len(cells) != arity:
        raise DeduxError(
            f"expected ({', '.join(source.columns)}) and perhaps a weight, but found {row!r}"
        )
    if weight is not None:
        weight = _number(weight, "a number as the weight")
    return encode_fact(
        number,
        map(_cell, cells, source.types, source.columns, strict=False),
        weight,
        features,
        is_log,
    )


def _cell(value: Any, kind: Type, column: str) -> Value:
    if kind is Type.INT and type(value) is int and value in INT_RANGE:
        return value
    if kind is Type.TERM:
        return term_from_json(value)
    if kind is Type.FLOAT:
        return _number(value, f"a number as `{column}`")
    if kind is Type.INT:
        return _integer(value, f"a 64-bit integer as `{column}`")
    if not isinstance(value, str):
        raise DeduxError(f"expected a string as `{column}`, but found {value!r}")
    return value


def _number(value: Any, what: str) -> float:
    if type(value) is float and value == value:
        return value
    if isinstance(value, bool) or (isinstance(value, int) and abs(value) > sys.float_info.max):
        raise DeduxError(f"expected {what}, but found {value!r}")
    if not isinstance(value, Real) or math.isnan(value):
        raise DeduxError(f"expected {what}, but found {value!r}")
    return float(value)


def _integer(value: Any, what: str) -> int:
    whole = isinstance(value, int | Integral) or (
        isinstance(value, Real) and float(value).is_integer()
    )
    if not whole or isinstance(value, bool) or int(value) not in INT_RANGE:
        raise DeduxError(f"expected {what}, but found {value!r}")
    return int(value)


def term_from_json(value: Any) -> Value:
    """In JSON, an array is a list and {"f": [1, "a"]} is f(1, "a")."""
    match value:
        case str():
            return value
        case Term(functor, args):
            return Term(functor, tuple(map(term_from_json, args)))
        case [*elements]:
            return tuple(map(term_from_json, elements))
        case dict() if len(value) == 1:
            ((functor, args),) = value.items()
            if isinstance(functor, str) and isinstance(args, list) and args:
                return Term(functor, tuple(map(term_from_json, args)))
        case Integral():
            return _integer(value, "a term")
    return _number(value, "a term")
