"""Reads a bitext's `i-j` links and its sentences' weights into arrays."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dedux.errors import ModelError
from dedux.formats.lattices import split_words
from dedux.formats.numbers import not_a_number, parse_number

Integers = NDArray[np.int64]

_LINK = "[0-9]{1,9}-[0-9]{1,9}"
_LINE = re.compile(rf"[ \t\r]*+(?:{_LINK}(?:[ \t\r]++|$))*+")


class Links(NamedTuple):
    """Positions count from 0 in their own sentence."""

    sentence: Integers
    source: Integers
    target: Integers


def parse_links(name: str, lines: Sequence[str]) -> Links:
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            wrong = next((x for x in split_words(line) if not re.fullmatch(_LINK, x)), line)
            raise ModelError(
                f"{name}:{number}: expected a link such as 0-1, but found {wrong[:60]!r}"
            )
    counts = [line.count("-") for line in lines]
    numbers = np.fromstring(" ".join(lines).replace("-", " "), np.int64, 2 * sum(counts), sep=" ")
    return Links(np.repeat(np.arange(len(lines)), counts), numbers[::2], numbers[1::2])


def check_links(
    name: str, links: Links, source_lengths: Integers, target_lengths: Integers
) -> None:
    sources, targets = source_lengths[links.sentence], target_lengths[links.sentence]
    outside = np.flatnonzero((links.source >= sources) | (links.target >= targets))
    if not len(outside):
        return
    if (links.source < targets).all() and (links.target < sources).all():
        remedy = "these links seem to put the target first"
    elif min(links.source.min(), links.target.min()) > 0:
        remedy = "these links seem to count from 1"
    else:
        remedy = "were they made from this text, with this tokenisation?"
    at = outside[0]
    raise ModelError(
        f"{name}:{links.sentence[at] + 1}: the link {links.source[at]}-{links.target[at]} is "
        f"outside a pair of {sources[at]} and {targets[at]} words; links are source-target, "
        f"from 0; {remedy}"
    )


def parse_weights(name: str, lines: Sequence[str]) -> NDArray[np.float64]:
    weights = []
    for number, line in enumerate(lines, 1):
        weight = parse_number(line.strip())
        if weight is None or not 1e-12 <= weight <= 1e12:
            problem = not_a_number(line.strip(), "a sentence's weight, from 1e-12 to 1e12")
            raise ModelError(f"{name}:{number}: {problem}")
        weights.append(weight)
    return np.array(weights)
