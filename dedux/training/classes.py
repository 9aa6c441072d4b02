"""Word classes that predict each other well, for a language model over classes."""

import os
from collections.abc import Mapping
from itertools import repeat
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from dedux.errors import OptionError
from dedux.formats.language_models import read_classes
from dedux.formats.lattices import split_words
from dedux.training.native import call
from dedux.training.output import Destination, write_lines
from dedux.training.text import Lines, Text, read_sentences

MAX_CLASSES, PASSES = 5000, 8


def check_class_count(count: int) -> None:
    if not isinstance(count, int) or not 1 <= count <= MAX_CLASSES:
        raise OptionError(f"the number of classes must be from 1 to {MAX_CLASSES}, not {count!r}")


def word_classes(text: Lines, count: int, passes: int = PASSES) -> dict[str, int]:
    """Each word's class, from 0. The most frequent words come first."""
    check_class_count(count)
    corpus = Text.of(read_sentences(text))
    boundary = len(corpus.vocabulary)
    by_frequency = np.argsort(-np.bincount(corpus.words, minlength=boundary), kind="stable")
    stream = np.insert(np.argsort(by_frequency)[corpus.words], corpus.starts, boundary)
    ones = np.ones(len(stream) - 1, np.int64)
    after = csr_array((ones, (stream[:-1], stream[1:])), (boundary + 1, boundary + 1))
    sides = [
        (side.indptr.astype(np.int64), side.indices.astype(np.int32), side.data)
        for side in (after.T.tocsr(), after)
    ]
    classes = np.append(np.arange(boundary) % count, count).astype(np.int32)
    if call("classes_exchange", boundary + 1, *sides, count + 1, passes, classes) < 0:
        raise MemoryError
    return {corpus.vocabulary[word]: int(x) for word, x in zip(by_frequency, classes, strict=False)}


def write_classes(destination: Destination, classes: Mapping[str, int]) -> None:
    """As mkcls does."""
    write_lines(destination, (f"{word}\t{number}" for word, number in classes.items()))


def as_classes(lines: Lines, classes: str | os.PathLike[str]) -> list[str]:
    """Each word becomes its class in that file, or <unk>. Sentence markers stay."""
    known = read_classes(Path(classes)) | {"<s>": "<s>", "</s>": "</s>"}
    return [
        " ".join(map(known.get, split_words(line), repeat("<unk>")))
        for line in read_sentences(lines)
    ]
