"""Learns the grammar's labels: splits each in two, and lets EM tell the halves apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import dedux
from examples.induced_categories.blocks import Blocks, PhrasePair

BIPARSE = Path(__file__).with_name("biparse.dx")
RARE = "rare"  # stands for each phrase pair that was seen at most once
EMIT_SMOOTHING = 1.0  # uses of each pair, shared among the labels as the rare pairs' are
RULE_SMOOTHING = 0.01
NOISE = 0.5

Floats = NDArray[np.float64]


class Lexicon:
    """The minimal phrase pairs of a corpus, and the symbols that the specs know them by."""

    def __init__(self, corpus: Iterable[Blocks]) -> None:
        self.counts = Counter(leaf for blocks in corpus for leaf in blocks.leaves)
        frequent = [pair for pair, count in self.counts.items() if count > 1]
        self._symbols = {pair: str(number) for number, pair in enumerate(frequent)}
        self.symbols = [*self._symbols.values(), RARE]
        rare = max(len(self.counts) - len(frequent), 1)
        self.frequencies = np.array([*(self.counts[pair] for pair in frequent), rare], np.float64)

    def symbol(self, pair: PhrasePair) -> str:
        return self._symbols.get(pair, RARE)

    def as_input(self, blocks: Blocks) -> dict[str, Any]:
        runs = np.array(blocks.runs(), np.int64).reshape(-1, 3)
        return {"sentence": list(map(self.symbol, blocks.leaves)), "block": runs}


@dataclass(frozen=True)
class Grammar:
    root: Floats  # by label
    join: Floats  # by parent, turn, left and right
    emit: Floats  # by label and the lexicon's symbol

    @staticmethod
    def with_one_label(lexicon: Lexicon) -> Grammar:
        emit = lexicon.frequencies / lexicon.frequencies.sum()
        return Grammar(np.ones(1), np.full((1, 2, 1, 1), 0.25), emit[None] / 2)

    def split(self, random: np.random.Generator) -> Grammar:
        """Label A becomes 2A and 2A + 1. Without noise, EM could never tell them apart."""

        def halves(weights: Floats, axes: Sequence[int], children: int) -> Floats:
            for axis in axes:
                weights = weights.repeat(2, axis)
            return weights * random.uniform(1 - NOISE, 1 + NOISE, weights.shape) * 0.5**children

        return Grammar(
            halves(self.root, [0], 1), halves(self.join, [0, 2, 3], 2), halves(self.emit, [0], 0)
        )

    def facts(self, lexicon: Lexicon) -> dict[str, Any]:
        emit = [
            (label, symbol, weight)
            for label, weights in enumerate(self.emit.tolist())
            for symbol, weight in zip(lexicon.symbols, weights, strict=True)
        ]
        return {"root": np.log(self.root), "join": np.log(self.join), "emit": emit}


def fit(grammar: Grammar, lexicon: Lexicon, inputs: Sequence[Any], iterations: int) -> Grammar:
    """The inputs may be a part of the lexicon's corpus, since only the labels are hidden."""

    def m_step(step: dedux.Counts) -> dict[str, dedux.FactTable]:
        nonlocal grammar
        counts = {name: step.counts[name].reshape(x.shape) for name, x in vars(grammar).items()}
        grammar = _maximize(lexicon, **counts)
        return {name: step.tables[name].with_weights(x) for name, x in vars(grammar).items()}

    model = dedux.load(BIPARSE, **grammar.facts(lexicon))
    distributions = ["root(_)", "join(A, _, _, _), emit(A, _)"]
    for _ in dedux.em(model, inputs, distributions, iterations, m_step=m_step):
        pass
    return grammar


def _maximize(lexicon: Lexicon, root: Floats, join: Floats, emit: Floats) -> Grammar:
    root, join = root + RULE_SMOOTHING, join + RULE_SMOOTHING
    rare = emit[:, -1:] + RULE_SMOOTHING
    labels = emit + EMIT_SMOOTHING * rare / rare.sum()
    emit = (
        labels / labels.sum(axis=0) * lexicon.frequencies * emit.sum() / lexicon.frequencies.sum()
    )
    totals = join.sum(axis=(1, 2, 3)) + emit.sum(axis=1)
    return Grammar(root / root.sum(), join / totals[:, None, None, None], emit / totals[:, None])


def log_likelihoods(grammar: Grammar, lexicon: Lexicon, inputs: Sequence[Any]) -> Floats:
    model = dedux.load(BIPARSE, semiring="inside", **grammar.facts(lexicon))
    return np.array([model.run(given).value for given in inputs])
