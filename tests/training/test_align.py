"""The alignment models against enumeration, and `dedux align` on corpora whose links are known."""

import gzip
import math
from collections import Counter
from itertools import combinations, pairwise, product
from random import Random

import numpy as np
import pytest
from pytest import approx

import dedux
from dedux.learning.agreement import agreed_counts
from dedux.learning.batch import Batch
from dedux.learning.corpus import Corpus
from dedux.training.align import align
from dedux.training.align.decoding import best_itg_links, symmetrise
from dedux.training.align.settings import METHODS
from dedux.training.align.training import tie_both
from dedux.training.error_rate import alignment_error_rate

UNALIGNED = 0.3


def uses(spec, source, target, links):
    """The facts that one alignment uses, and its other factors. None is no link."""
    n, m = len(source), len(target)
    linked = [(i, j) for j, i in enumerate(links) if i is not None]
    facts = [("translation", source[i], target[j]) for i, j in linked]
    facts += [("insertion", target[j]) for j, i in enumerate(links) if i is None]
    factor = (1 - UNALIGNED) ** len(linked) * UNALIGNED ** (m - len(linked))
    if spec == "ibm1":
        return facts, factor / n ** len(linked)
    if spec == "ibm2":
        return facts + [("distortion", i - int((j + 0.5) * n / m)) for i, j in linked], factor
    stops = [-1, *(i for i, _ in linked), n]
    return facts + [("jump", after - before - 1) for before, after in pairwise(stops)], factor


def enumerate_pair(spec, weights, source, target):
    """The pair's probability, the facts' expected counts, and the links' posteriors."""
    counts, posteriors, total = Counter(), np.zeros((len(source), len(target))), 0
    for links in product([None, *range(len(source))], repeat=len(target)):
        facts, factor = uses(spec, source, target, links)
        total += (weight := factor * math.prod(weights[fact] for fact in facts))
        for fact in facts:
            counts[fact] += weight
        for j, i in enumerate(links):
            if i is not None:
                posteriors[i, j] += weight
    return total, Counter({k: x / total for k, x in counts.items()}), posteriors / total


def flat(tables, amounts):
    return {(k, *row): x for k in tables for row, x in zip(tables[k].rows, amounts(k), strict=True)}


def random_models(spec, pairs, seed):
    rng = np.random.default_rng(seed)
    models = tie_both(dedux.Spec(spec), Corpus.of(pairs), [{}, {}], [UNALIGNED] * 2, [1.0, 1.0])
    for model in models:
        model.reweigh(
            {k: x.with_weights(rng.uniform(0.1, 1, len(x))) for k, x in model.tables.items()}
        )
    return models, [flat(m.tables, lambda name, m=m: m.tables[name].weights) for m in models]


@pytest.mark.parametrize("spec", ["ibm1", "ibm2", "hmm_alignment"])
def test_counts_alone_and_in_agreement(spec):
    rng = Random(0)
    pairs = [
        [rng.choices(words, k=rng.randint(1, 4)) for words in ("abx", "xyz")] for _ in range(25)
    ]
    models, weights = random_models(spec, pairs, 0)
    alone, agreed, likelihoods = [Counter(), Counter()], [Counter(), Counter()], [0, 0]
    for source, target in pairs:
        found = [
            enumerate_pair(spec, weights[0], source, target),
            enumerate_pair(spec, weights[1], target, source),
        ]
        for side, (total, counts, _) in enumerate(found):
            likelihoods[side] += math.log(total)
            alone[side].update(counts)
            agreed[side].update({k: x for k, x in counts.items() if k[0] != "translation"})
        for (i, j), both in np.ndenumerate(found[0][2] * found[1][2].T):
            agreed[0]["translation", source[i], target[j]] += both
            agreed[1]["translation", target[j], source[i]] += both
    outcomes = [*(model.counts() for model in models), *agreed_counts(*models, "translation")]
    for counts, expected, likelihood in zip(outcomes, alone + agreed, likelihoods * 2, strict=True):
        assert counts.log_likelihood == approx(likelihood)
        found = flat(counts.tables, counts.counts.get)
        assert {fact: x for fact, x in found.items() if x} == approx(dict(expected))


