"""A classifier for each source phrase, trained when first met on the suffix array's matches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.kernel_ridge import KernelRidge

from dedux.training.extraction import Extractor
from dedux.training.extraction.index import SentencePair
from examples.source_context.similarity import Floats, Sentences

PENALTY = 8.0
SENTENCE_WEIGHT = 8.0  # of the sentences' TF-IDF cosine, against 1 for an equal neighbour
FLOOR = 0.03  # under a probability, before its logarithm is taken

Phrase = tuple[str, ...]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Classifier:
    """Regularised least squares, which corrects the relative frequencies by the context."""

    targets: list[Phrase]
    frequencies: Floats
    lines: Integers  # of each match
    neighbours: Integers  # likewise
    coefficients: Floats  # for each match and target

    def probabilities(self, neighbours: Integers, cosines: Floats) -> Floats:
        likeness = _kernel(neighbours[None], self.neighbours, cosines[None, self.lines])[0]
        return np.asarray(self.frequencies + likeness @ self.coefficients).clip(0)


@dataclass(frozen=True)
class Judgement:
    start: int
    end: int
    classifier: Classifier
    probabilities: Floats


class Senses:
    def __init__(
        self, extractor: Extractor, bitext: Sequence[SentencePair], sentences: Sentences
    ) -> None:
        """The extractor must give phrases, and keep their occurrences."""
        self.extractor, self.bitext, self.sentences = extractor, bitext, sentences
        self._classifiers: dict[Phrase, Classifier | None] = {}

    def judge(self, sentence: str) -> list[Judgement]:
        """Each span that has several translations."""
        words = sentence.split()
        self._learn(self.extractor.rules(words).occurrences)
        cosines, found = self.sentences.tf_idf(words), []
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if classifier := self._classifiers.get(tuple(words[start:end])):
                    around = np.array(self._neighbours(words, start, end))
                    found.append(
                        Judgement(start, end, classifier, classifier.probabilities(around, cosines))
                    )
        return found

    def _learn(self, occurrences: Any) -> None:
        _, firsts, counts = np.unique(occurrences.rule, return_index=True, return_counts=True)
        rules = zip(occurrences[firsts].tolist(), firsts.tolist(), counts.tolist(), strict=True)

        def source(rule: Any) -> Phrase:
            _, line, start, end, _, _ = rule[0]
            return tuple(self.bitext[line].source[start:end])

        for phrase, group in groupby(rules, source):
            if phrase not in self._classifiers:
                places, starts, sizes = zip(*group, strict=True)
                targets = [tuple(self.bitext[x[1]].target[x[4] : x[5]]) for x in places]
                matches = occurrences[starts[0] : starts[0] + sum(sizes)]
                self._classifiers[phrase] = self._fit(targets, matches) if targets[1:] else None

    def _fit(self, targets: list[Phrase], matches: Any) -> Classifier:
        lines = np.array(matches.sentence, np.int64)
        neighbours = np.array(
            [self._neighbours(self.bitext[x[1]].source, x[2], x[3]) for x in matches.tolist()]
        )
        chosen = np.eye(len(targets))[matches.rule - matches.rule[0]]
        frequencies, vectors = chosen.mean(axis=0), self.sentences.vectors[lines]
        kernel = _kernel(neighbours, neighbours, (vectors @ vectors.T).toarray())
        with config_context(assume_finite=True, skip_parameter_validation=True):
            ridge = KernelRidge(PENALTY, kernel="precomputed").fit(kernel, chosen - frequencies)
        return Classifier(targets, frequencies, lines, neighbours, ridge.dual_coef_)

    def _neighbours(self, words: Sequence[str], start: int, end: int) -> list[int]:
        """Two words on each side. Beyond the sentence they are 0, and an unknown one is -1."""
        numbers = self.extractor.index.source_numbers
        places = (start - 2, start - 1, end, end + 1)
        return [numbers.get(words[x], -1) if 0 <= x < len(words) else 0 for x in places]


def _kernel(these: Integers, those: Integers, cosines: Floats) -> Floats:
    """Counts the shared features: the next word on each side, the next two, and both sides'."""
    far_left, left, right, far_right = (these[:, None, n] == those[None, :, n] for n in range(4))
    shared = (left, right, left & far_left, right & far_right, left & right)
    return np.asarray(SENTENCE_WEIGHT * cosines + sum(x.astype(np.int8) for x in shared))


def sense_facts(judgements: Sequence[Judgement]) -> Iterator[tuple[Any, ...]]:
    """The feature is what the context adds to the log probability of a translation."""
    for x in judgements:
        gains = np.log10((x.probabilities + FLOOR) / (x.classifier.frequencies + FLOOR))
        for target, gain in zip(x.classifier.targets, gains.tolist(), strict=True):
            yield x.start, x.end, target, {"Sense": gain}
