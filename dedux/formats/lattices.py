"""Word lattices in PLF, and confusion networks in Moses's text format."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dedux.errors import InputError
from dedux.formats.files import CARRIAGE_RETURNS
from dedux.formats.numbers import NUMBER, not_a_number, parse_number

EPSILON = "*EPS*"
LOG_FLOOR = -100.0  # Moses's value for log 0

# The input formats that take any line as a sentence, unless it is PLF.
MIXED_FORMATS = ("auto", "text-or-plf")

split_words = re.compile(r"[^ \t\r\n]+").findall


class Arc(NamedTuple):
    word: str | None  # None for an epsilon
    start: int
    end: int
    features: dict[str, float]


class Lattice(NamedTuple):
    arcs: list[Arc]
    final: int

    @classmethod
    def of_words(cls, words: Sequence[str]) -> Lattice:
        return cls([Arc(word, i, i + 1, {}) for i, word in enumerate(words)], len(words))


def log_probability(probability: float) -> float:
    return max(math.log(probability), LOG_FLOOR) if probability > 0 else LOG_FLOOR


_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_FEATURE = rf"({_QUOTED})\s*:\s*({NUMBER})"
_OPEN = re.compile(r"\s*\(")
_CLOSE = re.compile(r"\s*\)\s*,?")
# With spaces it could be a tokenised sentence, so more of the first arc must follow.
_START = re.compile(rf"""\s*\((?:\(\(['"]|\s*\(\s*\(\s*(?:{_QUOTED}),\s*[-+.0-9{{])""")
_ARC = re.compile(
    rf"\s*\(\s*(?P<word>{_QUOTED})\s*,"
    rf"(?:\s*\{{(?P<named>(?:\s*{_FEATURE}\s*(?:,|(?=\}})))*)\s*\}}\s*,)?"
    rf"(?P<numbers>(?:\s*{NUMBER}\s*(?:,|(?=\))))+)\s*\)\s*,?"
)


def is_plf(text: str) -> bool:
    return bool(_START.match(text))


def may_be_probabilities(lattice: Lattice) -> bool:
    """A log probability is positive only by rounding."""
    scores = [arc.features.get("LatticeCost_0", 0.0) for arc in lattice.arcs]
    return bool(scores) and min(scores) >= 0 and 0.01 <= max(scores) <= 1


def _unquote(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if "\\" in text else text[1:-1]


def parse_plf(text: str, probabilities: bool) -> Lattice:
    """An empty line is the empty lattice. With `probabilities`, scores become natural logs."""
    arcs: list[Arc] = []
    node = at = 0

    def expect(pattern: re.Pattern[str], what: str) -> int:
        if not (found := pattern.match(text, at)):
            rest = text[at:].lstrip()
            where = (
                f"{rest[:30]!r} at character {len(text) - len(rest) + 1}"
                if rest
                else "the end of the line"
            )
            raise InputError(f"bad PLF: expected {what}, but found {where}")
        return found.end()

    if not text.strip():
        return Lattice([], 0)
    at = expect(_OPEN, "`(`")
    while opened := _OPEN.match(text, at):
        at = opened.end()
        while arc := _ARC.match(text, at):
            arcs.append(_arc(arc, node, probabilities))
            at = arc.end()
        at = expect(_CLOSE, "an arc such as ('word', -0.5, 1), or `)`")
        node += 1
    at = expect(_CLOSE, "`(` or `)`")
    expect(re.compile(r"\s*$"), "nothing more")
    for word, start, end, _ in arcs:
        if end > node:
            raise InputError(
                f"bad PLF: the arc {word or EPSILON!r} from node {start} "
                f"ends past the last node, {node}"
            )
    return Lattice(arcs, node)


def _arc(found: re.Match[str], node: int, probabilities: bool) -> Arc:
    *scores, distance = map(float, found["numbers"].replace(",", " ").split())
    written = found[0].strip(" ,")
    if distance < 1 or not distance.is_integer():
        raise InputError(
            f"bad PLF: the last number of {written} must be how many nodes ahead it ends"
        )
    if probabilities and any(score < 0 for score in scores):
        raise InputError(
            f"bad PLF: {written} has a negative probability; logs need --input-format plf"
        )
    features = {
        f"LatticeCost_{k}": log_probability(x) if probabilities else x for k, x in enumerate(scores)
    }
    if found["named"]:
        features |= {_unquote(name): float(x) for name, x in re.findall(_FEATURE, found["named"])}
    if not all(map(math.isfinite, features.values())):
        raise InputError(f"bad PLF: a score of {written} overflows")
    word = _unquote(found["word"])
    return Arc(None if word == EPSILON else word, node, node + int(distance), features)


def split_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if any("\r" in line.strip() for line in lines):
        raise InputError(CARRIAGE_RETURNS)
    return lines


def parse_confusion_network(text: str) -> Lattice:
    """One column a line: `word probability word probability ...`."""
    columns = [tokens for line in split_lines(text) if (tokens := split_words(line))]
    arcs = []
    for node, tokens in enumerate(columns):
        for word, number in zip(tokens[::2], [*tokens[1::2], ""], strict=False):
            probability = parse_number(number)
            if probability is None or probability < 0:
                problem = not_a_number(number, f"a probability after {word!r}")
                raise InputError(f"column {node + 1} of the network: {problem}")
            # Moses caps a network's probabilities, though not a lattice's.
            features = {"LatticeCost_0": log_probability(min(probability, 1))}
            arcs.append(Arc(None if word == EPSILON else word, node, node + 1, features))
    return Lattice(arcs, len(columns))


def group_by_blank_lines(lines: Iterable[str]) -> Iterator[str]:
    """A blank line ends each group."""
    columns: list[str] = []
    for line in lines:
        if split_words(line):
            columns.append(line)
        else:
            yield "\n".join(columns)
            columns = []
    if columns:
        yield "\n".join(columns)
