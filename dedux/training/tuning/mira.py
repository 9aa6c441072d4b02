"""Batch k-best MIRA (Cherry and Foster 2012). Its passes are in native/tune/mira.c."""

import numpy as np

from dedux.training.native import Floats, call
from dedux.training.tuning.pool import Pool

PASSES = 30
MAX_STEP = 0.01
MARGIN = 0.1  # the score that one point of a sentence's metric is worth


def mira(pool: Pool, weights: Floats, rng: np.random.Generator, threads: int) -> Floats:
    """Of the means of the weights after each pass, the one that does best."""
    rows = pool.features
    features = (
        len(weights),
        rows.indptr.astype(np.int64),
        rows.indices.astype(np.int32),
        rows.data,
    )
    current, context = weights.copy(), weights
    total, mean, zeros = np.zeros((3, len(weights)))
    means = []
    for number in range(1, PASSES + 1):
        gains = MARGIN * pool.gains_in_context(context)
        order = rng.permutation(pool.sentence_count)
        call("tune_mira", pool.native, order, features, gains, MAX_STEP, current, mean, zeros)
        total += mean
        means.append(context := total / number)
    return max(means, key=pool.gain)