@pytest.mark.parametrize("spec", ["ibm1", "hmm_alignment"])
def test_long_sentences_stay_in_the_loop_nests(spec, monkeypatch):
    """Their sums underflow, and in the HMM so does the state that has linked no word yet."""
    monkeypatch.delattr(Batch, "_run_alone")
    n = 400
    (model, _), _ = random_models(spec, [(["a"] * n, ["x"] * n)], 0)
    constants = {"translation": 1e-3, "insertion": 1e-8, "jump": 1 / n}
    model.reweigh({k: x.with_weights([constants[k]] * len(x)) for k, x in model.tables.items()})
    counts = model.counts()
    link, skip = (1 - UNALIGNED) * 1e-3, UNALIGNED * 1e-8
    ending = math.log(1 / n) * (spec != "ibm1")
    assert counts.log_likelihood == approx(n * math.log(link + skip) + ending, rel=1e-12)
    assert counts.counts["insertion"] == approx([n * skip / (link + skip)], rel=1e-9)


def invented_corpus(size, seed=0):
    """Words have one translation each. Some neighbours swap, and `le` translates nothing."""
    rng, sources, targets, links = Random(seed), [], [], []
    for _ in range(size):
        words = rng.sample(range(200), rng.randint(2, 8))
        order = list(range(len(words)))
        for i in range(0, len(words) - 1, 2):
            if words[i] % 4 == 0:
                order[i : i + 2] = i + 1, i
        order.insert(rng.randint(0, len(order)), None)
        sources.append(" ".join(f"s{word}" for word in words))
        targets.append(" ".join("le" if i is None else f"t{words[i]}" for i in order))
        links.append(sorted((i, j) for j, i in enumerate(order) if i is not None))
    return sources, targets, links


SOURCES, TARGETS, LINKS = invented_corpus(1000)


@pytest.mark.parametrize(
    "settings",
    [
        *({"method": method} for method in METHODS),
        {"models": "ibm1"},
        {"unaligned": 0.1},
        {"models": "ibm1:2,ibm2:3"},
        {"agreement": False, "stem_length": 0},
    ],
    ids=str,
)
def test_it_finds_the_true_links(settings):
    found = align(SOURCES, TARGETS, **settings)
    gold = [" ".join(f"{i}-{j}" for i, j in links) for links in LINKS]
    assert alignment_error_rate(list(found.lines()), gold).error_rate < 3


def test_stems_align_words_that_are_seen_once():
    source = [*SOURCES, "s1 Kanada Europa s2", "wohnung s3", "s5 garten", "s6 wohnungen gartens s7"]
    target = [*TARGETS, "t1 európai kanadai t2", "flat t3", "t5 yard", "t6 yards flats t7"]
    crossed = [(0, 0), (1, 2), (2, 1), (3, 3)]
    with_stems, without = (align(source, target, stem_length=length) for length in (4, 0))
    assert with_stems[-4] == with_stems[-1] == crossed
    assert crossed not in (without[-4], without[-1])


def test_skipped_pairs_keep_their_lines():
    source = ["", *SOURCES[:100], "s1 " * 21, "s1", *SOURCES[100:], " "]
    target = ["t1", *TARGETS[:100], "t1", "", *TARGETS[100:], ""]
    found, clean = align(source, target, max_length=20), list(align(SOURCES, TARGETS))
    assert (found.empty, found.overlong) == (3, 1)
    assert list(found) == [[], *clean[:100], [], [], *clean[100:], []]
    assert list(align(["", "a"], ["", ""]).lines()) == ["", ""]
    assert list(align([], []).lines()) == []
    assert list(align(["a"], ["b"]).lines()) == ["0-0"]


