#!/bin/sh
# The best parse, built up from each rule's left corner.
set -e
cd "$(dirname "$0")"

dedux run left_corner --grammar ../../grammars/english/grammar.pcfg --input input.txt
