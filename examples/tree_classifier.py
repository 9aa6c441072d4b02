"""A maximum-entropy classifier of a tree's nodes, by the facts that hold of them."""

import warnings
from collections.abc import Hashable, Sequence

from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

Context = Sequence[str]


class Classifier[Label: Hashable]:
    def __init__(self, examples: Sequence[tuple[Context, Label]], prior: float = 1.0) -> None:
        """`prior` is the variance of each weight."""
        numbers = {label: n for n, label in enumerate(dict.fromkeys(y for _, y in examples))}
        self.labels = list(numbers)
        self.encoder, self.model = DictVectorizer(), LogisticRegression(alpha=1 / prior, tol=1e-3)
        if len(self.labels) > 1:
            contexts = self.encoder.fit_transform([dict.fromkeys(x, 1) for x, _ in examples])
            with warnings.catch_warnings():
                # Rare labels are expected, and a hundred iterations are enough to rank them.
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes")
                self.model.fit(contexts, [numbers[y] for _, y in examples])

    def predict(self, contexts: Sequence[Context]) -> list[dict[Label, float]]:
        if len(self.labels) < 2:
            return [dict.fromkeys(self.labels, 1.0) for _ in contexts]
        encoded = self.encoder.transform([dict.fromkeys(x, 1) for x in contexts])
        rows = self.model.predict_proba(encoded).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]
