"""The features of tree rules. As in cdec, a probability is given as minus its base-10 logarithm."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from math import log10

from dedux.training.extraction.ghkm.flat import FlatRule, Side
from dedux.training.extraction.ghkm.fragments import TreeRule

Table = dict[str | int, dict[str | int, float]]
NULL = ""


class Lexicon:
    """How often each leaf is linked to each word. An unaligned one is linked to NULL."""

    def __init__(self) -> None:
        self.pairs, self.leaves, self.words = (
            Counter[tuple[str, str]](),
            Counter[str](),
            Counter[str](),
        )

    def add(
        self, leaves: Sequence[str], words: Sequence[str], links: Sequence[tuple[int, int]]
    ) -> None:
        pairs = [(leaves[i], words[j]) for i, j in set(links)]
        pairs += [(leaves[i], NULL) for i in {*range(len(leaves))} - {i for i, _ in links}]
        pairs += [(NULL, words[j]) for j in {*range(len(words))} - {j for _, j in links}]
        self.pairs.update(pairs)
        self.leaves.update(leaf for leaf, _ in pairs)
        self.words.update(word for _, word in pairs)

    def tables(self) -> tuple[Table, Table]:
        """Each leaf's costs given words, and each word's given leaves."""
        forward: Table = {}
        backward: Table = {}
        for (leaf, word), count in self.pairs.items():
            forward.setdefault(leaf, {})[word] = log10(self.words[word] / count)
            backward.setdefault(word, {})[leaf] = log10(self.leaves[leaf] / count)
        return forward, backward


def _lexical_cost(table: Table, side: Side, given: Side) -> float:
    """Each word takes its likeliest partner."""
    partners = {NULL, *given}
    rows = (table[x] for x in side if isinstance(x, str))
    return sum([min([row[y] for y in partners if y in row]) for row in rows])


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
    counts, (forward, backward) = list(rules.values()), lexicon.tables()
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
        has_leaves, has_words = (len(side) > len(rule.gaps) for side in (rule.target, rule.source))
        yield {
            "RuleGivenRoot": log10(root / count),
            "RuleGivenTree": log10(tree / count),
            "RuleGivenString": log10(string / count),
            "LeavesGivenWords": log10(words / both),
            "WordsGivenLeaves": log10(leaves / both),
            "LexLeavesGivenWords": _lexical_cost(forward, rule.target, rule.source),
            "LexWordsGivenLeaves": _lexical_cost(backward, rule.source, rule.target),
            "Rarity": 1 / count,
            "Rules": 1,
            "NoLeaves": has_words and not has_leaves,
            "NoWords": has_leaves and not has_words,
        }
