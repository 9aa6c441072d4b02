"""The phrase-based specs against enumeration, on seeded random tables and models."""

from functools import partial
from itertools import product
from random import Random

import plain_phrases as phrases
import plain_translation as plain
import pytest
from plain_translation import write_lines
from pytest import approx
from ranking_checks import check_everything, check_ranking

import dedux

PHRASE = dedux.Spec("phrase")


class System:
    def __init__(self, seed, folder, order=3):
        self.rng = rng = Random(seed)
        self.table = phrases.random_table(rng)
        self.lm = plain.BackoffModel(rng, order) if order else None
        own = ["Distortion", "PhrasePenalty", *(f"Reordering_{i}" for i in range(6))]
        self.weights = plain.random_weights(rng) | {name: rng.uniform(0, 1) for name in own}
        self.options = {
            "grammar": write_lines(folder / "table", self.table),
            "lm": self.lm and self.lm.write(folder / "lm"),
            "weights": self.weights,
        }

    def expected(self, words, allows, reordering=None):
        found = phrases.derivations(words, self.table, allows, reordering)
        return plain.finish(found, self.weights, self.lm)

    def cases(self, allows, reordering=None, lengths=(0, 1, 2, 3, 4)):
        for length in lengths:
            words = self.rng.choices("aabbcd", k=length)
            yield " ".join(words), self.expected(words, allows, reordering)


@pytest.mark.parametrize("limit", [-1, 0, 1, 2, 3])
@pytest.mark.parametrize("order", [0, 2, 4])
def test_distortion_limit(limit, order, tmp_path):
    system = System(10 * limit + order, tmp_path, order)
    model = PHRASE.load(**system.options, distortion_limit=limit, pop_limit=0)
    for sentence, expected in system.cases(partial(phrases.is_moses_order, limit=limit)):
        check_everything(model, sentence, expected)


@pytest.mark.parametrize(
    ("spec", "params", "allows"),
    [
        ("phrase_monotone", {}, lambda spans: spans == sorted(spans)),
        ("phrase_ibm", {"window": 2}, partial(phrases.is_in_window, window=2)),
        ("phrase_itg", {}, phrases.is_separable),
    ],
)
@pytest.mark.parametrize("limit", [-1, 3])
def test_other_reordering_rules(spec, params, allows, limit, tmp_path):
    system = System(1, tmp_path)
    model = dedux.load(spec, **system.options, **params, distortion_limit=limit, pop_limit=0)
    for words in (list("abca"), list("bdbdb"), list("dddddd")):
        expected = system.expected(words, lambda x: allows(x) and phrases.is_moses_order(x, limit))
        listed = model.run(words, k_best=len(expected) + 1).derivations
        assert len(listed) == len(expected)
        check_ranking(listed, expected, system.weights)


@pytest.mark.parametrize("seed", range(4))
def test_lexicalised_reordering(seed, tmp_path):
    system = System(seed, tmp_path, [3, 0][seed == 3])
    reordering = {
        (rule.source, rule.target): [system.rng.randint(1, 9) / 10 for _ in range(6)]
        for rule in system.table[1:]
    }
    lines = (" ||| ".join(" ".join(map(str, x)) for x in (*k, v)) for k, v in reordering.items())
    model = PHRASE.load(
        **system.options, reordering=write_lines(tmp_path / "reordering", lines), pop_limit=0
    )
    for sentence, expected in system.cases(lambda _: True, reordering):
        listed = model.run(sentence, k_best=len(expected) + 1).derivations
        assert len(listed) == len(expected)
        check_ranking(listed, expected, system.weights)
        best = {output: score for score, output, _ in reversed(expected)}
        unique = model.run(sentence, k_best=len(expected), unique_k_best=True).derivations
        assert [d.score for d in unique] == approx(sorted(best.values(), reverse=True))


def test_a_confusion_network_is_the_sum_of_its_paths(tmp_path):
    system = System(5, tmp_path)
    system.weights["Distortion"] = 0
    model = PHRASE.load(**system.options, pop_limit=0, semiring="inside")
    columns = [("a", "b", "*EPS*"), ("c", "*EPS*"), ("b", "d"), ("a", "*EPS*")]
    network = repr(tuple(tuple((word, 0, 1) for word in column) for column in columns))
    paths = [[w for w in path if w != "*EPS*"] for path in product(*columns)]
    scores = [e[0] for words in paths for e in system.expected(words, lambda _: True)]
    assert model.run(network).value == approx(plain.log_sum(scores))


def test_an_input_may_bring_phrases(tmp_path):
    system = System(6, tmp_path)
    shared, own = (write_lines(tmp_path / str(k), system.table[k::2]) for k in range(2))
    model = PHRASE.load(**system.options | {"grammar": shared}, pop_limit=0)
    for sentence, expected in system.cases(lambda _: True):
        check_everything(model, f'<seg grammar="{own}"> {sentence} </seg>', expected)


def test_constrained_decoding_finds_each_string_at_its_best(tmp_path):
    system = System(7, tmp_path)
    model = PHRASE.load(**system.options, pop_limit=1, constrained=True)
    for sentence, expected in system.cases(lambda _: True, lengths=(3, 4)):
        best = {output: score for score, output, _ in reversed(expected)}
        for output, score in list(best.items())[:20]:
            assert model.run(f"{sentence} ||| {output}").value == approx(score)
        assert model.run(f"{sentence} ||| zebra").value is None


def test_the_narrowest_beam_still_translates_and_scores_truly(tmp_path):
    losses = 0
    for seed in range(10):
        system = System(seed, tmp_path)
        model = PHRASE.load(**system.options, pop_limit=1, distortion_limit=2)
        for sentence, expected in system.cases(partial(phrases.is_moses_order, limit=2)):
            result = model.run(sentence)
            assert approx(result.value) in [e[0] for e in expected if e[1] == result.output]
            losses += result.value != approx(expected[0][0])
            assert result.value == approx(expected[0][0]) or not result.exact
    assert losses


def test_an_untranslatable_word_is_an_exact_failure(tmp_path):
    model = PHRASE.load(**System(8, tmp_path).options, pass_through=0)
    result = model.run("a b " * 20 + "d")
    assert (result.value, result.exact) == (None, True)


@pytest.mark.parametrize("spec", ["phrase", "hiero"])
def test_scaling_the_weights_changes_no_translation(spec, tmp_path):
    system = System(9, tmp_path)
    if spec == "hiero":
        system.options["grammar"] = write_lines(tmp_path / "g", plain.random_grammar(system.rng))
    model = dedux.load(spec, **system.options, pop_limit=4)
    sentences = [system.rng.choices("abc", k=14) for _ in range(12)]
    results = []
    for scale in (1, 1 / 64, 1024):
        model.update(weights={name: scale * x for name, x in system.weights.items()})
        results.append([(r.output, r.value / scale, r.exact) for r in map(model.run, sentences)])
    assert results[0] == results[1] == results[2]
    assert not any(exact for _, _, exact in results[0])


@pytest.mark.parametrize("spec", ["phrase", "hiero"])
def test_items_grow_with_the_length_and_no_faster(spec, tmp_path):
    model = dedux.load(spec, **System(10, tmp_path).options)
    short, long = (model.run(list("abcab") * copies) for copies in (20, 80))
    assert long.output and long.items < 4.6 * short.items
