"""From an aligned treebank to a treelet decoder."""

from collections.abc import Sequence
from pathlib import Path

import dedux
from examples.parallel_treebank import Bitext, Links
from examples.treelets.extraction import treelet_facts
from examples.treelets.ordering import OrderModel
from examples.treelets.projection import Lexicon, project

SPEC = Path(__file__).with_name("treelets.dx")
FIRST_WEIGHTS = {
    "LanguageModel": 0.4,
    "Words": 0.3,
    "EgivenF": 0.25,
    "FgivenE": 0.25,
    "LexEgivenF": 0.1,
    "LexFgivenE": 0.1,
    "Count": 0.05,
    "Rarity": -0.1,
    "Torn": -0.2,
    "Order": 0.3,
    "Template": 0.1,
    "NoTemplate": -0.3,
    "PassThrough": -1.0,
}


def train(pairs: Bitext, links: Sequence[Links], lm: Path) -> tuple[dedux.Model, OrderModel]:
    lexicon = Lexicon(pairs, links)
    projected = list(project(pairs, links, lexicon))
    order = OrderModel(projected)
    facts = treelet_facts(projected, lexicon) | order.facts
    return dedux.compile(SPEC).load(lm=lm, weights=FIRST_WEIGHTS, **facts), order
