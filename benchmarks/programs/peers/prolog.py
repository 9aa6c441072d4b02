"""SWI-Prolog's tabling. Each program defines answer/1, which is timed once, after loading."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import run
from benchmarks.programs import inputs
from benchmarks.programs.workload import Figure, Missing

MAIN = """
main :- statistics(cputime, Start), findall(A, answer(A), Answers), statistics(cputime, End),
    Seconds is End - Start, forall(member(X, [Seconds | Answers]), writeln(X)).
"""
ITG = """
:- table block/5.
block(H, J, K, M, V) :- aggregate_all(sum(W), way(H, J, K, M, W), V).
way(H, J, K, M, W) :- J - H < 2, M - K < 2, size(N),
    (J > H -> E = H ; E = N), (M > K -> F = K ; F = N), pair(E, F, W).
way(H, J, K, M, W) :- between(H, J, I), between(K, M, L),
    (   I - H + L - K > 0, J - I + M - L > 0,
        block(H, I, K, L, A), block(I, J, L, M, B), W is 0.3 * A * B
    ;   I - H + M - L > 0, J - I + L - K > 0,
        block(H, I, L, M, A), block(I, J, K, L, B), W is 0.2 * A * B
    ).
answer(A) :- size(N), block(0, N, 0, N, V), A is log(V).
"""
CLOSURE = """
:- table path/2.
path(I, J) :- edge(I, J).
path(I, K) :- path(I, J), edge(J, K).
answer(A) :- aggregate_all(count, path(_, _), A).
"""
SHORTEST_PATHS = """
:- table at(_, min).
at(0, 0).
at(J, D) :- at(I, B), edge(I, J, C), D is B + C.
answer(A) :- aggregate_all(sum(D), at(_, D), A).
"""
PARSER = """
:- style_check(-singleton).
:- table span/3, trees/4.
:- discontiguous span/3, way/4.
:- dynamic word/3.
trees(X, I, J, C) :- aggregate_all(sum(W), way(X, I, J, W), C).
recognise(N, A) :- start(S), (span(S, 0, J), J == N -> A = 1 ; A = 0).
count(N, A) :- start(S), (recognise(N, 1) -> trees(S, 0, N, A) ; A = 0).
answer(A) :- sentence(Words), abolish_all_tables, retractall(word(_, _, _)),
    forall(nth0(I, Words, W), (J is I + 1, assertz(word(W, I, J)))),
    length(Words, N), task(Task), call(Task, N, A).
"""


def _measure(program: str, clauses: Iterable[str], instances: int = 1) -> Figure:
    if not shutil.which("swipl"):
        raise Missing
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "peer.pl").write_text("\n".join([program, MAIN, *clauses, ""]), "utf-8")
        command = ["swipl", "-O", "-q", "-g", "main", "-t", "halt", "peer.pl"]
        seconds, *answer = map(float, run(command, b"", Path(folder)).output.split())
    return Figure(seconds / instances, answer)


def _edges(rows: inputs.Integers) -> Iterator[str]:
    return (f"edge{tuple(row)}." for row in rows.tolist())


def _atom(name: str) -> str:
    return "'" + name.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _rule(parent: str, children: list[str]) -> Iterator[str]:
    """One clause that recognises, and one that counts over the finished tables."""
    body, counts, factors, end = [], [], ["1"], f"P{len(children)}"
    for i, child in enumerate(children):
        is_word = child[0] in "\"'"
        item = f"{_atom(child[1:-1] if is_word else child)}, P{i}, P{i + 1}"
        body.append(f"word({item})" if is_word else f"span({item})")
        if not is_word:
            counts.append(f"trees({item}, C{i})")
            factors.append(f"C{i}")
    yield f"span({_atom(parent)}, P0, {end}) :- {', '.join(body)}."
    goals = [*body, f"{end} == End", *counts, f"C is {' * '.join(factors)}"]
    yield f"way({_atom(parent)}, P0, End, C) :- {', '.join(goals)}."


def _grammar(path: Path) -> Iterator[str]:
    for line in path.read_text(encoding="latin-1").splitlines():
        if line.startswith("%start"):
            yield f"start({_atom(line.split()[1])})."
        elif rule := re.match(r"([^#\s]+) -> (.*)", line):
            for alternative in rule[2].split("|"):
                yield from _rule(rule[1], alternative.split())


def atis(task: str, shared: Path, words: int) -> Figure:
    sentences = inputs.atis_sentences(shared, words)
    facts = [f"sentence([{', '.join(map(_atom, sentence))}])." for sentence in sentences]
    clauses = [f"task({task}).", *facts, *_grammar(inputs.atis_grammar(shared))]
    return _measure(PARSER, clauses, len(sentences))


def itg(_: Path, words: int) -> Figure:
    weights = np.ndenumerate(np.exp(inputs.word_pairs(words)))
    return _measure(ITG, [f"size({words}).", *(f"pair({e}, {f}, {w})." for (e, f), w in weights)])


def closure(_: Path, nodes: int) -> Figure:
    return _measure(CLOSURE, _edges(inputs.closure_edges(nodes)))


def shortest_paths(_: Path, nodes: int) -> Figure:
    return _measure(SHORTEST_PATHS, _edges(inputs.costed_edges(nodes)))
