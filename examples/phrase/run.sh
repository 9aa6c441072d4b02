#!/bin/sh
# The language model pays for a jump, which the monotone spec cannot make.
set -e
cd "$(dirname "$0")"
system="--grammar phrases.scfg --lm ../../grammars/itg/lm.arpa --input input.txt"

dedux run phrase $system
dedux run phrase_monotone $system
