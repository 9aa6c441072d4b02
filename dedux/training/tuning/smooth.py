"""Optimisers whose losses have gradients: pairwise ranking, and expected gain."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

from dedux.training.native import Floats
from dedux.training.tuning.pool import Pool

PAIRS_DRAWN, PAIRS_KEPT = 500, 50
PRO_ROUNDS = 8
PRO_PENALTY = 1e-3
RISK_PENALTY = 0.02


def _minimize(
    loss: Callable[[Floats], tuple[float, Floats]], pool: Pool, start: Floats, penalty: float
) -> Floats:
    """With an L2 penalty, over the weights that the pool says anything about."""
    free, weights = pool.varying, start.copy()

    def penalized(chosen: Floats) -> tuple[float, Floats]:
        weights[free] = chosen
        value, gradient = loss(weights)
        return value + penalty * (chosen**2).sum() / 2, gradient[free] + penalty * chosen

    bounds = [(None if column else 1e-3, None) for column in free]
    options = {"maxiter": 60, "ftol": 1e-6}
    with threadpool_limits(1):  # on such small matrices, BLAS's threads only wait for each other
        weights[free] = minimize(
            penalized, start[free], method="L-BFGS-B", jac=True, bounds=bounds, options=options
        ).x
    return weights


def pro(pool: Pool, weights: Floats, rng: np.random.Generator, threads: int) -> Floats:
    """Pairwise ranking optimisation (Hopkins and May 2011).

    Gains depend on the other sentences' choices, so it takes the mean of several rounds.
    """
    mean = weights
    for number in range(1, PRO_ROUNDS + 1):
        weights = _rank(pool, pool.gains_in_context(mean), weights, rng)
        mean = mean + (weights - mean) / number
    return mean


def _rank(pool: Pool, gains: Floats, weights: Floats, rng: np.random.Generator) -> Floats:
    shape = (2, pool.sentence_count, PAIRS_DRAWN)
    drawn = rng.integers(pool.first[:-1, None], pool.first[1:, None], shape)
    widest = np.argsort(-np.abs(gains[drawn[0]] - gains[drawn[1]]), axis=1)[:, :PAIRS_KEPT]
    a, b = (np.take_along_axis(side, widest, axis=1).ravel() for side in drawn)
    better, worse = (
        np.r_[x[gains[a] > gains[b]], y[gains[a] < gains[b]]] for x, y in ((a, b), (b, a))
    )
    if not len(better):
        return weights
    differences = pool.features[better] - pool.features[worse]

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = differences @ weights
        return np.logaddexp(0, -margins).mean(), -(expit(-margins) @ differences) / len(margins)

    return _minimize(loss, pool, weights, PRO_PENALTY)


def expected_gain(pool: Pool, weights: Floats) -> tuple[float, Floats]:
    """The objective of the expected statistics (Rosti et al. 2011), and its gradient."""
    first, sizes = pool.first[:-1], np.diff(pool.first)
    scores = pool.features @ weights
    shares = np.exp(scores - np.maximum.reduceat(scores, first).repeat(sizes))
    shares /= np.add.reduceat(shares, first).repeat(sizes)
    total = np.einsum("c,cs->s", shares, pool.statistics)
    nudges = 1e-6 * np.diag(total)
    rises = pool.objective.smooth_gain(total + nudges) - pool.objective.smooth_gain(total - nudges)
    gains = np.einsum("cs,s->c", pool.statistics, rises / np.maximum(2e-6 * total, 1e-30))
    gains -= np.add.reduceat(shares * gains, first).repeat(sizes)
    return float(pool.objective.smooth_gain(total)), (shares * gains) @ pool.features


def risk(pool: Pool, weights: Floats, rng: np.random.Generator, threads: int) -> Floats:
    """Minimum risk training. The penalty keeps the distributions broad, and so the loss smooth."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        gain, gradient = expected_gain(pool, weights)
        return -gain, -gradient

    return _minimize(loss, pool, weights, RISK_PENALTY)
