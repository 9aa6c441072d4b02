"""The `cfg` reader: a grammar as dotted states, and as rules of at most two symbols.

In both views a tree has one derivation, and one fact carries each rule's weight.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from dedux.errors import ModelError
from dedux.formats.cfg import Grammar, Symbol, Word, parse_cfg
from dedux.formats.files import read_placed
from dedux.formats.treebank import induce_pcfg
from dedux.formats.trees import Tree, trees_among
from dedux.readers import READERS
from dedux.runtime.wire import encode_fact
from dedux.values import Value

Fact = tuple[str, tuple[Value, ...], float | None]


def read_grammar(given: Sequence[Path | Grammar]) -> Grammar:
    """All the rules, with the start symbol of the first. Files of trees are one treebank."""
    if not given:
        raise ModelError("expected a grammar, but found an empty list")
    parts: list[Grammar] = []
    trees: list[Tree] = []
    treebank_at = 0
    for entry in given:
        if isinstance(entry, Grammar):
            parts.append(entry)
            continue
        lines = list(read_placed(entry))
        texts = (line.strip() for _, line in lines)
        if next((text for text in texts if text and text[0] != "#"), "").startswith("("):
            treebank_at = treebank_at if trees else len(parts)
            trees += trees_among(lines)
        else:
            parts.append(parse_cfg(entry, lines))
    if trees:
        parts.insert(treebank_at, induce_pcfg(trees))
    merged = Grammar(parts[0].start)
    for part in parts:
        for rule, weight in part.rules.items():
            merged.add(rule, weight)
    return merged


def encode_grammar(grammar: Grammar, sources: Sequence[int]) -> bytes:
    numbers = dict(zip(READERS["cfg"].relations, sources, strict=True))
    facts = chain(_dotted(grammar), _binarized(grammar))
    return b"".join([encode_fact(numbers[name], args, weight) for name, args, weight in facts])


def _dotted(grammar: Grammar) -> Iterator[Fact]:
    """A trie for each parent, so that rules which begin alike are matched together."""
    states: dict[str | tuple[int, Symbol], int] = {}
    for (parent, right), weight in grammar.rules.items():
        if parent not in states:
            states[parent] = len(states)
            yield "first", (parent, states[parent]), None
        state = states[parent]
        for symbol in right:
            if (state, symbol) not in states:
                states[state, symbol] = new = len(states)
                if isinstance(symbol, Word):
                    yield "word", (state, symbol.text, new), None
                else:
                    yield "gap", (state, symbol, new), None
            state = states[state, symbol]
        yield "rule", (state, parent), weight


def _binarized(grammar: Grammar) -> Iterator[Fact]:
    """Long rules branch to the left. A helper's name has a space, which no label has."""
    helpers: dict[Fact, None] = {}

    def label(symbol: Symbol) -> str:
        if isinstance(symbol, str):
            return symbol
        helpers["token", (name := f"@word {symbol.text!r}", symbol.text), None] = None
        return name

    for (parent, right), weight in grammar.rules.items():
        match right:
            case ():
                yield "empty", (parent,), weight
            case (Word(text),):
                yield "lexical", (parent, text), weight
            case (child,):
                yield "unary", (parent, child), weight
            case _:
                labels = list(map(label, right))
                left = labels[0]
                for end in range(2, len(labels)):
                    prefix = " ".join(["@", *labels[:end]])
                    helpers["join", (prefix, left, labels[end - 1]), None] = None
                    left = prefix
                yield "binary", (parent, left, labels[-1]), weight
    yield from helpers
