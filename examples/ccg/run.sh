#!/bin/sh
# The normal form leaves one derivation of the only reading. Then list them all.
set -e
cd "$(dirname "$0")"

dedux run ccg --facts ../../grammars/ccg --k-best 5 --input input.txt
dedux run ccg --facts ../../grammars/ccg --k-best 5 --normal-form 0 --input input.txt
