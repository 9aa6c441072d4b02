#!/bin/sh
# The probability that a sentence begins with the input's first K words.
set -e
cd "$(dirname "$0")"

dedux run earley --grammar ../../grammars/english/grammar.pcfg --semiring inside \
    --query 'prefix(K)' --input input.txt
