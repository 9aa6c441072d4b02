import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from plain_extraction import hiero_counts, phrase_counts, random_bitext, word_probabilities

import dedux
from dedux.training.extraction import Extractor, build_index
from dedux.training.extraction.arrays import sort_suffixes

LINES = random_bitext(1, pairs=60)
WEIGHTS = {"EgivenFCoherent": -1, "MaxLexFgivenE": -0.3, "PassThrough": -9, "Glue": -0.1}


@pytest.fixture(scope="module")
def index():
    return build_index(*LINES)


def count_of(rule):
    return round(10 ** rule.features["CountEF"] - 1)


def all_rules(extractor, sentences):
    return {rule[:2]: rule for sentence in sentences for rule in extractor.rules(sentence)}


def lines_of(rules):
    return set(rules.text().splitlines())


@pytest.mark.parametrize(
    ("seed", "limits"), list(enumerate([(2, 5, 15), (2, 5, 6), (1, 3, 4), (3, 7, 8), (0, 4, 9)]))
)
def test_hiero_rules_are_those_of_the_definition(seed, limits):
    lines = random_bitext(seed)
    names = dict(zip(("max_gaps", "max_symbols", "max_span"), limits, strict=True))
    found = all_rules(Extractor(build_index(*lines), "cdec", samples=0, **names), lines[0])
    expected = hiero_counts(lines, *limits)
    assert len(expected) > 50
    assert {sides: count_of(rule) for sides, rule in found.items()} == expected


@pytest.mark.parametrize("loose", [True, False])
def test_phrases_have_their_relative_frequencies(index, loose):
    extractor = Extractor(index, "moses", max_symbols=4, max_span=4, loose=loose)
    found, expected = all_rules(extractor, LINES[0]), phrase_counts(LINES, 4, loose)
    assert found.keys() == expected.keys()
    totals = Counter(side for sides in expected.elements() for side in sides)
    for (source, target), rule in found.items():
        count = expected[source, target]
        assert 10 ** -rule.features["EgivenF"] == pytest.approx(count / totals[source])
        assert 10 ** -rule.features["FgivenE"] == pytest.approx(count / totals[target])


def test_lexical_features_follow_their_formulas(index):
    forward, backward = word_probabilities(LINES)
    extractor = Extractor(index, "cdec", features="MaxLexEgivenF,MaxLexFgivenE")
    for rule in all_rules(extractor, LINES[0][:8]).values():
        source, target = ([x for x in side if isinstance(x, str)] for side in rule[:2])
        ahead = math.prod(max(forward.get((f, e), 0) for f in [*source, None]) for e in target)
        back = math.prod(max(backward.get((f, e), 0) for e in [*target, None]) for f in source)
        assert [10**-x for x in rule.features.values()] == pytest.approx([ahead, back])


def test_a_sample_is_capped_and_spread_over_a_sorted_corpus():
    source = ["a x b"] * 700 + ["a y b"] * 300
    index = build_index(source, ["A X B"] * 700 + ["C Y D"] * 300, ["0-0 1-1 2-2"] * 1000)
    rules = all_rules(Extractor(index, "cdec", samples=50), ["a z b"])
    for source, target in [(("a",), ("A",)), (("a", 1, "b"), ("A", 1, "B"))]:
        assert rules[source, target].features["SampleCountF"] == pytest.approx(math.log10(51))
        assert abs(count_of(rules[source, target]) - 35) <= 2


def test_only_the_most_frequent_targets_are_kept(index):
    every, few = (Extractor(index, "cdec", max_targets=n).rules(LINES[0][0]) for n in (0, 2))
    counts = {}
    for rule in every:
        counts.setdefault(rule.source, []).append(count_of(rule))
    assert len(few) < len(every)
    for source, found in counts.items():
        assert [count_of(r) for r in few if r.source == source] == sorted(found)[::-1][:2]


@pytest.mark.parametrize("seed", range(4))
def test_a_lattice_has_the_rules_of_its_paths(index, seed):
    rng, size = random.Random(seed), 8
    words = ["f0", "f1", "f2", "f3", "unknown", "*EPS*"]
    nodes = [
        [(rng.choice(words), 1), (rng.choice(words), rng.randint(1, min(3, size - node)))]
        for node in range(size)
    ]

    def paths(node):
        if node == size:
            return {()}
        return {(word,) * (word != "*EPS*") + p for word, d in nodes[node] for p in paths(node + d)}

    extractor = Extractor(index, "cdec", max_span=5)
    expected = set().union(*(lines_of(extractor.rules(path)) for path in paths(0)))
    found = extractor.rules(repr(tuple(map(tuple, nodes))))
    assert lines_of(found) == expected and len(found) == len(expected) > 0


def test_neither_the_cache_nor_threads_change_the_rules(index):
    sentences = LINES[0] * 3
    plain, shared = (Extractor(index, "hiero", samples=40, cache_size=n) for n in (0, 1))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda line: shared.rules(line).text(), sentences))
    assert found == [plain.rules(line).text() for line in sentences]


