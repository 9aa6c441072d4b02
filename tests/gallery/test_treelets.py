from itertools import permutations, product

import pytest

import dedux
from dedux import Term
from examples import parallel_treebank as treebank
from examples.parallel_treebank import Bitext, Tree, Word, texts
from examples.treelets import system
from examples.treelets.__main__ import experiment
from examples.treelets.extraction import treelet_facts, treelets
from examples.treelets.ordering import OrderModel
from examples.treelets.projection import Lexicon, project


def tree(text):
    """From words such as `from/2/case`, whose heads count from 0."""
    fields = [word.split("/") for word in text.split()]
    return Tree(tuple(Word(w, w, "X", "_", int(head), rel) for w, head, rel in fields))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    train = treebank.read_atis(treebank.SAMPLE).train
    lm = tmp_path_factory.mktemp("treelets") / "lm.arpa"
    return train, treebank.align_trees(train), treebank.language_model(texts(train.target), lm)


class BruteForce:
    """Tries every treelet at every node, and every permutation of what it leaves uncovered."""

    def __init__(self, model, given, weights):
        self.model, self.weights = model, weights
        self.words = {n: word for n, word, _, _ in given["node"]}
        self.templates = {n: template for n, _, _, template in given["node"]}
        self.children = {n: [x[1:] for x in given["child"] if x[0] == n] for n in self.words}
        self.positions = {(n, k): self.score(x) for n, k, x in given["position"]}

    def score(self, features):
        return sum(self.weights.get(name, 0) * x for name, x in features.items())

    def translations(self, n):
        pieces = [(p, x) for _, p, x in self.model["treelet"] if p.args[0] == self.words[n]]
        if not any(all(s == "turn" or s.functor == "say" for s in p.args[2]) for p, _ in pieces):
            copy = Term("piece", (self.words[n], (self.words[n],), ("turn",)))
            pieces.append((copy, {"PassThrough": 1}))
        return [(w, s + self.score(x)) for p, x in pieces for w, s in self.uses(n, p)]

    def deletions(self, n):
        own = [self.score(x) for word, x in self.model["deletion"] if word == self.words[n]]
        below = [self.deletions(c) for _, c, _ in self.children[n]]
        return list(map(sum, product(own, *below)))

    def uses(self, n, piece):
        word, head, steps = piece.args
        if word != self.words[n]:
            return
        covers = [k for k, step in enumerate(steps) if step != "turn" and step.functor == "cover"]
        for chosen in permutations(self.children[n], len(covers)):
            bound = dict(zip(covers, chosen, strict=True))
            if any(steps[k].args[0] != child[2] for k, child in bound.items()):
                continue
            # Each part is its slot and node if it takes a position, and its translations.
            parts, turn = [], steps.index("turn")
            for k, step in enumerate(steps):
                if k in bound:
                    place = bound[k][:2] if step.args[2] == "placed" else None
                    parts.append((place, list(self.uses(bound[k][1], step.args[1]))))
                else:
                    parts.append((None, [(head if k == turn else step.args, 0)]))
            silent = [k for k in covers if steps[k].args[2] == "silent"]
            order = [*reversed(range(turn)), *range(turn, len(steps))]
            free = [child for child in self.children[n] if child not in chosen]
            for kept in product([True, False], repeat=len(free)):
                said = [
                    (x[:2], self.translations(x[1]))
                    for x, keep in zip(free, kept, strict=True)
                    if keep
                ]
                gone = [
                    self.deletions(x[1]) for x, keep in zip(free, kept, strict=True) if not keep
                ]
                every = parts + said
                for row in permutations(range(len(every))):
                    middle = row.index(turn)
                    beside = sorted(row[max(middle - len(silent), 0) : middle]) == silent
                    if beside and [k for k in row if k < len(parts)] == order:
                        score = self.order(n, [every[k][0] for k in row], middle)
                        for costs, picks in product(
                            product(*gone), product(*(every[k][1] for k in row))
                        ):
                            words = tuple(w for pick, _ in picks for w in pick)
                            yield words, score + sum(costs) + sum(s for _, s in picks)

    def order(self, n, places, middle):
        steps = {tuple(row[:3]): row[3] for row in self.model["template_step"]}
        template, score = self.templates[n], 0
        for side, row in (-1, places[:middle][::-1]), (1, places[middle:]):
            for k, (slot, child) in enumerate(filter(None, row), 1):
                score += self.positions[child, side * min(k, 4)]
                template = steps.get((template, slot, side))
        return score + self.score(dict(self.model["template_end"]).get(template, {"NoTemplate": 1}))


@pytest.mark.parametrize(
    "text",
    [
        "list/-1/root flights/0/obj to/3/case boston/1/nmod",
        "i/1/nsubj need/-1/root a/3/det zeppelin/1/obj",
        "the/1/det fares/-1/root to/3/case new/1/nmod york/3/flat",
    ],
)
def test_every_derivation_is_that_of_brute_force(trained, text):
    train, links, lm = trained
    lexicon = Lexicon(train, links)
    pairs = list(project(train, links, lexicon))
    order = OrderModel(pairs)
    facts, given = treelet_facts(pairs, lexicon, most=1) | order.facts, order.describe(tree(text))
    weights = system.FIRST_WEIGHTS | {"Treelets": 0.07, "Deletions": -0.13, "LanguageModel": 0}
    expected = [
        (" ".join(words), score + weights["Words"] * len(words))
        for words, score in BruteForce(facts, given, weights).translations(len(given["node"]) - 1)
    ]
    model = dedux.compile(system.SPEC).load(lm=lm, weights=weights, pop_limit=0, **facts)
    found = sorted((d.output, d.score) for d in model.run(given, k_best=10**5).derivations)
    assert len(expected) > 10
    assert [output for output, _ in found] == sorted(output for output, _ in expected)
    assert [score for _, score in found] == pytest.approx([s for _, s in sorted(expected)])


def test_a_treelet_need_not_be_contiguous():
    source = tree("turn/-1/root the/2/det light/0/obj off/0/prt")
    pairs = Bitext([source], [tree("lambayi/1/obj kapat/-1/root")])
    links = [[(0, 1), (2, 0), (3, 1)]]
    lexicon = Lexicon(pairs, links)
    (pair,) = project(pairs, links, lexicon)
    found = {tuple(sorted(x.nodes)): x.places for x in treelets(pair, 2)}
    assert found == {
        (0,): [1],
        (1,): [],
        (2,): [0],
        (3,): [],
        (0, 2): [0, 1],
        (0, 3): [1],
        (1, 2): [0],
    }


def test_treelets_order_a_clause_that_phrases_scramble(trained):
    train, links, lm = trained
    model, order = system.train(train, links, lm)
    bitext = treebank.index(texts(train.source), texts(train.target), links)
    phrases = treebank.phrase_based(bitext, lm=lm)
    source = tree(
        "list/-1/root the/2/det flights/0/obj from/4/case dallas/2/nmod to/6/case denver/2/nmod"
    )
    expected = "dallas'tan denver'e uçuşları listele"
    assert model.run(order.describe(source)).output == expected
    assert phrases.run(source.text).output != expected


def test_experiment(tmp_path, capsys):
    experiment(treebank.SAMPLE, tmp_path)
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    scores = {row[0]: float(row[1]) for row in rows[3:5]}
    assert 40 < scores["phrases"] < scores["treelets"]
    assert rows[1][0] == "treelets:" and "ms" in rows[1]
