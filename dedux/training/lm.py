"""N-gram language models: estimating one, and its perplexity. The work is done in native/lm/."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from dedux.errors import ModelError, OptionError
from dedux.formats.files import input_path, read_chunks
from dedux.formats.lattices import split_words
from dedux.interface import Declaration
from dedux.runtime.library import part
from dedux.runtime.store import Store
from dedux.runtime.wire import to_bytes, to_text
from dedux.training.output import Destination, open_output
from dedux.training.text import Lines, name_of, read_sentences

ORDER, MAX_ORDER = 4, 32


@dataclass(frozen=True)
class Estimate:
    """Each list has an entry for each order."""

    sentences: int
    words: int
    markers: int  # <s> and </s> inside sentences, which were counted as <unk>
    ngrams: list[int]
    discounts: list[tuple[float, ...]]
    fallbacks: list[int]  # the orders whose counts were too few to estimate discounts from

    def summary(self) -> str:
        counts = ", ".join(f"{count} {n}-grams" for n, count in enumerate(self.ngrams, 1))
        parts = [f"{self.sentences} sentences, {self.words} words: {counts}"]
        if self.fallbacks:
            orders = ", ".join(map(str, self.fallbacks))
            parts.append(f"too little text to estimate the discounts of order {orders}")
        if self.markers:
            parts.append(f"{self.markers} <s> or </s> inside sentences counted as <unk>")
        return "; ".join(parts)


@dataclass(frozen=True)
class Perplexity:
    perplexity: float
    known_perplexity: float  # leaving out the unknown words
    log10_probability: float
    tokens: int  # words, and one </s> for each sentence
    unknown: int


def estimate_lm(
    text: Lines, out: Destination, order: int = ORDER, prune: Sequence[int] = ()
) -> Estimate:
    """Writes an interpolated modified Kneser-Ney model as ARPA text.

    An n-gram that occurs at most `prune[n - 1]` times is left out; the last number repeats.
    """
    library = part("lm")
    c, ffi, name = library.c, library.ffi, name_of(text, "the text")
    check_order(order)
    thresholds = _thresholds(prune, order)
    lm = library.own(c.lm_new(order), c.lm_free)
    found = c.lm_summary(lm)

    def require(outcome: object, place: str = name) -> None:
        if not outcome:
            raise ModelError(f"{place}: {to_text(ffi.string(c.lm_error(lm)))}")

    with open_output(out) as file:
        for chunk in _chunks(text):
            require(c.lm_add(lm, chunk, len(chunk)), f"{name}:{found.sentences}")
        if not found.words:
            raise ModelError(f"{name} has no words to estimate a language model from")
        require(c.lm_estimate(lm, thresholds))
        size = ffi.new("size_t *", 1)
        while size[0]:
            require(piece := c.lm_write(lm, size))
            file.write(ffi.buffer(piece, size[0]))
    orders = list(found.orders[0:order])
    return Estimate(
        found.sentences,
        found.words,
        found.markers,
        [each.ngrams for each in orders],
        [tuple(each.discounts) for each in orders],
        [n for n, each in enumerate(orders, 1) if each.is_fallback],
    )


def check_order(order: int) -> None:
    if not isinstance(order, Integral) or not 1 <= order <= MAX_ORDER:
        raise OptionError(f"--order must be from 1 to {MAX_ORDER}, not {order!r}")


def _thresholds(prune: Sequence[int], order: int) -> list[int]:
    given = list(prune) or [0]
    if given[0] != 0 or given != sorted(given) or len(given) > order or given[-1] >= 2**31:
        raise OptionError(
            f"--prune takes up to {order} counts that start at 0 and never fall, such as 0,0,1"
        )
    return given + given[-1:] * (order - len(given))


def _chunks(text: Lines) -> Iterator[bytes]:
    if isinstance(text, str | os.PathLike):
        return read_chunks(input_path(text))
    return (to_bytes(line.replace("\n", " ") + "\n") for line in text)


def perplexity(lm: str | os.PathLike[str], text: Lines) -> Perplexity:
    """Of any ARPA model, as the decoder reads it. Unknown words are scored as <unk>."""
    sentences = read_sentences(text)
    if not sentences:
        raise ModelError(f"{name_of(text, 'the text')} has no lines to score")
    store = Store.new()
    c = store.core.c
    arpa = Declaration("lm", "ngram", per_input=False, optional=False, sources=(), help="")
    model = c.dx_arpa_model(store.read(arpa, [Path(lm)]))
    lines = (to_bytes(_unmarked(sentence)) for sentence in sentences)
    scores = [c.dx_ngrams_score_line(model, line, len(line)) for line in lines]
    total = math.fsum(score.total for score in scores)
    known = total - math.fsum(score.of_unknown for score in scores)
    tokens, unknown = sum(s.tokens for s in scores), sum(s.unknown for s in scores)
    return Perplexity(
        10 ** (-total / tokens), 10 ** (-known / (tokens - unknown)), total, tokens, unknown
    )


def _unmarked(sentence: str) -> str:
    """Reads <s> and </s> as estimation does."""
    if "s>" not in sentence:
        return sentence
    words = split_words(sentence)
    inner = words[words[0] == "<s>" : len(words) - (words[-1] == "</s>")]
    return " ".join("<unk>" if word in ("<s>", "</s>") else word for word in inner)
