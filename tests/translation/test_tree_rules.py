"""`tree_to_string` against the enumeration of every tree of a forest and every cut of each."""

import json
import math
import random
from collections import Counter
from itertools import product
from math import prod

import pytest
from plain_translation import BackoffModel, fill, finish, random_weights, write_lines
from pytest import approx
from ranking_checks import check_everything

import dedux
from dedux.formats.parses import Parses

GRAMMARS = dedux.locations.GRAMMARS


def random_forest(rng):
    """Unlabelled nodes stand anywhere among the children, and may be empty."""
    parses = Parses()
    for node in range(6):
        symbols = ["a", "b", *range(node), *range(max(node - 2, 0), node)]
        label = rng.choice(["A", "B", None] if node < 5 else ["A"])
        ways = [
            (tuple(rng.choices(symbols, k=rng.randint(bool(label), 3))), rng.choice([0, -0.5, 1]))
            for _ in range(rng.randint(1, 2))
        ]
        parses.add_node(label, ways)
    return parses


def count_trees(parses, node):
    ways = [children for head, children, _ in parses.edges if head == node]
    return sum(prod(count_trees(parses, child) for child in way) for way in ways) or 1


def trees_of(parses, node):
    """Each run of siblings that the node stands for, with its score."""
    if isinstance(node, str):
        return [((node,), 0)]
    found, label = [], parses.labels[node]
    for _, children, score in (edge for edge in parses.edges if edge.head == node):
        for parts in product(*(trees_of(parses, child) for child in children)):
            run = sum((run for run, _ in parts), ())
            found.append((((label, *run),) if label else run, score + sum(x for _, x in parts)))
    return found


def random_fragment(rng, tree, is_top=True):
    if isinstance(tree, str):
        return tree
    if not is_top and rng.random() < 0.5:
        return f"[{tree[0]}]"
    return (tree[0], *(random_fragment(rng, child, False) for child in tree[1:]))


def subtrees(tree):
    return [] if isinstance(tree, str) else [tree, *(x for c in tree[1:] for x in subtrees(c))]


def text(tree):
    return tree if isinstance(tree, str) else f"({' '.join(map(text, tree))})"


def match(fragment, tree):
    """The subtrees under the gaps, or None."""
    if isinstance(fragment, str):
        is_gap = not isinstance(tree, str) and fragment == f"[{tree[0]}]"
        return [tree] if is_gap else [] if fragment == tree else None
    if isinstance(tree, str) or len(fragment) != len(tree):
        return None
    parts = list(map(match, fragment, tree, strict=False))
    return None if None in parts else [x for part in parts for x in part]


def copying_rule(tree):
    gaps = iter(range(1, len(tree)))
    target = [x if isinstance(x, str) else next(gaps) for x in tree[1:]]
    kinds = {frozenset(): "Empty", frozenset([str]): "Lexical", frozenset([int]): "Abstract"}
    kind = kinds.get(frozenset(map(type, target)), "Mix")
    features = {"PassThrough": 1, f"PassThrough_{kind}": 1, f"PassThrough:{tree[0]}": 1}
    return (
        (tree[0], *(x if isinstance(x, str) else f"[{x[0]}]" for x in tree[1:])),
        target,
        features,
    )


def translations(tree, rules, pass_through):
    for fragment, target, own in [*rules, *[copying_rule(tree)] * pass_through]:
        if (gaps := match(fragment, tree)) is not None:
            for parts in product(*(translations(gap, rules, pass_through) for gap in gaps)):
                features = Counter(own)
                for _, more in parts:
                    features.update(more)
                yield fill(target, [words for words, _ in parts]), features


def random_case(rng):
    while True:
        parses = random_forest(rng)
        if not 2 <= count_trees(parses, 5) <= 12:
            continue
        trees = [(run[0], score) for run, score in trees_of(parses, 5)]
        if all(3 <= len(subtrees(tree)) <= 5 for tree, _ in trees):
            break
    rules = []
    for part in rng.choices([x for tree, _ in trees for x in subtrees(tree)], k=9):
        fragment = random_fragment(rng, part)
        target = [
            *range(1, text(fragment).count("[") + 1),
            *rng.choices("pqrs", k=rng.randint(0, 2)),
        ]
        rng.shuffle(target)
        rules.append((fragment, target, {rng.choice("FGH"): round(rng.uniform(-2, 1), 3)}))
    return parses, trees, rules


