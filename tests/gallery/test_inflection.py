"""examples/inflection: the chain and its training, against enumeration in plain Python."""

import itertools
import math
import re
from collections import Counter, defaultdict
from random import Random

import pytest
from pytest import approx

import dedux

pytest.importorskip("simplemma")

from examples.czech import SAMPLE, lemma_of
from examples.inflection import training
from examples.inflection.__main__ import HERE, as_inputs, commonest_forms, experiment
from examples.inflection.facts import Lexicon, Sentence, describe

SPEC = dedux.compile(HERE / "inflection.dx")
PAIRS = [
    ("small man sees woman", "malý muž vidí ženu"),
    ("woman sees small man", "žena vidí malého muže"),
    ("small woman sees cat", "malá žena vidí kočku"),
    ("cat sees small woman", "kočka vidí malou ženu"),
    ("young cat sees man", "mladá kočka vidí muže"),
    ("man sees young cat", "muž vidí mladou kočku"),
    ("young man sees young man", "mladý muž vidí mladého muže"),
]
LEXICON = Lexicon(word for _, czech in PAIRS for word in czech.split())


def example(english, czech):
    forms = czech.split()
    links = [(n, n) for n in range(len(forms))]
    return Sentence(list(map(lemma_of, forms)), english.split(), links), forms


EXAMPLES = [example(*pair) for pair in PAIRS]


@pytest.fixture(scope="module")
def lm(tmp_path_factory):
    path = tmp_path_factory.mktemp("lm") / "lm.arpa"
    dedux.estimate_lm([czech for _, czech in PAIRS], path, 3)
    return path


def features(facts, at, a, b, c):
    """The names of the features of form c after a and b."""
    forms = {row[:2]: row[2:] for row in facts["form"]}
    stems = {row[0]: row[1:] for row in facts["stem"]}
    (ea, _), (eb, _), (e, change) = forms[at - 2, a], forms[at - 1, b], forms[at, c]
    (stem, end, _), (after, after_end, after_start) = stems[at], stems[at + 1]
    _, word, suffix, before, earlier, head, governor = facts["source"][at]
    arguments = {
        "word": (stem, c),
        "paradigm": (end, change),
        "last": (stems[at - 1][0], e),
        "second": (stems[at - 2][0], e),
        "last_pair": (stems[at - 1][0], c),
        "next": (after, e),
        "next_ending": (after_end, e),
        "sound": (after_start, change),
        "linked": (word, c),
        "linked_ending": (suffix, end, e),
        "before": (before, e),
        "earlier": (earlier, e),
        "head": (head, e),
        "governor": (governor, end, e),
        "agree": (eb, e),
        "agree_stem": (eb, end, e),
        "bigram": (b, c),
        "after": (b, end, e),
        "skip": (ea, e),
        "endings": (ea, eb, e),
        "govern": (a, eb, e),
    }
    return [str(dedux.Term(name, args)) for name, args in arguments.items()]


def steps(sentence, forms, weights):
    """For each position, each candidate's probability and features, and whether it is chosen."""
    facts, history = describe(sentence, LEXICON), ["<s>", "<s>", *forms]
    for at, stem in enumerate(sentence.stems):
        names = {c: features(facts, at, *history[at : at + 2], c) for c in LEXICON.forms(stem)}
        odds = {c: math.exp(sum(weights[name] for name in names[c])) for c in names}
        yield from ((odds[c] / sum(odds.values()), names[c], c == forms[at]) for c in names)


@pytest.mark.parametrize("seed", range(4))
def test_against_every_sequence_of_forms(seed, lm):
    rng = Random(seed)
    sentence, weights = EXAMPLES[seed][0], defaultdict(lambda: rng.uniform(-1, 1))
    expected = {
        " ".join(forms): math.prod(p for p, _, chosen in steps(sentence, forms, weights) if chosen)
        for forms in itertools.product(*map(LEXICON.forms, sentence.stems))
    }
    model = SPEC.load(lm=lm, weights={**weights, "Inflection": 1})
    found = model.run(as_inputs([sentence], LEXICON)[0], k_best=len(expected) + 1).derivations
    assert len(found) == len(expected) > 8
    assert {x.output: math.exp(x.score) for x in found} == approx(expected, rel=1e-4)


def test_training_reaches_a_zero_gradient(monkeypatch):
    monkeypatch.setattr(training, "BATCH", 3)
    weights, gradient, true = training.train(EXAMPLES, LEXICON), Counter(), set()
    for sentence, forms in EXAMPLES:
        for p, names, chosen in steps(sentence, forms, defaultdict(float, weights)):
            gradient.update(dict.fromkeys(names, chosen - p))
            true.update(names if chosen and p < 1 else ())
    assert true <= weights.keys()
    for name, weight in weights.items():
        assert gradient[name] == approx(training.PENALTY * weight, abs=2e-3)


def test_words_agree_in_a_phrase_that_was_never_seen(lm):
    sentence, forms = example("young woman sees small cat", "mladá žena vidí malou kočku")
    model = SPEC.load(lm=lm, weights=training.train(EXAMPLES, LEXICON) | {"Inflection": 1})
    assert model.run(as_inputs([sentence], LEXICON)[0]).output.split() == forms
    assert commonest_forms([sentence], LEXICON)[0].split() != forms


def test_the_experiment(tmp_path, capsys):
    experiment(SAMPLE, tmp_path)
    printed = capsys.readouterr().out.partition("As stems")[0]
    bleu = {x: float(y) for x, y in re.findall(r"^(\S+) +([\d.]+) ±", printed, re.MULTILINE)}
    right = {x: float(y) for x, y in re.findall(r"^(\S+): ([\d.]+)%", printed, re.MULTILINE)}
    assert bleu["maxent"] > max(bleu["direct"], bleu["lm"], bleu["commonest"]) + 10
    assert right["maxent"] > right["lm"] > right["commonest"]
