"""The reference that a constrained run's output must match: a string, or any path of a lattice."""

import re
from collections.abc import Iterator
from typing import Any

from dedux.errors import InputError
from dedux.formats.lattices import Arc, Lattice, is_plf, parse_plf, split_words
from dedux.runtime.wire import encode_all
from dedux.values import PAIR, Term, Value

_SEPARATOR = re.compile(r"(?<![^ \t\r>])\|\|\|(?![^ \t\r<])")


def split_reference(given: Any) -> tuple[Any, Any]:
    """The last `|||` of a line divides it, so that the input may itself be a pair."""
    if isinstance(given, list | tuple) and len(given) == 2:
        return given[0], given[1]
    if isinstance(given, str) and not given.strip():
        return "", ""
    separators = list(_SEPARATOR.finditer(given)) if isinstance(given, str) else []
    if not separators:
        raise InputError("a constrained input is `input ||| reference`, or a pair of the two")
    source, reference = given[: separators[-1].start()], given[separators[-1].end() :]
    reference = reference.strip(" \t\r\n")
    if source.lstrip().startswith("<seg") and reference.endswith("</seg>"):
        return f"{source}</seg>", reference.removesuffix("</seg>")
    return source, reference


def encode_reference(reference: Any) -> bytes:
    """As `dx_reference_scorer` wants it. A lattice's weights play no part."""
    if isinstance(reference, str) and is_plf(reference):
        lattice = parse_plf(reference, probabilities=False)
    else:
        words = split_words(reference) if isinstance(reference, str) else reference
        if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
            raise InputError(
                f"expected a reference string or a list of words, but found {reference!r}"
            )
        lattice = Lattice([Arc(word, i, i + 1, {}) for i, word in enumerate(words)], len(words))
    # The nodes from which each node can be reached by epsilons alone.
    behind = [{node} for node in range(lattice.final + 1)]
    for arc in lattice.arcs:
        if arc.word is None:
            behind[arc.end] |= behind[arc.start]
    finals = sorted(behind[lattice.final])
    arcs = (
        (term, start, arc.end)
        for arc in lattice.arcs
        if arc.word is not None
        for term in _printed_as(arc.word)
        for start in sorted(behind[arc.start])
    )
    return encode_all([len(finals), *finals, *(part for arc in arcs for part in arc)])


def _printed_as(word: str) -> Iterator[Value]:
    """An output may hold integers and links as well as symbols."""
    yield word
    if found := re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(?:-(0|[1-9][0-9]{0,17}))?", word):
        yield int(word) if found[2] is None else Term(PAIR, (int(found[1]), int(found[2])))
