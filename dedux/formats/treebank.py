"""The PCFG that a treebank implies."""

from collections import Counter
from collections.abc import Iterable

from dedux.errors import ModelError
from dedux.formats.cfg import Grammar, Production, Word
from dedux.formats.trees import ROOT, Tree

UNKNOWN = "UNK"


def induce_pcfg(trees: Iterable[Tree], min_count: int = 1) -> Grammar:
    """Relative frequencies. Words seen fewer than `min_count` times become UNK.

    If the trees' roots have different labels, a new start symbol rewrites to each.
    """
    trees = list(trees)
    if not trees:
        raise ModelError("expected a tree such as (S (NP I) (VP run)), but found none")
    seen = Counter(word for tree in trees for word in tree.words)
    counts: Counter[Production] = Counter()
    for node in (node for tree in trees for node in tree.walk() if isinstance(node, Tree)):
        right = tuple(
            x.label if isinstance(x, Tree) else Word(x if seen[x] >= min_count else UNKNOWN)
            for x in node.children
        )
        counts[node.label, right] += 1
    start = trees[0].label
    if any(tree.label != start for tree in trees):
        start = ROOT
        while any(parent == start for parent, _ in counts):
            start += "_"
        counts.update((start, (tree.label,)) for tree in trees)
    totals: Counter[str] = Counter()
    for (parent, _), count in counts.items():
        totals[parent] += count
    by_parent = sorted(counts, key=lambda rule: (rule[0] != start, rule[0]))
    return Grammar(start, {rule: counts[rule] / totals[rule[0]] for rule in by_parent})
