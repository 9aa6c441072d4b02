"""The usual dynamic programs, with and without kernels and folds.

Most run in one semiring each. To try them all in every one, set DEDUX_EVERY_SEMIRING.
"""

import os
from itertools import cycle, product

import pytest
from pass_checks import check_counts, check_values
from usual_programs import PROGRAMS

import dedux

SEMIRINGS = ("viterbi", "inside", "count", "tropical")
# No box bounds a sum of widths, and `N // 2` is not linear.
LEFT_TO_THE_AGENDA = {"cky_by_width", "binomials"}
SLOW_OR_ALIKE = {"itg", "tree_adjoining", "cky_inclusive", "trigram_hmm", "affine_gaps", "crf"}
CASES = (
    list(product(PROGRAMS, SEMIRINGS))
    if os.environ.get("DEDUX_EVERY_SEMIRING")
    else [
        (name, semiring)
        for name, semiring in zip(PROGRAMS, cycle(SEMIRINGS))
        if name not in LEFT_TO_THE_AGENDA | SLOW_OR_ALIKE
    ]
)


@pytest.mark.parametrize(("name", "semiring"), CASES)
def test_values_agree_with_the_agenda(name, semiring):
    program = PROGRAMS[name]
    model = dedux.load(program.text, semiring=semiring, **program.model)
    sizes = (3, 0, 9, 1, program.largest, 2, 8)
    in_kernel = check_values(model, list(map(program.input, sizes)))
    assert in_kernel[0] or name in LEFT_TO_THE_AGENDA


@pytest.mark.parametrize("name", ["cky", "semi_markov"])
def test_counts_agree_with_the_forest(name):
    program = PROGRAMS[name]
    model = dedux.load(program.text, **program.model)
    inputs = list(map(program.input, (3, 0, program.largest, 8)))
    assert model.chart(inputs[0]).runner.method.counts
    check_counts(model, inputs, [*program.model, *(() if name == "cky" else inputs[0])])
