"""PLF, confusion networks, <seg> markup and JSON Lines."""

import math
import re
import warnings

import pytest
from pytest import approx

import dedux
from dedux.errors import DeduxWarning
from dedux.locations import GRAMMARS


@pytest.fixture(scope="module")
def hiero():
    return dedux.load("hiero", grammar=GRAMMARS / "ja-en/grammar.scfg", word_penalty=0)


def test_plf_escapes_and_features(hiero):
    (best,) = hiero.run(r"""((('l\'a',-1,2e-1,1),),(("*EPS*",{'F':3},1)),)""").derivations
    assert best.output == "l'a"
    assert best.features == {"LatticeCost_0": -1, "LatticeCost_1": 0.2, "F": 3, "PassThrough": 1}


def test_probabilities_become_logs(hiero):
    plf = hiero.run("((('a',0.25,1),('b',0,1)))", input_format="plf-probabilities", k_best=3)
    network = hiero.run("a 0.25 b 0\r\n", input_format="confusion", k_best=3)
    assert [d.score for d in plf.derivations] == approx([math.log(0.25), -100])
    assert network == plf


def test_the_text_format_takes_everything_as_words(hiero):
    for line in ["((('a',1),),)", '<seg id="1"> a </seg>']:
        assert hiero.run(line, input_format="text").output == line


def test_ids_count_on_from_markup(hiero):
    assert [r.id for r in hiero.run_many(["a", "<seg id=7>a</seg>", "a"])] == [0, 7, 8]


@pytest.mark.parametrize(
    ("input_format", "text", "expected"),
    [
        ("auto", "((('a',1),),", "found the end of the line"),
        ("auto", "((('a',0.5),),)", "how many nodes ahead"),
        ("auto", "((('a',0.5,2),),)", "past the last node"),
        ("auto", "((('a',x,1),),)", "at character 3"),
        ("plf-probabilities", "((('a',-1,1),),)", "negative probability"),
        ("confusion", "a 1\nb 0.5 c", "column 2 of the network: expected a probability after 'c'"),
        ("confusion", "a 0,5", "not a comma"),
        ("confusion", "a 1\rb 1\r", "carriage return"),
        ("auto", '<seg id="1"> a', "bad markup"),
        ("auto", '<seg id="x"> a </seg>', "a whole number"),
        ("auto", '<seg grammar="absent.scfg"> a </seg>', "absent.scfg: no such file"),
    ],
)
def test_malformed_line(hiero, input_format, text, expected):
    with pytest.raises(dedux.InputError, match=re.escape(expected)):
        hiero.run(text, input_format=input_format)


def test_json_lines():
    spec = dedux.Spec.from_text("input arc(from: int, to: int). goal <- arc(0, I), arc(I, 2).")
    lines = ['{"arc": [[0, 1, 0.3], [1, 2]]}', "", "[1]", '{"ark": []}', '{"arc": [[0, "x"]]}']
    good, blank, array, misspelt, mistyped = spec.load().run_many(lines)
    assert good.value == approx(math.log(0.3))
    assert (blank.value, blank.error) == (None, None)
    assert "expected a JSON object" in array.error
    assert "did you mean `arc`" in misspelt.error
    assert "fact 1 of `arc`: expected a 64-bit integer as `to`" in mistyped.error


def test_plf_may_be_spaced_out_and_a_sentence_may_begin_with_brackets(hiero):
    assert hiero.run("( ( ( 'a', -1, 1 ), ), )").output == "a"
    assert hiero.run("( ( ( ' a ' , 1 )").output == "( ( ( ' a ' , 1 )"


def test_scores_that_may_be_probabilities_are_not_taken_for_logs_in_silence(hiero):
    plf = "((('a',0.25,1),('b',0.75,1)))"
    with pytest.warns(DeduxWarning, match="--input-format plf-probabilities"):
        assert hiero.run(plf).value == 0.75
    with warnings.catch_warnings(action="error"):
        assert hiero.run(plf, input_format="text-or-plf").value == 0.75
        assert hiero.run("((('a',-1,1),('b',0.75,1)))").value == 0.75
        assert dedux.load("hiero", config=GRAMMARS / "zh-en/cdec.ini").run(plf).output


def test_a_bad_arc_of_many_numbers_is_refused_without_backtracking(hiero):
    with pytest.raises(dedux.InputError, match="bad PLF"):
        hiero.run("((('a'," + "1111," * 50 + "x")
