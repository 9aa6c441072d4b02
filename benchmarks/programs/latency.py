"""How long a user waits: after an edit, for the command, and for a call from Python."""

import json
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import dedux
from benchmarks.measure import DEDUX, run
from benchmarks.programs import inputs
from benchmarks.programs.markdown import duration
from benchmarks.programs.workload import SPECS, Job, load, value

COLUMNS = ("What", "Time", "Target")
# These bring Eisner's seven rules to ten. A new limit makes C that no cache holds.
MORE_RULES = """
near(I, K) <- open_right(I, K), K - I < {limit}.
near(I, K) <- open_left(I, K), K - I < {limit}.
goal <- length(N), near(0, N).
"""


def _command_seconds(folder: Path, edit: bool) -> float:
    if edit:
        rules = MORE_RULES.format(limit=10 + secrets.randbelow(10**9))
        (folder / "ten.dx").write_text((SPECS / "eisner.dx").read_text() + rules)
    given = json.dumps({"arc": [[0, 1, 0.5], [1, 2, 0.5]], "length": [[2]]})
    start = time.perf_counter()
    run([*DEDUX, "run", "ten.dx", "--semiring", "inside"], given.encode(), folder)
    return time.perf_counter() - start


def _call_seconds(model: dedux.Model, given: object) -> float:
    return Job(lambda: [value(model, given)]).measure(0.5).seconds


def measure() -> Iterator[tuple[str, str, str]]:
    """Commands are timed by the wall clock. Taking the least leaves out building the core."""
    with tempfile.TemporaryDirectory() as folder:
        edited = min(_command_seconds(Path(folder), edit=True) for _ in range(2))
        yield "Edit to answer, ten rules", duration(edited), "2 s"
        cached = min(_command_seconds(Path(folder), edit=False) for _ in range(5))
        yield "The command, with everything cached", duration(cached), "250 ms"
    transition, emission = inputs.chain(1)
    chain = load("chain", "inside", transition=transition)
    seconds = _call_seconds(chain, {"emission": emission, "length": [1]})
    yield "A Python call: one step of the chain", duration(seconds), "0.05 ms"
    parser = load("treebank_cky", "inside", lexical=[("ROOT", "a")], unary=[], binary=[])
    yield "A Python call: CKY on one word", duration(_call_seconds(parser, "a")), "0.05 ms"
