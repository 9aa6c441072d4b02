"""One spec whose inputs choose how to be too much, and `dedux` as a process to watch."""

import json
import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from dedux.locations import GRAMMARS

ROOT = Path(__file__).parents[2]
DUCK = ("run", "cky", "--facts", GRAMMARS / "duck")
PARSE = "(ROOT (S (NP I) (VP (V saw) (NP (Det her) (N duck)))))"
PATIENCE = 300  # seconds, after which a process has hung

SPEC = """
input count(n: int).
input cube(n: int).
input nest(n: int).
input spin(n: int).

counted(I * 7919, I) <- count(N), I in 1..N.
side(I) <- cube(N), I in 1..N.
nested(0, "z") <- nest(_).
nested(I + 1, f(T)) <- nested(I, T), nest(N), I < N.

goal <- counted(_, _).
goal <- side(I), side(J), side(K), I * I * I + J * J * J == K * K * K.
goal <- nest(N), nested(N, _).
goal <- spin(N), I in 1..N, I * I % 4 == 3.
"""
OPTIONS = {"semiring": "count", "without_passes": "kernel,fold"}
FLAGS = ("--semiring", "count", "--without-passes", "kernel,fold")
# Each takes about a minute, and next to no memory.
LONG_JOIN, LONG_RANGE = {"cube": [[4000]]}, {"spin": [[3_000_000_000]]}


def lines(*inputs):
    return "".join(json.dumps(given) + "\n" for given in inputs)


@contextmanager
def started(*args, caps=(), environment=(), **streams):
    """`caps` are pairs of a resource and its limit."""

    def impose():
        for kind, limit in caps:
            resource.setrlimit(kind, (limit, limit))

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "dedux", *map(str, args)],
        encoding="utf-8",
        env={**os.environ, "PYTHONPATH": str(ROOT), **dict(environment)},
        preexec_fn=impose,
        **pipes | streams,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(*args, given="", **options):
    """Its status, output and messages."""
    with started(*args, **options) as process:
        out, messages = process.communicate(given, PATIENCE)
        return process.returncode, out, messages


def ask(process, line):
    process.stdin.write(line)
    process.stdin.flush()
    return process.stdout.readline()
