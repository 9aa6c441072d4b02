"""Gives the extractor the network that analyses.dx derives from an input."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import dedux
from dedux.formats.lattices import Arc, Lattice, split_words
from dedux.formats.suppliers import Supplied
from dedux.training.extraction import Extractor
from dedux.training.text import read_sentences


class NetworkRules:
    """Stands for a grammar. `analyses` are the decoder's own `lemma` and `morph`."""

    def __init__(self, extractor: Extractor, **analyses: Any) -> None:
        self.extractor = extractor
        self.network = dedux.load(Path(__file__).with_name("network.dx"), **analyses)

    def supply(self, lattice: Lattice, max_memory: int) -> Supplied:
        answers = self.network.run(lattice, query="token").answers or []
        tokens: list[Any] = [answer.item.args for answer in answers]
        arcs = [Arc(word, start, end, {}) for word, start, end in tokens]
        epsilons = [arc for arc in lattice.arcs if arc.word is None]
        return self.extractor.supply(Lattice(arcs + epsilons, lattice.final), max_memory)


def with_room_for_morphs(sentences: Iterable[str], morphs: Path) -> list[Lattice]:
    """Each word's arc leaps over the nodes at which its morphs meet."""
    widths: defaultdict[str, int] = defaultdict(lambda: 1)
    for line in read_sentences(morphs):
        word, _, _, end, *_ = line.split("\t")
        widths[word] = max(widths[word], int(end))

    def spread(sentence: str) -> Lattice:
        arcs, node = [], 0
        for word in split_words(sentence):
            arcs.append(Arc(word, node, node + widths[word], {}))
            node += widths[word]
        return Lattice(arcs, node)

    return list(map(spread, sentences))