def test_a_sentence_can_be_left_out(index):
    without = build_index(*(lines[:7] + lines[8:] for lines in LINES))
    settings = {"samples": 0, "features": "CountEF SampleCountF IsSingletonF"}
    extractor = Extractor(index, "cdec", **settings)
    full = lines_of(extractor.rules(LINES[0][7]))
    expected = lines_of(Extractor(without, "cdec", **settings).rules(LINES[0][7]))
    assert lines_of(extractor.rules(LINES[0][7], leave_out=7)) == expected != full


def test_suffixes_are_sorted_even_where_the_text_repeats():
    text = np.array([*np.random.default_rng(0).integers(1, 3, 50).tolist() * 4, *[0] * 64])
    order = sort_suffixes(text.astype(np.int32))
    prefixes = [text[at : at + 32].tolist() for at in order if text[at]]
    assert prefixes == sorted(prefixes) and sorted(order) == list(range(len(text)))


def test_the_decoder_gets_the_rules_that_are_written(index, tmp_path):
    extractor = Extractor(index, "hiero")
    model = dedux.load("hiero", grammar=extractor, weights=WEIGHTS, show_alignment=True)
    inputs = [*LINES[0][:5], "f1 new f2", "((('f1',0,1),('f2',0,2),),(('f3',0,1),),)"]
    for given, result in zip(inputs, model.run_many(inputs, threads=2), strict=True):
        (tmp_path / "rules").write_text(extractor.rules(given).text())
        written = dedux.load(
            "hiero", grammar=tmp_path / "rules", weights=WEIGHTS, show_alignment=True
        ).run(given)
        found, expected = result.derivations[0], written.derivations[0]
        assert (found.output, found.alignment) == (expected.output, expected.alignment)
        assert found.features == pytest.approx(expected.features)
    assert model.run("").error is None


def test_the_decoder_gets_the_orientations_that_are_written(index, tmp_path):
    extractor = Extractor(index, "phrase", reordering="phrase")
    weights = WEIGHTS | {f"Reordering_{n}": 0.1 + n / 10 for n in range(6)}
    model = dedux.load("phrase", grammar=extractor, reordering=extractor, weights=weights)
    for line in LINES[0][:4]:
        files = {"grammar": tmp_path / "cdec", "reordering": tmp_path / "reordering"}
        for path in files.values():
            path.write_text(extractor.rules(line).text(path.name))
        found = model.run(line).derivations[0]
        expected = dedux.load("phrase", **files, weights=weights).run(line).derivations[0]
        assert found.features == pytest.approx(expected.features, abs=1e-4)
        assert any(name.startswith("Reordering") for name in found.features)


def test_a_neighbouring_phrase_may_have_unaligned_or_crossing_words():
    index = build_index(["a b x c"], ["B A y C"], ["0-1 1-0 3-3"])

    def monotone(kind):
        table = Extractor(index, "moses", reordering=kind).rules("c").text("reordering")
        return float(next(x for x in table.splitlines() if x.startswith("c ||| C")).split()[4])

    assert monotone("word") == pytest.approx(0.5 / 2.5)
    assert monotone("phrase") == pytest.approx((1 + 5 * (2 + 5 * 0.8) / (2 + 5)) / 6)


def test_a_user_feature_sees_the_input_and_the_occurrences():
    source = ["river bank", "money bank", "money bank", ""]
    index = build_index(source, ["fluss ufer", "geld bank", "geld bank", ""], ["0-0 1-1"] * 4)

    def shared_words(rules):
        return [
            max(len({*rules.words} & {*index[n].source}) for n in rule.occurrences.sentence)
            for rule in rules
        ]

    extractor = Extractor(index, "cdec", user_features={"Topic": shared_words})
    model = dedux.load("hiero", grammar=extractor, weights=WEIGHTS)
    assert model.run("bank river").output == "bank fluss"
    model.update(weights=WEIGHTS | {"Topic": 1})
    assert model.run("bank river").output == "ufer fluss"


def test_occurrences_point_at_their_words(index):
    rules = Extractor(index, "phrase", keep_occurrences=True).rules(LINES[0][2])
    assert len(rules.occurrences) == sum(map(count_of, rules))
    for number, sentence, i, j, k, m in rules.occurrences.tolist():
        pair = index[sentence]
        assert rules[number][:2] == (tuple(pair.source[i:j]), tuple(pair.target[k:m]))


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        (lambda rules: [1.0], "a number for each of the"),
        (lambda rules: [math.nan] * len(rules), "is nan for f0"),
        (lambda rules: ["x"] * len(rules), "must give numbers"),
    ],
)
def test_a_bad_user_feature_fails_its_input(index, feature, message):
    with pytest.raises(dedux.InputError, match=message):
        Extractor(index, user_features={"Mine": feature}).rules("f0 f1")


def test_words_that_look_like_syntax_stay_words():
    words = ["[X,1]", "|||", "<s>", "[1]", "\udcff"]
    pairs = [" ".join(pair) for pair in product(words, repeat=2)]
    index = build_index(pairs, pairs, ["0-0 1-1"] * len(pairs))
    model = dedux.load("hiero", grammar=Extractor(index), weights=WEIGHTS, pass_through=0)
    assert model.run(" ".join(words)).output == " ".join(words)
