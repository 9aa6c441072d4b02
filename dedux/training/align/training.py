"""Trains a series of models, each from the tables of the one before."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from dedux.errors import OptionError
from dedux.facts import FactTable
from dedux.learning.agreement import agreed_counts
from dedux.learning.corpus import Corpus
from dedux.learning.em import Normalizer
from dedux.learning.grounding import Untieable
from dedux.learning.rows import Rows
from dedux.learning.tied import TiedModel
from dedux.learning.totals import Counts
from dedux.runtime.spreading import Scheduler
from dedux.spec import Spec
from dedux.training.align.settings import Settings
from dedux.training.align.stems import StemPrior

LINKS = "translation"  # the relation whose uses are an alignment's links
UNLINKED = "insertion"  # and the one for the words that have none
FIRST_UNALIGNED, FIRST_WORDS = 0.2, 100  # a guess at their share, and how many words it is worth
FLOOR = 1e-9  # of every weight, so that no pair of sentences becomes impossible
SMOOTHING = 1.0  # added to the counts of the other relations

Pair = tuple[TiedModel, TiedModel]


def train(
    corpus: Corpus,
    settings: Settings,
    threads: int | None,
    report: Callable[[str], None],
    scheduler: Scheduler = None,
) -> Pair:
    """The last model, in the forward direction and then in reverse."""
    stages = [(Spec(name), iterations) for name, iterations in settings.schedule()]
    tables: list[dict[str, FactTable]] = [{}, {}]
    prior, unaligned = None, [float(settings.unaligned or FIRST_UNALIGNED)] * 2
    for spec, iterations in stages:
        models = tie_both(spec, corpus, tables, unaligned, _uniform_weights(corpus))
        for side, model in enumerate(models):
            _start_evenly(
                model, {*tables[side], LINKS, UNLINKED}, float(corpus.lengths[:, side].mean())
            )
        rows = models[0].tables[LINKS].rows
        if settings.stem_length and not prior and isinstance(rows, Rows):
            prior = StemPrior(corpus, rows, settings.stem_length)
        for number in range(1, iterations + 1):
            found = (
                agreed_counts(*models, LINKS, threads, scheduler)
                if settings.agreement
                else [model.counts(threads, scheduler) for model in models]
            )
            for side, (model, counts) in enumerate(zip(models, found, strict=True)):
                share = settings.unaligned or _share_unaligned(counts, len(corpus.words[1 - side]))
                model.reweigh(_maximise(counts, side, prior), unaligned=float(share))
            report(
                f"{Path(spec.source.name).stem}, iteration {number} of {iterations}: "
                "log likelihood "
                f"{found[0].log_likelihood:.1f} forward, {found[1].log_likelihood:.1f} in reverse"
            )
        tables = [old | model.tables for old, model in zip(tables, models, strict=True)]
        unaligned = [model.settings["unaligned"] for model in models]
    return models


def _start_evenly(model: TiedModel, known: set[str], length: float) -> None:
    """A new relation chooses among a sentence's words. Smaller weights would leave them
    unlinked."""
    new = {name: model.tables[name] for name in model.relations if name not in known}
    model.reweigh({name: x.with_weights(np.full(len(x), 1 / length)) for name, x in new.items()})


def _uniform_weights(corpus: Corpus) -> list[float]:
    return [1 / int(np.count_nonzero(np.bincount(words))) for words in reversed(corpus.words)]


def tie_both(
    spec: Spec,
    corpus: Corpus,
    tables: Sequence[Mapping[str, FactTable]],
    unaligned: Sequence[float],
    unlisted: Sequence[float],
) -> Pair:
    """The last three have an entry for each direction."""
    learnt = list(spec.interface.default_facts)
    params = {param.name for param in spec.interface.params}
    with suppress(Untieable):
        if {LINKS, UNLINKED} <= {*learnt} and {"unaligned", "unlisted"} <= params:
            forward, reverse = (
                TiedModel(spec, corpus, learnt, own, {"unaligned": a, "unlisted": b}, side)
                for side, own, a, b in zip((False, True), tables, unaligned, unlisted, strict=True)
            )
            if _links_words(forward):
                return forward, reverse
    raise OptionError(
        f"{spec.source.name} cannot serve as an alignment model. It must have `use lexicon.`, get "
        f"loop nests, and give `{LINKS}` a source word and a target word. A relation with a "
        "default must be looked up by words, positions and lengths alone"
    )


def _links_words(model: TiedModel) -> bool:
    """Whether the cells of its links are the pairs of a source and a target position."""
    sides = [
        [axis.side for axis in lookup.axes]
        for lookup in model.lookups
        if lookup.relation == LINKS and lookup.args == (("word", 0), ("word", 1))
    ]
    return sides == [[0, 1]] and len(model.arrays_of(LINKS)) == 1


def _maximise(counts: Counts, side: int, prior: StemPrior | None) -> dict[str, FactTable]:
    """Each relation is a distribution over its last column, given the others."""
    amounts = {name: x + SMOOTHING for name, x in counts.counts.items() if name != LINKS}
    amounts[LINKS] = prior(counts.counts[LINKS], side) if prior else counts.counts[LINKS]
    given = [{name: list(range(len(x.source.types) - 1))} for name, x in counts.tables.items()]
    tables = Normalizer(given).normalize(counts.tables, amounts)
    for table in tables.values():
        np.maximum(table.weights, FLOOR, out=table.weights)
    return tables


def _share_unaligned(counts: Counts, words: int) -> float:
    unlinked = float(counts.counts[UNLINKED].sum())
    return (unlinked + FIRST_UNALIGNED * FIRST_WORDS) / (words + FIRST_WORDS)
