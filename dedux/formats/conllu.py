"""Dependency trees in CoNLL-U, or in CoNLL-X, which has the same ten columns."""

import re
from collections.abc import Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from dedux.errors import ModelError
from dedux.formats.files import CARRIAGE_RETURNS, read_placed


class Token(NamedTuple):
    id: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None  # 0 is the root, and None a word that is not yet parsed
    deprel: str
    deps: str
    misc: str


def read_conllu(path: str | PathLike[str]) -> Iterator[list[Token]]:
    """Each sentence's words, without multiword ranges (3-4) and empty nodes (8.1)."""
    is_empty = True
    for is_blank, block in groupby(read_placed(Path(path)), lambda pair: not pair[1].strip()):
        rows = [
            (place, line.split("\t"))
            for place, line in block
            if not (is_blank or _is_skipped(place, line))
        ]
        if rows:
            is_empty = False
            yield [_token(place, row, i, len(rows)) for i, (place, row) in enumerate(rows, 1)]
    if is_empty:
        raise ModelError(f"{path}:1: expected a sentence in CoNLL-U, but found none")


def _is_skipped(place: str, line: str) -> bool:
    if re.search(r"\r[0-9]+\t", line):
        raise ModelError(f"{place}: {CARRIAGE_RETURNS}")
    return bool(re.match(r"#|\d+[-.]\d+\t", line))


def _token(place: str, row: list[str], position: int, length: int) -> Token:
    if len(row) != len(Token._fields):
        raise ModelError(f"{place}: expected 10 tab-separated columns, but found {len(row)}")
    number, form, lemma, upos, xpos, feats, head, deprel, deps, misc = row
    if number.strip() != str(position):
        raise ModelError(
            f"{place}: expected word {position}, but found {number!r}; "
            "words count from 1, and a blank line ends a sentence"
        )
    parent = int(head) if re.fullmatch(r"[0-9]{1,9}", head) else None
    if head != "_" and (parent is None or parent > length or parent == position):
        raise ModelError(
            f"{place}: expected 0 or another word up to {length} as the head, but found {head!r}"
        )
    return Token(position, form, lemma, upos, xpos, feats, parent, deprel, deps, misc.strip())
