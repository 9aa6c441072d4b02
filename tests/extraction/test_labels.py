"""Syntax-labelled rules against their definition, and the preparation of trees."""

import random
from collections import Counter

import pytest
from pytest import approx

import dedux
from dedux.formats.trees import parse_tree
from dedux.training.extraction import Extractor, build_index
from dedux.training.extraction.ghkm import extract_ghkm
from dedux.training.trees import prepare_trees

TREE = "(S (NP (N Ada)) (VP (V saw) (NP (D the) (N New) (N York) (N duck))) (, ,))"


def random_tree(rng, low, high, labels):
    """Fills `labels` by span."""
    labels[low, high] = label = rng.choice("ABC")
    if high - low == 1:
        return f"({label} e{low})"
    cuts = sorted(rng.sample(range(low + 1, high), rng.randint(1, min(3, high - low - 1))))
    spans = zip([low, *cuts], [*cuts, high], strict=True)
    return f"({label} {' '.join(random_tree(rng, i, j, labels) for i, j in spans)})"


def label_of(labels, i, j):
    ends = range(9)
    kinds = [
        [((i, j),)],
        [((i, k), "+", (k, j)) for k in ends],
        [((i, k), "/", (j, k)) for k in ends],
        [((k, i), "\\", (k, j)) for k in ends],
    ]
    for parts in (parts for kind in kinds for parts in kind):
        if all(isinstance(x, str) or x in labels for x in parts):
            return "".join(labels.get(x, x) for x in parts)
    return "X"


@pytest.mark.parametrize("seed", range(5))
def test_each_occurrence_gets_its_spans_labels(seed):
    rng, source = random.Random(seed), [f"f{i}" for i in range(8)]
    partner = [0, 2, 1, 3, 6, 4, 5, 7]
    spans = [{} for _ in range(4)]
    trees = [random_tree(rng, 0, 8, labels) for labels in spans]
    lines = (
        " ".join(source),
        " ".join(f"e{i}" for i in range(8)),
        " ".join(f"{i}-{j}" for i, j in enumerate(partner)),
    )
    bitext = [[line] * 4 for line in lines]
    plain = Extractor(build_index(*bitext), "hiero", keep_occurrences=True).rules(source)
    expected = Counter()
    for rule in plain:
        for place in rule.occurrences:
            words = [source.index(x) for x in rule.source if isinstance(x, str)]
            bounds = zip([place.source_start - 1, *words], [*words, place.source_end], strict=True)
            gaps = [partner[i + 1 : j] for i, j in bounds if j > i + 1]
            own = [(place.target_start, place.target_end), *((min(x), max(x) + 1) for x in gaps)]
            labels = tuple(label_of(spans[place.sentence], *span) for span in own)
            expected[rule.source, rule.target, labels] += 1

    index = build_index(*bitext, trees=trees)
    rules = Extractor(index, "samt", keep_occurrences=True).rules(source)
    assert len(rules) == len(expected) > 2 * len(plain)
    assert {(*rule[:2], rule.labels): len(rule.occurrences) for rule in rules} == expected
    unlabelled = {rule[:2]: rule for rule in plain}
    for rule in rules:
        same = unlabelled[rule[:2]]
        assert 10 ** -rule.features["LabelsGivenRule"] == approx(len(rule.occurrences) / 4)
        assert rule.features["Constituent"] == (rule.labels[0] in "ABC")
        assert same.features.items() <= rule.features.items() and same.links == rule.links


def test_written_rules_are_those_that_the_decoder_gets(command, tmp_path):
    bitext = {
        "source": "Ada sah die New York Ente ,",
        "target": " ".join(parse_tree(TREE).words),
        "links": " ".join(f"{i}-{i}" for i in range(7)),
        "trees": TREE,
    }
    for name, line in bitext.items():
        (tmp_path / name).write_text(f"{line}\n")
    flags = [x for name in bitext for x in (f"--{name}", name)]
    assert not command("extract", "index", *flags, "--out", "index", cwd=tmp_path).returncode
    grammars = [Extractor(tmp_path / "index", "samt")]
    for format in ("cdec", "moses"):
        flags = ["--index", "index", "--preset", "samt", "--format", format, "--out", format]
        command("extract", "hiero", *flags, cwd=tmp_path)
        grammars.append(tmp_path / format)
    assert "[VP+COMMA] ||| sah [NP,1] , ||| saw [NP,1] , |||" in grammars[1].read_text()
    models = (dedux.load("string_to_tree", grammar=x, semiring="count") for x in grammars)
    counts = [model.run(bitext["source"]).value for model in models]
    assert counts == [counts[0]] * 3 and counts[0] > 1000


def test_trees_must_fit_the_target():
    with pytest.raises(dedux.ModelError, match="the trees:2: the tree has 1 leaves, but its"):
        build_index(["a", "a"], ["x", "x y"], ["0-0"] * 2, trees=["()", "(N x)"])
    with pytest.raises(dedux.OptionError, match="built with --trees"):
        Extractor(build_index(["a"], ["x"], ["0-0"]), "samt")


def test_tags_are_grafted():
    entities, roles = "B-PER O O B-LOC I-LOC O O", "S-AGENT B-CROSSING I-CROSSING O O O O"
    assert prepare_trees([TREE], tags=[[entities], [roles]]) == [
        "(S (NP-PER-AGENT (N Ada)) (VP (V saw) (NP (D the) (LOC (N New) (N York)) (N duck))) (, ,))"
    ]
    with pytest.raises(dedux.ModelError, match="the tags:1: expected 7 tags"):
        prepare_trees([TREE], tags=[["O"]])


def test_the_command_keeps_a_failed_parses_line_but_joins_a_trees_lines(command):
    done = command("trees", "--binarize", "left", "--lowercase", stdin="\n(())\n(A B C D)\n")
    assert done.stdout == "()\n()\n(A (@A b c) d)\n"
    done = command("trees", "--binarize", "right", "--strip", stdin="( (A-1 B\n  C D))\n\n(E F)\n")
    assert done.stdout == "(ROOT (A B (@A C D)))\n(E F)\n"


def test_rules_are_dropped_by_scope_and_by_count():
    pair = (
        ["(S (A a) (B b) (C c))", "(T (A a) (B b))"],
        ["x y z", "x y"],
        ["0-0 1-1 2-2", "0-0 1-1"],
    )

    def roots(**options):
        return "".join(line[0] for line in extract_ghkm(*pair, **options).lines())

    assert (roots(), roots(max_scope=3), roots(min_abstract=2)) == ("abcst", "abct", "abc")
