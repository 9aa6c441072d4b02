"""Python libraries that each solve one workload."""

import importlib
import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.programs import inputs
from benchmarks.programs.workload import Answer, Figure, Job, Missing


def require(module: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module(module)
    except ImportError:
        raise Missing from None


def hmmlearn_chain(_: Path, steps: int) -> Figure:
    """Calls the compiled routines, since the public classes refuse unnormalised weights."""
    routines = require("hmmlearn._hmmc")
    transition, emission = inputs.chain(steps)
    start = np.ones(inputs.STATES)

    def call() -> Answer:
        moves, frames = np.exp(transition), np.exp(emission)
        log_z, forward, scales = routines.forward_scaling(start, moves, frames)
        backward = routines.backward_scaling(start, moves, frames, scales)
        states = forward * backward
        states /= states.sum(axis=1, keepdims=True)
        counts = routines.compute_scaling_xi_sum(forward, moves, backward, frames)
        return log_z, states[3, 5], counts.sum()

    return Job(call).measure()


def duckdb_closure(_: Path, nodes: int) -> Figure:
    query = """
        WITH RECURSIVE path(i, j) AS (
            FROM edge UNION SELECT path.i, edge.j FROM path JOIN edge ON path.j = edge.i
        ) SELECT count(*) FROM path
    """
    rows = ", ".join(f"({i}, {j})" for i, j in inputs.closure_edges(nodes))
    with require("duckdb").connect(config={"threads": 1}) as database:
        database.execute(f"CREATE TABLE edge(i INT, j INT); INSERT INTO edge VALUES {rows}")
        return Job(lambda: database.execute(query).fetchone()).measure()


def scipy_shortest_paths(_: Path, nodes: int) -> Figure:
    dijkstra = require("scipy.sparse.csgraph").dijkstra
    tails, heads, costs = inputs.costed_edges(nodes).T.astype(np.int32)
    graph = require("scipy.sparse").csr_array((costs.astype(float), (tails, heads)), (nodes, nodes))

    def call() -> Answer:
        distances = dijkstra(graph, indices=0)
        return [distances[np.isfinite(distances)].sum()]

    return Job(call).measure()


def nltk_viterbi(shared: Path, words: int) -> Figure:
    nltk = require("nltk")
    symbol, rules = nltk.Nonterminal, []
    for name, child in (("binary", symbol), ("unary", symbol), ("lexical", str)):
        text = (inputs.treebank_folder(shared) / f"{name}.tsv").read_text(encoding="utf-8")
        for parent, *children, weight in map(str.split, text.splitlines()):
            body = [child(c) for c in children]
            rules.append(nltk.ProbabilisticProduction(symbol(parent), body, prob=float(weight)))
    parser = nltk.ViterbiParser(nltk.PCFG(symbol("ROOT"), rules))
    (sentence,) = inputs.treebank_sentences(shared, words)
    return Job(lambda: [math.log(next(parser.parse(sentence)).prob())]).measure()
