"""The readers of grammars, trees and CoNLL-U."""

import re

import pytest

import dedux
from dedux.formats.cfg import Grammar, Word, format_cfg, read_cfg
from dedux.formats.conllu import read_conllu
from dedux.formats.treebank import induce_pcfg
from dedux.formats.trees import parse_tree, read_trees

CFG = """\
# A comment
A/B -> "it's" | '"' '#' '|' |
%start S
S -> A/B S^<x-> \\
     'end' | a
a -> 'a'
"""
TREES = "( (S (NP-SBJ=1 (PRP$ my) dog)\n  (VP ran (NP (-NONE- *))) (-LRB- [)) )\n( (S (, ,)))"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "given").write_bytes(text.encode())
        return tmp_path / "given"

    return write


def row(number, head, form="w"):
    return f"{number}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n"


@pytest.mark.parametrize("saved", [CFG, "\ufeff" + CFG.replace("\n", "\r\n")])
def test_a_grammar_is_read_as_nltk_reads_it(saved, file):
    nltk = pytest.importorskip("nltk")
    assert read_cfg(file(saved)) == Grammar.from_nltk(nltk.CFG.fromstring(CFG))


def test_repeated_rules_are_one_rule(file):
    grammar = read_cfg(file("S -> 'a' [2.5e-1] | 'a' [.5]  # twice"))
    assert grammar == Grammar("S", {("S", (Word("a"),)): 0.75})


def test_stripping(file):
    first, _ = read_trees(file(TREES), strip=True)
    assert first == parse_tree("(ROOT (S (NP (PRP$ my) dog) (VP ran) (-LRB- [)))")


def test_trees_serve_as_a_grammar(file, command):
    done = command("run", "cky", "--grammar", file(TREES), "--k-best", 2, stdin=",")
    assert done.stdout == "0 ||| (ROOT (S (, ,))) |||  ||| -0.69314718056\n"


def test_different_roots_get_a_start_symbol():
    grammar = induce_pcfg(map(parse_tree, ["(ROOT a)", "(S a)", "(S b)", "(S a)"]), min_count=2)
    assert grammar.rules[grammar.start, ("S",)] == 0.75
    assert grammar.rules["S", (Word("UNK"),)] == pytest.approx(1 / 3)


def test_nltk_reads_what_is_written(file, command):
    nltk = pytest.importorskip("nltk")
    written = nltk.PCFG.fromstring(command("pcfg", file(TREES), "--strip").stdout)
    assert dedux.load("earley", grammar=written).run(",").output == "(ROOT (S (COMMA ,)))"
    rare = Grammar("S", {("S", (Word("'"),)): 1e-9, ("S", ()): 1 - 1e-9})
    assert Grammar.from_nltk(nltk.PCFG.fromstring("\n".join(format_cfg(rare)))) == rare


def test_conllu_skips_ranges_and_empty_nodes(file):
    text = "# text\n" + row("1-2", "_") + row(1, 2, "1 000") + row(2, 0, "#") + row("2.1", "_")
    sentences = read_conllu(file(text + "\n\n" + row(1, "_")))
    found = [[(token.form, token.head) for token in sentence] for sentence in sentences]
    assert found == [[("1 000", 2), ("#", 0)], [("w", None)]]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_cfg, "", "1: expected a rule"),
        (read_cfg, "S -> A\nA->B", "2: expected a rule such as S -> NP VP, with a space"),
        (read_cfg, "S -> 'a", "1: expected the ' to be closed"),
        (read_cfg, "S -> A, B", "1: expected a nonterminal"),
        (read_cfg, "S -> A [0,5]", "1: expected a weight of 0 or more, but found '0,5'; write"),
        (read_cfg, "S -> A [-1]", "1: expected a weight of 0 or more"),
        (read_cfg, "S -> A [1] B [1]", "1: expected | after a weight"),
        (read_cfg, "S -> A [1]\n\nA -> 'a'", "3: expected a weight"),
        (read_cfg, "%start T\nS -> A", "1: expected a rule for the start symbol T"),
        (read_cfg, "%begin S", "1: expected `%start SYMBOL`"),
        (read_cfg, "S -> A \\", "1: expected a line after"),
        (read_trees, "(S a)\n(S (A b)\n(S c)", "2: expected 1 more )"),
        (read_trees, "(S a))", "1: expected ( to begin"),
        (read_trees, "( (S a)\n( (S b))", "2: expected a label"),
        (read_conllu, "1 w _ X", "1: expected 10 tab-separated columns"),
        (read_conllu, row(1, 0) + row(1, 0), "2: expected word 2"),
        (read_conllu, row(1, 2), "1: expected 0 or another word"),
    ],
)
def test_a_bad_file_is_named_with_its_line(read, text, message, file):
    path = file(text)
    with pytest.raises(dedux.ModelError, match=re.escape(f"{path}:{message}")):
        list(read(path))
