"""sacrebleu's metrics, in the form that tuning needs.

Each output has a row of statistics, and a corpus is scored from their sum. The rows are those of
sacrebleu, but n-grams are matched in C and many sums are scored at once, for speed.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate, chain, repeat

import numpy as np
from numpy.typing import NDArray

from dedux.training.evaluate import METRICS, make_metric, require_choice
from dedux.training.native import Floats, call

CORNER = 0.0005  # how widely the brevity penalty sets in, as a ratio of lengths
_TINY = 1e-300
_Sequences = tuple[int, NDArray[np.int64], NDArray[np.int32]]


class Objective(ABC):
    def __init__(self, name: str, references: list[list[str]], tokenize: str) -> None:
        self.metric = make_metric(name, tokenize)
        self.references = [
            [self.metric._preprocess_segment(line) for line in lines]
            for lines in zip(*references, strict=True)
        ]

    def statistics(self, sentence: int, outputs: Sequence[str]) -> Floats:
        return self._rows(
            self.references[sentence], list(map(self.metric._preprocess_segment, outputs))
        )

    def report(self, total: Floats) -> tuple[str, float]:
        """sacrebleu's own name and score."""
        found = self.metric._compute_score_from_stats(total.tolist())
        return found.name, found.score

    @abstractmethod
    def _rows(self, references: list[str], outputs: list[str]) -> Floats: ...

    @abstractmethod
    def gain(self, totals: Floats) -> Floats:
        """The score of each row, negated if lower is better."""

    def smooth_gain(self, totals: Floats) -> Floats:
        """Nearly the same, with no corner at which a gradient method would stall."""
        return self.gain(totals)


def _matches(references: _Sequences, outputs: _Sequences, order: int) -> NDArray[np.int64]:
    matches = np.zeros((outputs[0], order), np.int64)
    if not call("tune_match", references, outputs, order, matches):
        raise MemoryError
    return matches


def _ngram_counts(sequences: _Sequences, order: int) -> NDArray[np.int64]:
    return np.maximum(np.diff(sequences[1])[:, None] - np.arange(order), 0)


def _starts(sequences: Sequence[Sequence[str]]) -> NDArray[np.int64]:
    return np.fromiter(accumulate(map(len, sequences), initial=0), np.int64)


class Bleu(Objective):
    """A row is the output's length, the nearest reference's, 4 matches and 4 n-gram counts."""

    def _rows(self, references: list[str], outputs: list[str]) -> Floats:
        numbers = {word: n for n, word in enumerate(" ".join(references).split())}

        def numbered(lines: list[str]) -> _Sequences:
            sentences = list(map(str.split, lines))
            words = map(numbers.get, chain.from_iterable(sentences), repeat(-1))
            return len(lines), _starts(sentences), np.fromiter(words, np.int32)

        wanted, found = numbered(references), numbered(outputs)
        counts, lengths = _ngram_counts(found, 4), np.sort(np.diff(wanted[1]))
        nearest = lengths[np.abs(counts[:, :1] - lengths).argmin(axis=1)]
        rows = [counts[:, 0], nearest, _matches(wanted, found, 4), counts]
        return np.column_stack(rows).astype(np.float64)

    def gain(self, totals: Floats) -> Floats:
        matches, counts = totals[..., 2:6], totals[..., 6:]
        if (unmatched := matches <= 0).any():  # sacrebleu's smoothing
            smoothed = np.where(unmatched, 0.5 ** unmatched.cumsum(axis=-1), matches)
            matches = smoothed * (counts > 0) * ~unmatched[..., :1]
        precision = (matches / np.maximum(counts, _TINY)).prod(axis=-1) ** 0.25
        shortfall = np.minimum(1 - totals[..., 1] / np.maximum(totals[..., 0], 1e-9), 0)
        return np.asarray(100 * precision * np.exp(shortfall))

    def smooth_gain(self, totals: Floats) -> Floats:
        excess = np.abs(1 - totals[..., 1] / np.maximum(totals[..., 0], 1e-9))
        return np.asarray(self.gain(totals) / (1 + np.exp(-excess / CORNER)) ** CORNER)


class Chrf(Objective):
    """A row has, for each of 6 orders, the output's n-grams, the best reference's, and matches."""

    def _rows(self, references: list[str], outputs: list[str]) -> Floats:
        def characters(lines: list[str]) -> _Sequences:
            joined = ["".join(line.split()) for line in lines]
            codes = "".join(joined).encode("utf-32-le", "surrogatepass")
            return len(lines), _starts(joined), np.frombuffer(codes, np.int32)

        found = characters(outputs)
        rows = np.zeros((len(references), len(outputs), 18))
        for each, reference in zip(rows, references, strict=True):
            wanted = characters([reference])
            each[:, 1::3] = _ngram_counts(wanted, 6)
            each[:, 0::3] = _ngram_counts(found, 6) * (each[:, 1::3] > 0)
            each[:, 2::3] = _matches(wanted, found, 6)
        return np.asarray(rows[self.gain(rows).argmax(axis=0), np.arange(len(outputs))])

    def gain(self, totals: Floats) -> Floats:
        found, wanted, matches = (totals[..., i::3] for i in range(3))
        orders = np.maximum(((found > 0) & (wanted > 0)).sum(axis=-1), 1)
        precision, recall = (
            (matches / np.maximum(counts, _TINY)).sum(axis=-1) / orders
            for counts in (found, wanted)
        )
        return np.asarray(500 * precision * recall / np.maximum(4 * precision + recall, _TINY))


class Ter(Objective):
    """A row is the fewest edits, and the references' mean length."""

    def __init__(self, name: str, references: list[list[str]], tokenize: str) -> None:
        super().__init__(name, references, tokenize)
        self._known: dict[tuple[str, ...], list[float]] = {}

    def _rows(self, references: list[str], outputs: list[str]) -> Floats:
        words = {"ref_words": [line.split() for line in references]}
        keys = [(output, *references) for output in outputs]
        for key in keys:
            if key not in self._known:
                self._known[key] = self.metric._compute_segment_statistics(key[0], words)
        return np.array([self._known[key] for key in keys], np.float64)

    def gain(self, totals: Floats) -> Floats:
        edits, length = totals[..., 0], totals[..., 1]
        return np.asarray(-100 * np.where(length > 0, edits / np.maximum(length, 1e-9), edits > 0))


def make_objective(name: str, references: list[list[str]], tokenize: str) -> Objective:
    """`references` has the lines of each file."""
    require_choice("--metric", name.lower(), METRICS)
    kinds: dict[str, type[Objective]] = {"bleu": Bleu, "chrf": Chrf, "ter": Ter}
    return kinds[name.lower()](name, references, tokenize)
