"""The candidates of all the k-best lists so far, which stand in for the decoder's search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from dedux.training.native import Floats, Integers, call
from dedux.training.tuning.objectives import Objective


@dataclass(frozen=True)
class Pool:
    """A row for each candidate, in the order of the sentences, each of which has at least one.

    Column 0 of `features` is the part of the score that is not tuned; its weight is positive.
    """

    objective: Objective
    sentences: Integers
    features: csr_array
    statistics: Floats

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def first(self) -> Integers:
        return np.searchsorted(self.sentences, np.arange(self.sentences[-1] + 2)).astype(np.int64)

    @property
    def sentence_count(self) -> int:
        return len(self.first) - 1

    @property
    def native(self) -> tuple[int, Integers]:
        return self.sentence_count, self.first

    @cached_property
    def varying(self) -> Integers:
        """The columns that tell some sentence's candidates apart. Nothing is known of others."""
        differences = self.features - self.features[self.first[self.sentences]]
        seen = np.bincount(differences.indices[np.abs(differences.data) > 1e-4])
        return np.flatnonzero(seen)

    def merge(self, newer: Pool) -> Pool:
        """Keeps one of each set of candidates that neither weights nor the metric tell apart."""
        width, old = newer.features.shape[1], self.features
        widened = csr_array((old.data, old.indices, old.indptr), (len(self), width))
        features = vstack([widened, newer.features], format="csr")
        sentences = np.concatenate([self.sentences, newer.sentences])
        statistics = np.concatenate([self.statistics, newer.statistics])
        random = np.random.default_rng(0).random
        keys = features @ random(width) + (statistics * random(statistics.shape[1])).sum(axis=1)
        _, kept = np.unique(sentences + 1j * keys, return_index=True)
        # Earlier candidates stay first, so that they win ties.
        kept = kept[np.lexsort((kept, sentences[kept]))]
        return Pool(self.objective, sentences[kept], features[kept], statistics[kept])

    def best(self, scores: Floats) -> Integers:
        best = np.empty(self.sentence_count, np.int64)
        call("tune_best", self.native, scores, best)
        return best

    def gain(self, weights: Floats) -> float:
        """The objective, if each sentence took the candidate that these weights prefer."""
        chosen = self.statistics[self.best(self.features @ weights)]
        return float(self.objective.gain(chosen.sum(axis=0)))

    def gains_in_context(self, weights: Floats) -> Floats:
        """What each candidate would add to the objective in place of its sentence's best, times
        the number of sentences (Watanabe et al. 2007).

        Sentence-level BLEU would favour short outputs instead.
        """
        chosen = self.statistics[self.best(self.features @ weights)]
        total = chosen.sum(axis=0)
        swapped = (total - chosen)[self.sentences] + self.statistics
        return self.sentence_count * (self.objective.gain(swapped) - self.objective.gain(total))
