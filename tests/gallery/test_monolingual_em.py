import re
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from itertools import pairwise, product
from math import log, prod

import pytest

import dedux
from examples.monolingual_em.__main__ import HERE, SAMPLE, experiment
from examples.monolingual_em.dictionary import questions

CHANNEL = {("x", "a"): 0.7, ("x", "b"): 0.3, ("y", "a"): 0.4, ("y", "b"): 0.5, ("y", "c"): 0.1}
UNIGRAMS = {"<s>": -99, "x": -0.4, "y": -0.7, "<unk>": -2, "</s>": -0.6}
BIGRAMS, BACKOFF = {("<s>", "y"): -0.2, ("x", "y"): -0.1, ("y", "</s>"): -0.3}, -0.25


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with redirect_stdout(StringIO()) as printed:
        outputs = experiment(SAMPLE, tmp_path_factory.mktemp("work"))
    return outputs, printed.getvalue()


def readings(words):
    """Each English sentence, with its joint probability."""
    for english in product(*([e for e, f in CHANNEL if f == w] or ["<unk>"] for w in words)):
        steps = pairwise(["<s>", *english, "</s>"])
        fluency = 10 ** sum(BIGRAMS.get(step, BACKOFF + UNIGRAMS[step[1]]) for step in steps)
        pairs = [pair for pair in zip(english, words, strict=True) if pair in CHANNEL]
        yield pairs, fluency * prod(CHANNEL[pair] for pair in pairs)


def test_a_step_of_em_against_brute_force(tmp_path):
    arpa = [
        f"\\data\\\nngram 1={len(UNIGRAMS)}\nngram 2={len(BIGRAMS)}\n\n\\1-grams:",
        *(f"{p}\t{word}\t{BACKOFF}" for word, p in UNIGRAMS.items()),
        "\n\\2-grams:",
        *(f"{p}\t{' '.join(words)}" for words, p in BIGRAMS.items()),
        "\n\\end\\\n",
    ]
    (tmp_path / "lm.arpa").write_text("\n".join(arpa))
    corpus, counts, likelihood = ["a b a", "b c", "a unknown b b"], Counter(), 0
    for sentence in corpus:
        found = list(readings(sentence.split()))
        total = sum(p for _, p in found)
        likelihood += log(total)
        for pairs, p in found:
            for pair in pairs:
                counts[pair] += p / total
    facts = [(*pair, p) for pair, p in CHANNEL.items()]
    model = dedux.load(HERE / "decipher.dx", translation=facts, lm=tmp_path / "lm.arpa")
    (step,) = dedux.em(model, corpus, "translation(E, _)", 1)
    assert step.log_likelihood == pytest.approx(likelihood, rel=1e-6)
    expected = [counts[x] / sum(n for y, n in counts.items() if y[0] == x[0]) for x in CHANNEL]
    assert model.facts("translation").weights == pytest.approx(expected, rel=1e-5)


def test_only_words_with_one_clear_answer_are_asked():
    dictionary = {"a": ["x", "y"], "b": ["x"], "c": ["x", "z"], "d": ["v", "w"]}
    assert questions(dictionary, "b a c d e", "z x") == [(1, ["x", "y"], "x")]


def test_em_learns_that_a_lock_is_seldom_a_schloss(run):
    outputs, _ = run
    german = (SAMPLE / "test.de").read_text(encoding="utf-8").splitlines()
    seen = [n for n, line in enumerate(german) if line.endswith("sieht das schloss .")]
    assert {outputs["EM"][n].split()[-2] for n in seen} == {"castle"}
    assert {outputs["language model alone"][n].split()[-2] for n in seen} == {"lock"}


def test_the_experiment(run):
    likelihoods = list(map(int, re.findall(r"log likelihood (-\d+)", run[1])))
    assert likelihoods == sorted(likelihoods) and likelihoods[0] < likelihoods[-1]
    shares = {name: float(x) for name, x in re.findall(r"(?m)^(\w.*?) +([\d.]+)%", run[1])}
    assert shares["EM"] > max(shares["language model alone"], shares["uniform choice"])
