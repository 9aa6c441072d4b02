"""Word alignment. The models are specs, trained in both directions by `dedux.learning`."""

from collections.abc import Callable

import numpy as np

from dedux.learning.corpus import Corpus
from dedux.runtime.spreading import Scheduler
from dedux.training.align import saved
from dedux.training.align.alignment import Alignment
from dedux.training.align.decoding import decode
from dedux.training.align.saved import Folder
from dedux.training.align.settings import Settings
from dedux.training.align.training import train
from dedux.training.bitext import Bitext, read_bitext
from dedux.training.output import Destination, write_lines
from dedux.training.text import Lines

__all__ = ["Alignment", "Settings", "align", "align_bitext"]


def align(
    source: Lines,
    target: Lines,
    out: Destination = None,
    *,
    save: Folder | None = None,
    load: Folder | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    report: Callable[[str], None] | None = None,
    **settings: object,
) -> Alignment:
    """Aligns two files, or two lists of lines. The other keywords are the fields of `Settings`.

    With `out`, the links are also written there. `save` keeps the trained tables in a folder, and
    `load` uses such tables instead of training. `report` is told of each iteration.
    """
    chosen = Settings.of(settings)
    bitext = read_bitext(source, target, chosen.max_length)
    alignment = align_bitext(bitext, chosen, threads, report, save, load, scheduler)
    if out is not None:
        write_lines(out, alignment.lines())
    return alignment


def align_bitext(
    bitext: Bitext,
    settings: Settings | None = None,
    threads: int | None = None,
    report: Callable[[str], None] | None = None,
    save: Folder | None = None,
    load: Folder | None = None,
    scheduler: Scheduler = None,
) -> Alignment:
    settings, report = settings or Settings(), report or (lambda _: None)
    report(bitext.summary())
    if save is not None:
        saved.prepare(save, has_something_to_save=bool(len(bitext)) and load is None)
    if not len(bitext):
        return Alignment.of(bitext, np.empty((0, 3), np.int32))
    corpus = _as_corpus(bitext)
    if load is None:
        models = train(corpus, settings, threads, report, scheduler)
    else:
        models = saved.load(load, corpus, settings)
    if save is not None:
        saved.save(save, models, settings)
    return Alignment.of(bitext, decode(*models, settings, threads, scheduler))


def _as_corpus(bitext: Bitext) -> Corpus:
    numbers: dict[str, int] = {}
    sides = (bitext.source, bitext.target)
    words = [
        np.array([numbers.setdefault(w, len(numbers)) for w in x.vocabulary], np.int32)[x.words]
        for x in sides
    ]
    return Corpus(list(numbers), words, [side.starts for side in sides])
