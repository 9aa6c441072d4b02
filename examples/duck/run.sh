#!/bin/sh
# CKY finds two parses of "I saw her duck". Count them, then print both.
set -e
cd "$(dirname "$0")"
grammar=../../grammars/duck

dedux run cky --facts $grammar --semiring count --input input.txt
dedux run cky --facts $grammar --k-best 5 --input input.txt
