"""Each row of the tables: its spec, its input, and the programs that it is compared with."""

from benchmarks.programs.workloads import dense, graphs, parsing, untuned

MAIN = (*parsing.TREEBANK, *dense.WORKLOADS, *parsing.ATIS, *graphs.WORKLOADS)
UNTUNED = untuned.WORKLOADS
BY_NAME = {workload.name: workload for workload in (*MAIN, *UNTUNED)}
