import random
from itertools import product

import pytest

import dedux
from dedux.formats.files import read_lines
from dedux.formats.trees import Tree
from dedux.training.extraction.ghkm import extract_ghkm, tree_rules
from dedux.training.extraction.ghkm.formats import as_xrs

# "ja" has no link.
PAIR = ["(S (NP (N she)) (VP (V saw) (NP (D the) (N duck))))"], ["sie Ente ja sah"], ["0-0 1-3 3-1"]


def random_pair(seed):
    rng, leaves = random.Random(seed), []

    def grow(depth):
        if depth == 3 or rng.random() < 0.25 * depth:
            leaves.append(f"e{len(leaves)}")
            return Tree(f"T{len(leaves)}", [leaves[-1]])
        return Tree(f"N{rng.randrange(999)}", [grow(depth + 1) for _ in range(rng.randint(1, 2))])

    tree, words = grow(0), [f"f{i}" for i in range(5)]
    links = {(rng.randrange(len(leaves)), rng.randrange(5)) for _ in range(rng.randint(2, 4))}
    return tree, words, links


def rules_of_every_derivation(tree, words, links):
    """Gives each node every span that holds its links and no others, and cuts at any nodes."""
    links = [(f"e{leaf}", word) for leaf, word in links]

    def spans(node, low, high):
        own = [(leaf in node.words, word) for leaf, word in links]
        for i, j in product(range(low, high + 1), repeat=2):
            if any(is_own for is_own, _ in own) and all(x == (i <= w < j) for x, w in own):
                yield i, j

    def fragments(node, low, high):
        options = [
            [(f'"{child}"', [])]
            if isinstance(child, str)
            else [
                *((f"x{{}}:{child.label}", [(child, span)]) for span in spans(child, low, high)),
                *fragments(child, low, high),
            ]
            for child in node.children
        ]
        for parts in product(*options):
            cuts = [cut for _, below in parts for cut in below]
            yield f"{node.label}({' '.join(text for text, _ in parts)})", cuts

    found, agenda, seen = set(), [(tree, (0, len(words)))], set()
    for node, (low, high) in agenda:
        for text, cuts in fragments(node, low, high):
            covered = [i for _, span in cuts for i in range(*span)]
            if len(covered) > len(set(covered)):
                continue
            string = {i: f'"{words[i]}"' for i in range(low, high) if i not in covered}
            string |= {span[0]: f"x{n}" for n, (_, span) in enumerate(cuts)}
            side = " ".join(string[i] for i in sorted(string))
            found.add(f"{text.format(*range(len(cuts)))} -> {side}")
            agenda += [cut for cut in cuts if (id(cut[0]), cut[1]) not in seen]
            seen |= {(id(child), span) for child, span in cuts}
    return found


@pytest.mark.parametrize("seed", range(25))
def test_all_rules_are_those_of_some_derivation(seed):
    pair = random_pair(seed)
    found = tree_rules(*pair, compose=0, all_attachments=True)
    assert set(map(as_xrs, found)) == rules_of_every_derivation(*pair)


def test_unaligned_words_attach_at_the_highest_node():
    assert extract_ghkm(*PAIR).lines() == [
        'n("duck") -> "ente"',
        'n("she") -> "sie"',
        'np(d("the") x0:n) -> x0',
        "np(x0:n) -> x0",
        "s(x0:np x1:vp) -> x0 x1",
        'v("saw") -> "sah"',
        'vp(x0:v x1:np) -> x1 "ja" x0',
    ]


def test_composing_two_rules_adds_one_for_each_variable():
    minimal, composed = (set(extract_ghkm(*PAIR, compose=n).lines()) for n in (1, 2))
    assert minimal < composed and len(composed - minimal) == 6
    assert 'vp(x0:v np(d("the") x1:n)) -> x1 "ja" x0' in composed


def test_the_decoder_translates_with_the_rules(command, tmp_path):
    flags = []
    for name, lines in zip(("trees", "strings", "links"), PAIR, strict=True):
        (tmp_path / name).write_text(f"{lines[0]}\n\n")
        flags += [f"--{name}", tmp_path / name]
    done = command("extract", "ghkm", *flags, "--format", "cdec", "--out", tmp_path / "rules")
    assert done.stderr == "7 rules from 1 pairs; skipped 1 with no tree, words or links\n"
    model = dedux.load("hiero", grammar=tmp_path / "rules", glue=0, pass_through=0, k_best=9)
    outputs = {derivation.output for derivation in model.run("Ente sie ja sah").derivations}
    assert outputs == {
        "duck saw she",
        "the duck saw she",
        "duck saw the she",
        "the duck saw the she",
    }


@pytest.mark.parametrize(
    ("tree", "links", "message"),
    [
        ("(S (N a)", "0-0", "the trees:1: expected 1 more"),
        ("(S (N a))", "1-0", "the links:1: the link 1-0 is outside.*--string-first"),
        ("(S (N a))", "0:0", "expected a link"),
        ("(S " * 5000 + "a" + ")" * 5000, "0-0", "too deep"),
    ],
    ids=["brackets", "outside", "link", "depth"],
)
def test_bad_input_is_refused(tree, links, message):
    with pytest.raises(dedux.ModelError, match=message):
        extract_ghkm([tree], ["x y"], [links])


@pytest.mark.parametrize("name", ["astronauts", "gunman", "livelihood", "rescue", "costs"])
def test_isis_samples(shared, name):
    files = [shared / "ghkm-samples" / f"{name}.{end}" for end in ("ptb", "f", "a")]
    for compose, end in [(1, ".out.isi"), (0, ".all.isi")][: 1 if name == "costs" else 2]:
        found = extract_ghkm(*files, compose=compose, all_attachments=True).lines()
        assert found == list(read_lines(files[0].with_suffix(end)))


@pytest.mark.parametrize("format", ["xrs", "joshua"])
def test_galleys_probabilities(shared, format):
    def table(lines):
        parts = (line.rpartition(" ||| ") for line in lines)
        return {(rule, n): float(x) for rule, _, rest in parts for n, x in enumerate(rest.split())}

    files = [shared / "ghkm-samples" / f"astronauts.{end}" for end in ("ptb", "f", "a")]
    found = extract_ghkm(*files, format=format, all_attachments=True).lines()
    assert table(found) == pytest.approx(
        table(read_lines(files[0].with_suffix(f".grammar.{format}")))
    )


def test_galleys_rules_for_the_hansards(shared):
    files = [shared / "hansards-trees" / f"test.{end}" for end in ("etrees", "f", "align")]
    grammar = extract_ghkm(*files, format="xrs", all_attachments=True, string_first=True)
    lines = read_lines(files[0].with_name("test.ghkm-rules.gz"))
    ours, theirs = set(map(as_xrs, grammar.counts)), {x.split(" ||| ")[0] for x in lines}
    assert ours <= theirs and len(ours) > 0.99 * len(theirs)