def test_the_command(command, tmp_path):
    odd = ["|||", "<s>", "[X,1]", "caf\udce9", "a\u2028b"]
    lines = [f"s1 {word}" for word in odd] * 3 + SOURCES
    text = "\ufeff" + "\r\n".join(lines)
    (tmp_path / "f.gz").write_bytes(gzip.compress(text.encode(errors="surrogateescape")))
    (tmp_path / "e").write_text("\n".join([f"t1 odd{i}" for i in range(5)] * 3 + TARGETS) + "\n")
    files = ["align", "--source", "f.gz", "--target", "e"]
    done = command(*files, "--threads", 3, "--save", "tables", cwd=tmp_path)
    assert done.returncode == 0 and "1015 sentence pairs" in done.stderr
    assert done.stdout.splitlines()[:15] == ["0-0 1-1"] * 15
    assert done.stdout.splitlines()[15] == " ".join(f"{i}-{j}" for i, j in LINKS[0])
    again = command(*files, "--threads", 1, "--quiet", "--out", "links", cwd=tmp_path)
    assert (again.stdout, again.stderr, (tmp_path / "links").read_text()) == ("", "", done.stdout)

    sources, targets, links = invented_corpus(20, seed=1)
    assert list(align(sources, targets, load=tmp_path / "tables")) == links
    viterbi = dedux.load("hmm_alignment", facts=tmp_path / "tables/forward")
    assert set(viterbi.run((sources[0], targets[0])).output.split()) == {
        f"{i}-{j}" for i, j in links[0]
    }

    (tmp_path / "e").write_text("t1\n")
    refused = command(*files, "--out", "other", cwd=tmp_path)
    assert refused.returncode == 2 and "f.gz has 1015 lines, but e has 1" in refused.stderr
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": "ibm1:x"}, "takes a list"),
        ({"models": "ibm3"}, "no spec"),
        ({"models": "edit_distance"}, "cannot serve"),
        ({"method": "gdfa"}, "grow-diag-final-and"),
        ({"threshold": math.nan}, "threshold"),
        ({"unaligned": 1}, "less than 1"),
        ({"method": "itg", "threshold": 0}, "0.1 or more"),
        ({"stem_length": -1}, "stem-length"),
        ({"treshold": 0.1}, "threshold"),
        ({"threads": 0}, "threads"),
        ({"load": "nowhere"}, "alignment.json"),
    ],
)
def test_misuse(settings, message):
    with pytest.raises(dedux.DeduxError, match=message):
        align(["a"], ["b"], **settings)


def matrix(text):
    links = np.zeros((1, 6, 7), bool)
    for link in text.split():
        links[0, int(link[0]), int(link[2])] = True
    return links


@pytest.mark.parametrize(
    ("method", "added"),
    [
        ("intersect", ""),
        ("grow", "0-1"),
        ("grow-diag", "0-1 1-2 2-2"),
        ("grow-diag-final", "0-1 1-2 2-2 5-6 4-0"),
        ("grow-diag-final-and", "0-1 1-2 2-2 5-6"),
        ("union", "0-1 1-2 2-2 5-6 4-0 3-0"),
    ],
)
def test_symmetrisations(method, added):
    forward, reverse = matrix("0-0 3-4 0-1 1-2 5-6"), matrix("0-0 3-4 2-2 4-0 3-0")
    assert (symmetrise(forward, reverse, method) == matrix(f"0-0 3-4 {added}")).all()


def is_itg(links):
    """One to one, and with neither of the two inside-out orders (Wu 1997)."""
    if any(len(set(side)) < len(links) for side in zip(*links, strict=True)):
        return False
    orders = (np.argsort([j for _, j in four]).tolist() for four in combinations(sorted(links), 4))
    return all(order not in ([1, 3, 0, 2], [2, 0, 3, 1]) for order in orders)


def test_itg_links_are_the_best_that_it_can_derive():
    rng, itg = np.random.default_rng(0), dedux.load("itg_links", without_passes="kernel")
    for trial in range(30):
        gains = np.where(rng.random((6, 6)) < 0.15, rng.random((6, 6)), -1)
        gains[[0, 1, 3, 4], [1, 4, 0, 3]] = rng.random(4) + trial % 2
        cells = list(zip(*np.nonzero(gains > 0), strict=True))
        subsets = (own for size in range(7) for own in combinations(cells, size))
        best = max(filter(is_itg, subsets), key=lambda own: sum(gains[cell] for cell in own))
        assert list(zip(*np.nonzero(best_itg_links(itg, gains)), strict=True)) == list(best)
    assert not best_itg_links(itg, -np.ones((2, 2))).any()


def test_hansards(shared):
    """A fifth of the corpus, to be quick. benchmarks/align.py has the whole."""
    folder, sides = shared / "hansards-alignment", []
    for language in "ef":
        train = gzip.decompress((folder / f"train.{language}.gz").read_bytes()).decode()
        text = (folder / f"trial.{language}").read_text(encoding="utf-8") + train
        sides.append(text.lower().split("\n")[:5000])
    lines = list(align(*sides).lines())[:37]
    assert alignment_error_rate(lines, folder / "trial.wa").error_rate < 11
