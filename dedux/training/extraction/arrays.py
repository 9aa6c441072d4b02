"""The arrays of an index: texts, suffix arrays, links and word translation probabilities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dedux.errors import ModelError
from dedux.runtime.wire import to_bytes
from dedux.training.extraction.links import Integers, Links
from dedux.training.extraction.native import BOUNDARY, MAX_SPAN, PADDING, PAIR_HASH
from dedux.training.text import Text

Arrays = dict[str, NDArray[Any]]
Lexicon = Mapping[tuple[str | None, str | None], float]  # by source and target word; None is NULL

MAX_POSITIONS = 1 << 30
_NULL = BOUNDARY
_WORD_PAIR = np.dtype([("source", "i4"), ("target", "i4"), ("forward", "f8"), ("backward", "f8")])


class Corpus:
    """One language, with its words numbered in the order of their bytes."""

    def __init__(self, text: Text, lengths: Integers) -> None:
        """`lengths` has a 0 for each line that `text` skips."""
        spellings = [to_bytes(word) + b"\n" for word in ["", *text.vocabulary]]
        order = [0, *sorted(range(1, len(spellings)), key=spellings.__getitem__)]
        self.spellings = [spellings[old] for old in order]
        self.starts = PADDING + np.concatenate([[0], np.cumsum(lengths + 1)])
        if self.starts[-1] > MAX_POSITIONS:
            raise ModelError(f"an index holds at most {MAX_POSITIONS} words in each language")
        self.boundaries = self.starts - 1
        is_word = np.zeros(self.starts[-1] + PADDING, bool)
        is_word[PADDING : self.starts[-1]] = True
        is_word[self.boundaries] = False
        self.text = np.zeros(len(is_word), np.int32)
        self.text[is_word] = np.argsort(order).astype(np.int32)[1:][text.words]

    def arrays(self, linked: Integers, partners: Integers) -> Arrays:
        reach = np.zeros((2, len(self.text)), np.int32)
        reach[0] = np.iinfo(np.int32).max
        np.minimum.at(reach[0], linked, partners.astype(np.int32))
        np.maximum.at(reach[1], linked, partners.astype(np.int32) + 1)
        counts = np.bincount(self.text, minlength=len(self.spellings))
        boundaries, counts[BOUNDARY] = counts[BOUNDARY], 0
        return {
            "text": self.text,
            "reach": reach.T,
            "suffixes": sort_suffixes(self.text)[boundaries:],
            "first_suffix": _offsets(counts),
            "starts": self.starts.astype(np.int32),
            **spelling_arrays(self.spellings),
        }

    def unlinked_words(self, linked: Integers) -> NDArray[np.int32]:
        rest = self.text.copy()
        rest[linked] = BOUNDARY
        return rest.compress(rest != BOUNDARY)


def spelling_arrays(spellings: list[bytes]) -> Arrays:
    return {
        "spellings": np.frombuffer(b"".join(spellings), np.uint8),
        "first_letter": np.cumsum([0, *map(len, spellings)], dtype=np.int64),
    }


def sort_suffixes(text: NDArray[np.int32]) -> NDArray[np.int32]:
    """By their first MAX_SPAN words or more, and then by position.

    Each round packs the ranks of as many neighbouring stretches as fit in one key. The depth is
    bounded, so a corpus that repeats itself takes no more rounds than any other.
    """
    ranks, depth = text.astype(np.int64), 1
    while depth < MAX_SPAN:
        bits = max(int(ranks.max()).bit_length(), 1)
        parts = min(63 // bits, -(-MAX_SPAN // depth))
        keys = ranks.copy()
        for part in range(1, parts):
            keys <<= bits
            keys[: -part * depth] |= ranks[part * depth :]
        order = np.argsort(keys)
        keys = keys[order]
        ranks[order[0]] = 0
        ranks[order[1:]] = np.cumsum(keys[1:] != keys[:-1])
        depth *= parts
    ranks <<= 32
    ranks |= np.arange(len(text))
    ranks.sort()
    return ranks.astype(np.int32)


def index_arrays(
    source: Corpus, target: Corpus, links: Links, lexicons: tuple[Lexicon, Lexicon] | None
) -> Arrays:
    """`lexicons` replace the p(target | source) and p(source | target) that the links give."""
    froms = np.concatenate([source.starts[links.sentence] + links.source, source.boundaries])
    tos = np.concatenate([target.starts[links.sentence] + links.target, target.boundaries])
    both, _ = _count(froms << 32 | tos)
    froms, tos = both >> 32, both & 0xFFFFFFFF
    pairs = (
        _read_off(source, target, *lexicons) if lexicons else _estimate(source, target, froms, tos)
    )
    arrays = {
        "first_link": _offsets(np.bincount(froms, minlength=len(source.text))),
        "links": tos.astype(np.int32),
        **_hashed(pairs[(pairs["source"] != _NULL) & (pairs["target"] != _NULL)]),
    }
    for name, corpus, linked, partners, other, column in (
        ("source", source, froms, tos, "target", "backward"),
        ("target", target, tos, froms, "source", "forward"),
    ):
        arrays |= {f"{name}.{key}": x for key, x in corpus.arrays(linked, partners).items()}
        alone = pairs[pairs[other] == _NULL]
        arrays[f"{name}.given_null"] = np.zeros(len(corpus.spellings))
        arrays[f"{name}.given_null"][alone[name]] = alone[column]
    return arrays


def _offsets(counts: Integers) -> NDArray[np.int32]:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)


def _count(keys: Integers) -> tuple[Integers, Integers]:
    return np.unique(keys, return_counts=True)


def _estimate(source: Corpus, target: Corpus, froms: Integers, tos: Integers) -> NDArray[Any]:
    """Relative frequencies of links. A word with no link is paired with NULL."""
    linked = source.text[froms].astype(np.int64) << 32 | target.text[tos]
    alone = source.unlinked_words(froms).astype(np.int64) << 32, target.unlinked_words(tos)
    keys, counts = _count(np.concatenate([linked[linked != BOUNDARY], *alone]))
    pairs = np.zeros(len(keys), _WORD_PAIR)
    pairs["source"], pairs["target"] = keys >> 32, keys & 0xFFFFFFFF
    for column, given in (("forward", pairs["source"]), ("backward", pairs["target"])):
        pairs[column] = counts / np.bincount(given, counts)[given]
    return pairs


def _read_off(source: Corpus, target: Corpus, forward: Lexicon, backward: Lexicon) -> NDArray[Any]:
    def numbers(corpus: Corpus) -> dict[bytes, int]:
        return {spelling[:-1]: number for number, spelling in enumerate(corpus.spellings)}

    sources, targets, rows = numbers(source), numbers(target), []
    for words in {**forward, **backward}:
        first, second = (to_bytes(word or "") for word in words)
        if first in sources and second in targets:
            rows.append(
                (sources[first], targets[second], forward.get(words, 0), backward.get(words, 0))
            )
    return np.array(rows, _WORD_PAIR)


def _hashed(pairs: NDArray[Any]) -> Arrays:
    bits = max(len(pairs).bit_length(), 1)
    keys = pairs["source"].astype(np.uint64) << np.uint64(32) | pairs["target"].astype(np.uint64)
    buckets = (keys * np.uint64(PAIR_HASH) >> np.uint64(64 - bits)).astype(np.int64)
    return {
        "word_pairs": pairs[np.argsort(buckets, kind="stable")],
        "first_word_pair": _offsets(np.bincount(buckets, minlength=1 << bits)),
    }
