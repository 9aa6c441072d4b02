#!/bin/sh
# The copy language, which no CFG generates. The second input is not in it.
set -e
cd "$(dirname "$0")"

dedux run tag --facts ../../grammars/tag --json --input input.txt
