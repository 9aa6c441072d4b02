"""The derivations are enumerated with their meanings, which tell which of them are spurious."""

from itertools import product

from enumerated import check

import dedux
from dedux import Term


def fwd(x, y):
    return Term("fwd", (x, y))


def back(x, y):
    return Term("back", (x, y))


LEXICON = [
    ("n", "S", 0.9),
    ("f", fwd("S", "S"), 0.8),
    ("b", back("S", "S"), 0.7),
    ("x", fwd(back("S", "S"), "S"), 0.6),
    ("x", fwd("S", fwd("S", "S")), 0.5),
]


def constant(category, name):
    """A function of the category's type that writes down what it is applied to."""
    if isinstance(category, str):
        return name
    result, argument = category.args
    return lambda x: constant(result, f"{name}({x if argument == 'S' else x(f'v{name}')})")


def combine(x, f, y, g):
    for rule, slash, functor, outer, other, inner in (
        (">", "fwd", x, f, y, g),
        ("<", "back", y, g, x, f),
    ):
        if isinstance(functor, Term) and functor.functor == slash:
            result, argument = functor.args
            if argument == other:
                yield rule, result, outer(inner)
            if isinstance(other, Term) and (other.functor, other.args[0]) == (slash, argument):
                category = Term(slash, (result, other.args[1]))
                yield f"{rule}B", category, lambda z, outer=outer, inner=inner: outer(inner(z))


def derive(words, start=0):
    if len(words) == 1:
        return [(x, constant(x, f"{w}{start}"), w, p) for w, x, p in LEXICON if w == words[0]]
    return [
        (category, meaning, f"({rule} {left} {right})", p * q)
        for cut in range(1, len(words))
        for x, f, left, p in derive(words[:cut], start)
        for y, g, right, q in derive(words[cut:], start + cut)
        for rule, category, meaning in combine(x, f, y, g)
    ]


def test_all_derivations_or_one_for_each_reading():
    spec, spurious = dedux.Spec("ccg"), 0
    every, normal = spec.load(lexicon=LEXICON, normal_form=0), spec.load(lexicon=LEXICON)
    for words in (words for n in range(1, 6) for words in product("nfbx", repeat=n)):
        found = [rest for category, *rest in derive(words) if category == "S"]
        if found:
            check(every, words, [(tree, weight) for _, tree, weight in found])
        readings = {tree: meaning for meaning, tree, _ in found}
        kept = normal.run(words, k_best=1000).derivations
        assert sorted(readings[d.output] for d in kept) == sorted(set(readings.values()))
        spurious += len(found) - len(kept)
    assert spurious > 50
