"""The queries through `dedux run`, and one spec's output as another's input."""

import json
import math

import pytest
from pytest import approx
from small_graphs import TEXT, expected, random_graph, trees

import dedux

FACTS = random_graph(2)
TREES = trees(FACTS)
Z = sum(t.weight for t in TREES)
LINE = json.dumps(FACTS) + "\n"


@pytest.fixture
def run(command, tmp_path):
    (tmp_path / "graph.dx").write_text(TEXT)

    def run(*args, stdin=LINE):
        done = command("run", *args, stdin=stdin, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def test_marginals_expectations_and_saved_forests(run, tmp_path):
    flags = "--semiring inside --query item(4) --show-marginals --show-expectations"
    printed = run("graph.dx", *flags.split(), "--save-forests", "out", stdin=LINE + "{}\n")
    full, empty = map(json.loads, printed.splitlines())
    assert full["items"][0]["marginal"] == approx(expected(TREES, lambda t: t.items[4]))
    assert full["expectations"] == approx({"F": expected(TREES, lambda t: t.feature)})
    assert full["entropy"] == approx(expected(TREES, lambda t: -math.log(t.weight / Z)))
    assert (empty["value"], empty["items"]) == (None, [])
    assert dedux.Forest.load(tmp_path / "out/0.npz").value == approx(math.log(Z))


def test_samples_and_minimum_risk(run):
    samples = run("graph.dx", "--draw-samples", 3, "--sample-seed", 5).splitlines()
    assert len(samples) == 3
    assert {line.split(" ||| ")[1] for line in samples} <= {t.output for t in TREES}
    uses = [expected(TREES, lambda t, i=i: t.items[i]) for i in range(5)]
    gains = {t.output: sum(uses[i] * n for i, n in t.items.items()) for t in TREES}
    assert gains[run("graph.dx", "--min-risk", "item").strip()] == approx(max(gains.values()))


def test_a_query_pipes_into_another_spec_even_with_weights_beyond_a_double(run, tmp_path):
    (tmp_path / "sum.dx").write_text("input item(i: int). goal <- item(0).")
    tiny = json.dumps({"leaf": [[1, "a", 1e-300]], "two": [[0, 1, 1, "b"]]})
    items = run("graph.dx", "--semiring", "inside", "--query", "item", stdin=f"{LINE}{tiny}\n\n")
    values = map(json.loads, run("sum.dx", stdin=items).splitlines())
    assert list(values) == approx([math.log(Z), 2 * math.log(1e-300), None])


@pytest.mark.parametrize("semiring", ["inside", "tropical"])
def test_a_cyclic_forest_pipes_into_the_forest_spec(run, semiring):
    facts = random_graph(1, cyclic=True)
    flags = ("--semiring", semiring)
    forest = run("graph.dx", *flags, "--show-forest", stdin=json.dumps(facts))
    direct = dedux.load(TEXT, semiring=semiring).run(facts).value
    assert float(run("forest", *flags, stdin=forest)) == approx(direct)


def test_constraints_from_a_second_file(run, tmp_path):
    (tmp_path / "references").write_text(f"{TREES[1].output}\nunreachable\n")
    flags = "--constrained --target-input references --semiring inside"
    values = map(json.loads, run("graph.dx", *flags.split(), stdin=LINE * 2).splitlines())
    assert list(values) == approx([math.log(TREES[1].weight), None])


@pytest.mark.parametrize("flag", ["--query", "--min-risk"])
def test_a_wrong_pattern_is_a_bad_option(command, tmp_path, flag):
    (tmp_path / "graph.dx").write_text(TEXT)
    done = command("run", "graph.dx", flag, "iten", stdin="", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "did you mean `item`" in done.stderr
