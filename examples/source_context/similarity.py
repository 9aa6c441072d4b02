"""How like the input are the sentences that a rule was read from?"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from dedux.training.extraction import Rules
from dedux.training.extraction.extractor import UserFeature

DIMENSIONS = 100

Floats = NDArray[np.float64]
Cosines = Callable[[Sequence[str]], Floats]  # of an input, with each sentence of the bitext


class Sentences:
    """The bitext's source side, as TF-IDF vectors and in a latent semantic space."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.weigher = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        self.vectors = self.weigher.fit_transform(sentences)
        self.by_word = self.vectors.T.tocsr()
        dimensions = max(1, min(DIMENSIONS, min(self.vectors.shape) // 4))
        self.space = TruncatedSVD(dimensions, random_state=0).fit(self.vectors).components_.T.copy()
        self.topics = normalize(self.vectors @ self.space).astype(np.float32)

    def tf_idf(self, words: Sequence[str]) -> Floats:
        return np.asarray((self.weigher.transform([words]) @ self.by_word).toarray()[0])

    def latent(self, words: Sequence[str]) -> Floats:
        topics = normalize(self.weigher.transform([words]) @ self.space)[0]
        return np.asarray(self.topics @ topics.astype(np.float32), np.float64)


def similarity_features(name: str, cosines: Cosines) -> dict[str, UserFeature]:
    """A rule's best and mean cosine. Each input's are kept, since tuning meets it many times."""
    known: dict[tuple[str, ...], tuple[Floats, Floats]] = {}

    def measure(rules: Rules) -> tuple[Floats, Floats]:
        if (words := tuple(rules.words)) not in known:
            places, best = rules.occurrences, np.full(len(rules), -1.0)
            found = cosines(words)[places.sentence]
            np.maximum.at(best, places.rule, found)
            known[words] = best, np.bincount(places.rule, found) / np.bincount(places.rule)
        return known[words]

    return {f"{name}Best": lambda x: measure(x)[0], f"{name}Mean": lambda x: measure(x)[1]}
