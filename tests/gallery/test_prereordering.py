import random
from itertools import chain, combinations

import pytest

import dedux
from dedux.formats.lattices import parse_plf
from examples import parallel_treebank as treebank
from examples.parallel_treebank import Tree, Word
from examples.prereordering.__main__ import System, decoder, experiment
from examples.prereordering.rewriting import SPEC, describe, lattice


@pytest.fixture(scope="module")
def rewriter():
    return dedux.load(SPEC)


def tree(text):
    """From words such as `ruft*/-1/root`. Heads count from 0, and a star marks a finite verb."""
    fields = [word.split("/") for word in text.split()]
    return Tree(
        tuple(
            Word(w.rstrip("*"), w, "X", "Mood=Ind" if "*" in w else "_", int(head), relation)
            for w, head, relation in fields
        )
    )


def random_clause(rng, words, head, relation, depth):
    """Adds a clause whose parts are shuffled, and whose subject may hold another clause."""
    verb, parts = object(), ["verb", "nsubj", "obj", "compound:prt", "aux", "?"]
    parts = [part for part in parts if part == "verb" or rng.random() < 0.7]
    for part in rng.sample(parts, len(parts)):
        own = verb if part == "verb" else object()
        is_finite = part == ("aux" if "aux" in parts else "verb")
        form = "?" if part == "?" else f"w'{len(words)}\\"
        words.append((own, form, is_finite, *((head, relation) if own is verb else (verb, part))))
        if part == "nsubj" and depth and rng.random() < 0.6:
            random_clause(rng, words, own, "acl", depth - 1)


def random_tree(seed):
    words = []
    random_clause(random.Random(seed), words, None, "root", 2)
    places = {word[0]: n for n, word in enumerate(words)} | {None: -1}
    return tree(" ".join(f"{w}{'*' * x}/{places[head]}/{rel}" for _, w, x, head, rel in words))


def brute_force(source, statements):
    """Makes each subset of the rewrites by editing a list. The last makes them all."""
    words, sites = source.words, []
    for n, word in enumerate(words):
        if word.relation == "compound:prt" and word.head < n:
            sites.append(("Prefix", word.head, n))
        clause = word.head if word.relation == "aux" else n
        family = source.children[clause]
        if "Mood" in word.feats and (statements or any(words[c].form == "?" for c in family)):
            subjects = [c for c in family if words[c].relation == "nsubj" and c > n]
            sites += [("Inversion", n, max(source.subtree(c))) for c in subjects]
    for chosen in chain(*(combinations(sites, k) for k in range(len(sites) + 1))):
        forms, keys = [word.form for word in words], [(n, 0) for n in range(len(words))]
        for kind, verb, other in chosen:
            if kind == "Prefix":
                forms[verb], forms[other] = forms[other] + forms[verb], ""
            else:
                keys[verb] = other, len(words) - verb
        text = " ".join(form for _, form in sorted(zip(keys, forms, strict=True)) if form)
        yield text, *(sum(x[0] == kind for x in chosen) for kind in ("Prefix", "Inversion"))


def paths(graph, node=0):
    if node == graph.final:
        yield "", 0, 0
    for arc in (arc for arc in graph.arcs if arc.start == node):
        for rest, joins, moves in paths(graph, arc.end):
            text = f"{arc.word or ''} {rest}".strip()
            yield (
                text,
                joins + arc.features.get("Prefix", 0),
                moves + arc.features.get("Inversion", 0),
            )


@pytest.mark.parametrize("statements", [0, 1])
def test_the_string_and_the_lattice_are_those_of_brute_force(statements):
    rewriter, most = dedux.load(SPEC, statements=statements), 0
    for source in map(random_tree, range(60)):
        expected = list(brute_force(source, statements))
        assert rewriter.run(describe(source)).output == expected[-1][0]
        assert sorted(paths(parse_plf(lattice(rewriter, source), False))) == sorted(expected)
        most = max(most, len(expected))
    assert most >= 8


def test_an_extraposed_clause_stays_behind(rewriter):
    source = tree(
        "ruft*/-1/root der/2/det mann/0/nsubj an/0/compound:prt der/5/nsubj singt*/2/acl ?/0/punct"
    )
    assert rewriter.run(describe(source)).output == "der mann anruft der singt ?"


def test_a_rejoined_verb_is_translated_as_one_word(rewriter, tmp_path):
    training = [
        ("anna macht kaffee .", "anna makes coffee .", [(0, 0), (1, 1), (2, 2), (3, 3)]),
        ("paul fenster aufmacht", "paul opens windows", [(0, 0), (1, 2), (2, 1)]),
        ("auf", "on", [(0, 0)]),
    ]
    lm = treebank.language_model([pair[1] for pair in training], tmp_path / "lm.arpa")
    model = decoder(System([], "auto", [training]), 0, lm)
    model.update(weights=model.weights | {"PassThrough": -5})
    source = tree("anna/1/nsubj macht*/-1/root fenster/1/obj auf/1/compound:prt ./1/punct")
    assert model.run(source.text).output.startswith("anna makes")
    assert model.run(rewriter.run(describe(source)).output).output == "anna opens windows ."
    for weight, verb in (3, "opens"), (-3, "makes"):
        model.update(weights=model.weights | {"Prefix": weight})
        assert model.run(lattice(rewriter, source)).output.split()[1] == verb


def test_real_sentences_keep_their_letters(rewriter, shared):
    changed = 0
    for source in treebank.read_pairs(shared / "ud-parallel", "pud-ud-test", "de", "en").source:
        output = rewriter.run(describe(source)).output
        assert sorted(output.replace(" ", "")) == sorted(source.text.replace(" ", ""))
        changed += output != source.text
    assert changed == 118


def test_experiment(tmp_path, capsys):
    experiment(treebank.SAMPLE, tmp_path)
    lines = capsys.readouterr().out.splitlines()[2:]
    assert lines[0] == "all 24 test sentences"
    scores = {line[:23].strip(): float(line[23:].split()[0]) for line in lines[2:7]}
    assert 40 < scores["original"] < scores["statements too, lattice"]
