#!/bin/sh
# The distance, and the edits that reach it.
set -e
cd "$(dirname "$0")"

dedux run edit_distance --semiring tropical --json --input input.txt
