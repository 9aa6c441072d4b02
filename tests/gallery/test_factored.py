import math
import random
from itertools import pairwise, permutations, product

import pytest

import dedux
from examples import parallel_treebank as treebank
from examples.factored import factors
from examples.factored.__main__ import FIRST_WEIGHTS, SPEC, experiment
from examples.parallel_treebank import Bitext, Tree, Word

FORMS = {"a1": ["x1|x|P"], "a1 b1": ["y2|y|Q x1|x|P"], "b1": ["y1|y|P"], "a2": ["z2|z|Q"]}
LEMMAS = {"a": ["x", "z"], "b": ["y"], "a b": ["y x", "z"], "b a": ["x y"]}
TAGS = {"1": ["P", "Q"], "2": ["Q", "P Q"], "1 1": ["Q P", "P"], "1 2": ["P P"]}
GENERATED = [("x", "P", "x1"), ("x", "Q", "x2"), ("x", "Q", "x3"), ("y", "P", "y1")]
GENERATED += [("y", "Q", "y2"), ("z", "Q", "z2")]


def test_every_derivation_is_that_of_brute_force(tmp_path):
    rng, options = random.Random(1), {}
    scores, turns = {}, {}
    for name, table in ("grammar", FORMS), ("lemmas", LEMMAS), ("tags", TAGS):
        pairs = [(f, e) for f in table for e in table[f]]
        scores |= {pair: round(-rng.random(), 3) for pair in pairs}
        options[name] = tmp_path / name
        options[name].write_text(
            "".join(f"[X] ||| {f} ||| {e} ||| Score={scores[f, e]}\n" for f, e in pairs)
        )
        if orders := {"grammar": "reordering", "lemmas": "lemma_orders"}.get(name):
            turns |= {pair: [rng.randint(1, 8) / 8 for _ in range(6)] for pair in pairs}
            options[orders] = tmp_path / orders
            options[orders].write_text(
                "".join(f"{f} ||| {e} ||| {' '.join(map(str, turns[f, e]))}\n" for f, e in pairs)
            )
    generate = [(x, t, f"{w}|{x}|{t}", {"Score": -rng.random()}) for x, t, w in GENERATED]
    words = ["a1", "b1", "a2"]

    def translations(i, j):
        form, lemma, tag = (" ".join(w[k] for w in words[i:j]) for k in (slice(2), 0, 1))
        for e in FORMS.get(form, []):
            yield e.split(), scores[form, e], turns[form, e]
        for xs, ts in product(LEMMAS.get(lemma, []), TAGS.get(tag, [])):
            if len(xs.split()) == len(ts.split()):
                keys = zip(xs.split(), ts.split(), strict=True)
                for rows in product(*([g for g in generate if g[:2] == key] for key in keys)):
                    score = scores[lemma, xs] + scores[tag, ts] + sum(g[3]["Score"] for g in rows)
                    yield [g[2] for g in rows], score - 0.7, turns[lemma, xs]

    expected = []
    for cuts in [0, 3], [0, 1, 3], [0, 2, 3], [0, 1, 2, 3]:
        for spans in permutations(pairwise(cuts)):
            for phrases in product(*(translations(*span) for span in spans)):
                score = sum(x[1] for x in phrases) - 0.3 * spans[0][0]
                score += math.log(phrases[0][2][2 if spans[0][0] else 0])
                for ((i, j), a), ((k, m), b) in pairwise(zip(spans, phrases, strict=True)):
                    turn = 0 if j == k else 1 if m == i else 2
                    score += math.log(b[2][turn] * a[2][3 + turn]) - 0.3 * abs(j - k)
                expected.append(([word for x in phrases for word in x[0]], score))

    models = []
    for name, factor, text in ("Words", 0, ["x1 y2 z2", "y1 x2"]), ("Tags", 2, ["P Q Q", "Q P"]):
        path = treebank.language_model(text, tmp_path / f"{name}.arpa", 2)
        models.append(dedux.LanguageModel(path, name, factor))
        lines = [" ".join(word.split("|")[factor] for word in output) for output, _ in expected]
        logs = {line: dedux.perplexity(path, [line]).log10_probability for line in set(lines)}
        expected = [(x, s + logs[line]) for (x, s), line in zip(expected, lines, strict=True)]
    weights = {"Score": 1, "Words": 1, "Tags": 1, "Analysed": -0.7, "Distortion": 0.3}
    weights |= {f"Reordering_{n}": 1 for n in range(6)}
    model = dedux.load(SPEC, generate=generate, lm=models, weights=weights, pop_limit=0, **options)
    given = {"sentence": words, "analysis": [(n, *word) for n, word in enumerate(words)]}
    found = sorted((d.output.split(), d.score) for d in model.run(given, k_best=10**4).derivations)
    assert len(expected) > 100
    assert [output for output, _ in found] == sorted(output for output, _ in expected)
    assert [s for _, s in found] == pytest.approx([s for _, s in sorted(expected)], abs=1e-4)


def test_it_generates_a_form_that_the_bitext_lacks(tmp_path):
    def english(preposition, city):
        marker = Word(preposition, preposition, "ADP", "_", 1, "case")
        return Tree((marker, Word(city, city, "PROPN", "_", -1, "root")))

    def turkish(form, case):
        return Tree((Word(form, form.split("'")[0], "PROPN", f"Case={case}", -1, "root"),))

    cities = ["boston", "houston", "oakland", "orlando", "toronto"]
    pairs = [(english("from", city), turkish(f"{city}'dan", "Abl")) for city in cities]
    pairs += [(english("to", "washington"), turkish("washington'a", "Dat"))]
    pairs += [(english("to", "boston"), turkish("boston'a", "Dat"))]
    train = Bitext(*map(list, zip(*pairs, strict=True)))
    links, source = [[(1, 0)]] * len(pairs), treebank.texts(train.source)
    lm = treebank.language_model(treebank.texts(train.target), tmp_path / "lm.arpa")
    plain = treebank.phrase_based(
        treebank.index(source, treebank.texts(train.target), links), lm=lm
    )
    model = treebank.phrase_based(
        treebank.index(source, factors.lines(train.target, factors.whole), links),
        SPEC,
        lm=dedux.LanguageModel(lm, factor=0),
        output_factors="0",
        weights=FIRST_WEIGHTS | {"PassThrough": -5},
        **factors.tables(train, links, tmp_path),
    )
    given = english("from", "washington")
    assert "washington'a" in plain.run(given.text).output
    assert model.run(factors.describe(given)).output == "washington'dan"


def test_experiment(tmp_path, capsys):
    experiment(treebank.SAMPLE, tmp_path)
    rows = [line.split("  ") for line in capsys.readouterr().out.splitlines()[4:7]]
    scores = {row[0]: float(" ".join(row[1:]).split()[0]) for row in rows}
    assert list(scores) == ["forms", "tag model", "factored"] and min(scores.values()) > 40
