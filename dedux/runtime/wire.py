"""Python's side of `native/wire.h`."""

from collections.abc import Iterable, Mapping, Sequence
from struct import Struct
from typing import Any

lazy import numpy as np

from dedux.values import CONS, Term, Value

_INTEGER = Struct("=cq")
_REAL = Struct("=cd")
_TWO_INTEGERS = Struct("=cqcq")
_SPAN = Struct("=cqcqcq")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(value: Value) -> bytes:
    if isinstance(value, str):
        text = value.encode("utf-8", "surrogateescape")
        return _INTEGER.pack(b"s", len(text)) + text
    if isinstance(value, int):
        return _INTEGER.pack(b"i", value)
    if isinstance(value, float):
        return _REAL.pack(b"f", value)
    if isinstance(value, tuple):
        return encode_all(value) + _INTEGER.pack(b"e", len(value))
    return encode(value.functor) + encode_all(value.args) + _INTEGER.pack(b"c", len(value.args))


def encode_all(values: Iterable[Value]) -> bytes:
    return b"".join(map(encode, values))


def encode_fact(
    source: int,
    args: Iterable[Value],
    weight: float | None = None,
    features: Mapping[str, float] | None = None,
    is_log: bool = False,
) -> bytes:
    """Nothing, for a relation that the spec does not use."""
    if source < 0:
        return b""
    fact = encode_all(args)
    if weight is not None:
        fact += _REAL.pack(b"W" if is_log else b"w", weight)
    if features:
        fact += b"".join(encode(name) + _REAL.pack(b"v", x) for name, x in features.items())
    return fact + _INTEGER.pack(b"a", source)


def encode_words(source: int, words: Sequence[str]) -> bytes:
    """`encode_fact` for each word and its position."""
    if source < 0:
        return b""
    texts, ending = {word: encode(word) for word in set(words)}, _TWO_INTEGERS.pack
    return b"".join([texts[word] + ending(b"i", i, b"a", source) for i, word in enumerate(words)])


def encode_arc(source: int, word: str, start: int, end: int) -> bytes:
    """`encode_fact` for a word of a plain sentence, where it would take longer than parsing."""
    text = word.encode("utf-8", "surrogateescape")
    return _INTEGER.pack(b"s", len(text)) + text + _SPAN.pack(b"i", start, b"i", end, b"a", source)


def encode_endings(source: int, weights: Any) -> list[bytes]:
    """What follows the arguments of each fact that has one of these weights."""
    fields = [("tag", "S1"), ("weight", np.float64), ("add", "S1"), ("source", np.int64)]
    endings = np.empty(len(weights), fields)
    endings["tag"], endings["weight"], endings["add"], endings["source"] = (
        b"w",
        weights,
        b"a",
        source,
    )
    return list(endings.view(f"V{endings.itemsize}").tolist())


def encode_integer_facts(source: int, table: Any, arity: int) -> bytes:
    """`encode_fact` for each row of a NumPy array, where a further column holds the weights."""
    if source < 0:
        return b""
    words = np.empty((len(table), table.shape[1] + 1), [("tag", "S1"), ("operand", np.int64)])
    words["tag"] = [b"i"] * arity + [b"w"] * (table.shape[1] - arity) + [b"a"]
    words["operand"][:, :arity] = table[:, :arity]
    words["operand"][:, arity:-1] = table[:, arity:].astype(np.float64).view(np.int64)
    words["operand"][:, -1] = source
    return words.tobytes()


def decode(data: bytes) -> list[Any]:
    stack: list[Any] = []
    at, end = 0, len(data)
    while at < end:
        tag, operand = _INTEGER.unpack_from(data, at)
        at += _INTEGER.size
        if tag == b"i":
            stack.append(operand)
        elif tag == b"f":
            stack.append(_REAL.unpack_from(data, at - _REAL.size)[1])
        elif tag in b"sb":
            text = data[at : at + operand]
            stack.append(to_text(text) if tag == b"s" else text)
            at += operand
        elif tag == b"n":
            stack.append(None)
        else:
            first = len(stack) - operand - (tag != b"e")
            stack[first:] = [_build(tag, stack[first:])]
    return stack


def _build(tag: bytes, parts: list[Any]) -> Any:
    if tag == b"e":
        return tuple(parts)
    if tag == b"c":
        return Term(parts[0], tuple(parts[1:]))
    rest = parts.pop()
    if rest == ():
        return tuple(parts)
    for element in reversed(parts):
        rest = Term(CONS, (element, rest))
    return rest
