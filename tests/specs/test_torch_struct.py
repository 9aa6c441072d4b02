"""Log partitions and marginals, against an independent implementation."""

from itertools import product

import numpy as np
import pytest

import dedux

torch = pytest.importorskip("torch", reason="needs PyTorch: pip install '.[compare]'")
struct = pytest.importorskip("torch_struct", reason="needs torch-struct: pip install '.[compare]'")
pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def batch(array):
    return torch.tensor(array[None], requires_grad=True)


def agree(ours, theirs):
    np.testing.assert_allclose(ours, theirs.detach().numpy()[0], atol=1e-5)


def test_chain():
    emission, transition = normal(6, 3), normal(3, 3)
    edges = transition.T + emission[1:, :, None]  # by position, state and previous state
    edges[0] += emission[0]
    crf = struct.LinearChainCRF(batch(edges))
    chart = dedux.load("chain").chart({"emission": emission, "transition": transition})
    agree(chart.value, crf.partition)
    agree(chart.gradient("transition").T, crf.marginals.sum(1))
    agree(chart.gradient("emission")[1:], crf.marginals.sum(3))


@pytest.mark.parametrize("single_root", [0, 1])
def test_eisner(single_root):
    def roots_on_diagonal(arcs):
        square = arcs[1:, 1:].copy()
        np.fill_diagonal(square, arcs[0, 1:])
        return square

    arc = normal(7, 7)
    crf = struct.DependencyCRF(batch(roots_on_diagonal(arc)), multiroot=not single_root)
    chart = dedux.load("eisner", single_root=single_root).chart({"arc": arc})
    agree(chart.value, crf.partition)
    agree(roots_on_diagonal(chart.gradient("arc")), crf.marginals)


def test_cky():
    phrases, tags, words = ["A", "B"], ["x", "y", "z"], list("abcde")
    terms, rules, roots = normal(5, 3), normal(2, 5, 5), normal(2)

    def facts(scores, *axes):
        return [(*row, x) for row, x in zip(product(*axes), np.exp(scores).flat, strict=True)]

    chart = dedux.load(
        "cky",
        lexical=facts(terms.T, tags, words),
        binary=facts(rules, phrases, phrases + tags, phrases + tags),
        unary=facts(roots, ["ROOT"], phrases),
    ).chart(words)
    pcfg = struct.SentCFG((batch(terms), batch(rules), batch(roots)))
    agree(chart.value, pcfg.partition)
    agree(chart.gradient("lexical").reshape(3, 5).T, pcfg.marginals[0])
    agree(chart.gradient("binary").reshape(rules.shape), pcfg.marginals[1])
    agree(chart.gradient("unary"), pcfg.marginals[2])
