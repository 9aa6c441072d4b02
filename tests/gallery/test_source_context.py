import random
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from itertools import permutations, product
from math import log, sqrt

import numpy as np
import pytest

pytest.importorskip("sklearn", reason="needs the `gallery` extra")

import dedux
from dedux.training.extraction import Extractor, build_index
from examples.source_context import senses, similarity
from examples.source_context.__main__ import HERE, SAMPLE, experiment

BITEXT = [
    ("the mouth of the cave", "la entrada de la cueva"),
    ("the mouth of a cave", "la entrada de una cueva"),
    ("the mouth of the lion", "la boca de el león"),
    ("his mouth and his hand", "su boca y su mano"),
    ("his mouth is open wide", "su boca está abierta mucho"),
]
SOURCES = [source.split() for source, _ in BITEXT]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("context") / "index"
    build_index(*zip(*BITEXT, strict=True), ["0-0 1-1 2-2 3-3 4-4"] * len(BITEXT), path)
    return path


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with redirect_stdout(StringIO()) as printed:
        outputs = experiment(SAMPLE, tmp_path_factory.mktemp("work"))
    return outputs, printed.getvalue()


def segmentations(start, end):
    if start == end:
        yield []
    for cut in range(start + 1, end + 1):
        yield from ([(start, cut), *rest] for rest in segmentations(cut, end))


@pytest.mark.parametrize("reorders", [False, True])
def test_the_spec_against_brute_force(index, reorders):
    words, rng = ["mouth", "of", "the", "mouth"], random.Random(0)
    extractor = Extractor(index, "phrase")
    options = {}
    for rule, (i, j) in product(extractor.rules(words), product(range(5), repeat=2)):
        if tuple(words[i:j]) == rule.source:
            sense = rng.choice([0, rng.random(), -rng.random()])
            options.setdefault((i, j), []).append((rule.target, rule.features["CountEF"], sense))
    expected = []
    for spans in segmentations(0, len(words)):
        for order in permutations(spans):
            jumps = sum(abs(b[0] - a[1]) for a, b in zip([(0, 0), *order], order, strict=False))
            for chosen in product(*(options.get(span, []) for span in order)):
                score = sum(count + 2 * sense for _, count, sense in chosen) - 0.3 * jumps
                expected.append((" ".join(w for x in chosen for w in x[0]), round(score, 6)))
    model = dedux.load(
        HERE / "context.dx",
        grammar=extractor,
        reordering=extractor if reorders else None,
        weights={"CountEF": 1, "Sense": 2, "Distortion": 0.3},
        pop_limit=0,
    )
    facts = [(*span, x[0], {"Sense": x[2]}) for span in options for x in options[span] if x[2]]
    found = model.run({"sentence": words, "sense": facts}, k_best=10_000).derivations
    assert len(expected) > 100
    assert sorted(d.output for d in found) == sorted(output for output, _ in expected)
    assert [d.score for d in found] == pytest.approx(sorted(x for _, x in expected)[::-1], abs=1e-5)


def tf_idf(words):
    """As scikit-learn's manual defines it, with sublinear counts."""
    spread = Counter(word for sentence in SOURCES for word in set(sentence))
    weights = {
        word: (1 + log(count)) * (1 + log((1 + len(SOURCES)) / (1 + spread[word])))
        for word, count in Counter(words).items()
        if word in spread
    }
    norm = sqrt(sum(x * x for x in weights.values()))
    return np.array([weights.get(word, 0) / norm for word in sorted(spread)])


def test_similarities_are_those_of_the_sentences_that_a_rule_came_from(index):
    sentences, words = similarity.Sentences(SOURCES), ["a", "dark", "cave", "mouth"]
    features = similarity.similarity_features("TfIdf", sentences.tf_idf)
    rules = Extractor(index, "phrase", user_features=features).rules(words)
    (entrada,) = (rule.features for rule in rules if rule.target == ("entrada",))
    cosines = [tf_idf(words) @ tf_idf(SOURCES[line]) for line in (0, 1)]
    assert entrada["TfIdfBest"] == pytest.approx(max(cosines))
    assert entrada["TfIdfMean"] == pytest.approx(sum(cosines) / 2)


def test_latent_similarity_needs_no_shared_word():
    caves, lions = ["cave rock", "rock dark", "dark cave"], ["lion roar", "roar mane", "mane lion"]
    sentences = similarity.Sentences([x.split() for x in [*caves * 2, *lions, "ox cart"]])
    assert sentences.tf_idf(["cave"])[1] == 0
    assert sentences.latent(["cave"])[[1, 6]] == pytest.approx([1, 0], abs=1e-3)


def test_the_classifier_is_ridge_regression_and_judges_each_place_apart(index):
    extractor = Extractor(index, "phrase", keep_occurrences=True)
    judge = senses.Senses(extractor, list(extractor.index), similarity.Sentences(SOURCES))
    words = ["his", "mouth", "and", "the", "mouth", "of", "a", "cave"]
    judged = {
        x.start: x for x in judge.judge(" ".join(words)) if words[x.start : x.end] == ["mouth"]
    }
    assert [x.classifier.targets[x.probabilities.argmax()] for x in judged.values()] == [
        ("boca",),
        ("entrada",),
    ]

    def clues(sentence, at):
        a, b, _, c, d = ["", "", *sentence, "", ""][at : at + 5]
        return {("left", b), ("right", c), ("lefts", a, b), ("rights", c, d), ("both", b, c)}

    known = sorted(set().union(*(clues(x, 1) for x in SOURCES)))

    def vector(sentence, at):
        bag = sqrt(senses.SENTENCE_WEIGHT) * tf_idf(sentence)
        return np.r_[[clue in clues(sentence, at) for clue in known], bag]

    x, y = np.array([vector(s, 1) for s in SOURCES]), np.array([1, 1, 0, 0, 0]) - 0.4
    weights = np.linalg.solve(x.T @ x + senses.PENALTY * np.eye(x.shape[1]), x.T @ y)
    assert judged[4].probabilities[1] == pytest.approx(0.4 + vector(words, 4) @ weights)


def test_a_distant_word_chooses_the_sense_of_mouth(run):
    outputs, _ = run
    references = (SAMPLE / "test.es").read_text(encoding="utf-8").splitlines()
    caves = [n for n, line in enumerate(references) if "la entrada" in line]
    assert caves
    assert [outputs["senses"][n] for n in caves] == [references[n] for n in caves]
    assert any("la boca" in outputs["baseline"][n] for n in caves)


def test_the_experiment(run):
    lines = run[1].splitlines()
    table = {line.split()[0]: line for line in lines if "±" in line}
    assert list(table) == ["baseline", "tf-idf", "latent", "senses", "all"]
    assert table["senses"].split()[1] == "100.00" and ")*" in table["senses"]
    assert lines[0].startswith("of ") and "ambiguous spans" in lines[0]
