import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations_with_replacement, pairwise, product
from math import log

import pytest

import dedux
from dedux.training.extraction import build_index
from examples.bitext import GERMAN_SAMPLE
from examples.paraphrase.__main__ import experiment
from examples.paraphrase.paraphraser import PIVOT, both_numberings, repeated_rules, write_rules

DOUBT = 1.5
RULES = [
    (("mann",), ("man",), 5),
    (("mann",), ("guy",), 2),
    (("kerl",), ("guy",), 3),
    (("kerl",), ("man",), 1),
    (("kerl",), ("old", "chap"), 2),
    ((1, "des", 2), (1, "of", 2), 4),
    ((1, "des", 2), (2, "'s", 1), 2),
    ((1, "s", 2), (2, "of", 1), 1),
    ((1, "s", 2), (1, "'s", 2), 6),
    ((1, "s", 2), (1, 2, "too"), 2),
    (("hut", 1), ("hat", 1), 2),
    (("hut", 1), (1, "cap"), 3),
]


def pivoted():
    """p(B | A) and p(A | B), with the gaps renamed in the order in which A has them."""

    def renamed(side, like):
        order = [x for x in like if isinstance(x, int)]
        return tuple(order.index(x) + 1 if isinstance(x, int) else x for x in side)

    foreign, english, joint = Counter(), defaultdict(lambda: DOUBT), defaultdict(float)
    for f, e, count in RULES:
        foreign[f] += count
        english[renamed(e, e)] += count
    for (f, a, m), (g, b, n) in product(RULES, repeat=2):
        if f == g and a != b:
            joint[renamed(a, a), renamed(b, a)] += m * n / foreign[f]
    return [(a, b, x / english[a], x / english[renamed(b, b)]) for (a, b), x in joint.items()]


@cache
def rewrites(words):
    """By one rule, or by copying."""
    found = [(words, 0.0)] * (len(words) == 1)
    for a, b, forward, backward in pivoted():
        for cuts in combinations_with_replacement(range(len(words) + 1), len(a) - 1):
            parts = [words[i:j] for i, j in pairwise([0, *cuts, len(words)])]
            pairs = list(zip(a, parts, strict=True))
            if all(0 < len(p) <= 3 if isinstance(x, int) else p == (x,) for x, p in pairs):
                for gaps in product(*(runs(p) for x, p in pairs if isinstance(x, int))):
                    output = sum((gaps[x - 1][0] if isinstance(x, int) else (x,) for x in b), ())
                    score = log(forward) + 0.5 * log(backward) + sum(x for _, x in gaps)
                    found.append((output, score))
    return found


@cache
def runs(words):
    if not words:
        return [((), 0.0)]
    return [
        (first + rest, x + y)
        for cut in range(1, len(words) + 1)
        for (first, x), (rest, y) in product(rewrites(words[:cut]), runs(words[cut:]))
    ]


@pytest.fixture(scope="module")
def paraphraser():
    pairs = [row for rule in RULES for row in both_numberings(*rule)]
    return dedux.load(
        PIVOT, pair=pairs, doubt=DOUBT, weights={"Forward": 1, "Backward": 0.5}, pop_limit=0
    )


@pytest.mark.parametrize("sentence", ["hat of man", "old chap 's hat of guy", "a b c d of man"])
def test_the_spec_against_brute_force(paraphraser, sentence):
    expected = sorted((" ".join(x), score) for x, score in runs(tuple(sentence.split())))
    found = sorted((d.output, d.score) for d in paraphraser.run(sentence, k_best=9999).derivations)
    assert len(expected) > 10
    assert [x for x, _ in found] == [x for x, _ in expected]
    assert [x for _, x in found] == pytest.approx([x for _, x in expected])


def test_rules_are_counted_and_read_back_whatever_their_words(tmp_path):
    german, english = ["[x] a", "[x] a", "[x] b"], ["||| c", "||| c", "||| d"]
    build_index(german, english, ["0-0 1-1"] * 3, tmp_path / "index")
    write_rules(tmp_path / "index", tmp_path / "rules")
    assert set(repeated_rules(tmp_path / "rules")) == {
        (("[x]",), ("|||",), 3),
        (("[x]", 1), ("|||", 1), 3),
        (("[x]", "a"), ("|||", "c"), 2),
        ((1, "a"), (1, "c"), 2),
        (("a",), ("c",), 2),
    }


def test_a_paraphrase_stops_tuning_from_punishing_a_good_translation(paraphraser, tmp_path):
    """The dev set's translator wrote `guy`, so one reference teaches that rare rules are best."""
    (tmp_path / "grammar").write_text(
        "[X] ||| mann ||| man ||| Frequent=1\n[X] ||| mann ||| guy ||| Frequent=0\n"
        "[X] ||| hund ||| dog ||| Frequent=1\n[X] ||| hund ||| and ||| Frequent=0\n"
    )
    dev = ["ein mann ist hier", "der mann ist da", "ein hund ist hier"]
    human = ["ein guy ist hier", "der guy ist da", "ein dog ist hier"]
    paraphraser.update(weights={"Forward": 1, "Rewrite": 5})
    paraphrases = [paraphraser.run(sentence).output for sentence in human]
    paraphraser.update(weights={"Forward": 1, "Backward": 0.5})
    assert paraphrases[0] == "ein man ist hier"
    outputs = []
    for references in ([human], [human, paraphrases]):
        weights = {"Frequent": 0.01, "PassThrough": -9}
        model = dedux.load("hiero", grammar=tmp_path / "grammar", weights=weights)
        dedux.tune(model, dev, references, fix=["PassThrough"], method="mert")
        outputs.append(model.run("hund").output)
    assert outputs == ["and", "dog"]


def test_the_experiment(tmp_path, capsys):
    paraphrases = experiment(GERMAN_SAMPLE, tmp_path)
    printed = capsys.readouterr().out
    human = (GERMAN_SAMPLE / "dev.en").read_text(encoding="utf-8").splitlines()
    assert len(paraphrases) == len(human) and all(paraphrases) and paraphrases != human
    assert re.findall(r"tuned on (\d+) sentences", printed) == ["40", "20"]
    scores = re.findall(r"(?m)^(?:one-reference|with-paraphrase) +([\d.]+) ±", printed)
    assert len(scores) == 4 and min(map(float, scores)) > 80
