"""A prior on translations, from the first letters of their words.

Most words of a corpus are too rare to show what they translate. Other forms of the same word
help, and so does a word that is spelt alike in the other language.
"""

import unicodedata

import numpy as np

from dedux.forest.labels import Floats
from dedux.learning.corpus import Corpus
from dedux.learning.rows import Numbering, Rows

STEM_WEIGHT = 10.0  # a word's stem counts for this many uses of the word
SAME_STEM_COUNT = 1.0


def stem(word: str, length: int) -> str:
    """Without case or accents."""
    if word.isascii():
        return word[:length].lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(x for x in letters if not "\u0300" <= x <= "\u036f")[:length]


class StemPrior:
    """For the pairs of words `rows`, whose columns are the corpus's source and target."""

    def __init__(self, corpus: Corpus, rows: Rows, length: int) -> None:
        numbers: dict[str, int] = {}
        stems = np.array(
            [numbers.setdefault(stem(word, length), len(numbers)) for word in corpus.vocabulary],
            np.int32,
        )
        numbering, self.words = Numbering(2), rows.columns
        pairs = np.stack([stems[column] for column in rows.columns], axis=1)
        self.alike = np.flatnonzero(pairs[:, 0] == pairs[:, 1])
        self.pairs = numbering(pairs)
        self.stems = numbering.rows.T.copy()
        self.shares = []  # of each word, in the uses of its stem
        for words in corpus.words:
            uses = np.bincount(words, minlength=len(stems))
            self.shares.append(uses / np.maximum(np.bincount(stems, uses), 1)[stems])

    def __call__(self, counts: Floats, given: int) -> Floats:
        """The counts with the prior's added, for a model that is given this side's word."""
        counts = counts.copy()
        counts[self.alike] += SAME_STEM_COUNT
        by_stems = np.bincount(self.pairs, counts)
        totals = np.bincount(self.stems[given], by_stems) + 1e-100
        priors = by_stems * (STEM_WEIGHT / totals)[self.stems[given]]
        counts += priors[self.pairs] * self.shares[1 - given][self.words[1 - given]]
        return counts
