"""A page that sets two systems' translations side by side, with the n-grams that tell them apart.

A system wins an n-gram that the reference confirms more often in its output than in the other's. It
loses by one that it writes without confirmation more often than the other does.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.display.markup import render, save_text
from dedux.errors import OptionError
from dedux.training.evaluate import Score, as_references, evaluate, make_metric
from dedux.training.text import Lines, read_parallel

ORDERS = (1, 2, 3, 4)
LISTED = 10  # n-grams of each order

Ngrams = Counter[tuple[str, ...]]


@dataclass
class Output:
    score: float
    words: list[tuple[str, str]]  # each with "win", "loss" or ""
    wins: Ngrams
    losses: Ngrams


@dataclass
class Sentence:
    number: int
    source: str | None
    references: Sequence[str]
    outputs: list[Output]

    @property
    def lead(self) -> float:
        """Of the second system."""
        return round(self.outputs[1].score - self.outputs[0].score, 6)


def _ngrams(words: list[str]) -> Ngrams:
    return Counter(tuple(words[i : i + k]) for k in ORDERS for i in range(len(words) - k + 1))


def _marked(words: list[str], wins: Ngrams, losses: Ngrams) -> list[tuple[str, str]]:
    """Of a word's occurrences, those that fewest confirmed n-grams surround are the wrong ones."""

    def support(place: int) -> int:
        return sum(
            wins[tuple(words[start : start + k])] - losses[tuple(words[start : start + k])]
            for k in ORDERS[1:]
            for start in range(max(place - k + 1, 0), min(place, len(words) - k) + 1)
        )

    marks = [""] * len(words)
    for word in set(words):
        places = sorted((i for i, other in enumerate(words) if other == word), key=support)
        for place in places[: losses[word,]]:
            marks[place] = "loss"
        for place in places[::-1][: wins[word,]]:
            marks[place] = "win"
    return list(zip(words, marks, strict=True))


def _outputs(
    systems: list[list[str]], references: list[list[str]], scores: list[float]
) -> list[Output]:
    allowed = reduce(or_, map(_ngrams, references))
    written = list(map(_ngrams, systems))
    right, wrong = [x & allowed for x in written], [x - allowed for x in written]
    outputs = []
    for own, other in ((0, 1), (1, 0)):
        wins, losses = right[own] - right[other], wrong[own] - wrong[other]
        outputs.append(Output(scores[own], _marked(systems[own], wins, losses), wins, losses))
    return outputs


def _commonest(counts: list[Ngrams]) -> list[list[tuple[str, int, list[int]]]]:
    """For each order: the n-grams, how often, and in which sentences."""
    total: Ngrams = Counter()
    for count in counts:
        total.update(count)
    ranked = total.most_common()
    return [
        [
            (" ".join(ngram), times, [i for i, count in enumerate(counts, 1) if ngram in count])
            for ngram, times in [entry for entry in ranked if len(entry[0]) == order][:LISTED]
        ]
        for order in ORDERS
    ]


def systems_page(
    outputs: Mapping[str, Lines],
    reference: Lines | Sequence[Lines],
    path: str | PathLike[str] | None = None,
    source: Lines | None = None,
    metrics: str | Sequence[str] = ("bleu", "chrf"),
    tokenize: str = "13a",
    lowercase: bool = False,
    **test: Any,
) -> tuple[str, list[Score]]:
    """The HTML, which is also written to `path`, and what `evaluate` gives. `outputs` maps the two
    systems' names to their lines. Sentences are scored by the first metric."""
    if not isinstance(outputs, Mapping) or len(outputs) != 2:
        raise OptionError("a page compares exactly two systems")
    extra = [] if source is None else [source]
    texts = read_parallel(*outputs.values(), *as_references(reference), *extra)
    sources = texts.pop() if extra else [None] * len(texts[0])
    named = dict(zip(outputs, texts, strict=False))
    scores = evaluate(named, texts[2:], metrics, tokenize, lowercase, **test)

    metric: Any = make_metric(
        metrics if isinstance(metrics, str) else metrics[0], tokenize, lowercase
    )
    metric.effective_order = True  # or BLEU is zero for any sentence of three words
    bleu: Any = make_metric("bleu", tokenize)
    sentences = []
    for number, (given, *lines) in enumerate(zip(sources, *texts, strict=True), 1):
        words = [bleu.tokenizer(x.lower() if lowercase else x).split() for x in lines]
        own = [metric.sentence_score(line, lines[2:]).score for line in lines[:2]]
        sentences.append(Sentence(number, given, lines[2:], _outputs(words[:2], words[2:], own)))
    html = render(
        "systems.html",
        names=list(outputs),
        scores=scores,
        sign=-1 if scores[0].metric == "TER" else 1,
        sentences=sentences,
        tables=[
            {
                "wins": _commonest([x.outputs[side].wins for x in sentences]),
                "loses": _commonest([x.outputs[side].losses for x in sentences]),
            }
            for side in (0, 1)
        ],
    )
    if path is not None:
        save_text(Path(path), html)
    return html, scores
