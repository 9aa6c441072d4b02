"""Whatever dedux writes, it reads back unchanged, whatever the words look like."""

import json
from random import Random

import pytest
from jobs import run_in
from pytest import approx

import dedux
from dedux.formats.cfg import Word, read_cfg
from dedux.formats.escapes import escape_field, unescape
from dedux.formats.language_models import read_classes
from dedux.formats.lattices import split_words
from dedux.formats.trees import parse_tree
from dedux.formats.weights import format_weights, read_weights
from dedux.runtime.wire import to_bytes, to_text
from dedux.training.classes import write_classes
from dedux.training.extraction import Extractor, build_index, score_pairs, write_grammar
from dedux.training.extraction.ghkm import extract_ghkm

PIECES = [
    *[
        "[",
        "]",
        "(",
        ")",
        "|",
        "||",
        "|||",
        "<s>",
        "</s>",
        "<unk>",
        "#",
        "\\",
        '"',
        "'",
        "=",
        ";",
        ",",
        "&",
        "&#x7C;",
        "&#x26;",
        "&#124;",
        "X",
        "1",
        "-1",
        "0-0",
        "1e3",
    ],
    *[
        "[foo]",
        "[X]",
        "[X,1]",
        "[1]",
        "[X][X]",
        "\\end\\",
        "*EPS*",
        "NULL",
        "inf",
        "f(a)",
        "</seg>",
    ],
    *["é\u00a0中", "a\u2028b", "\x1b[0m", "\udcff"],
]
_rng = Random(0)
WORDS = list(dict.fromkeys(PIECES + ["".join(_rng.choices(PIECES, k=3)) for _ in range(60)]))
HIERO = dedux.Spec("hiero")


def as_penn(word):
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def printed(folder, line, lines):
    found = run_in(folder, line, to_bytes("".join(f"{x}\n" for x in lines)))
    assert found.status == 0, found.messages
    return to_text(found.output).split("\n")[:-1]


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "none").touch()
    return tmp_path


def test_plain_outputs_and_json(empty):
    lines = [f"{word} x {word}" for word in WORDS]
    assert printed(empty, "run hiero --grammar none", lines) == lines
    objects = printed(empty, "run hiero --grammar none --json", lines)
    assert [json.loads(x)["derivations"][0]["output"] for x in objects] == lines
    assert len("\n".join(objects).splitlines()) == len(lines)


@pytest.mark.parametrize(("flags", "size", "at"), [("--k-best 1", 6, 1), ("", 3, 0)])
def test_lines_with_fields(flags, size, at, empty):
    line = f"run hiero --grammar none --show-alignment --show-tree {flags}"
    for word, row in zip(WORDS, printed(empty, line, WORDS), strict=True):
        fields = [unescape(field.strip(" ")) for field in row.split("|||")]
        assert (len(fields), fields[at], fields[-2]) == (size, word, "0-0")
        assert parse_tree(fields[-1]).words == [as_penn(word)]


def test_a_field_keeps_the_escapes_of_moses_s_tokeniser():
    assert escape_field("&#124; &#91; &amp; a|b") == "&#124; &#91; &amp; a|b"


def test_parse_trees_and_the_grammar_read_off_them(tmp_path):
    words = [word for word in WORDS if not ("'" in word and '"' in word)]
    lexical = "".join(f"ROOT\t{word}\n" for word in words)
    (tmp_path / "lexical").write_bytes(to_bytes(lexical))
    (tmp_path / "binary").touch()
    trees = printed(tmp_path, "run cky --lexical lexical --binary binary", words)
    (tmp_path / "trees").write_bytes(to_bytes("\n".join(trees)))
    (tmp_path / "pcfg").write_bytes(run_in(tmp_path, "pcfg trees").output)
    assert list(read_cfg(tmp_path / "pcfg").rules) == [("ROOT", (Word(as_penn(x)),)) for x in words]


def test_nltk_gets_each_word_whole():
    pytest.importorskip("nltk")
    model = dedux.load("cky", lexical=[("ROOT", word) for word in WORDS], binary=[])
    for word in WORDS:
        assert model.run([word]).derivations[0].to_nltk().leaves() == [as_penn(word)]


def test_a_space_in_an_item_adds_no_leaf_to_its_tree():
    model = dedux.load("cky", lexical=[("a b", "w")], binary=[], start="a b")
    tree = parse_tree(model.run("w", show_tree=True).derivations[0].tree)
    assert tree.words == ["a", "b", "w"]


SOURCES = [f"{word} s" for word in WORDS]
TARGETS = [f"t {word}" for word in reversed(WORDS)]


def translations(**options):
    model = HIERO.load(pass_through=0, glue=0, start="X", input_format="text", **options)
    return [
        {d.output for d in result.derivations}
        for result in model.run_many(SOURCES, threads=1, k_best=50)
    ]


@pytest.fixture(scope="module")
def index():
    return build_index(SOURCES, TARGETS, ["0-1 1-0"] * len(WORDS))


