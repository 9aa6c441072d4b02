"""Phrase-based translation by enumeration, from the definitions. It uses nothing of dedux."""

import itertools
import math
from collections import Counter

import plain_translation as plain


def random_table(rng):
    """The word c has no phrase to itself, and neither has d."""
    sources = ["a", "a", "b", *("".join(rng.choices("abc", k=k)) for k in (2, 2, 2, 3))]
    return [plain.random_rule(rng, "X", source) for source in sources]


def is_moses_order(spans, limit):
    covered, end = set(), 0
    for i, j in spans:
        gap = next(k for k in itertools.count() if k not in covered)
        if limit >= 0 and (abs(i - end) > limit or (i > gap and j - gap > limit)):
            return False
        covered, end = covered | {*range(i, j)}, j
    return True


def is_in_window(spans, window):
    covered = set()
    for i, j in spans:
        if sum(k not in covered for k in range(i)) >= window:
            return False
        covered |= {*range(i, j)}
    return True


def is_separable(spans):
    """No four phrases are in the order 2 4 1 3 or 3 1 4 2 (Wu 1997)."""
    return not any(
        c < a < d < b or b < d < a < c for a, b, c, d in itertools.combinations(spans, 4)
    )


def tilings(words, table, start=0):
    if start == len(words):
        yield []
        return
    rules = [r for r in table if r.source == tuple(words[start : start + len(r.source)])]
    if not any(len(rule.source) == 1 for rule in rules):
        rules.append(plain.Rule("X", (words[start],), (words[start],), {"PassThrough": 1}))
    for rule in rules:
        end = start + len(rule.source)
        yield from ([((start, end), rule), *rest] for rest in tilings(words, table, end))


def orientation(before, after):
    return 0 if before[1] == after[0] else 1 if after[1] == before[0] else 2


def derivations(words, table, allows, reordering=None):
    """As (words, features). `reordering` maps (source, target) to six probabilities."""
    for tiling in tilings(words, table):
        for phrases in itertools.permutations(tiling):
            if not allows([span for span, _ in phrases]):
                continue
            features = Counter(PhrasePenalty=len(phrases))
            last, last_scores = (-1, 0), None
            for span, rule in phrases:
                features.update(rule.features)
                features["Distortion"] -= abs(span[0] - last[1])
                scores = (reordering or {}).get((rule.source, rule.target))
                turn = orientation(last, span)
                for column, given in ((turn, scores), (3 + turn, last_scores)):
                    features[f"Reordering_{column}"] += math.log(given[column]) if given else 0
                last, last_scores = span, scores
            yield tuple(word for _, rule in phrases for word in rule.target), features
