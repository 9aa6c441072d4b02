"""`string_to_tree` against enumeration, and synchronous binarisation against the rules whole."""

import random
from collections import Counter
from functools import cache
from itertools import permutations, product

import pytest
from plain_translation import (
    LABELS,
    BackoffModel,
    Rule,
    fill,
    finish,
    matches,
    random_grammar,
    random_rule,
    random_weights,
    write_lines,
)
from ranking_checks import check_everything

import dedux
from dedux.training.extraction.ghkm.binarization import binarize, can_binarize
from dedux.training.extraction.ghkm.flat import FlatRule
from dedux.training.extraction.ghkm.formats import as_synchronous

MOST = 500


def combine(rule, choices):
    for parts in product(*choices):
        features = Counter(rule.features)
        for _, more in parts:
            features.update(more)
        yield fill(rule.target, [words for words, _ in parts]), features


def derivations(words, rules, unary_limit, glue):
    """An unknown word may also be a Y. None if there are too many."""
    known = {rule.source[0] for rule in rules if len(rule.source) == 1}
    copies = [(x, w) for w in {*words} for x in ("X" if w in known else "XY")]
    rules = [*rules, *(Rule(x, (w,), (w,), {"PassThrough": 1}) for x, w in copies)]

    @cache
    def derive(label, i, j, chain):
        found = []
        for rule in (r for r in rules if r.label == label and (chain or not r.is_unary)):
            left = chain - 1 if rule.is_unary else unary_limit
            for gaps in matches(rule.source, words, i, j):
                found += combine(rule, [derive(*gap, left) for gap in gaps])
                if len(found) > MOST:
                    raise OverflowError
        return found

    def whole(i, j):
        return [x for label in LABELS for x in derive(label, i, j, unary_limit)]

    def glued(j):
        rule = Rule("", (), (1, 2), {"Glue": 1})
        return whole(0, j) + [
            x for i in range(1, j) for x in combine(rule, [glued(i), whole(i, j)])
        ]

    try:
        return glued(len(words)) if glue else whole(0, len(words))
    except OverflowError:
        return None


def flattened(rule):
    gaps = iter(range(len(rule.source)))
    return FlatRule(
        rule.label,
        tuple(filter(str.isupper, rule.source)),
        tuple(next(gaps) if x.isupper() else x for x in rule.source),
        tuple(x - 1 if isinstance(x, int) else x for x in rule.target),
    )


def binarized(rules):
    for rule, features in binarize((flattened(rule), rule.features) for rule in rules):
        assert len(rule.gaps) <= 2 or not can_binarize(rule)
        yield f"{as_synchronous(rule)} ||| {' '.join(f'{k}={x}' for k, x in features.items())}"


@pytest.mark.parametrize("seed", range(12))
def test_every_derivation_is_found_once(seed, tmp_path):
    rng, found, settings = random.Random(seed), None, {"unary_limit": seed % 3, "glue": seed % 2}
    while not found or len(found) > MOST:
        rules = [*random_grammar(rng), random_rule(rng, "Y", "Y"), random_rule(rng, "X", "XYX")]
        words = rng.choices("abcd", k=rng.randint(3, 4))
        found = derivations(words, rules, **settings)
    lm, weights = BackoffModel(rng, 3), random_weights(rng)
    settings |= {"lm": lm.write(tmp_path / "lm"), "weights": weights, "unknown_label": [("Y",)]}
    for name, lines in (("whole", rules), ("binarised", binarized(rules))):
        grammar = write_lines(tmp_path / name, lines)
        model = dedux.load("string_to_tree", grammar=grammar, pop_limit=0, **settings)
        check_everything(model, words, finish(found, weights, lm))


def test_the_permutations_that_binarise_are_counted_by_schroeders_numbers():
    def count(n):
        rules = (FlatRule("X", ("X",) * n, (*range(n),), x) for x in permutations(range(n)))
        return sum(map(can_binarize, rules))

    assert list(map(count, range(1, 7))) == [1, 2, 6, 22, 90, 394]


def test_mosess_sample(shared):
    """Each choice of it or this, is or 's, a or an, small or little, and of two rules for S."""
    folder = shared / "moses-sample-models/string-to-tree"
    model = dedux.load(
        "string_to_tree",
        grammar=folder / "rule-table",
        weights={"PhraseModel_0": 0.5},
        sentence_markers=1,
        start="TOP",
        pass_through=0,
    )
    found = model.run("das ist ein kleines haus", k_best=100).derivations
    choices = product(["it", "this"], ["is", "'s"], ["a", "an"], ["small", "little"], ["house"])
    assert Counter(d.output for d in found) == {" ".join(words): 2 for words in choices}
    assert found[0].score == pytest.approx(0.5 * -3.912023005)  # the log of 0.1 times 0.2
    assert model.run("er macht das tor auf").output == "he opens the gate"
