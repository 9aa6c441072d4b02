"""The decoder's facts: a learned grammar, and the minimal phrase pairs with their features."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log10
from pathlib import Path
from typing import Any

import dedux
from examples.induced_categories.blocks import Phrase
from examples.induced_categories.labels import RARE, Grammar, Lexicon

TRANSLATE = Path(__file__).with_name("translate.dx")
MAX_WORDS, MAX_TARGETS = 5, 20
FIRST_WEIGHTS = {
    "LanguageModel": 0.6,
    "LanguageModel_OOV": -0.2,
    "WordPenalty": -1.5,
    "EgivenF": -0.1,
    "FgivenE": -0.3,
    "Rarity": -0.2,
    "Leaf": 0.2,
    "Split": 0.2,
    "Inverted": -0.1,
    "PassThrough": -0.5,
}


def phrase_facts(lexicon: Lexicon) -> Iterator[tuple[Any, ...]]:
    by_source: defaultdict[Phrase, Counter[Phrase]] = defaultdict(Counter)
    targets: Counter[Phrase] = Counter()
    for (source, target), count in lexicon.counts.items():
        targets[target] += count
        if 0 < len(source) <= MAX_WORDS:
            by_source[source][target] = count
    for source, found in by_source.items():
        for target, count in found.most_common(MAX_TARGETS):
            symbol = lexicon.symbol((source, target))
            features = {
                "EgivenF": log10(found.total() / count),
                "FgivenE": log10(targets[target] / count),
                "Rarity": 1 / count,
            }
            share = 1 / float(lexicon.frequencies[-1]) if symbol == RARE else 1.0
            yield source, target, symbol, share, features


def load_decoder(grammar: Grammar, lexicon: Lexicon, lm: Path) -> dedux.Model:
    facts = grammar.facts(lexicon) | {"phrase": list(phrase_facts(lexicon))}
    return dedux.load(TRANSLATE, lm=lm, weights=FIRST_WEIGHTS, **facts)
