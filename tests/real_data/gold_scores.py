"""Checks against the strings and scores that a peer printed."""

import math

from pytest import approx


def lines(path):
    return path.read_text("utf-8").splitlines()


def close(score):
    """Peers add up 32-bit floats, and print three decimals or six digits."""
    return approx(score, abs=0.001 + 5e-6 * abs(score))


def find_derivation(model, source, output, score):
    """One that yields `output` with this score, or None."""
    for depth in range(1, 6):
        size = 10**depth
        found = model.run(
            f"{source} ||| {output}", constrained=True, k_best=size, unique_k_best=False
        ).derivations
        match = next((d for d in found if d.score == close(score)), None)
        if match or len(found) < size or found[-1].score < score:
            return match
    return None


def best_score(model, source):
    found = model.run(source, k_best=1).derivations
    return found[0].score if found else -math.inf


def is_at_least(ours, theirs):
    return ours >= theirs or ours == close(theirs)
