"""The inputs that dedux and its peers share. The C programs make the same ones for themselves."""

from itertools import cycle, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
NONTERMINALS, PRETERMINALS, STATES = 30, 60, 64
CORPUS = 0  # as a size: all of a data set's sentences


def noise(first: int, *shape: int) -> Floats:
    """SplitMix64's outputs from number `first` on, in [0, 1)."""
    z = np.arange(first + 1, first + 1 + np.prod(shape), dtype=np.uint64)
    z *= np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    z = (z ^ z >> np.uint64(31)) >> np.uint64(11)
    return z.astype(np.float64).reshape(shape) * 2.0**-53


def integers(first: int, count: int, below: int) -> Integers:
    return (below * noise(first, count)).astype(np.int64)


def pcfg(words: int) -> tuple[Floats, Floats, Floats]:
    """The log weights of rules, roots, and each word's preterminals."""
    symbols = NONTERMINALS + PRETERMINALS
    return (
        -4 * noise(0, NONTERMINALS, symbols, symbols) - 8,
        -4 * noise(1_000_000, NONTERMINALS),
        -4 * noise(2_000_000, words, PRETERMINALS),
    )


def arcs(words: int) -> Floats:
    """Log weights by head and dependent, with the root's arcs on the diagonal."""
    return -4 * noise(0, words, words)


def chain(steps: int) -> tuple[Floats, Floats]:
    """The log weights of transitions and emissions."""
    return -4 * noise(0, STATES, STATES), -4 * noise(1_000_000, steps, STATES)


def word_pairs(words: int) -> Floats:
    """The last row and column stand for no word."""
    return -4 * noise(0, words + 1, words + 1) - 2


def edges(nodes: int, degree: int) -> Integers:
    """Distinct, uniformly random rows of (from, to), in no order."""
    codes = np.random.default_rng(0).choice(nodes * nodes, degree * nodes, replace=False)
    return np.column_stack(np.divmod(codes, nodes))


def closure_edges(nodes: int) -> Integers:
    return edges(nodes, 2)


def costed_edges(nodes: int) -> Integers:
    return np.column_stack([edges(nodes, 5), 1 + integers(0, 5 * nodes, 100)])


def treebank_folder(shared: Path) -> Path:
    return shared / "data" / "treebank-pcfg"


def treebank_sentences(shared: Path, words: int) -> list[list[str]]:
    """One sentence of that length if the corpus has one, or else that much running text."""
    text = (treebank_folder(shared) / "sentences.txt").read_text(encoding="utf-8")
    sentences = [line.split() for line in text.splitlines()]
    if words == CORPUS:
        return sentences
    return [next((s for s in sentences if len(s) == words), text.split()[:words])]


def atis_grammar(shared: Path) -> Path:
    return shared / "data" / "atis" / "atis.cfg"


def atis_sentences(shared: Path, words: int) -> list[list[str]]:
    """Or one request, made as long as asked by prepositional phrases."""
    if words != CORPUS:
        phrases = islice(cycle(["from", "charlotte", "to", "phoenix"]), words - 4)
        return [["show", "me", "flights", *phrases, "."]]
    text = atis_grammar(shared).with_name("atis_sentences.txt").read_text(encoding="latin-1")
    lines = (line for line in text.splitlines() if line[:1].isdigit())
    return [line.partition(" : ")[2].split() for line in lines]
