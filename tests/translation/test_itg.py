"""Both ITG specs against closed forms and enumeration."""

import itertools
import math
from random import Random

import plain_translation as plain
import pytest
from pytest import approx
from ranking_checks import check_everything

import dedux

ITG, TRANSLATE = dedux.Spec("itg"), dedux.Spec("itg_translate")


def schroeder(n):
    return sum(math.comb(n + k, 2 * k) * math.comb(2 * k, k) // (k + 1) for k in range(n + 1))


def inversions(order):
    """How many of its brackets are inverted; None if no ITG reaches this permutation."""
    if len(order) < 2:
        return 0
    for k in range(1, len(order)):
        left, right = order[:k], order[k:]
        if max(left) < min(right) or min(left) > max(right):
            inner = inversions(left), inversions(right)
            return None if None in inner else sum(inner) + (left[0] > right[0])
    return None


def test_permutations_of_1_to_16_words_are_the_large_schroeder_numbers():
    model = ITG.load(translation=[("a", "b")], semiring="count")
    counts = [model.run((["a"] * n, ["b"] * n)).value for n in range(1, 17)]
    assert counts == [schroeder(n) for n in range(16)]
    assert [*counts[:6], counts[-1]] == [1, 2, 6, 22, 90, 394, 3_937_603_038]


def test_of_four_words_only_the_two_inside_out_orders_are_rejected():
    model = ITG.load(translation=[(w, w) for w in "1234"], semiring="count")
    orders = map(" ".join, itertools.permutations("1234"))
    counts = {order: model.run(f"1 2 3 4 ||| {order}").value for order in orders}
    assert {order: n for order, n in counts.items() if n != 1} == {"2 4 1 3": 0, "3 1 4 2": 0}


def alignments(source, target, links, deletions, insertions, straight, inverted):
    for size in range(min(len(source), len(target)) + 1):
        for chosen, order in itertools.product(
            itertools.combinations(range(len(source)), size),
            itertools.permutations(range(len(target)), size),
        ):
            if (flips := inversions(order)) is None:
                continue
            pairs = list(zip(chosen, order, strict=True))
            factors = [links.get((source[i], target[k]), 0) for i, k in pairs]
            factors += [deletions.get(w, 0) for i, w in enumerate(source) if i not in chosen]
            factors += [insertions.get(w, 0) for k, w in enumerate(target) if k not in order]
            if all(factors):
                brackets = inverted**flips * straight ** (max(size - 1, 0) - flips)
                yield (
                    frozenset(f"{i}-{k}" for i, k in pairs),
                    math.log(math.prod(factors) * brackets),
                )


@pytest.mark.parametrize("seed", range(6))
def test_each_alignment_with_insertions_and_deletions_has_one_derivation(seed):
    rng = Random(seed)
    links = {pair: rng.random() for pair in rng.sample(list(itertools.product("abc", "xyz")), 7)}
    deletions = {w: rng.random() for w in rng.sample("abc", 2)}
    insertions = {w: rng.random() for w in rng.sample("xyz", 2)}
    brackets = {"straight": rng.random(), "inverted": rng.random()}
    model = ITG.load(
        translation=[(*pair, p) for pair, p in links.items()],
        deletion=deletions.items(),
        insertion=insertions.items(),
        **brackets,
    )
    for n, m in itertools.product(range(6), repeat=2):
        pair = rng.choices("abc", k=n), rng.choices("xyz", k=m)
        expected = dict(alignments(*pair, links, deletions, insertions, **brackets))
        assert model.run(pair, semiring="count").value == len(expected)
        assert model.run(pair, semiring="inside").value == approx(plain.log_sum(expected.values()))
        listed = model.run(pair, k_best=len(expected) + 1).derivations
        assert {frozenset(d.output.split()): d.score for d in listed} == approx(expected)


@pytest.mark.parametrize("order", range(6))
def test_translation_tries_each_reachable_order_once(order, tmp_path):
    rng = Random(order)
    targets = {
        word: [
            (tuple(rng.choices(plain.TARGET_WORDS, k=k)), rng.uniform(-2, 0))
            for k in rng.sample(range(4), 2)
        ]
        for word in "abc"
    }
    lm, weights = plain.BackoffModel(rng, order) if order else None, plain.random_weights(rng)
    model = TRANSLATE.load(
        translation=[(word, e, {"F": x}) for word in targets for e, x in targets[word]],
        lm=lm and lm.write(tmp_path / "lm"),
        weights=weights,
        pop_limit=0,
    )
    for length in range(1, 5):
        words = rng.choices("abcd", k=length)
        found = [
            (
                [word for i in permutation for word in chosen[i][0]],
                {"F": sum(x for _, x in chosen), "Inverted": n, "PassThrough": words.count("d")},
            )
            for chosen in itertools.product(*(targets.get(w, [((w,), 0)]) for w in words))
            for permutation in itertools.permutations(range(length))
            if (n := inversions(permutation)) is not None
        ]
        check_everything(model, words, plain.finish(found, weights, lm))
