"""Constrained decoding through cycles and of alignments, and cdec's answers for it."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from pytest import approx
from small_graphs import model

import dedux

GRAMMARS = Path(__file__).parents[2] / "grammars"


def test_a_reference_makes_an_infinite_forest_finite():
    facts = {"leaf": [(0, "a", 0.1)], "one": [(0, 0, "a", 0.2)], "two": [(0, 0, 0, "a", 0.3)]}
    # The trees with n nodes are counted by the Motzkin numbers.
    for n, trees in enumerate([0, 1, 1, 2, 4, 9, 21]):
        assert model().run((facts, "a " * n), constrained=True, semiring="count").value == trees
    result = model().run((facts, "a a a"), constrained=True, semiring="inside")
    assert result.value == approx(math.log(0.2 * 0.2 * 0.1 + 0.3 * 0.1 * 0.1))


@pytest.mark.parametrize("semiring", ["inside", "viterbi"])
def test_a_cycle_that_diverges_only_without_the_reference(semiring):
    facts = {"leaf": [(0, "a")], "one": [(0, 0, "b", 2)]}
    result = model().run((facts, "b b a"), constrained=True, semiring=semiring)
    assert result.value == approx(math.log(4))


def test_a_cycle_that_yields_nothing_is_summed():
    silent = dedux.load('x <- weight(0.5) yields "a". x <- x, weight(0.75). goal <- x.')
    assert silent.run((None, "a"), constrained=True, semiring="inside").value == approx(math.log(2))
    assert silent.run((None, "a a"), constrained=True, semiring="inside").value is None


def test_an_alignment_is_a_reference_too():
    itg = dedux.load("itg", facts=GRAMMARS / "itg", constrained=True)
    pair = "la maison bleue ||| the blue house"
    assert itg.run(f"{pair} ||| 0-0 1-2 2-1").value == approx(math.log(0.9 * 0.8))
    assert itg.run(f"{pair} ||| 0-0 1-1 2-2").value is None


@pytest.fixture
def cdec(shared, command):
    def run(name, *flags):
        files = ["--config", "cdec.ini", "--weights", "weights", "--input", "input.txt"]
        done = command("run", "hiero", *files, *flags, cwd=shared / "cdec-tests" / name)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.mark.parametrize(("name", "count"), [("australia", 279358), ("australia-align", 9899)])
def test_cdec_counts(cdec, name, count):
    assert cdec(name, "--constrained", "--semiring", "count") == f"{count}\n"


def test_cdec_alignment(cdec, shared):
    """cdec links each target word to its likeliest source word, summing over derivations."""
    gold = (shared / "cdec-tests/australia-align/gold.stdout").read_text("utf-8")
    printed = cdec("australia-align", "--constrained", "--show-alignment", "--k-best", 300)
    mass = defaultdict(Counter)
    for *_, score, links in (line.split(" ||| ") for line in printed.splitlines()):
        for link in links.split():
            mass[link.partition("-")[2]][link] += math.exp(float(score))
    likeliest = {links.most_common(1)[0][0] for links in mass.values()}
    assert likeliest == set(gold.split(" ||| ")[2].split())


def test_cdec_gradient(shared):
    folder = shared / "cdec-tests/mcle_gradient"
    hiero = dedux.load("hiero", config=folder / "cdec.ini", weights=folder / "weights")
    loss = dedux.conditional_loss(hiero, (folder / "input.txt").read_text().splitlines())
    gold = (folder / "gold.stdout").read_text()
    assert loss.value == approx(float(re.search(r"OBJ\*\*=([\d.]+)", gold)[1]), rel=1e-5)
    components = re.findall(r"(\w+)=(\(-\))?(\S+)", gold.partition(";")[2])
    assert len(components) == 16
    # cdec prints the objective of the loss, but the gradient of the likelihood.
    for name, minus, log in components:
        wanted = (1 if minus else -1) * math.exp(float(log))
        assert loss.gradient.get(name, 0) == approx(wanted, rel=1e-4, abs=1e-12)
