"""Runs each folder of `language/`. A new case needs no Python, only these files:

spec.dx        the program
NAME.tsv       the facts of a model relation
input.txt      one input a line; without it the spec runs once
options.json   options for `load`, if any
expected.json  for some semirings, each input's value, or a part of its error message
errors.txt     instead, what `dedux check spec.dx` prints
"""

import json
from pathlib import Path

import pytest

import dedux

CASES = Path(__file__).parent / "language"


def cases_with(name):
    return sorted(path.parent.name for path in CASES.glob(f"*/{name}"))


def read(case, name, default=None):
    path = CASES / case / name
    return path.read_text(encoding="utf-8") if path.exists() else default


@pytest.mark.parametrize("case", cases_with("expected.json"))
def test_a_valid_spec_gives_its_values(case):
    spec = dedux.Spec(CASES / case / "spec.dx")
    options = {path.stem: path for path in (CASES / case).glob("*.tsv")}
    options |= json.loads(read(case, "options.json", "{}"))
    inputs = read(case, "input.txt", "").splitlines() or [None]
    for semiring, values in json.loads(read(case, "expected.json")).items():
        results = spec.load(semiring=semiring, **options).run_many(inputs)
        for result, expected in zip(results, values, strict=True):
            if isinstance(expected, str):
                assert expected in (result.error or ""), (semiring, result)
            else:
                close = pytest.approx(expected, rel=1e-9) if type(expected) is float else expected
                assert (result.error, result.value) == (None, close), (semiring, result.id)


@pytest.mark.parametrize("case", cases_with("errors.txt"))
def test_a_wrong_spec_gives_its_diagnostics(case, monkeypatch):
    monkeypatch.chdir(CASES / case)
    with pytest.raises(dedux.SpecError) as raised:
        dedux.load("spec.dx")
    assert f"{raised.value}\n" == read(case, "errors.txt")


@pytest.mark.parametrize("verb", ["check", "run", "show"])
def test_the_command_prints_the_diagnostics_and_nothing_else(command, verb):
    done = command(verb, "spec.dx", cwd=CASES / "wrong_several")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == read("wrong_several", "errors.txt")


def test_no_case_is_left_unrun():
    folders = sorted(path.name for path in CASES.iterdir() if path.is_dir())
    assert folders == sorted(cases_with("expected.json") + cases_with("errors.txt"))
