"""Word alignment. The models are specs, trained in both directions by `dedux.learning`."""

from collections.abc import Callable

import numpy as np

from dedux.forest.labels import Integers
from dedux.learning.corpus import Corpus
from dedux.training.align.alignment import Alignment
from dedux.training.align.decoding import decode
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
    threads: int | None = None,
    report: Callable[[str], None] | None = None,
    **settings: object,
) -> Alignment:
    """Aligns two files, or two lists of lines. The other keywords are the fields of `Settings`.

    With `out`, the links are also written there. `report` is told of each iteration.
    """
    chosen = Settings.of(settings)
    alignment = align_bitext(
        read_bitext(source, target, chosen.max_length), chosen, threads, report
    )
    if out is not None:
        write_lines(out, alignment.lines())
    return alignment


def align_bitext(
    bitext: Bitext,
    settings: Settings | None = None,
    threads: int | None = None,
    report: Callable[[str], None] | None = None,
) -> Alignment:
    settings, report = settings or Settings(), report or (lambda _: None)
    report(bitext.summary())
    links: Integers = np.empty((0, 3), np.int32)
    if len(bitext):
        links = decode(*train(_as_corpus(bitext), settings, threads, report), settings, threads)
    return Alignment.of(bitext, links)


def _as_corpus(bitext: Bitext) -> Corpus:
    numbers: dict[str, int] = {}
    sides = (bitext.source, bitext.target)
    words = [
        np.array([numbers.setdefault(w, len(numbers)) for w in x.vocabulary], np.int32)[x.words]
        for x in sides
    ]
    return Corpus(list(numbers), words, [side.starts for side in sides])
