"""Rewrites the sections of an old moses.ini, such as [ttable-file], as [feature] and [weight]."""

import math
from collections.abc import Iterator
from itertools import count, islice

from dedux.formats.moses_ini import Section, take_lines
from dedux.formats.settings import Text

_TABLES = {"0": "PhraseDictionaryMemory", "6": "PhraseDictionaryMemory"}
_LANGUAGE_MODELS = {"0": "SRILM", "8": "KENLM", "9": "KENLM"}
_SINGLE = {"weight-w": "WordPenalty", "weight-u": "UnknownWordPenalty", "weight-p": "PhrasePenalty"}


def modernise(sections: dict[str, Section], is_chart: bool) -> None:
    if not (old := sections.get("ttable-file")):
        return
    features, weights = (sections.setdefault(x, Section(old.header)) for x in ("feature", "weight"))
    numbers: dict[str, Iterator[int]] = {}
    # The old chart decoder took its language model and word penalty in base 10.
    scale = 1 / math.log(10) if is_chart else 1.0

    def take_weights(name: str, factor: float = 1.0) -> Iterator[float]:
        words = [word for line in take_lines(sections, name) for word in line.split()]
        return (factor * word.number(f"a weight under [{name}]") for word in words)

    def add(line: Text, kind: str, keys: str, values: Iterator[float], size: int | None) -> None:
        name = f"{kind}{next(numbers.setdefault(kind, count()))}"
        features.lines.append(Text(line.place, f"{kind} name={name} {keys}"))
        weights.lines.append(Text(line.place, " ".join([name, *map(repr, islice(values, size))])))

    limits = [word.text for line in take_lines(sections, "ttable-limit") for word in line.split()]
    values = take_weights("weight-t")
    for number, line in enumerate(take_lines(sections, "ttable-file")):
        kind, source, target, size, path = _fields(line, "type input output scores path")
        if kind not in _TABLES:
            line.refuse(f"the binary table of type {kind}", "; give its text form, of type 0")
        limit = limits[min(number, len(limits) - 1)] if limits else 20
        keys = (
            f"input-factor={source} output-factor={target} num-features={size} path={path} "
            f"table-limit={limit}"
        )
        add(line, _TABLES[kind], keys, values, Text(line.place, size).integer("the scores"))

    values = take_weights("weight-l", scale)
    for line in take_lines(sections, "lmodel-file"):
        kind, factor, order, path = _fields(line, "type factor order path")
        if kind not in _LANGUAGE_MODELS:
            line.refuse(f"the language model of type {kind}", "; for an ARPA file, write 8")
        add(line, _LANGUAGE_MODELS[kind], f"factor={factor} order={order} path={path}", values, 1)

    distortion, values = sections.get("weight-d"), take_weights("weight-d")
    if distortion and not is_chart:
        add(distortion.header, "Distortion", "", values, 1)
    for line in take_lines(sections, "distortion-file"):
        factors, kind, size, path = _fields(line, "factors type scores path")
        source, _, target = factors.partition("-")
        keys = f"type={kind} input-factor={source} output-factor={target} path={path}"
        add(line, "LexicalReordering", keys, values, Text(line.place, size).integer("the scores"))

    if section := sections.get("weight-i"):
        keys = f"real-word-count={int(len(section.words()) == 2)}"
        add(section.header, "InputFeature", keys, take_weights("weight-i"), None)
    if "weight-u" not in sections:
        add(old.header, "UnknownWordPenalty", "", iter([1.0]), 1)
    for name, kind in _SINGLE.items():
        if section := sections.get(name):
            values = take_weights(name, scale if kind == "WordPenalty" else 1.0)
            add(section.header, kind, "", values, None)


def _fields(line: Text, names: str) -> list[str]:
    if len(words := line.split()) != len(names.split()):
        line.fail(f"expected `{names}`, but found {line.text!r}")
    return [word.text for word in words]
