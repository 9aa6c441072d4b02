"""Alignment error rate (Och and Ney 2003), against sure and possible links."""

import re
from dataclasses import dataclass, replace
from itertools import product

from dedux.errors import ModelError
from dedux.training.text import Lines, name_of, read_sentences

Link = tuple[int, int, int]  # the sentence, the source position and the target position

_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")
_NAACL_LINK = re.compile(
    r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})(?:\s+([SP]))?(\s+[0-9.]+)?\s*"
)


@dataclass(frozen=True)
class AlignmentScore:
    """In percent."""

    error_rate: float
    precision: float
    recall: float
    links: int
    warning: str = ""  # if the gold links seem to be numbered in another way


@dataclass(frozen=True)
class Links:
    name: str
    sure: set[Link]
    possible: set[Link]  # the sure ones too
    sentences: int
    base: int = 0


def read_gold(gold: Lines) -> Links:
    """`i-j` and `i?j` or `ipj` from 0, or NAACL's `sentence i j S|P` from 1."""
    lines = read_sentences(gold)
    is_naacl = _NAACL_LINK.fullmatch(next(filter(str.strip, lines), ""))
    return (_read_naacl if is_naacl else _read_pharaoh)(name_of(gold, "the gold links"), lines)


def alignment_error_rate(
    links: Lines, gold: Lines | Links, gold_base: int | None = None, gold_reversed: bool = False
) -> AlignmentScore:
    """`gold` is what `read_gold` takes, or what it gave."""
    found = _read_pharaoh(name_of(links, "the output"), read_sentences(links))
    truth = gold if isinstance(gold, Links) else read_gold(gold)
    if found.sentences != truth.sentences:
        raise ModelError(
            f"{found.name} has {found.sentences} sentences, but {truth.name} has {truth.sentences}"
        )
    if not truth.sure:
        raise ModelError(f"{truth.name} has no sure links")
    asked = (truth.base if gold_base is None else gold_base, gold_reversed)
    scores = {
        reading: _score(found.possible, truth, *reading)
        for reading in (asked, *product((0, 1), (False, True)))
    }
    base, swapped = best = min(scores, key=lambda reading: scores[reading].error_rate)
    if scores[best].error_rate > scores[asked].error_rate - 10:
        return scores[asked]
    flags = f"--gold-base {base} and {'with' if swapped else 'without'} --gold-reversed"
    return replace(scores[asked], warning=f"the AER is {scores[best].error_rate:.2f} with {flags}")


def _score(found: set[Link], truth: Links, base: int, swapped: bool) -> AlignmentScore:
    as_gold = {(n, j + base, i + base) if swapped else (n, i + base, j + base) for n, i, j in found}
    sure, possible = len(as_gold & truth.sure), len(as_gold & truth.possible)
    return AlignmentScore(
        100 * (1 - (sure + possible) / (len(found) + len(truth.sure))),
        100 * possible / max(len(found), 1),
        100 * sure / len(truth.sure),
        len(found),
    )


def _read_pharaoh(name: str, lines: list[str]) -> Links:
    links = Links(name, set(), set(), len(lines))
    for number, line in enumerate(lines):
        for token in line.split():
            if not (parts := _LINK.fullmatch(token)):
                raise ModelError(
                    f"{name}:{number + 1}: expected a link such as 0-1, but found {token!r}"
                )
            links.possible.add(link := (number, int(parts[1]), int(parts[3])))
            if parts[2] == "-":
                links.sure.add(link)
    return links


def _read_naacl(name: str, lines: list[str]) -> Links:
    sure, possible, sentences = set(), set(), 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if not (parts := _NAACL_LINK.fullmatch(line)) or int(parts[1]) == 0:
            raise ModelError(
                f"{name}:{number}: expected a sentence number from 1, two positions and S or P, "
                f"but found {line!r}"
            )
        link = (int(parts[1]) - 1, int(parts[2]), int(parts[3]))
        sentences = max(sentences, link[0] + 1)
        if 0 not in link[1:]:  # position 0 is NULL
            possible.add(link)
            if parts[4] != "P":
                sure.add(link)
    return Links(name, sure, possible, sentences, base=1)
