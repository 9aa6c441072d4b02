#!/bin/sh
# The network prefers 'ala (on) to 'ila (to), and so does the first translation. The second
# adds the rule `saafara X 'ila Y -> X traveled to Y`, which makes the less probable word win.
set -e
cd "$(dirname "$0")"
grammar=../../grammars/ar-en

dedux run hiero --grammar $grammar/grammar.scfg \
    --weights $grammar/weights --input-format confusion --input input.txt
dedux run hiero --grammar $grammar/grammar.scfg --grammar $grammar/travel.scfg \
    --weights $grammar/weights --input-format confusion --input input.txt
