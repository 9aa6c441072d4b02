"""Minimum error rate training (Och 2003): exact line searches, from several starting points."""

import numpy as np

from dedux.runtime.threads import thread_pool
from dedux.training.native import Floats, call
from dedux.training.tuning.pool import Pool

STARTS = 4
MAX_SWEEPS = 8
RANDOM_DIRECTIONS = 8
TOLERANCE = 1e-3


def line_search(pool: Pool, scores: Floats, slopes: Floats, reach: float) -> tuple[float, float]:
    """The step within `reach` that gains most, in the middle of its plateau, and its gain."""
    leftmost, steps = np.empty(pool.sentence_count, np.int64), np.empty(len(pool))
    before, after, scratch = np.empty((3, len(pool)), np.int64)
    count = call(
        "tune_envelope", pool.native, scores, slopes, leftmost, steps, before, after, scratch
    )
    order = np.argsort(steps[:count], kind="stable")
    changes = pool.statistics[after[order]] - pool.statistics[before[order]]
    totals = np.vstack([pool.statistics[leftmost].sum(axis=0), changes]).cumsum(axis=0)
    edges = np.concatenate([[-reach], steps[order].clip(-reach, reach), [reach]])
    # A plateau of no width is a tie, which the decoder may break the other way.
    gains = np.where(np.diff(edges) > 1e-7 * reach, pool.objective.gain(totals), -np.inf)
    middles = (edges[:-1] + edges[1:]) / 2
    best = min(np.flatnonzero(gains == gains.max()), key=lambda n: abs(middles[n]))
    return float(middles[best]), float(gains[best])


def _climb(pool: Pool, weights: Floats, rng: np.random.Generator) -> tuple[float, Floats]:
    free = pool.varying[pool.varying > 0]
    scores, gain = pool.features @ weights, pool.gain(weights)
    for _ in range(MAX_SWEEPS):
        earlier = gain
        for axis in rng.permutation(len(free) + RANDOM_DIRECTIONS):
            direction = np.zeros_like(weights)
            if axis < len(free):
                direction[free[axis]] = 1
            else:
                direction[free] = rng.normal(size=len(free))
            slopes = pool.features @ direction
            step, found = line_search(pool, scores, slopes, _size(pool, weights))
            if found > gain:
                weights, scores, gain = weights + step * direction, scores + step * slopes, found
        if gain < earlier + TOLERANCE:
            break
    return gain, weights


def _size(pool: Pool, weights: Floats) -> float:
    """A longer step would leave the weights about which the candidates say anything."""
    return 2 * float(np.abs(weights[pool.varying]).sum()) or 1.0


def mert(pool: Pool, weights: Floats, rng: np.random.Generator, threads: int) -> Floats:
    free = pool.varying[pool.varying > 0]
    starts = np.tile(weights, (STARTS, 1))
    spread = _size(pool, weights) / (2 * len(free))
    starts[1:, free] += rng.normal(0, spread, (STARTS - 1, len(free)))
    with thread_pool(threads) as workers:
        peaks = workers.map(_climb, [pool] * STARTS, starts, rng.spawn(STARTS))
        return max(peaks, key=lambda peak: peak[0])[1]
