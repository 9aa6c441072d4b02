#!/bin/sh
# The three shortest paths in a graph with a cycle and a negative edge.
set -e
cd "$(dirname "$0")"

dedux run shortest_paths --semiring tropical --k-best 3 --input input.txt
