"""The four parsers of context-free grammars, against the trees themselves."""

import math
from functools import cache
from itertools import product
from random import Random

import pytest
from enumerated import check

import dedux
from dedux.formats.cfg import Grammar, Word
from dedux.locations import GRAMMARS

SPECS = {name: dedux.Spec(name) for name in ["earley", "left_corner", "cky", "astar_cky"]}
EXHAUSTIVE = ["earley", "left_corner", "cky"]
ENGLISH = GRAMMARS / "english/grammar.pcfg"
A, B = Word("a"), Word("b")


def random_grammar(rng):
    """A rule with no word uses only later labels, so a sentence has finitely many trees."""
    labels = ["S", "T", "a"]
    grammar = Grammar("S", {("a", ()): 0.5, ("a", (B,)): 0.25})
    for _ in range(9):
        parent = rng.randrange(3)
        right = rng.choices([*labels, A, B], k=rng.randint(0, 4))
        if not {A, B} & set(right):
            right = [x for x in right if labels.index(x) > parent]
        grammar.rules[labels[parent], tuple(right)] = rng.uniform(0.1, 1)
    return grammar


def all_trees(grammar, sentence):
    @cache
    def trees(symbol, words):
        if isinstance(symbol, Word):
            return [(symbol.text, 1)] * (words == (symbol.text,))
        return [
            (f"({' '.join([symbol, *children])})", weight * below)
            for (parent, right), weight in grammar.rules.items()
            if parent == symbol
            for children, below in rows(right, words)
        ]

    def rows(symbols, words):
        if not symbols:
            return [([], 1)] * (not words)
        reserved = sum(isinstance(x, Word) for x in symbols[1:])
        return [
            ([first, *rest], x * y)
            for cut in range(len(words) + 1 - reserved)
            for first, x in trees(symbols[0], words[:cut])
            for rest, y in rows(symbols[1:], words[cut:])
        ]

    return trees(grammar.start, sentence)


@pytest.mark.parametrize("name", SPECS)
def test_random_grammars(name):
    checked = 0
    for seed in range(15):
        grammar = random_grammar(Random(seed))
        model = SPECS[name].load(grammar=grammar)
        for words in (words for n in range(4) for words in product("ab", repeat=n)):
            trees = all_trees(grammar, words)
            if name != "astar_cky":
                checked += check(model, words, trees)
            elif trees:
                best = model.run(words, check_estimates=True)
                assert math.exp(best.value) == pytest.approx(max(x for _, x in trees))
                assert math.exp(best.value) == pytest.approx(dict(trees)[best.output])
                checked += len(trees)
    assert checked > 500


@pytest.mark.parametrize("name", EXHAUSTIVE)
def test_cycles_through_unary_and_empty_rules(name):
    rules = {("S", ("S", "S")): 0.25, ("S", ("S",)): 0.125, ("S", ()): 0.25, ("S", (A,)): 0.375}
    model = SPECS[name].load(grammar=Grammar("S", rules))
    empty = (0.875 - math.sqrt(0.875**2 - 0.25)) / 0.5  # e = e²/4 + e/8 + 1/4
    assert model.run("", semiring="inside").value == pytest.approx(math.log(empty))
    one = 0.375 / (0.875 - empty / 2)
    assert model.run("a", semiring="inside").value == pytest.approx(math.log(one))
    assert model.run("a").output == "(S a)"


@pytest.mark.parametrize("name", EXHAUSTIVE)
def test_a_flag_overrides_the_start_symbol(name):
    assert SPECS[name].load(grammar=ENGLISH).run("I").output is None
    assert SPECS[name].load(grammar=ENGLISH, start="NP").run("I").output == "(NP I)"


def test_cky_needs_a_grammar_or_facts():
    with pytest.raises(dedux.OptionError, match=r"give --lexical FILE.*or give --grammar FILE"):
        SPECS["cky"].load()
    with pytest.raises(dedux.OptionError, match="give --binary FILE"):
        SPECS["cky"].load(lexical=[])


def test_astar_builds_fewer_items():
    """Every span has many unlikely labels, which could only be of use in a worse parse."""
    rules = {("S", ("S", "S")): 0.9, ("S", (A,)): 0.01}
    for rare in map("R{}".format, range(20)):
        rules |= {(rare, (A,)): 1e-4, (rare, (rare, rare)): 0.5, ("S", (rare, rare)): 0.001}
    grammar, sentence = Grammar("S", rules), "a " * 8
    exhaustive = SPECS["cky"].load(grammar=grammar, without_passes="kernel").run(sentence)
    model = SPECS["astar_cky"].load(grammar=grammar)
    assert model.run(sentence, check_estimates=True).value == pytest.approx(exhaustive.value)
    assert model.run(sentence).items < exhaustive.items / 2


def prefixes(model, words):
    answers = model.run(words, semiring="inside", query="prefix(K)").answers
    return {answer.item.args[0]: math.exp(answer.value) for answer in answers}


def test_prefixes_of_a_finite_language_whose_weights_are_not_normalised():
    rules = {("S", ("T", B, "T")): 2, ("S", ("T", "T")): 3, ("T", ()): 0.5, ("T", (A,)): 0.7}
    grammar = Grammar("S", rules | {("T", (B, A)): 0.1})
    language = {
        words: sum(weight for _, weight in all_trees(grammar, words))
        for n in range(6)
        for words in product("ab", repeat=n)
    }
    model = SPECS["earley"].load(grammar=grammar)
    for words in product("ab", repeat=3):
        sums = {k: sum(x for s, x in language.items() if s[:k] == words[:k]) for k in range(4)}
        assert prefixes(model, words) == pytest.approx({k: x for k, x in sums.items() if x})


def test_a_prefix_either_ends_or_goes_on_under_left_recursion():
    model, words = SPECS["earley"].load(grammar=ENGLISH), ["I", "saw", "stars"]
    vocabulary = ["I", "and", "with", "the", "stars", "telescope", "planets", "saw"]
    goes_on = sum(prefixes(model, [*words, word]).get(4, 0) for word in vocabulary)
    ends = math.exp(model.run(words, semiring="inside").value)
    found = prefixes(model, words)
    assert (found[0], found[3]) == pytest.approx((1, ends + goes_on))
