"""Multi30k's Czech-English files, and Czech lemmas."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import simplemma

from dedux.locations import GRAMMARS
from dedux.training.text import read_parallel
from examples.experiment import data_file

SAMPLE = GRAMMARS / "cs-en"


class Split(NamedTuple):
    czech: list[str]
    english: list[str]


def read_splits(data: Path) -> list[Split]:
    """For training, tuning and testing."""
    return [
        Split(*read_parallel(data_file(data, f"{name}.cs"), data_file(data, f"{name}.en")))
        for name in ("train", "val", "test2016")
    ]


@cache
def lemma_of(word: str) -> str:
    """Always one lower-case word, so that a sentence and its lemmas can share their links."""
    return "_".join(simplemma.lemmatize(word, lang="cs").lower().split()) or word
