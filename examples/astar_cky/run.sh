#!/bin/sh
# A* finds the best parse, and --check-estimates confirms it by exhaustive search.
set -e
cd "$(dirname "$0")"

dedux run astar_cky --grammar ../../grammars/english/grammar.pcfg --check-estimates --input input.txt
