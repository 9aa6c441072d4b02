"""Extraction from the definitions, by trying every span, to check the real thing against."""

import random
from collections import Counter, defaultdict
from itertools import combinations


def random_bitext(seed, pairs=25, words=5, longest=9):
    """Lines of source, target and links: nearly monotone, with swaps, holes and double links."""
    rng = random.Random(seed)
    lines = [], [], []
    for _ in range(pairs):
        source = [rng.randrange(words) for _ in range(rng.randint(1, longest))]
        target = []
        for i, word in enumerate(source):
            target += [(word, i)] * rng.choice([0, 1, 1, 1, 1, 1, 2])
            target += [(rng.randrange(2), None)] * (rng.random() < 0.15)
        target = target or [(0, None)]
        for _ in range(rng.randrange(3)):
            j = rng.randrange(len(target))
            target.insert(j + rng.randint(-2, 2), target.pop(j))
        links = {(i, j) for j, (_, i) in enumerate(target) if i is not None}
        if rng.random() < 0.4:
            links.add((rng.randrange(len(source)), rng.randrange(len(target))))
        lines[0].append(" ".join(f"f{word}" for word in source))
        lines[1].append(" ".join(f"e{word}" for word, _ in target))
        lines[2].append(" ".join(f"{i}-{j}" for i, j in sorted(links)))
    return lines


def parsed(lines):
    for source, target, links in zip(*lines, strict=True):
        pairs = {tuple(map(int, link.split("-"))) for link in links.split()}
        yield source.split(), target.split(), pairs


def phrase_pairs(source, target, links, limit, loose):
    """Each (i, j, k, l) whose spans hold a link, and no link that leaves them."""
    for i, j in combinations(range(len(source) + 1), 2):
        for k, m in combinations(range(len(target) + 1), 2):
            inside = {(a, b) for a, b in links if i <= a < j or k <= b < m}
            if not inside or max(j - i, m - k) > limit:
                continue
            sources, targets = {a for a, _ in inside}, {b for _, b in inside}
            closed = sources <= set(range(i, j)) and targets <= set(range(k, m))
            if closed and (loose or ({i, j - 1} <= sources and {k, m - 1} <= targets)):
                yield i, j, k, m


def phrase_counts(lines, limit, loose=True):
    return Counter(
        (tuple(source[i:j]), tuple(target[k:m]))
        for source, target, links in parsed(lines)
        for i, j, k, m in phrase_pairs(source, target, links, limit, loose)
    )


def hiero_counts(lines, max_gaps, max_symbols, max_span):
    """Chiang's tight rules. Those that differ only in the width of an edge's gap count once."""
    counts = Counter()
    for source, target, links in parsed(lines):
        phrases = list(phrase_pairs(source, target, links, max_span, loose=False))
        by_words = defaultdict(list)
        for i, j, k, m in phrases:
            inner = [gap for gap in phrases if i <= gap[0] and gap[1] <= j]
            for gaps in (g for n in range(max_gaps + 1) for g in combinations(sorted(inner), n)):
                if any(a[1] >= b[0] for a, b in zip(gaps, gaps[1:])):  # noqa: B905, RUF007
                    continue
                words = tuple(a for a in range(i, j) if not any(g[0] <= a < g[1] for g in gaps))
                left = _side(source, i, j, [gap[:2] for gap in gaps])
                if len(left) <= max_symbols and any(a in words for a, _ in links):
                    right = _side(target, k, m, [gap[2:] for gap in gaps])
                    by_words[words, left].append((j - i, right))
        counts.update((left, min(found)[1]) for (_, left), found in by_words.items())
    return counts


def _side(words, start, end, gaps):
    side = list(words)
    for number, (low, high) in enumerate(gaps, 1):
        side[low:high] = [number] + [None] * (high - low - 1)
    return tuple(symbol for symbol in side[start:end] if symbol is not None)


def word_probabilities(lines):
    """p(target | source) and p(source | target), by (source, target). None is NULL."""
    counts = Counter()
    for source, target, links in parsed(lines):
        counts.update((source[i], target[j]) for i, j in links)
        counts.update((f, None) for i, f in enumerate(source) if all(i != a for a, _ in links))
        counts.update((None, e) for j, e in enumerate(target) if all(j != b for _, b in links))
    return [
        {
            pair: count / sum(n for other, n in counts.items() if other[side] == pair[side])
            for pair, count in counts.items()
        }
        for side in (0, 1)
    ]
