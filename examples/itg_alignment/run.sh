#!/bin/sh
# An ITG aligns sentence pairs. Print the best links (source-target), then the log inside scores.
set -e
cd "$(dirname "$0")"
grammar=../../grammars/itg

dedux run itg --facts $grammar --input input.txt
dedux run itg --facts $grammar --semiring inside --input input.txt
