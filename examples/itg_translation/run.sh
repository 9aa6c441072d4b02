#!/bin/sh
# A bracketing ITG offers reorderings, and the language model chooses among them.
set -e
cd "$(dirname "$0")"
grammar=../../grammars/itg

dedux run itg_translate --facts $grammar --lm $grammar/lm.arpa --input input.txt
