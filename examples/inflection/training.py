"""Fits the maximum-entropy weights. The features are read off the forest of training.dx."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack

import dedux
from dedux.forest.labels import Floats, Integers
from examples.inflection.facts import PADDING, START, Facts, Lexicon, Sentence, describe

Example = tuple[Sentence, Sequence[str]]  # with its true forms
BATCH = 1000  # sentences in a chart, which spells each feature's name only once
PENALTY, ITERATIONS = 1.0, 60
POSITION, RIGHT = 0, 1  # the first two columns


def train(examples: Sequence[Example], lexicon: Lexicon) -> dict[str, float]:
    """Only features that some true form has get a weight."""
    model = dedux.load(Path(__file__).with_name("training.dx"))
    columns = defaultdict[str, int](count(2).__next__, Position=POSITION, Right=RIGHT)
    blocks = [_derivations(model.chart(x).forest, columns) for x in _batches(examples, lexicon)]
    for block in blocks:
        block.resize((block.shape[0], len(columns)))
    rows = vstack(blocks, format="csr")
    blocks.clear()
    positions, right = rows[:, [POSITION, RIGHT]].toarray().T
    kept = np.flatnonzero(right @ rows)[2:]
    first = np.flatnonzero(np.diff(positions, prepend=-1))
    names = list(columns)
    weights = _fit(rows[:, kept], first, right) if len(kept) else np.zeros(0)
    return {names[column]: round(float(x), 5) for column, x in zip(kept, weights, strict=True)}


def _batches(examples: Sequence[Example], lexicon: Lexicon) -> Iterator[Facts]:
    first = 0
    for start in range(0, len(examples), BATCH):
        batch: Facts = defaultdict(list)
        for sentence, forms in examples[start : start + BATCH]:
            for relation, rows in describe(sentence, lexicon, first).items():
                batch[relation] += rows
            batch["reference"] += enumerate([*[START] * PADDING, *forms], first - PADDING)
            first += len(forms) + 1 + PADDING
        yield batch


def _derivations(forest: dedux.Forest, columns: dict[str, int]) -> csr_array:
    """The features of each derivation, in the order of positions. Only the goal has a choice."""
    names, edges, numbers, values = forest.features()
    renumbered = np.array([columns[name] for name in names], np.int32)
    size = len(forest.heads)
    own = csr_array((values, (edges.astype(np.int32), renumbered[numbers])), (size, len(columns)))
    children = forest.first_edge[forest.tails].astype(np.int32)
    below = csr_array(
        (np.ones(len(children)), children, forest.first_tail.astype(np.int32)), (size, size)
    )
    top = np.flatnonzero(forest.heads == forest.root)
    total, reached = own[top], below[top]
    while reached.nnz:
        total, reached = total + reached @ own, reached @ below
    return total[np.argsort(total[:, [POSITION]].toarray().ravel(), kind="stable")]


def _fit(features: csr_array, first: Integers, right: Floats) -> Floats:
    """Each position's candidates are the rows from its entry in `first`."""
    sizes = np.diff(first, append=len(right))
    # Rare features then move as fast as frequent ones.
    scale = 1 / np.sqrt(PENALTY + (right @ features) / 10)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scale * scaled
        scores = features @ weights
        log_shares = scores - np.logaddexp.reduceat(scores, first).repeat(sizes)
        gradient = (np.exp(log_shares) - right) @ features + PENALTY * weights
        return PENALTY * weights @ weights / 2 - right @ log_shares, scale * gradient

    options = {"maxiter": ITERATIONS}
    found = minimize(loss, np.zeros(len(scale)), method="L-BFGS-B", jac=True, options=options)
    weights: Floats = scale * found.x
    return weights
