"""Context-free grammars, and NLTK's .cfg and .pcfg notation for them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from dedux.errors import ModelError
from dedux.formats.files import read_placed, settings_among
from dedux.formats.numbers import not_a_number, parse_number


class Word(NamedTuple):
    """A terminal. A plain string is a nonterminal, so the two may be spelled alike."""

    text: str


Symbol = str | Word
Production = tuple[str, tuple[Symbol, ...]]

_NAME = re.compile(r"[\w/][\w/^<>-]*")
_HEAD = re.compile(rf"({_NAME.pattern})\s+->")
_TOKEN = re.compile(rf"""{_NAME.pattern}|"[^"]*"|'[^']*'|\[[^\]]*\]|#.*|\S""")


@dataclass
class Grammar:
    """Each rule has a weight, or None in a grammar without weights."""

    start: str
    rules: dict[Production, float | None] = field(default_factory=dict)

    def add(self, rule: Production, weight: float | None) -> None:
        """A repeated rule builds the same trees, so it is kept once and its weights are summed."""
        earlier = self.rules.get(rule)
        self.rules[rule] = earlier if weight is None else weight + (earlier or 0)

    @staticmethod
    def from_nltk(source: Any) -> Grammar:
        grammar = Grammar(str(source.start()))
        for rule in source.productions():
            right = tuple(Word(x) if isinstance(x, str) else str(x) for x in rule.rhs())
            grammar.add((str(rule.lhs()), right), rule.prob() if hasattr(rule, "prob") else None)
        return grammar


def read_cfg(path: Path) -> Grammar:
    return parse_cfg(path, read_placed(path))


def parse_cfg(path: Path, lines: Iterable[tuple[str, str]]) -> Grammar:
    """Beyond NLTK, it takes exponents, comments after a rule, and weights of any sum."""
    grammar, start_place, weighted = Grammar(""), "", None
    for place, line in _statements(lines):
        if line.startswith("%"):
            if not (directive := re.fullmatch(rf"%\s*start\s+({_NAME.pattern})\s*(#.*)?", line)):
                raise ModelError(f"{place}: expected `%start SYMBOL`, but found {line[:60]!r}")
            grammar.start, start_place = directive[1], place
            continue
        for rule, weight in _alternatives(place, line):
            weighted = weight is not None if weighted is None else weighted
            if weighted != (weight is not None):
                raise ModelError(
                    f"{place}: expected {'a' if weighted else 'no'} weight such as [0.5] after "
                    "each alternative, as in the first rule"
                )
            grammar.add(rule, weight)
    if not grammar.rules:
        raise ModelError(f"{path}:1: expected a rule such as S -> NP VP, but found none")
    parents = [parent for parent, _ in grammar.rules]
    grammar.start = grammar.start or parents[0]
    if grammar.start not in parents:
        raise ModelError(f"{start_place}: expected a rule for the start symbol {grammar.start}")
    return grammar


def _statements(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Lines, with those that end in a backslash joined to the next."""
    first, text = "", ""
    for place, line in settings_among(lines):
        first, text = first or place, text + line
        if text.endswith("\\"):
            text = text[:-1] + " "
            continue
        if text.strip():
            yield first, text.strip()
        first, text = "", ""
    if text:
        raise ModelError(f"{first}: expected a line after the backslash, but the file ends")


def _alternatives(place: str, line: str) -> Iterator[tuple[Production, float | None]]:
    if not (head := _HEAD.match(line)):
        raise ModelError(
            f"{place}: expected a rule such as S -> NP VP, with a space before the arrow, "
            f"but found {line[:60]!r}"
        )
    right: list[Symbol] = []
    weight = None
    for token in _TOKEN.findall(line, head.end()):
        if token[0] == "#":
            break
        if token == "|":
            yield (head[1], tuple(right)), weight
            right, weight = [], None
        elif weight is not None:
            raise ModelError(f"{place}: expected | after a weight, but found {token!r}")
        elif token[0] == "[" and len(token) > 1:
            weight = parse_number(text := token[1:-1].strip())
            if weight is None or weight < 0:
                raise ModelError(f"{place}: {not_a_number(text, 'a weight of 0 or more')}")
        elif token[0] in "'\"" and len(token) > 1:
            right.append(Word(token[1:-1]))
        elif _NAME.match(token):
            right.append(token)
        elif token in "'\"[":
            raise ModelError(f"{place}: expected the {token} to be closed on its line")
        else:
            raise ModelError(
                f"{place}: expected a nonterminal or a word in straight quotes, but found {token!r}"
            )
    yield (head[1], tuple(right)), weight


def format_cfg(grammar: Grammar) -> Iterator[str]:
    """Lines that NLTK reads. A label that it would refuse is spelled out: `,` becomes COMMA."""
    symbols = (x for parent, right in grammar.rules for x in (parent, *right))
    labels = dict.fromkeys(x for x in (grammar.start, *symbols) if isinstance(x, str))
    names = {label: label for label in labels if _NAME.fullmatch(label)}
    for label in [label for label in labels if label not in names]:
        name = re.sub(r"^[\^<>-]|[^\w/^<>-]", _spell_out, label).strip("_")
        while name in names.values():
            name += "_"
        names[label] = name
    yield f"%start {names[grammar.start]}"
    for (parent, right), weight in grammar.rules.items():
        parts = [_quote(x.text) if isinstance(x, Word) else names[x] for x in right]
        # NLTK reads no exponents.
        number = [] if weight is None else [f"[{Decimal(repr(float(weight))):f}]"]
        yield " ".join([names[parent], "->", *parts, *number])


def _spell_out(character: re.Match[str]) -> str:
    name = unicodedata.name(character[0], f"U{ord(character[0]):X}")
    return f"_{name.replace(' ', '_')}_"


def _quote(word: str) -> str:
    if "'" in word and '"' in word:
        raise ModelError(f"NLTK's notation cannot hold {word}, which has both kinds of quote")
    return f'"{word}"' if "'" in word else f"'{word}'"
