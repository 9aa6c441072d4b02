"""Segmentations from Morfessor Baseline (Creutz and Lagus 2002)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import morfessor

EPOCHS = 3
ALTERNATIVES = 3
WITHIN = 8.0  # nats of the best segmentation


def segment(training: Iterable[str], words: Iterable[str]) -> Iterator[str]:
    """Learns from the word types in `training`. Each line has a word's best segmentations."""
    morfessor.utils.show_progress_bar = False
    random.seed(0)  # Morfessor shuffles with the global generator
    model = morfessor.BaselineModel()
    model.load_data((1, word) for word in training)
    model.train_batch(max_epochs=EPOCHS)
    for word in words:
        found = model.viterbi_nbest(word, ALTERNATIVES)
        yield "\t".join(" ".join(morphs) for morphs, cost in found if cost <= found[0][1] + WITHIN)


def marked(morphs: Sequence[str]) -> list[str]:
    """Morphs are kept apart from words, and those that begin a word from the others."""
    return [f"M:{'+' * bool(n)}{morph}" for n, morph in enumerate(morphs)]


def morph_facts(segmentations: Sequence[Sequence[str]], features: str = "") -> Iterator[str]:
    """One word's lattice, as lines of `morph`, with `features` on the first morphs.

    Segmentations share a node where they cut alike.
    """
    offsets = [list(accumulate(map(len, morphs), initial=0)) for morphs in segmentations]
    nodes = sorted({offset for cuts in offsets for offset in cuts})
    seen = set[tuple[str, int, int]]()
    for rank, (morphs, cuts) in enumerate(zip(segmentations, offsets, strict=True)):
        for morph, (start, end) in zip(marked(morphs), pairwise(cuts), strict=True):
            if (morph, start, end) not in seen:
                seen.add((morph, start, end))
                columns = "".join(morphs), morph, nodes.index(start), nodes.index(end)
                own = f"{'' if start else features} {'RunnerUp=1' if rank else ''}"
                yield "\t".join(map(str, [*columns, own.strip()])).rstrip("\t")
