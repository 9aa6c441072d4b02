"""Gradients against central differences."""

import math
import os

import numpy as np
import pytest
from pytest import approx
from random_specs import DECLARED, WEIGHTS, RandomSpec

import dedux

SEEDS = range(*map(int, os.environ.get("DEDUX_SEEDS", "11:15").split(":")))
STEP = 1e-6
PATHS = """input arc(i: int, j: int). model toll(j: int).
at(0). at(J) <- at(I), arc(I, J), toll(J), feature("Steps", 1). goal <- at(3)."""


def slope(function):
    return approx((function(STEP) - function(-STEP)) / (2 * STEP), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_specs(seed):
    spec = RandomSpec(seed)
    # Without the spec's own facts, the rows given here are all that a relation has.
    spec.rules = [rule for rule in spec.rules if rule[0].split("(")[0] not in DECLARED]
    model = dedux.load(spec.text(), semiring="inside", weights=WEIGHTS, **spec.model, **spec.params)
    indirect, checked = model.interface.read_through_values, 0

    def value(facts, weights=WEIGHTS):
        model.update(weights=weights, **{name: facts[name] for name in spec.model})
        return model.run({k: v for k, v in facts.items() if k not in spec.model}).value

    def scaled(facts, name, place, amount):
        rows, arity = list(facts[name]), len(DECLARED[name][1])
        weight = [x for x in rows[place][arity:] if not isinstance(x, dict)] or [1]
        features = [x for x in rows[place][arity:] if isinstance(x, dict)]
        rows[place] = (*rows[place][:arity], weight[0] * math.exp(amount), *features)
        return facts | {name: rows}

    for own in spec.inputs():
        facts = spec.model | own
        try:
            if value(facts) is None:
                continue
        except dedux.InputError as error:
            assert "diverge" in str(error)
            continue
        chart = model.chart(own)
        for name in DECLARED:
            if name in indirect:
                with pytest.raises(dedux.OptionError, match="through `value`"):
                    chart.gradient(name)
                continue
            found = chart.gradient(name)
            for i in range(len(facts[name])):
                assert found[i] == slope(lambda h, a=(facts, name, i): value(scaled(*a, h)))
        totals = {} if indirect else chart.weight_gradient()
        for name in () if indirect else WEIGHTS:
            assert totals.get(name, 0) == slope(
                lambda h, f=facts, k=name: value(f, WEIGHTS | {k: WEIGHTS[k] + h})
            )
        checked += 1
    assert checked


@pytest.mark.parametrize("semiring", ["inside", "viterbi", "tropical"])
def test_arrays_on_a_cyclic_graph(semiring):
    rng = np.random.default_rng(1)
    arrays = {"arc": rng.uniform(-3, -1, (4, 4)), "toll": rng.uniform(-1, 0, 4)}
    model = dedux.load(PATHS, toll=arrays["toll"], semiring=semiring)
    chart = model.chart({"arc": arrays["arc"]}, semiring=semiring)

    def value(name, place, amount):
        changed = {key: array.copy() for key, array in arrays.items()}
        changed[name][place] += amount
        model.update(toll=changed["toll"])
        return model.run({"arc": changed["arc"]}).value

    for name, array in arrays.items():
        found = chart.gradient(name)
        assert found.shape == array.shape
        for place in np.ndindex(array.shape):
            assert found[place] == slope(lambda h, a=(name, place): value(*a, h))


def test_the_gradient_for_plain_weights():
    model = dedux.load(PATHS, toll=[(1, 0.5), (3,)])
    chart = model.chart({"arc": [(0, 1, 0.2), (1, 3, 3), (0, 3, 0.1), (0, 2, 0)]})
    assert chart.gradient("arc", log=False) == approx(np.array([1.5, 0.1, 1, 0]) / 0.4)
    assert chart.gradient("toll", log=False) == approx(np.array([0.6, 0.4]) / 0.4)


def test_pytorch():
    torch = pytest.importorskip("torch", reason="needs the `torch` extra")
    from dedux.pytorch import value

    torch.manual_seed(0)
    a, b, toll, steps = (
        (torch.rand(shape, dtype=torch.float64) - 1.5).requires_grad_()
        for shape in ((4, 4), (4, 4), (4,), ())
    )
    for given in (np.zeros(4), [(j,) for j in range(4)]):
        model = dedux.load(PATHS, toll=given)
        for semiring in ("inside", "viterbi"):

            def function(a, b, toll, steps, model=model, semiring=semiring):
                inputs = [{"arc": a}, {"arc": b}, {"arc": [(0, 3, 0.5)]}]
                return value(model, inputs, 1, semiring, toll=toll, weights={"Steps": steps})

            assert torch.autograd.gradcheck(function, (a, b, toll, steps))
    impossible = torch.full((4, 4), -math.inf, requires_grad=True)
    result = value(model, [{"arc": impossible}])
    result.backward()
    assert (result.item(), result.dtype, impossible.grad.any()) == (-math.inf, torch.float32, False)
    assert value(model, iter([{"arc": a}])).shape == (1,)
    for wrong in ({"toll": [1, 2]}, {"weights": {"Steps": toll}}):
        with pytest.raises(dedux.OptionError, match="tensor"):
            value(model, [{"arc": a}], **wrong)

    huge = torch.tensor([0, -1e6, -math.inf, 3e6], dtype=torch.float64, requires_grad=True)
    rows = torch.tensor([[0, 1], [1, 3], [0, 2], [2, 3]])
    for _ in range(2):
        result = value(model, [{"arc": rows}], toll=huge, weights={"Steps": 0})
        assert result.item() == approx(2e6)
    (result.sum() + value(model, [], toll=huge).sum()).backward()
    assert huge.grad.tolist() == [0, 1, 0, 1]
