"""Generates a word from its lemma and tag: as it was seen, or else by analogy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from examples.parallel_treebank import Tree

VOWELS = set("aeıioöuüâîû")
Change = tuple[str, str]  # the lemma's ending, and the form's


class WordForms:
    def __init__(self, trees: Iterable[Tree]) -> None:
        self.seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for word in (word for tree in trees for word in tree.words):
            self.seen[word.lemma, word.tag][word.form] += 1
        self.seen = dict(self.seen)
        self.changes: dict[tuple[str, str], Counter[Change]] = defaultdict(Counter)
        for (lemma, tag), forms in self.seen.items():
            for form in forms:
                shared = max(n for n in range(len(lemma) + 1) if form.startswith(lemma[:n]))
                for ending in _endings(lemma):
                    self.changes[tag, ending][lemma[shared:], form[shared:]] += 1

    def best(self, lemma: str, tag: str) -> str:
        if forms := self.seen.get((lemma, tag)):
            return forms.most_common(1)[0][0]
        return self.guess(lemma, tag)

    def guess(self, lemma: str, tag: str) -> str:
        """Inflects it as most of the lemmas that end most like it."""
        for ending in _endings(lemma):
            for (old, new), _ in self.changes.get((tag, ending), Counter()).most_common():
                if lemma.endswith(old):
                    return lemma.removesuffix(old) + new
        return lemma


def _endings(lemma: str) -> Iterator[str]:
    """The most telling first. A Turkish suffix agrees with the last vowel and the last letter."""
    vowel = next((letter for letter in reversed(lemma) if letter in VOWELS), "")
    yield from (f"={lemma[-3:]}", f"{vowel}-{lemma[-1:]}", f"{vowel}+{lemma[-1:] in VOWELS}", "")
