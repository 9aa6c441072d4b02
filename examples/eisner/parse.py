"""Scores arcs by how often their tags are linked in a treebank, parses, and counts right heads.

Usage: python parse.py [TRAIN.conllu TEST.conllu]
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

import dedux
from dedux.formats.conllu import Token, read_conllu

Kind = tuple[str, str, int]


def kinds(sentence: list[Token]) -> dict[tuple[int, int], Kind]:
    """For each possible arc, its two tags and its signed length, up to 5."""
    tags = ["ROOT", *(token.upos for token in sentence)]
    return {
        (head, dependent): (tags[head], tags[dependent], max(-5, min(5, dependent - head)))
        for head in range(len(tags))
        for dependent in range(1, len(tags))
    }


def main(train: str, test: str) -> None:
    linked: Counter[Kind] = Counter()
    possible: Counter[Kind] = Counter()
    for sentence in read_conllu(train):
        for (head, dependent), kind in kinds(sentence).items():
            possible[kind] += 1
            linked[kind] += sentence[dependent - 1].head == head

    def scores(sentence: list[Token]) -> dict[str, object]:
        arc = np.zeros((len(sentence) + 1, len(sentence) + 1))
        for place, kind in kinds(sentence).items():
            arc[place] = np.log((linked[kind] + 0.01) / (possible[kind] + 1))
        return {"arc": arc, "length": [len(sentence)]}

    sentences = list(read_conllu(test))
    results = dedux.load("eisner").run_many(map(scores, sentences))
    right = sum(
        link == f"{token.head}-{token.id}"
        for sentence, result in zip(sentences, results, strict=True)
        for token, link in zip(sentence, (result.output or "").split(), strict=True)
    )
    words = sum(map(len, sentences))
    print(f"{right} of {words} heads are right: {right / words:.1%}")


if __name__ == "__main__":
    here = Path(__file__).parent
    main(*sys.argv[1:] or (here / "train.conllu", here / "test.conllu"))
