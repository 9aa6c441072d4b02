"""Each row of the tables: its spec, its input, and the programs that it is compared with."""

from benchmarks.programs.workloads import dense, further, graphs, parsing

MAIN = (*parsing.TREEBANK, *dense.WORKLOADS, *parsing.ATIS, *graphs.WORKLOADS)
UNTUNED = further.WORKLOADS
BY_NAME = {workload.name: workload for workload in (*MAIN, *UNTUNED)}
