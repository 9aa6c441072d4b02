import math
from itertools import product

import numpy as np
import pytest
from enumerated import check

import dedux

EISNER = dedux.Spec("eisner")


def is_projective_tree(heads):
    def ancestors(word):
        return [word := heads.get(word, 0) for _ in heads]

    return all(0 in ancestors(word) for word in heads) and all(
        head in ancestors(between)
        for word, head in heads.items()
        for between in range(min(word, head) + 1, max(word, head))
    )


@pytest.mark.parametrize(("single_root", "counts"), [(1, [1, 2, 7, 30]), (0, [1, 3, 12, 55])])
def test_every_projective_tree(single_root, counts):
    model = EISNER.load(single_root=single_root)
    for n, count in enumerate(counts, 1):
        arc = np.random.default_rng(n).normal(size=(n + 1, n + 1))
        candidates = (dict(enumerate(heads, 1)) for heads in product(range(n + 1), repeat=n))
        trees = [
            (
                " ".join(f"{h}-{d}" for d, h in heads.items()),
                math.exp(sum(arc[h, d] for d, h in heads.items())),
            )
            for heads in candidates
            if is_projective_tree(heads) and (not single_root or [*heads.values()].count(0) == 1)
        ]
        assert check(model, {"arc": arc}, trees) == count


def test_a_last_word_with_no_possible_arc_is_not_dropped():
    arc = np.zeros((3, 3))
    arc[2, :] = arc[:, 2] = -np.inf
    assert EISNER.load().run({"arc": arc, "length": [2]}).value is None
    assert EISNER.load().run({"arc": [(0, 1, 1), (1, 2, 0)]}).value is None
