"""Several language models, and windows that a spec defines, against scoring whole outputs."""

from collections import Counter
from itertools import pairwise
from random import Random

import plain_translation as plain
import pytest
from plain_translation import write_lines
from pytest import approx
from ranking_checks import check_everything, check_ranking

import dedux

WINDOWS = dedux.compile("""
use hiero.
intersect pair over words.
pair(A, B) <- feature(bigram(A, B), 1).
pair(A, A) <- feature("Twice", 1).
pair("q", "r") = 0.
intersect sandwich over words.
sandwich(A, B, A) <- A != B, ?word(B, _, _), feature("Sandwich", 1).
intersect single over words.
single("p") <- feature("P", 2).
""")


def cases(rng, rules, **params):
    for length in (1, 2, 3, 3, 4):
        words = rng.choices(plain.SOURCE_WORDS, k=length)
        try:
            yield words, plain.derivations(words, rules, **params)
        except plain.TooManyError:
            continue


@pytest.mark.parametrize("seed", range(8))
def test_models_of_words_factors_and_classes_at_once(seed, tmp_path):
    rng = Random(seed)
    tags = {"p": "q", "q": "q", "r": "p", "s": "r"}
    classes = {"p": "r", "q": "p", "r": "p"}
    rules = plain.random_grammar(rng)
    factored = [
        rule._replace(target=tuple(f"{t}|{tags[t]}" if t in tags else t for t in rule.target))
        for rule in rules
    ]
    words, by_tag, by_class = (plain.BackoffModel(rng, order) for order in (seed % 3 + 1, 4, 2))
    weights = plain.random_weights(rng) | {"Tags": 0.7, "Classes": -0.2, "Classes_OOV": 0.3}
    model = dedux.load(
        "hiero",
        grammar=write_lines(tmp_path / "grammar", factored),
        lm=[
            dedux.LanguageModel(words.write(tmp_path / "words"), factor=0),
            dedux.LanguageModel(by_tag.write(tmp_path / "tags"), "Tags", factor=1),
            dedux.LanguageModel(
                by_class.write(tmp_path / "classes"),
                "Classes",
                factor=0,
                classes=write_lines(tmp_path / "map", (f"{w} {c}" for w, c in classes.items())),
            ),
        ],
        weights=weights,
        pop_limit=0,
    )

    def with_features(output, own):
        features = {**own, **words.features(output)}
        views = {
            "Tags": by_tag.features([tags.get(w, w) for w in output]),
            "Classes": by_class.features([classes.get(w, "?") for w in output]),
        }
        for name, view in views.items():
            features |= {key.replace("LanguageModel", name): x for key, x in view.items()}
        return tuple(f"{w}|{tags[w]}" if w in tags else w for w in output), features

    for sentence, found in cases(rng, rules):
        check_everything(model, sentence, plain.finish((with_features(*x) for x in found), weights))


@pytest.mark.parametrize("seed", range(8))
def test_windows_over_words(seed, tmp_path):
    rng = Random(seed)
    rules, lm = plain.random_grammar(rng), plain.BackoffModel(rng, 3) if seed % 2 else None
    weights = plain.random_weights(rng) | {"Twice": -0.4, "Sandwich": 0.9, "P": 0.1}
    weights |= {"bigram(p,q)": 0.5, "bigram(<s>,r)": -0.6, "bigram(s,</s>)": 0.8}
    model = WINDOWS.load(
        grammar=write_lines(tmp_path / "grammar", rules),
        lm=lm and lm.write(tmp_path / "lm"),
        weights=weights,
        pop_limit=0,
    )

    def with_features(sentence, output, own):
        text = ("<s>", *output, "</s>")
        features = Counter(f"bigram({a},{b})" for a, b in pairwise(text))
        features["Twice"] = sum(a == b for a, b in pairwise(text))
        triples = zip(text, text[1:], text[2:], strict=False)
        features["Sandwich"] = sum(a == c != b and b in sentence for a, b, c in triples)
        return output, {**own, **features, "P": 2 * output.count("p")}

    for sentence, found in cases(rng, rules):
        allowed = [with_features(sentence, *x) for x in found if ("q", "r") not in pairwise(x[0])]
        expected = plain.finish(allowed, weights, lm)
        listed = model.run(sentence, k_best=len(found) + 1).derivations
        assert len(listed) == len(expected)
        check_ranking(listed, expected, weights)
        forest = model.chart(sentence).forest
        assert forest.value == approx(plain.log_sum(e[0] for e in expected))
        check_ranking(forest.best(5), expected, weights)


def test_a_beam_that_loses_every_allowed_output_is_widened(tmp_path):
    rules = [f"[X] ||| a ||| w{i} q ||| F={-i}" for i in range(30)]
    rules += ["[X] ||| a ||| p ||| F=-500", "[X] ||| b ||| r"]
    grammar = write_lines(tmp_path / "grammar", rules)
    model = WINDOWS.load(grammar=grammar, weights={"F": 1, "P": 0.1}, pass_through=0, pop_limit=1)
    assert model.run("a b").output == "p r"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("intersect w over words.", "needs rules"),
        ("intersect w over trees. w(A) <- weight(2).", "words or notes"),
        ("intersect w over words. w(A) <- x(A).", "conditions, not factors"),
        ("intersect w over words. w(A) <- ?goal.", "finished first"),
        ("intersect w over words. w(A) <- weight(B).", "unbound"),
        ("estimate x(A) by forall(x(B), weight(2)).", "holes"),
        ('estimate x(A) by forall(set.hole({}, 3, I, J), y(A, I)). y("a", 1).', "outside"),
    ],
)
def test_mistakes(rules, message):
    with pytest.raises(dedux.SpecError, match=message):
        dedux.compile(f'x("a"). goal <- x(A) yields A. {rules}')
