"""Trains feature weights to make each input's reference output likely."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy.optimize import minimize

from dedux.errors import InputError
from dedux.forest.chart import Chart
from dedux.forest.labels import Floats
from dedux.formats.references import split_reference
from dedux.model import Model
from dedux.options import as_list, require_count, require_number


@dataclass(frozen=True)
class Loss:
    """Minus the conditional log likelihood, and its gradient."""

    value: float
    gradient: dict[str, float]
    unreachable: int  # pairs whose reference has no derivation, which count for nothing


def conditional_loss(model: Model, pairs: Iterable[Any], threads: int | None = None) -> Loss:
    """Each pair is (input, reference), or a line `input ||| reference`."""

    def measure(chart: Chart) -> tuple[Any, dict[str, float]]:
        return chart.value, chart.weight_gradient()

    both = [split_reference(pair) for pair in as_list("pairs", pairs)]
    forced = list(model.map_charts(measure, both, threads, semiring="inside", constrained=True))
    reachable = [
        (pair, found) for pair, found in zip(both, forced, strict=True) if found[0] is not None
    ]
    free = model.map_charts(
        measure, [pair[0] for pair, _ in reachable], threads, semiring="inside", constrained=False
    )
    value, gradient = 0.0, dict[str, float]()
    for (_, right), anything in zip(reachable, free, strict=True):
        for sign, (log_z, expectations) in ((1, anything), (-1, right)):
            value += sign * log_z
            for name, total in expectations.items():
                gradient[name] = gradient.get(name, 0.0) + sign * total
    return Loss(value, gradient, len(both) - len(reachable))


def train_conditional(
    model: Model,
    pairs: Iterable[Any],
    l2: float = 1.0,
    features: Sequence[str] | None = None,
    max_iterations: int = 100,
    threads: int | None = None,
    callback: Callable[[Loss], None] | None = None,
) -> Loss:
    """Minimises the loss plus l2 / 2 times the squared weights by L-BFGS, from the model's weights.

    The model is left with the best weights. `features` limits which ones may change.
    """
    require_number("l2", l2, 0)
    require_count("max_iterations", max_iterations)
    corpus, start = as_list("pairs", pairs), model.weights
    first = conditional_loss(model, corpus, threads)
    if first.unreachable == len(corpus):
        raise InputError(
            f"none of the {len(corpus)} references has a derivation, so there is nothing to "
            "learn from"
        )
    names = as_list("features", first.gradient if features is None else features)

    def loss_at(point: Floats) -> Loss:
        model.update(weights=start | dict(zip(names, point.tolist(), strict=True)))
        return conditional_loss(model, corpus, threads)

    def objective(point: Floats) -> tuple[float, Floats]:
        loss = loss_at(point)
        if callback:
            callback(loss)
        gradient = np.array([loss.gradient.get(name, 0.0) for name in names])
        return loss.value + l2 / 2 * float(point @ point), gradient + l2 * point

    if not names:
        return first
    initial = np.array([start.get(name, 0.0) for name in names])
    found = minimize(
        objective, initial, jac=True, method="L-BFGS-B", options={"maxiter": max_iterations}
    )
    return loss_at(found.x)
