#!/bin/sh
# A synchronous grammar moves the verb. It has its own S, so it needs no glue or pass-through.
set -e
cd "$(dirname "$0")"
grammar=../../grammars/ja-en

dedux run hiero --grammar $grammar/grammar.scfg --glue 0 --pass-through 0 --input input.txt
