#!/bin/sh
# The most probable tags.
set -e
cd "$(dirname "$0")"

dedux run hmm --facts ../../grammars/hmm --input input.txt
