#!/bin/sh
# The sentence of Chiang (2007), with the language model and then without it.
set -e
cd "$(dirname "$0")"
grammar=../../grammars/zh-en

dedux run hiero --config $grammar/cdec.ini --input input.txt
dedux run hiero --grammar $grammar/grammar.scfg --weights $grammar/weights --input input.txt
