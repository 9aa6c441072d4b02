"""An input past a limit is refused with the cause, and the others go on."""

import json

import numpy as np
import pytest
from troubles import DUCK, FLAGS, LONG_JOIN, LONG_RANGE, PARSE, finished, lines

import dedux
from dedux.formats.inputs import read_lattice
from dedux.formats.sizes import SizeGuard
from dedux.locations import GRAMMARS, SPECS
from dedux.options import RunOptions
from dedux.training.extraction import Extractor, build_index, write_each_grammar, write_grammar

SMALL = {"count": [[3]]}


@pytest.mark.parametrize(
    ("given", "limit", "flag"),
    [
        ({"count": [[2000]]}, {"max_items": 1000}, "--max-items"),
        ({"count": [[10**6]]}, {"max_memory": 4}, "--max-memory"),
        ({"nest": [[51]]}, {"max_term_depth": 50}, "--max-term-depth"),
        ({"nest": [[10**6]]}, {}, "--max-term-depth"),
        (LONG_JOIN, {"max_seconds": 0.01}, "--max-seconds"),
        (LONG_RANGE, {"max_seconds": 0.01}, "--max-seconds"),
        (json.dumps(SMALL) + " " * 2**20, {"max_input_size": 1}, "--max-input-size"),
    ],
    ids=["items", "memory", "depth", "usual depth", "join", "range", "size"],
)
def test_the_others_go_on(troubled, given, limit, flag):
    for threads in (1, 2):
        before, refused, after = troubled.run_many([SMALL, given, SMALL], threads, **limit)
        assert (before.value, refused.value, after.value) == (3, None, 3)
        assert f"raise {flag}" in refused.error
    with pytest.raises(dedux.LimitError, match=flag):
        troubled.run(given, **limit)


def test_a_limit_can_be_met_and_raised(troubled):
    assert troubled.run({"nest": [[50]]}, max_term_depth=50).value == 1
    assert troubled.run({"nest": [[120_000]]}, max_term_depth=200_000).value == 1
    assert troubled.run(SMALL, max_seconds=float("inf")).value == 3


@pytest.mark.parametrize("name", [*RunOptions().limits])
@pytest.mark.parametrize("value", [0, -1, "many", float("nan")])
def test_a_bad_limit(troubled, name, value):
    with pytest.raises(dedux.OptionError, match=name.replace("_", "-")):
        troubled.run(SMALL, **{name: value})


def test_the_command_says_where_and_exits_with_1(troubled, troubled_spec):
    text = lines(SMALL, LONG_RANGE) + "é" * 2**21 + "\r\n" + lines(SMALL)
    limits = ("--max-seconds", 0.01, "--max-input-size", 1)
    status, out, messages = finished("run", troubled_spec, *FLAGS, *limits, given=text)
    assert (status, out) == (1, "3\n\n\n3\n")
    slow, large = messages.splitlines()
    assert slow.startswith("dedux: error: <stdin>:2: more than 0.01 seconds")
    assert large.startswith("dedux: error: <stdin>:3: the input is larger than 1 MB")


def test_a_deep_term_is_printed_or_refused_alone(tmp_path):
    (tmp_path / "deep.dx").write_text(
        "input nest(n: int). nested(0, []) <- nest(_)."
        "nested(I + 1, f([T])) <- nested(I, T), nest(N), I < N."
        "goal <- nest(N), nested(N, T) yields T."
    )
    model = dedux.load(tmp_path / "deep.dx")
    assert model.run({"nest": [[5000]]}).output == "f([" * 5000 + "[]" + "])" * 5000
    text = lines({"nest": [[600]]}, {"nest": [[0]]})
    status, out, messages = finished("run", tmp_path / "deep.dx", "--query", "nested", given=text)
    assert (status, out) == (1, '{}\n{"nested": [[0, [], 1.0]]}\n')
    assert messages == "dedux: error: <stdin>:1: a term is nested too deeply for Python to handle\n"


def test_what_follows_from_the_model_alone_is_limited_too():
    text = "input n(k: int). odd(I) <- I in 1..3000000000, I * I % 4 == 3. goal <- n(I), odd(I)."
    with pytest.raises(dedux.ModelError, match="--max-seconds"):
        dedux.load(text, semiring="boolean", max_seconds=0.01, without_passes="kernel")


def test_a_models_facts_are_not_counted_as_derived():
    text = "model m(k: int). input n(k: int). big(K) <- m(K), K > 97. goal <- n(K), big(K)."
    facts = [(k,) for k in range(100)]
    model = dedux.load(text, m=facts, semiring="count", max_items=10)
    assert model.run({"n": [[99]]}).value == 1
    with pytest.raises(dedux.ModelError, match="--max-items"):
        dedux.load(text.replace("97", "7"), m=facts, semiring="count", max_items=10)


def test_a_document_on_one_line_is_refused_by_default():
    status, out, messages = finished(*DUCK, given="duck " * 10**6 + "\nI saw her duck\n")
    assert (status, out) == (1, f"\n{PARSE}\n")
    assert "<stdin>:1: the input has more than 5000 words" in messages


@pytest.mark.parametrize(("spec", "length"), [("hmm", 10**6), ("ibm1", 10**5), ("cky", 5000)])
def test_the_usual_length_follows_the_cost(spec, length):
    assert SizeGuard(dedux.Spec(spec).interface).usual_length == length


