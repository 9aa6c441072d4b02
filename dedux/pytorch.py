"""Any spec as a differentiable PyTorch function. Needs the `torch` extra."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import torch

from dedux.errors import OptionError
from dedux.forest.chart import Chart
from dedux.model import Model
from dedux.options import as_list
from dedux.values import LOG_WEIGHT


def value(
    model: Model,
    inputs: Iterable[Any],
    /,
    threads: int | None = None,
    semiring: str = "inside",
    **tensors: Any,
) -> torch.Tensor:
    """The goal's value for each input, as a tensor; by default log Z, and minus infinity for no
    derivation.

    An input may map its relations to tensors of log weights. Keywords update the model first:
    a relation takes a tensor of log weights, either dense or with one element for each of its
    listed facts, and `weights` takes a mapping from features to scalar tensors.
    """
    if semiring not in ("inside", "viterbi"):
        raise OptionError("a differentiable value is `inside` or `viterbi`")
    inputs, features = as_list("inputs", inputs), tensors.pop("weights", {})
    if not isinstance(features, Mapping) or not all(map(_is_scalar, features.values())):
        raise OptionError("`weights` takes a mapping from features to scalar tensors")
    for name, tensor in tensors.items():
        if not (isinstance(tensor, torch.Tensor) and tensor.is_floating_point()):
            raise OptionError(
                f"`{name}` must be a tensor of floats; give other data to `Model.update`"
            )
    leaves = [(None, name, tensor) for name, tensor in tensors.items()]
    own = [
        (number, name, tensor)
        for number, given in enumerate(inputs)
        if isinstance(given, Mapping)
        for name, tensor in given.items()
        if isinstance(tensor, torch.Tensor) and tensor.is_floating_point()
    ]
    flat = [tensor for _, _, tensor in (*leaves, *own)] + [
        torch.as_tensor(x) for x in features.values()
    ]
    wanted = torch.is_grad_enabled() and any(tensor.requires_grad for tensor in flat)

    changes = {name: _as_facts(model, name, _to_numpy(tensor)) for name, tensor in tensors.items()}
    if features:
        changes["weights"] = model.weights | {
            name: float(_to_numpy(torch.as_tensor(x))) for name, x in features.items()
        }
    if changes:
        model.update(**changes)
    plain = [
        {name: _to_numpy(x) if isinstance(x, torch.Tensor) else x for name, x in given.items()}
        if isinstance(given, Mapping)
        else given
        for given in inputs
    ]

    def measure(chart: Chart) -> tuple[Any, dict[str, Any], dict[str, float]]:
        names = {
            *tensors,
            *(chart.interface.sources[number].relation for number in chart.given.arrays),
        }
        return (
            chart.value,
            {name: chart.gradient(name) for name in names},
            chart.weight_gradient() if features else {},
        )

    if wanted:
        measured = list(model.map_charts(measure, plain, threads, semiring=semiring))
    else:
        measured = [
            (x, {}, {})
            for x in model.map_charts(lambda chart: chart.value, plain, threads, semiring=semiring)
        ]
    values = [-np.inf if found is None else found for found, _, _ in measured]

    def backward(upstream: list[float]) -> list[Any]:
        scaled = list(zip(upstream, measured, strict=True))
        return [
            *(
                sum(
                    (scale * facts[name] for scale, (_, facts, _) in scaled), np.zeros(tensor.shape)
                )
                for name, tensor in tensors.items()
            ),
            *(upstream[number] * measured[number][1][name] for number, name, _ in own),
            *(
                sum(scale * totals.get(name, 0.0) for scale, (_, _, totals) in scaled)
                for name in features
            ),
        ]

    result: torch.Tensor = _Goal.apply(values, backward, *flat)
    return result


class _Goal(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, values: list[float], backward: Any, *tensors: torch.Tensor
    ) -> torch.Tensor:
        ctx.compute, ctx.like = backward, [(t.dtype, t.device, t.shape) for t in tensors]
        dtype, device, _ = ctx.like[0] if tensors else (torch.float64, None, None)
        return torch.tensor(values, dtype=dtype, device=device)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        gradients = zip(ctx.compute(upstream.tolist()), ctx.like, strict=True)
        return (
            None,
            None,
            *(
                torch.as_tensor(g, dtype=dtype, device=device).reshape(shape)
                for g, (dtype, device, shape) in gradients
            ),
        )


def _is_scalar(x: Any) -> bool:
    return x.ndim == 0 if isinstance(x, torch.Tensor) else isinstance(x, Real)


def _to_numpy(tensor: torch.Tensor) -> Any:
    """Integers stay so: they are rows, not log weights."""
    on_cpu = tensor.detach().cpu()
    return (on_cpu.double() if on_cpu.is_floating_point() else on_cpu).numpy()


def _as_facts(model: Model, name: str, log_weights: Any) -> Any:
    if log_weights.ndim != 1:
        return log_weights
    table = model.facts(name)
    if table.shape is not None or not table.rows:
        return log_weights
    # They stay logs, because a score of a thousand has no exponential.
    return [
        (*row, 0.0, features) if x == -np.inf else (*row, features | {LOG_WEIGHT: x})
        for *row, x, features in table.with_weights(log_weights)
    ]
