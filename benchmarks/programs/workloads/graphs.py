"""Random graphs, whose edges grow in step with their nodes."""

import math
from pathlib import Path

from benchmarks.programs import inputs
from benchmarks.programs.peers import libraries, prolog
from benchmarks.programs.workload import Growth, Job, Peer, Workload, load, value


def closure(_: Path, nodes: int) -> Job:
    model = load("closure", "count")
    given = {"edge": inputs.closure_edges(nodes)}
    return Job(lambda: [value(model, given)])


def shortest_paths(_: Path, nodes: int) -> Job:
    model = load("shortest_paths", "inside", edge=inputs.costed_edges(nodes))
    return Job(lambda: [round(math.exp(value(model, {"source": [0]})))])


WORKLOADS = (
    Workload(
        "closure",
        "Transitive closure, 2 edges a node",
        2800,
        "nodes",
        closure,
        peers=[Peer("DuckDB", libraries.duckdb_closure), Peer("SWI-Prolog", prolog.closure, 700)],
        growth=Growth(2800, 2, 2, factor=3),
    ),
    Workload(
        "shortest-paths",
        "Shortest paths, 5 edges a node",
        200_000,
        "nodes",
        shortest_paths,
        peers=[
            Peer("SciPy", libraries.scipy_shortest_paths),
            Peer("SWI-Prolog", prolog.shortest_paths, 5000),
        ],
        growth=Growth(200_000, 1, 1),
    ),
)
