#!/bin/sh
# Earley's parser takes a grammar as it is written. Print every parse.
set -e
cd "$(dirname "$0")"

dedux run earley --grammar ../../grammars/english/grammar.pcfg --k-best 5 --input input.txt