@pytest.mark.parametrize(
    ("preset", "format"), [("cdec", "cdec"), ("cdec", "moses"), ("moses", "moses")]
)
def test_extracted_grammars(preset, format, index, tmp_path):
    write_grammar(index, tmp_path / "rules.gz", preset, format=format, threads=1)
    expected = [{target} for target in TARGETS]
    assert translations(grammar=tmp_path / "rules.gz") == expected
    assert translations(grammar=Extractor(index, preset)) == expected


def test_extracted_pairs_and_reordering_tables(index, tmp_path):
    write_grammar(index, tmp_path / "pairs", "moses", format="pairs", threads=1)
    write_grammar(index, tmp_path / "reordering", "moses", format="reordering", threads=1)
    score_pairs(tmp_path / "pairs", tmp_path / "table", threads=1)
    model = dedux.load("phrase", grammar=tmp_path / "table", reordering=tmp_path / "reordering")
    for word, other in zip(WORDS, reversed(WORDS), strict=True):
        (best,) = model.run([word], k_best=1).derivations
        assert best.output == other and "Reordering_0" in best.features


def test_grammars_for_each_input(tmp_path):
    for name, lines in {"f": SOURCES, "e": TARGETS, "a": ["0-1 1-0"] * len(WORDS)}.items():
        (tmp_path / name).write_bytes(to_bytes("\n".join(lines)))
    line = "extract hiero --source f --target e --links a --each 'a \"folder'"
    marked = printed(tmp_path, line, SOURCES)
    assert printed(tmp_path, "run hiero --pass-through 0 --glue 0 --start X", marked) == TARGETS


def test_tree_rules(tmp_path):
    targets = list(map(as_penn, TARGETS))
    trees, links = [f"(X {target})" for target in targets], ["0-1 1-0"] * len(WORDS)
    extract_ghkm(trees, SOURCES, links, tmp_path / "rules", format="cdec", keep_case=True)
    assert translations(grammar=tmp_path / "rules") == [{target} for target in targets]


def test_language_models_and_classes(tmp_path):
    words = [word for word in WORDS if word not in ("<s>", "</s>", "<unk>")]
    lines = [f"a {word} b" for word in words]
    dedux.estimate_lm(lines, tmp_path / "lm", order=3)
    assert dedux.perplexity(tmp_path / "lm", lines).unknown == 0
    assert dedux.perplexity(tmp_path / "lm", ["a c b"]).unknown == 1
    write_classes(tmp_path / "classes", dedux.word_classes(lines, 3))
    assert read_classes(tmp_path / "classes").keys() == {"a", "b", *words}


NAMES = [*WORDS, "", " ", "a b", "a\nb\r", '"a b"', '"\\"a b\\""', 'f("a 1 #",b)', '"X"', "\ufeffa"]


def test_weights(tmp_path):
    weights = {name: n + 0.5 for n, name in enumerate(reversed(NAMES))}
    (tmp_path / "weights").write_bytes(format_weights(weights))
    assert read_weights(tmp_path / "weights") == weights
    model = dedux.load(
        "input pick(name: symbol). goal <- pick(F), feature(F, 1).", weights=tmp_path / "weights"
    )
    assert {name: model.run({"pick": [name]}).value for name in NAMES} == approx(weights)


def test_facts_and_queries(tmp_path):
    spec = dedux.compile("""
        optional model cell(word: symbol, t: term).
        input given(word: symbol, t: term).
        both(W, T) <- cell(W, T).
        both(W, T) <- given(W, T).
        goal <- both(_, _).
    """)
    terms = [x for name in NAMES for x in (name, dedux.Term("f", (name, (name, 1, 0.5))))]
    rows = [(WORDS[n % len(WORDS)], term) for n, term in enumerate(terms)]
    features = [{word: 1.0} for word, _ in rows]
    given = [(*row, 0.5, own) for row, own in zip(rows, features, strict=True)]
    spec.load(cell=given).facts("cell").save(tmp_path / "cell.tsv")
    table = spec.load(facts=tmp_path).facts("cell")
    assert (list(table.rows), list(table.features)) == (rows, features)

    (tmp_path / "spec.dx").write_text(spec.source.text)
    (line,) = printed(tmp_path, "run spec.dx --facts . --query both", ["{}"])
    answers = spec.load().run(line.replace('"both"', '"given"'), query="both").answers
    assert {answer.item.args for answer in answers} == set(rows)


def test_saved_forests(tmp_path):
    sentence = " ".join(WORDS[:45])
    HIERO.load(grammar=[]).best_chart(split_words(sentence)).forest.save(tmp_path / "forest")
    assert dedux.Forest.load(tmp_path / "forest").best()[0].output == sentence


def test_saved_alignment_tables(tmp_path):
    sides = SOURCES * 2, TARGETS * 2
    links = list(dedux.align(*sides, models="ibm1:2", save=tmp_path, threads=1))
    assert all(links) and list(dedux.align(*sides, load=tmp_path, threads=1)) == links
