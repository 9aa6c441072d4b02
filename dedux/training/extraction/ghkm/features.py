"""The features of tree rules. As in cdec, a probability is given as minus its base-10 logarithm."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import log10

from dedux.training.extraction.ghkm.flat import FlatRule
from dedux.training.extraction.ghkm.fragments import TreeRule

Words = tuple[str, ...]
NULL = ""


class Lexicon:
    """How often each leaf is linked to each word. An unaligned one is linked to NULL."""

    def __init__(self) -> None:
        self.pairs, self.leaves, self.words = Counter[Words](), Counter[str](), Counter[str]()

    def add(
        self, leaves: Sequence[str], words: Sequence[str], links: Sequence[tuple[int, int]]
    ) -> None:
        pairs = [(leaves[i], words[j]) for i, j in set(links)]
        pairs += [(leaves[i], NULL) for i in {*range(len(leaves))} - {i for i, _ in links}]
        pairs += [(NULL, words[j]) for j in {*range(len(words))} - {j for _, j in links}]
        self.pairs.update(pairs)
        self.leaves.update(leaf for leaf, _ in pairs)
        self.words.update(word for _, word in pairs)

    def costs(self, leaves: Words, words: Words) -> tuple[float, float]:
        """Of the leaves given the words, and the reverse. Each takes its likeliest partner."""
        pairs = self.pairs
        forward = (max(pairs[x, y] / (self.words[y] or 1) for y in (NULL, *words)) for x in leaves)
        backward = (
            max(pairs[x, y] / (self.leaves[x] or 1) for x in (NULL, *leaves)) for y in words
        )
        return 0 - sum(map(log10, forward)), 0 - sum(map(log10, backward))


def shares(counts: Sequence[int], keys: Iterable[Hashable]) -> list[int]:
    """For each rule, the total count of those with its key."""
    numbers: dict[Hashable, int] = {}
    groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    totals = [0] * len(numbers)
    for group, count in zip(groups, counts, strict=True):
        totals[group] += count
    return [totals[group] for group in groups]


def rule_features(
    rules: Mapping[TreeRule, int], flat: Sequence[FlatRule], lexicon: Lexicon
) -> Iterator[dict[str, float]]:
    """`flat` holds the same rules, flattened."""
    counts, lexical_costs = list(rules.values()), cache(lexicon.costs)
    columns = zip(
        flat,
        counts,
        shares(counts, (x.label for x in flat)),
        shares(counts, (x.tree for x in rules)),
        shares(counts, ((x.gaps, x.source) for x in flat)),
        # With no labels, these are what phrase pairs' probabilities would be.
        shares(counts, ((x.source, x.target) for x in flat)),
        shares(counts, (x.source for x in flat)),
        shares(counts, (tuple(w if isinstance(w, str) else 0 for w in x.target) for x in flat)),
        strict=True,
    )
    for rule, count, root, tree, string, both, words, leaves in columns:
        sides = [
            tuple(x for x in side if isinstance(x, str)) for side in (rule.target, rule.source)
        ]
        lexical = lexical_costs(*sides)
        yield {
            "RuleGivenRoot": log10(root / count),
            "RuleGivenTree": log10(tree / count),
            "RuleGivenString": log10(string / count),
            "LeavesGivenWords": log10(words / both),
            "WordsGivenLeaves": log10(leaves / both),
            "LexLeavesGivenWords": lexical[0],
            "LexWordsGivenLeaves": lexical[1],
            "Rarity": 1 / count,
            "Rules": 1,
            "NoLeaves": bool(sides[1] and not sides[0]),
            "NoWords": bool(sides[0] and not sides[1]),
        }
