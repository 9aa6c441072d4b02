"""Yields in users' specs, trees, alignments, and words that look like syntax."""

import pytest
from plain_translation import write_lines

import dedux

HIERO = dedux.Spec("hiero")
AWKWARD = ["[x]", "[X,1]", "[1]", "(", ")", '"', "|||", "<s>", "</s>", "\\", "#", "1", "é\u00a0中"]


@pytest.fixture
def swapping(tmp_path):
    rules = [
        "[S] ||| [X,1] de [X,2] ||| the [2] of [1] ||| ||| 1-2",
        "[X] ||| a b ||| B A ||| ||| 0-1 1-0",
        "[X] ||| c ||| C1 C2",
    ]
    return HIERO.load(grammar=write_lines(tmp_path / "g", rules), glue=0, pass_through=0)


def test_alignment_follows_links_and_else_joins_all_of_a_rules_words(swapping):
    (best,) = swapping.run("a b de c", show_alignment=True).derivations
    assert best.output == "the C1 C2 of B A"
    assert best.alignment == [(0, 5), (1, 4), (2, 3), (3, 1), (3, 2)]


def test_tree_is_in_target_order(swapping):
    (best,) = swapping.run("a b de c", show_tree=True).derivations
    assert best.tree.replace('"', "") == (
        "(goal (span[S,0,4] the (span[X,3,4] C1 C2) of (span[X,0,2] B A)))"
    )


@pytest.mark.parametrize("with_lm", [False, True])
def test_awkward_words_pass_through(with_lm, tmp_path):
    arpa = ["\\data\\", "ngram 1=3", "\\1-grams:", "-1 <s>", "-1 </s>", "-1 <unk>", "\\end\\"]
    model = HIERO.load(
        grammar=write_lines(tmp_path / "g", ["[X] ||| a ||| b"]),
        lm=write_lines(tmp_path / "lm", arpa) if with_lm else None,
    )
    (best,) = model.run(" ".join(AWKWARD), show_alignment=True).derivations
    assert best.output == " ".join(AWKWARD)
    assert best.alignment == [(i, i) for i in range(len(AWKWARD))]


def test_awkward_words_in_rules(tmp_path):
    rules = ['[S] ||| ( " <s> a|||b ||| [x] ) " <s> ||']
    model = HIERO.load(grammar=write_lines(tmp_path / "g", rules), pass_through=0)
    assert model.run('( " <s> a|||b').output == '[x] ) " <s> ||'


def test_awkward_words_in_a_parse_tree(tmp_path):
    lexical = write_lines(tmp_path / "lexical", [f"ROOT\t{word}" for word in AWKWARD])
    model = dedux.load("cky", lexical=lexical, binary=[])
    escaped = {"(": "-LRB-", ")": "-RRB-"}
    for word in AWKWARD:
        assert model.run(word).output == f"(ROOT {escaped.get(word, word)})"


def test_a_tuple_keeps_its_strings_apart_until_a_template_orders_them():
    spec = dedux.Spec.from_text("""
        use sentence.
        model order(template: term).
        one(I, J) <- word(W, I, J) yields W.
        some(J) <- one(0, J) yields one.
        some(K) <- some(J), one(J, K) yields some, one.
        goal <- some(N), length(N), order(T) yields T(some).
    """)
    model = spec.load(order=[([3, "and", 1, 2], 0.5), ([2, 3, 1], 0.25)])
    assert [d.output for d in model.run("a b c", k_best=3).derivations] == ["c and a b", "b c a"]


def test_brackets_constants_links_and_default_yields():
    spec = dedux.Spec.from_text("""
        use sentence.
        param mark = "!".
        leaf(I, J) <- word(W, I, J) yields [W I-J].
        run(J) <- leaf(0, J).
        run(K) <- run(J), leaf(J, K).
        goal <- run(N), length(N) yields ["top" $1 mark] N.
    """)
    assert spec.load(mark="?").run("a b").output == "(top (a 0-1) (b 1-2) ?) 2"
