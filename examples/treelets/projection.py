"""Carries a source tree over to its translation, through the word links."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log10
from statistics import median

from examples.parallel_treebank import ROOT, Bitext, Links, Tree


class Lexicon:
    """How often words are linked. A word with no link is linked to None."""

    def __init__(self, pairs: Bitext, alignment: Iterable[Links]) -> None:
        self.pairs: Counter[tuple[str | None, str | None]] = Counter()
        for source, target, links in zip(*pairs, alignment, strict=True):
            fs, es = ([word.form for word in tree.words] for tree in (source, target))
            linked_fs, linked_es = {i for i, _ in links}, {j for _, j in links}
            self.pairs.update((fs[i], es[j]) for i, j in links)
            self.pairs.update((f, None) for i, f in enumerate(fs) if i not in linked_fs)
            self.pairs.update((None, e) for j, e in enumerate(es) if j not in linked_es)
        self.sources: Counter[str | None] = Counter()
        self.targets: Counter[str | None] = Counter()
        for (f, e), count in self.pairs.items():
            self.sources[f] += count
            self.targets[e] += count

    def affinity(self, f: str, e: str) -> float:
        return self.pairs[f, e] / (self.sources[f] + self.targets[e])

    def features(self, fs: Sequence[str], es: Sequence[str]) -> dict[str, float]:
        def best(given: Counter[str | None], counts: Iterable[tuple[str | None, int]]) -> float:
            return log10(max((n / given[word] for word, n in counts if n), default=1e-5))

        pairs = self.pairs
        return {
            "LexEgivenF": sum(
                best(self.sources, ((f, pairs[f, e]) for f in (*fs, None))) for e in es
            ),
            "LexFgivenE": sum(
                best(self.targets, ((e, pairs[f, e]) for e in (*es, None))) for f in fs
            ),
        }


@dataclass(frozen=True)
class Projection:
    """Each target word belongs to one source node. A node's anchor is the word that heads its
    other words and its dependents' translations."""

    source: Tree
    target: list[str]
    owned: list[list[int]]
    anchors: list[int | None]
    partners: list[set[int]]  # the nodes that share a target word with each node

    def reach(self, n: int) -> list[int]:
        return [j for node in self.source.subtree(n) for j in self.owned[node]]

    def sides(self, n: int) -> tuple[list[int], list[int]]:
        """The dependents that have words, outwards to the left and to the right. Where their words
        interleave, each goes by its middle one. A head with no word stands last."""
        places = {c: median(x) for c in self.source.children[n] if (x := self.reach(c))}
        anchor = self.anchor(n)
        ordered = sorted(places, key=places.__getitem__)
        return (
            [c for c in reversed(ordered) if places[c] < anchor],
            [c for c in ordered if places[c] >= anchor],
        )

    def anchor(self, n: int) -> int:
        anchor = self.anchors[n]
        return len(self.target) if anchor is None else anchor


def project(pairs: Bitext, alignment: Iterable[Links], lexicon: Lexicon) -> Iterator[Projection]:
    for source, target, links in zip(*pairs, alignment, strict=True):
        yield project_pair(source, [word.form for word in target.words], links, lexicon)


def project_pair(source: Tree, target: list[str], links: Links, lexicon: Lexicon) -> Projection:
    depths = {ROOT: 0}
    for n in source.subtree(ROOT)[1:]:
        depths[n] = depths[source.words[n].head] + 1
    affinity = {(i, j): lexicon.affinity(source.words[i].form, target[j]) for i, j in links}
    owners: dict[int, int] = {}
    partners = [{n} for n in range(len(source.words))]
    for j in sorted({j for _, j in links}):
        linked = [i for i, k in links if k == j]
        owners[j] = min(linked, key=lambda i: (depths[i], -affinity[i, j]))
        for i in linked:
            partners[i].update(linked)
    owned: list[list[int]] = [[] for _ in source.words]
    for j in range(len(target)):
        # A word with no link goes with the next that has one, or else with the last.
        nearest = min(owners, key=lambda k: (k < j, abs(k - j)), default=None)
        owned[source.children[ROOT][0] if nearest is None else owners[nearest]].append(j)
    anchors = [
        max(words, key=lambda j: affinity.get((n, j), 0), default=None)
        for n, words in enumerate(owned)
    ]
    return Projection(source, target, owned, anchors, partners)
