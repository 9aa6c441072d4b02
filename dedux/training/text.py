"""Sentences, one a line, and their words as arrays of numbers."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count

lazy import numpy as np
lazy from numpy.typing import NDArray

from dedux.errors import ModelError
from dedux.formats.files import input_path, read_lines
from dedux.formats.lattices import split_words

# A path, with `-` for standard input, or the lines themselves.
Lines = str | os.PathLike[str] | Iterable[str]


def name_of(lines: Lines, otherwise: str) -> str:
    if not isinstance(lines, str | os.PathLike):
        return otherwise
    return "<stdin>" if lines == "-" else os.fspath(lines)


def read_sentences(given: Lines) -> list[str]:
    if not isinstance(given, str | os.PathLike):
        return [line.rstrip("\r\n") for line in given]
    return list(read_lines(input_path(given)))


def read_parallel(*files: Lines) -> list[list[str]]:
    """The lines of each file. They must be equally many."""
    texts = [read_sentences(file) for file in files]
    names = [name_of(file, f"text {number}") for number, file in enumerate(files, 1)]
    for name, text in zip(names, texts, strict=True):
        if len(text) != len(texts[0]):
            remedy = "line N of one must belong to line N of the other"
            if not "".join(text[len(texts[0]) :] + texts[0][len(text) :]).strip():
                remedy = "if the blank lines that end the longer one are no sentences, remove them"
            raise ModelError(
                f"{names[0]} has {len(texts[0])} lines, but {name} has {len(text)}; {remedy}"
            )
    return texts


# A dataclass would import NumPy to read its fields' types.
type Words = NDArray[np.int32]
type Offsets = NDArray[np.int64]


@dataclass(frozen=True)
class Text:
    """Sentence `n` is `words[starts[n] : starts[n + 1]]`, as places in `vocabulary`."""

    vocabulary: list[str]  # in the order of first use
    words: Words
    starts: Offsets

    @classmethod
    def of(cls, lines: Iterable[str]) -> Text:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        starts = [0]

        def sentences() -> Iterator[list[str]]:
            for sentence in map(split_words, lines):
                starts.append(starts[-1] + len(sentence))
                yield sentence

        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences())), np.int32)
        return cls(list(numbers), words, np.array(starts, np.int64))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> NDArray[np.int32]:
        return self.words[self.starts[number] : self.starts[number + 1]]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.starts[1:] - self.starts[:-1]

    def sentence(self, number: int) -> list[str]:
        return [self.vocabulary[word] for word in self[number].tolist()]

    def select(self, keep: NDArray[np.bool_]) -> Text:
        """Only the sentences marked in `keep`, and only their words."""
        if keep.all():
            return self
        words = self.words[np.repeat(keep, self.lengths)]
        used, first_use = np.unique(words, return_index=True)
        used = used[np.argsort(first_use)]
        renumbered = np.zeros(len(self.vocabulary), np.int32)
        renumbered[used] = np.arange(len(used))
        starts = np.concatenate([np.zeros(1, np.int64), np.cumsum(self.lengths[keep])])
        return Text([self.vocabulary[word] for word in used.tolist()], renumbered[words], starts)
