"""Trains a series of models, each from the tables of the one before."""

from collections.abc import Callable
from dataclasses import replace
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
from dedux.spec import Spec
from dedux.training.align.settings import Settings
from dedux.training.align.stems import StemPrior

LINKS = "translation"  # the relation whose uses are an alignment's links
FLOOR = 1e-9  # of every weight, so that no pair of sentences becomes impossible
SMOOTHING = 1.0  # added to the counts of the other relations

Pair = tuple[TiedModel, TiedModel]


def train(
    corpus: Corpus, settings: Settings, threads: int | None, report: Callable[[str], None]
) -> Pair:
    """The last model, in the forward direction and then in reverse."""
    stages = [(Spec(name), iterations) for name, iterations in settings.schedule()]
    tables: list[dict[str, FactTable]] = [{}, {}]
    prior = None
    for spec, iterations in stages:
        models = (
            _load(spec, corpus, tables[0], settings, False),
            _load(spec, corpus, tables[1], settings, True),
        )
        rows = models[0].tables[LINKS].rows
        if settings.stem_length and not prior and isinstance(rows, Rows):
            prior = StemPrior(corpus, rows, settings.stem_length)
        for number in range(1, iterations + 1):
            found = (
                agreed_counts(*models, LINKS, threads)
                if settings.agreement
                else [model.counts(threads) for model in models]
            )
            for side, (model, counts) in enumerate(zip(models, found, strict=True)):
                amounts = counts.counts[LINKS]
                amounts = prior(amounts, side) if prior else amounts
                model.reweigh(_maximise(replace(counts, counts=counts.counts | {LINKS: amounts})))
            report(
                f"{Path(spec.source.name).stem}, iteration {number} of {iterations}: log "
                "likelihood "
                f"{found[0].log_likelihood:.1f} forward, {found[1].log_likelihood:.1f} in reverse"
            )
        tables = [old | model.tables for old, model in zip(tables, models, strict=True)]
    return models


def _load(
    spec: Spec, corpus: Corpus, tables: dict[str, FactTable], settings: Settings, mirrored: bool
) -> TiedModel:
    interface = spec.interface
    learnt = list(interface.default_facts)
    try:
        if LINKS not in learnt or "unaligned" not in (param.name for param in interface.params):
            raise Untieable
        # The first weights need only be alike, and larger ones are slower to underflow.
        params = {"unaligned": settings.unaligned, "unlisted": 0.1}
        return TiedModel(spec, corpus, learnt, tables, params, mirrored)
    except Untieable:
        raise OptionError(
            f"{spec.source.name} cannot serve as an alignment model. It must have `use lexicon.`, "
            "get loop nests, and look its facts up by words, positions and lengths alone"
        ) from None


def _maximise(counts: Counts) -> dict[str, FactTable]:
    """Each relation is a distribution over its last column, given the others."""
    given = {name: list(range(len(x.source.types) - 1)) for name, x in counts.tables.items()}
    amounts = {name: x if name == LINKS else x + SMOOTHING for name, x in counts.counts.items()}
    tables = Normalizer([{name: given[name]} for name in given]).normalize(counts.tables, amounts)
    for table in tables.values():
        np.maximum(table.weights, FLOOR, out=table.weights)
    return tables
