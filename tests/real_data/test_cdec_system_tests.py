"""cdec's own system tests."""

import pytest
from pytest import approx


@pytest.fixture
def run(shared, command):
    def run(name, *flags, stdin=""):
        files = ["--config", "cdec.ini", "--weights", "weights"]
        done = command(
            "run", "hiero", *files, *flags, stdin=stdin, cwd=shared / "cdec-tests" / name
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def numbers(k_best):
    table = {}
    for line in k_best.splitlines():
        number, output, features, score = line.split(" ||| ")
        for name, x in [*(feature.split("=") for feature in features.split()), ("score", score)]:
            table[number, output, name] = float(x)
    return table


def test_lattice(run, shared):
    printed = run("lattice", "--input", "input.txt")
    gold = (shared / "cdec-tests/lattice/gold.stdout").read_text()
    assert printed.count("\n") == gold.count("\n")
    assert numbers(printed) == approx(numbers(gold), rel=1e-5)


def test_multigram(run):
    assert run("multigram", "--input", "input.txt") == "foo bar\n"
    assert run("multigram", "--input", "input.txt", "--semiring", "count") == "2\n"


def test_australia(run, shared):
    source = (shared / "cdec-tests/australia/input.txt").read_text("utf-8").split("|||")[0]
    assert f"{int(run('australia', '--semiring', 'count', stdin=source)):.5e}" == "3.79555e+28"


def test_t2s(command, shared):
    folder = shared / "cdec-tests/t2s"
    flags = ["--config", "cdec.ini", "--weights", "weights", "--input", "input.txt"]
    best = command("run", "tree_to_string", *flags, cwd=folder)
    assert best.stdout == (folder / "gold.stdout").read_text()
    assert (
        command("run", "tree_to_string", *flags, "--semiring", "count", cwd=folder).stdout == "4\n"
    )