@pytest.mark.parametrize("seed", range(16))
def test_every_derivation_is_found_once(seed, tmp_path):
    rng, pass_through = random.Random(seed), int(seed % 4 > 0)
    parses, trees, rules = random_case(rng)
    lines = (
        f"{text(fragment)} ||| {' '.join(x if isinstance(x, str) else f'[{x}]' for x in target)}"
        f" ||| {' '.join(f'{name}={x}' for name, x in features.items())}"
        for fragment, target, features in rules
    )
    lm, weights = BackoffModel(rng, 3), random_weights(rng) | {"ParseScore": 0.7}
    model = dedux.load(
        "tree_to_string",
        grammar=write_lines(tmp_path / "rules", lines),
        lm=lm.write(tmp_path / "lm"),
        weights=weights,
        pass_through=pass_through,
        pop_limit=0,
    )
    found = [
        (words, {**features, "ParseScore": score})
        for tree, score in trees
        for words, features in translations(tree, rules, pass_through)
    ]
    check_everything(model, json.dumps(parses.to_json()), finish(found, weights, lm))
    alone = translations(trees[0][0], rules, pass_through)
    assert model.run(text(trees[0][0]), semiring="count").value == len(list(alone))


@pytest.mark.parametrize("spec", ["cky", "earley"])
def test_a_parsers_forest_holds_its_trees(spec):
    """The grammar has long rules, which `cky` binarises, and an empty one."""
    parser = dedux.load(spec, grammar=GRAMMARS / "english/grammar.pcfg")
    forest = parser.chart("I saw stars and planets with the telescope").forest
    parses = forest.parses()
    found = {text(run[0]): score for run, score in trees_of(parses, len(parses.labels) - 1)}
    assert len(found) == forest.count() > 2
    assert found == approx({d.output: d.score for d in forest.best(100)})


def test_a_cycle_is_cut_and_the_best_tree_stays():
    rules = {"lexical": [("A", "a", 0.1), ("B", "a", 0.8)], "binary": []}
    rules["unary"] = [("A", "B", 0.5), ("B", "A", 0.5), ("ROOT", "A", 1)]
    parses = dedux.load("cky", **rules).chart("a").forest.parses()
    found = {text(run[0]): math.exp(x) for run, x in trees_of(parses, len(parses.labels) - 1)}
    assert found == approx({"(ROOT (A (B a)))": 0.4, "(ROOT (A a))": 0.1})


def test_a_forest_pipes_from_the_parser(command, tmp_path):
    rules = write_lines(tmp_path / "rules", ["(S (NP her) (VP duck)) ||| la baisser ||| Good=1"])
    weights = write_lines(tmp_path / "weights", ["Good 3", "ParseScore 1"])
    parsing = ["run", "cky", "--facts", GRAMMARS / "duck"]
    outputs = [
        command("run", "tree_to_string", "--grammar", rules, "--weights", weights, stdin=parsed)
        for flags in ([], ["--show-parses"])
        for parsed in [command(*parsing, *flags, stdin="I saw her duck\nduck I\n").stdout]
    ]
    assert [x.stdout for x in outputs] == ["I saw her duck\n\n", "I saw la baisser\n\n"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("the cat", r"expected \( to begin a tree, but found 'the'"),
        ("(S (N a)", r"expected 1 more \).*one tree a line"),
        ('{"root": [[1]]}', "as --show-parses prints"),
        ('{"labels": ["A"], "edges": [[0, [0]]]}', "earlier nodes"),
        ('{"labels": ["A"], "edges": [[0, ["a"], NaN]]}', "expected an edge"),
        ('{"labels": [null], "edges": [[0, ["a", "b"]]]}', "to be one tree"),
    ],
)
def test_a_bad_input_is_refused(given, message, tmp_path):
    model = dedux.load("tree_to_string", grammar=write_lines(tmp_path / "rules", ["(A a) ||| p"]))
    with pytest.raises(dedux.InputError, match=message):
        model.run(given)
    assert [model.run(x).output for x in ("(())", "", "( (A a) )")] == [None, None, "p"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("[X] ||| a ||| p", "a rule such as"),
        ("(A (B a) ||| p", r"1 more \)"),
        ("(A a) b ||| p", "after the tree fragment, but found 'b'"),
        ("(A ((B a))) ||| p", "a label after each"),
        ("(A [B] (C [D])) ||| [1]", "2 gaps"),
    ],
)
def test_a_bad_rule_is_refused(rule, message, tmp_path):
    rules = write_lines(tmp_path / "rules", ["# comment", "(, ,) ||| ,", rule])
    with pytest.raises(dedux.ModelError, match=f"rules:3: expected .*{message}"):
        dedux.load("tree_to_string", grammar=rules)
