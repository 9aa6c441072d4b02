"""Rescoring against reranking the whole k-best list by hand."""

import subprocess
import sys
from pathlib import Path

import numpy
import pytest
from pytest import approx

import dedux

ROOT = Path(__file__).parents[2]
CONFIG = ROOT / "grammars/zh-en/cdec.ini"
INPUTS = ["Beihan shi shaoshu guojia zhiyi", "", "Aozhou shi shaoshu guojia", "((('bad"] * 3
SCRIPT = "def score(inputs, outputs):\n    return [9.0 * ('minority' in x) for x in outputs]\n"


@pytest.fixture(scope="module")
def model():
    return dedux.load("hiero", config=CONFIG)


def longer(inputs, outputs):
    return numpy.array([len(y) - len(x) for x, y in zip(inputs, outputs, strict=True)])


@pytest.mark.parametrize(("k_best", "batch", "threads"), [(None, 64, 1), (3, 1, 2), (50, 7, 2)])
def test_the_list_is_reranked(model, k_best, batch, threads):
    sizes = []

    def counted(inputs, outputs):
        sizes.append(len(outputs))
        return longer(inputs, outputs)

    options = {"rescore_depth": 20, "rescore_batch": batch, "rescore_weight": 2, "k_best": k_best}
    found = list(model.run_many(iter(INPUTS), threads, rescore=counted, **options))
    plain = model.run_many(INPUTS, k_best=max(20, k_best or 0), unique_k_best=not k_best)
    for given, ours, listed in zip(INPUTS, found, plain, strict=True):
        totals = [d.score + 2 * (len(d.output) - len(given)) for d in listed.derivations]
        expected = sorted(totals, reverse=True)[: k_best or 1]
        assert (ours.id, ours.error) == (listed.id, listed.error)
        assert [d.score for d in ours.derivations] == approx(expected)
        assert all(d.features["Rescore"] == len(d.output) - len(given) for d in ours.derivations)
    assert max(sizes) == batch
    assert found[0].output != model.run(INPUTS[0]).output
    assert found[0] == model.run(INPUTS[0], rescore=longer, **options)


def test_named_features_take_the_model_s_weights():
    def two(inputs, outputs):
        return {"Length": [len(x) for x in outputs], "One": [1] * len(outputs)}

    model = dedux.load("hiero", config=CONFIG, weights={"Length": -0.5}, rescore=two)
    result = model.run("Aozhou shi")
    assert (result.output, result.value, result.exact) == ("Aozhou is", -3.5, True)
    assert not model.run("Aozhou shi", rescore_depth=2).exact


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rescore": lambda x, y: [0]}, "outputs, but returned 1"),
        ({"rescore": lambda x, y: None}, "outputs, but returned None"),
        ({"rescore": lambda x, y: [float("nan")] * len(y)}, "finite numbers, not nan"),
        ({"rescore": "os:system"}, "takes a function"),
        ({"rescore": longer, "semiring": "inside"}, "viterbi or tropical"),
        ({"rescore": longer, "draw_samples": 3}, "give one"),
    ],
)
def test_mistakes(model, options, message):
    with pytest.raises(dedux.OptionError, match=message):
        model.run(INPUTS[0], **options)


def test_the_command_answers_a_caller_who_waits(tmp_path):
    (tmp_path / "scorer.py").write_text(SCRIPT)
    flags = ["--config", CONFIG, "--rescore", tmp_path / "scorer.py:score"]
    with subprocess.Popen(
        [sys.executable, "-m", "dedux", "run", "hiero", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
    ) as process:
        for _ in range(2):
            print(INPUTS[0], file=process.stdin, flush=True)
            assert process.stdout.readline() == "North Korea is one of minority countries\n"
    assert process.returncode == 0
