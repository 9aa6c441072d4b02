import random
from itertools import product

import pytest

from examples import parallel_treebank as treebank
from examples.deep_transfer import system
from examples.deep_transfer.__main__ import experiment
from examples.deep_transfer.deep_trees import collapse
from examples.deep_transfer.dictionary import Dictionary
from examples.parallel_treebank import Bitext, Tree, Word


def tree(text):
    """From words such as `form/lemma/tag/head/relation`, whose heads count from 0."""
    fields = [word.split("/") for word in text.split()]
    return Tree(tuple(Word(w, x, tag, "_", int(h), rel) for w, x, tag, h, rel in fields))


def brute_force(transfer, given):
    """Every labelling of the nodes, with its words and its score."""

    def score(features):
        return sum(system.FIRST_WEIGHTS.get(name, 0) * x for name, x in features.items())

    spellings = {row[:2]: (*row[2:], {})[:3] for row in given["spelling"]}
    labels = [
        [
            (lemma, form, score(a) + score(b) + score(spellings[lemma, form][2]))
            for (i, lemma, a), (j, form, b) in product(given["lemma"], given["form"])
            if i == j == n and (lemma, form) in spellings
        ]
        for n in sorted({row[0] for row in given["lemma"]})
    ]

    def say(chosen, n):
        opening, own, _ = spellings[chosen[n][:2]]
        members = [c for head, _, c in sorted(given["place"]) if head == n]
        return [*opening, *(w for c in members for w in (own if c == n else say(chosen, c)))]

    for chosen in product(*labels):
        words = say(chosen, given["root"][0][0])
        total = sum(x[2] for x in chosen) + score({"Words": len(words)})
        for head, _, c in (row for row in given["place"] if row[0] != row[2]):
            for kind, model in transfer.transitions.items():
                child, parent = (int(x == "form") for x in kind.split("|"))
                total += score({kind: model.gain(chosen[head][parent], chosen[c][child])})
        yield total, " ".join(words)


def test_every_labelling_is_that_of_brute_force(monkeypatch):
    monkeypatch.setattr(system, "LEMMAS", 3)
    monkeypatch.setattr(system, "FORMS", 2)
    train, _, test = treebank.read_atis(treebank.SAMPLE)
    rng = random.Random(0)  # random links give every node a choice
    links = [
        [(n, rng.randrange(len(target.words))) for n in range(len(source.words))]
        for source, target in zip(*train, strict=True)
    ]
    transfer = system.Transfer(train, links)
    model, checked = transfer.load(), 0
    for source in (x for x in test.source if len(collapse(x)) <= 4):
        given = transfer.describe(source)
        expected = sorted(brute_force(transfer, given), reverse=True)
        found = model.run(given, k_best=len(expected) + 1).derivations
        assert [d.score for d in found] == pytest.approx([score for score, _ in expected])
        assert sorted(d.output for d in found) == sorted(words for _, words in expected)
        checked += len(expected)
    assert checked > 1000


def test_function_words_and_names_collapse():
    source = tree(
        "a/a/DET/1/det flight/flight/NOUN/-1/root to/to/ADP/3/case new/new/PROPN/1/nmod "
        "york/york/PROPN/3/flat and/and/CCONJ/6/cc boston/boston/PROPN/3/conj"
    )
    assert [(x.lemma, str(x.form), x.parent) for x in collapse(source)] == [
        ("flight", "[ a <NOUN> ]", -1),
        ("new york", "[ to <PROPN> ]", 0),
        ("boston", "and [ <PROPN> ]", 1),
    ]


def test_the_dictionary_heeds_context_and_keeps_rare_translations():
    examples = [("bank", ["money"], "banka")] * 9 + [("bank", ["river"], "yaka")] * 6
    dictionary = Dictionary([*examples, ("bank", ["fog"], "bulut")])
    proposed = dictionary.propose("bank", ["river"], 5)
    assert [word for word, _ in proposed] == ["yaka", "banka", "bulut"]
    assert sum(p for _, p in proposed) == pytest.approx(1)
    assert dictionary.propose("zeppelin", [], 5) == []


def test_the_tree_model_makes_a_noun_agree_with_the_verb_that_was_chosen():
    """The commonest verb takes the dative, but the other two together make the nominative
    the commonest case."""
    source = tree("need/need/VERB/-1/root tickets/ticket/NOUN/0/obj")
    targets = [
        *[tree("bilete/bilet/Dat/1/obl muhtacim/muhtac/VERB/-1/root")] * 4,
        *[tree("bilet/bilet/Nom/1/nsubj gerek/gerek/VERB/-1/root")] * 3,
        *[tree("bilet/bilet/Nom/1/nsubj istiyorum/iste/VERB/-1/root")] * 2,
    ]
    transfer = system.Transfer(Bitext([source] * 9, targets), [[(0, 1), (1, 0)]] * 9)
    given = transfer.describe(source)
    assert transfer.load(transitions=0).run(given).output == "bilet muhtacim"
    assert transfer.load().run(given).output in ("bilete muhtacim", "bilet gerek")


def test_experiment(tmp_path, capsys):
    experiment(treebank.SAMPLE, tmp_path)
    alone, viterbi = (line.split() for line in capsys.readouterr().out.splitlines()[3:5])
    assert alone[:2] == ["each", "alone"] and float(alone[2]) > 60
    assert viterbi[0] == "tree-Viterbi" and float(viterbi[1]) > 60 and "(p" in viterbi
