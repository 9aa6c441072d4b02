import random
import re
from collections import Counter, defaultdict
from contextlib import redirect_stdout
from io import StringIO
from itertools import product
from math import log, prod

import numpy as np
import pytest

import dedux
from dedux.training.extraction.index import SentencePair
from examples.bitext import GERMAN_SAMPLE
from examples.induced_categories.__main__ import experiment
from examples.induced_categories.blocks import Blocks, cut
from examples.induced_categories.labels import BIPARSE
from examples.induced_categories.system import TRANSLATE

RANDOM = np.random.default_rng(0)
ROOT, JOIN = RANDOM.random(2), RANDOM.random((2, 2, 2, 2))
EMIT = {(label, pair): RANDOM.random() for label in (0, 1) for pair in "pqrs"}
FACTS = {"root": np.log(ROOT), "join": np.log(JOIN), "emit": [(*x, p) for x, p in EMIT.items()]}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with redirect_stdout(StringIO()) as printed:
        outputs = experiment(GERMAN_SAMPLE, tmp_path_factory.mktemp("work"))
    return outputs, printed.getvalue()


def derivations(leaves, i, k):
    """Each labelled tree over a span: its label, weight, output, unlabelled steps and emissions."""
    for label, (target, pair, share) in product((0, 1), leaves.get((i, k), [])):
        yield label, EMIT[label, pair] * share, target, [(i, k, target)], [(label, pair)]
    for j in range(i + 1, k):
        for x, y in product(derivations(leaves, i, j), derivations(leaves, j, k)):
            for label, turn in product((0, 1), repeat=2):
                weight = JOIN[label, turn, x[0], y[0]] * x[1] * y[1]
                output = y[2] + x[2] if turn else x[2] + y[2]
                yield label, weight, output, [(i, k, (j, turn)), *x[3], *y[3]], x[4] + y[4]


@pytest.mark.parametrize("ranks", [[0, 1, 2, 3], [2, 1, 0, 3], [3, 0, 2, 1], [1, 0]])
def test_biparsing_against_brute_force(ranks):
    pairs = "pqps"[: len(ranks)]
    leaves = {(n, n + 1): [((rank,), pairs[n], 1)] for n, rank in enumerate(ranks)}
    total, uses = 0, Counter()
    for label, weight, output, _, emitted in derivations(leaves, 0, len(ranks)):
        if list(output) == sorted(ranks):
            total += ROOT[label] * weight
            for fact in emitted:
                uses[fact] += ROOT[label] * weight
    given = {"sentence": list(pairs), "block": np.array(Blocks([], ranks).runs())}
    counts = dedux.expected_counts(dedux.load(BIPARSE, **FACTS), [given], ["emit"])
    assert counts.log_likelihood == pytest.approx(log(total))
    assert counts.counts["emit"] == pytest.approx([uses[fact] / total for fact in EMIT])


def test_translating_against_brute_force():
    phrases = [
        (("a",), ("w",), "p", 1.0),
        (("a",), ("x", "x"), "q", 0.5),
        (("b",), ("y",), "q", 0.5),
        (("a", "b"), ("z",), "r", 1.0),
    ]
    words = ("a", "b", "new")
    leaves = {
        (i, k): [rest for source, *rest in phrases if source == words[i:k]]
        for i, k in product(range(4), repeat=2)
    } | {(2, 3): [(("new",), "s", 1e-6)]}
    steps, spans, trees = defaultdict(float), defaultdict(float), {}
    for label, weight, output, taken, _ in derivations(leaves, 0, 3):
        trees[tuple(taken)] = " ".join(output)
        for step in taken:
            steps[step] += ROOT[label] * weight
            spans[step[:2]] += ROOT[label] * weight
    expected = sorted(
        (output, log(prod(steps[x] / spans[x[:2]] for x in tree))) for tree, output in trees.items()
    )
    model = dedux.load(
        TRANSLATE, phrase=phrases, rare="s", weights={"Leaf": 1, "Split": 1}, **FACTS
    )
    found = sorted((d.output, d.score) for d in model.run(words, k_best=100).derivations)
    assert [x for x, _ in found] == [x for x, _ in expected] and len(found) == 18
    assert [x for _, x in found] == pytest.approx([x for _, x in expected])


def test_links_that_no_itg_allows_make_one_leaf():
    links = [(0, 1), (1, 3), (2, 0), (3, 2), (5, 5), (6, 4)]
    assert cut(SentencePair(list("abcdefgh"), list("ABCDEF"), links)) == Blocks(
        [(tuple("abcd"), tuple("ABCD")), (("e", "f"), ("F",)), (("g", "h"), ("E",))], [0, 2, 1]
    )


def test_the_leaves_of_any_links_make_up_the_pair_and_have_a_parse():
    rng, model = random.Random(0), dedux.load(BIPARSE, **FACTS)
    for _ in range(50):
        links = [(rng.randrange(7), rng.randrange(6)) for _ in range(rng.randrange(7))]
        blocks = cut(SentencePair(list("abcdefg"), list("ABCDEF"), links))
        in_target = sorted(zip(blocks.ranks, blocks.leaves, strict=True))
        assert "".join(word for source, _ in blocks.leaves for word in source) == "abcdefg"
        assert "".join(word for _, (_, target) in in_target for word in target) == "ABCDEF"
        given = {"sentence": ["p"] * len(blocks.leaves), "block": blocks.runs()}
        assert model.chart(given).value is not None


def test_labels_keep_a_verb_that_one_label_loses(run):
    outputs, _ = run
    german = (GERMAN_SAMPLE / "test.de").read_text(encoding="utf-8").splitlines()
    line = german.index("der hund muss den schweren hut sehen .")
    assert outputs["labels-8"][line] == "the dog must see the heavy hat ."
    assert "see" not in outputs["labels-1"][line].split()


def test_the_experiment(run):
    perplexities = list(map(float, re.findall(r"perplexity ([\d.]+)", run[1])))
    assert len(perplexities) == 4 and perplexities == sorted(perplexities, reverse=True)
    one, eight = map(float, re.findall(r"(?m)^labels-\d +([\d.]+) ±", run[1]))
    assert eight > one > 90