def test_each_way_to_give_words_is_measured():
    pairs = dedux.load("itg", facts=GRAMMARS / "itg", max_input_length=2)
    assert pairs.run("maison bleue ||| blue house").output == "0-1 1-0"
    for given in ("a b c ||| d", "a ||| b c d", ("a", "b c d"), (["a", "b", "c"], ["d"])):
        with pytest.raises(dedux.LimitError, match="more than 2 words"):
            pairs.run(given)
    with pytest.raises(dedux.LimitError, match="more than 2 words"):
        pairs.run(("a ||| b", "c d e"), constrained=True)


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("auto", """((('(', -1, 1), ("('", -1, 1)), (('a\\'', {'F': 1}, 1),))"""),
        ("plf-probabilities", "((('a', 1, 1), ('b', 1, 1)), (('c', 1, 1),))"),
        ("confusion", "a 0.5 b 0.5\nc 1"),
        ("slf", "N=2 L=3\nI=0\nI=1\nJ=0 S=0 E=1 W=a\nJ=1 S=0 E=1 W=b\nJ=2 S=0 E=1 W=c"),
        ("kaldi", "name\n0 1 a 1,1,\n0 1 b 1,1,\n1 2 c 1,1,\n2"),
        ("openfst", "0 1 a\n0 1 b\n1 2 c\n2"),
    ],
)
def test_arcs_are_counted_without_parsing(form, text):
    assert sum(arc.word is not None for arc in read_lattice(text, form).arcs) == 3
    SizeGuard().check_lattice(text, form, RunOptions(max_lattice_arcs=3))
    with pytest.raises(dedux.LimitError, match="more than 2 arcs"):
        SizeGuard().check_lattice(text, form, RunOptions(max_lattice_arcs=2))


@pytest.fixture(scope="module")
def index():
    return build_index(["a b", "b a"], ["x y", "y x"], ["0-0 1-1"] * 2)


def test_no_rules_are_extracted_for_a_refused_input(index):
    asked = []

    def spy(rules):
        asked.append(rules.words)
        return np.zeros(len(rules))

    extractor = Extractor(index, user_features={"Spy": spy})
    model = dedux.load("hiero", grammar=extractor, max_input_length=3, max_lattice_arcs=1)
    inputs = ["a b a b", "((('a', -1, 1), ('b', -1, 1)),)", "a"]
    assert [bool(x.error) for x in model.run_many(inputs, 1)] == [True, True, False]
    assert asked == [["a"]]
    with pytest.raises(dedux.LimitError):
        extractor.rules("a b", max_input_length=1)


def test_writing_grammars_goes_on_only_if_the_caller_is_told(index, tmp_path):
    inputs, limits, told = ["b b b", "a"], {"max_input_length": 2}, []
    with pytest.raises(dedux.LimitError, match="input 1"):
        write_grammar(index, tmp_path / "g", inputs=inputs, limits=limits)
    assert write_grammar(index, tmp_path / "g", inputs=inputs, limits=limits, refused=told.append)
    assert " b " not in (tmp_path / "g").read_text()
    each = write_each_grammar(
        Extractor(index), inputs, tmp_path, limits=limits, refused=told.append
    )
    assert list(each) == ["", f'<seg grammar="{tmp_path}/grammar.1" id="1"> a </seg>']
    assert len(told) == 2


@pytest.mark.parametrize("options", [{}, {"without_passes": "kernel"}], ids=["tied", "one by one"])
def test_em_leaves_out_what_it_refuses(options):
    model = dedux.load("hmm", facts=GRAMMARS / "hmm", semiring="inside", max_input_length=4)
    word = model.facts("emission").rows[0][1]
    short, long = [f"{word} {word}", word], " ".join([word] * 5)
    found = dedux.expected_counts(model, [short[0], long, short[1]], ["emission"], **options)
    alone = dedux.expected_counts(model, short, ["emission"], **options)
    assert (found.inputs, found.underivable, list(found.refused)) == (3, 0, [1])
    assert found.log_likelihood == alone.log_likelihood < 0
    assert found.counts["emission"].tolist() == alone.counts["emission"].tolist()
    with pytest.raises(dedux.LimitError, match="input 1: the input has more than 4 words"):
        next(dedux.em(model, [long], "emission(S, _)", **options))


@pytest.mark.parametrize(
    ("limit", "flag"),
    [({"max_seconds": 0.01}, "--max-seconds"), ({"max_memory": 8}, "--max-memory")],
)
def test_a_long_pair_in_a_tied_corpus(limit, flag):
    model = dedux.load(SPECS / "hmm_alignment.dx", semiring="inside", **limit)
    short, long = ["a b ||| x y", "b ||| y"], "a " * 1500 + "||| " + "x " * 1500
    found = dedux.expected_counts(model, [long, *short], ["translation"], threads=1)
    assert list(found.refused) == [0] and flag in found.refused[0]
    alone = dedux.expected_counts(model, short, ["translation"], threads=1)
    assert found.log_likelihood == pytest.approx(alone.log_likelihood)
    assert found.counts["translation"].sum() == pytest.approx(alone.counts["translation"].sum())


def test_em_as_a_command_reports_a_refusal_once(tmp_path):
    flags = ("--normalize", "binary(X, _, _)", "--iterations", 2, "--max-input-length", 4)
    text = "I saw her duck\nI saw her duck duck\n"
    status, out, messages = finished("em", *DUCK[1:], *flags, "--out", tmp_path, given=text)
    assert (status, len(out.splitlines()), messages.count("<stdin>:2: the input has")) == (1, 2, 1)
    assert (tmp_path / "binary.tsv").exists()


def test_tuning_counts_its_refusals():
    model = dedux.load("hiero", config=GRAMMARS / "zh-en/cdec.ini", max_input_length=2)
    tuned = dedux.tune(model, ["Aozhou shi", "a b c"], ["Australia are", "d"], iterations=1)
    assert tuned.failed == 1
