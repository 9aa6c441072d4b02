"""Counts a bitext's Hiero rules for pivot.dx, and sets how boldly that paraphrases."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sacrebleu.metrics.bleu import BLEU

import dedux
from dedux.formats.escapes import unescape
from dedux.formats.files import read_lines
from dedux.training.extraction import write_grammar
from examples.experiment import translate

PIVOT = Path(__file__).with_name("pivot.dx")
GAPS = {"[X,1]": 1, "[X,2]": 2}
CHANGED = 0.2  # the share of a paraphrase's words that should be new
ROUNDS, SAMPLE = 5, 100

Side = tuple[str | int, ...]


def write_rules(index: Path, out: Path) -> None:
    write_grammar(index, out, "cdec", max_symbols=4, max_span=10, samples=0, features=["CountEF"])


def repeated_rules(rules: Path) -> Iterator[tuple[Side, Side, int]]:
    """A rule that was seen once is more often a wrong link than a translation."""
    for line in read_lines(rules):
        _, foreign, english, feature, *_ = line.split(" ||| ")
        if (count := round(10 ** float(feature.removeprefix("CountEF="))) - 1) > 1:
            yield from both_numberings(_side(foreign), _side(english), count)


def both_numberings(foreign: Side, english: Side, count: int) -> Iterator[tuple[Side, Side, int]]:
    yield foreign, english, count
    if 2 in foreign:
        yield _swap_gaps(foreign), _swap_gaps(english), count


def _side(text: str) -> Side:
    return tuple(GAPS.get(word) or unescape(word) for word in text.split(" "))


def _swap_gaps(side: Side) -> Side:
    return tuple(3 - symbol if isinstance(symbol, int) else symbol for symbol in side)


def change(paraphrases: Sequence[str], originals: Sequence[str]) -> tuple[float, float]:
    """The share of the paraphrases' words that are new, and the ratio of the lengths."""
    score = BLEU(tokenize="none", force=True).corpus_score(paraphrases, [originals])
    return 1 - score.counts[0] / score.totals[0], score.ratio


def calibrate(model: dedux.Model, sentences: Sequence[str]) -> None:
    """No one has paraphrased these sentences, so there is nothing to tune on. Two weights are
    set instead, for paraphrases that differ enough and are as long as the originals."""
    sample, weights = sentences[:SAMPLE], {"Rewrite": 1.0, "WordPenalty": -0.3}
    for _ in range(ROUNDS):
        model.update(weights=model.weights | weights)
        changed, ratio = change(translate(model, sample), sample)
        weights["Rewrite"] += 2 * (CHANGED - changed)
        weights["WordPenalty"] += 4 * (ratio - 1)
