"""moses.ini and joshua.config on toy systems, whose scores are worked out here."""

from math import log

import pytest

import dedux
from dedux.formats.config import read_config

HIERO = dedux.Spec("hiero")
LM = "\\data\\\nngram 1=5\n\n\\1-grams:\n-9 <s>\n-1 </s>\n-3 <unk>\n-0.5 x\n-0.25 y\n\n\\end\\\n"
RULES = """\
a [X] ||| x [X] ||| 0.5 0.25 ||| 0-0 ||| 1 1 ||| rare 2 |||
[X][X] b [X][X] [X] ||| [X][X] y [X][X] [X] ||| 0.125 0 ||| 0-2 1-1 2-0 |||3 4
"""
GLUE = """\
<s> [X] ||| <s> [S] ||| 1 ||| 0-0
[X][S] </s> [X] ||| [X][S] </s> [S] ||| 1 ||| 0-0 1-1
[X][S] [X][X] [X] ||| [X][S] [X][X] [S] ||| 3 ||| 0-0 1-1
"""
MOSES = """\
[search-algorithm]
3
[mapping]
0 T 0
1 T 1
[max-chart-span]
3
1000
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TM num-features=2 path=rules
PhraseDictionaryMemory num-features=1 path=glue
KENLM path=lm order=1
[weight]
WordPenalty0= -0.5
PhrasePenalty0= 0.25
TM= 1 0.01
TM_rare= 0.125
PhraseDictionaryMemory0= 2
KENLM0= 0.5
"""
OLD_MOSES = """\
[search-algorithm]
3
[mapping]
0 T 0
1 T 1
[max-chart-span]
3
1000
[ttable-file]
6 0 0 2 rules
6 0 0 1 glue
[lmodel-file]
8 0 1 lm
[weight-t]
1
0.01
2
[weight-l]
0.5
[weight-w]
-0.5
"""
JOSHUA = """\
tm = thrax -owner pt -maxspan 3 -path thrax
feature-function = LanguageModel -lm_file lm -lm_order 1 -oov_feature
feature_function = PhrasePenalty
featureFunction = OOVPenalty
feature-function = WordPenalty -value -1
mark-oovs = true
tm_pt_1 1
tm_pt_1 2
Named 10
tm_glue_0 0.5
PhrasePenalty 0.25
OOVPenalty 0.01
WordPenalty 2
lm_0 1
lm_0_oov -7
"""


@pytest.fixture
def folder(tmp_path):
    thrax = "[X] ||| a ||| x ||| 9 Named=2 4\n"
    for name, text in {"rules": RULES, "glue": GLUE, "lm": LM, "thrax": thrax}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def load(folder, text):
    (folder / "config").write_text(text)
    return HIERO.load(config=folder / "config")


def test_a_hierarchical_moses_system(folder):
    found = load(folder, MOSES).run("a b c", k_best=9, show_alignment=True).derivations
    a = log(0.5) + 0.01 * log(0.25) + 2 * 0.125
    five_words = 5 * 0.5
    swapped = a + log(0.125) - 1 - 100 + 2 * log(3) + 6 * 0.25 + 0.5 * log(10) * -4.75
    copied = a - 200 + 6 * log(3) + 8 * 0.25 + 0.5 * log(10) * -7.5
    assert [(d.output, d.score - five_words) for d in found] == [
        ("c y x", pytest.approx(swapped)),
        ("x b c", pytest.approx(copied)),  # `a` has a rule of its own, and is never copied
    ]
    assert found[0].alignment == [(0, 2), (1, 1), (2, 0)]


def test_the_old_chart_decoder_took_two_weights_in_base_10(folder):
    expected = log(0.5) + 0.01 * log(0.25) + 2 * log(3) + 0.5 * -1.5 + 3 * 0.5 / log(10)
    assert load(folder, OLD_MOSES).run("a").value == pytest.approx(expected)


def test_an_empty_input_is_two_markers(folder):
    result = load(folder, MOSES).run("")
    assert (result.output, result.value) == ("", pytest.approx(1 + 0.5 - 0.5 * log(10)))


def test_rules_may_hold_the_markers_themselves(folder):
    (folder / "rules").write_text(
        f"{RULES}<s> c [X][X] </s> [X] ||| <s> [X][X] y </s> [TOP] ||| 1 1 ||| 0-0 1-2 2-1 3-3\n"
    )
    result = load(folder, MOSES.replace("3\n1000", "9\n1000")).run("c a", show_alignment=True)
    assert (result.output, result.derivations[0].alignment) == ("x y", [(0, 1), (1, 0)])


def test_factors_are_chosen_on_the_way_in_and_out(folder):
    (folder / "rules").write_text("a [X] ||| big|x [X] ||| 1 1\n")
    text = f"{MOSES}[input-factors]\n1\n0\n".replace("order=1", "factor=1")
    result = load(folder, text.replace("num-features", "output-factor=0,1 num-features")).run("N|a")
    assert (result.output, result.derivations[0].features["LanguageModel"]) == ("big", -1.5)


def test_a_joshua_system_with_no_glue_of_its_own(folder):
    result = load(folder, JOSHUA).run("a y")
    expected = 3 * -4 + 10 * 2 + 2 * 0.5 + 0.25 - 1 - 4 * 2 - 4.5 - 7
    assert (result.output, result.value) == ("x y_OOV", pytest.approx(expected))


def test_moses_tables_are_recognised_when_given_by_flag(folder):
    (folder / "phrases").write_text("# ||| [y] ||| 0.5\n[c] d ||| [1] ||| 0.25 ||| 1-0\n")
    model = HIERO.load(
        grammar=[folder / "phrases", folder / "rules"],
        pass_through=0,
        weights={"PhraseModel_0": 1},
    )
    result = model.run("# b [c] d")
    assert (result.output, result.value) == ("[1] y [y]", pytest.approx(log(0.5 * 0.25 * 0.125)))


BAD_RULES = [
    ("a [X] ||| x [X] ||| 0.5", "2 scores, but found 1"),
    ("a [X] ||| x [X] ||| 0.5 -2", "a probability, but found '-2'"),
    ("a ||| x ||| 1 1", "each side to end in a label"),
    ("[X][X] a [X] ||| [X][X] x [X] ||| 1 1", "a link, in the fourth field"),
    ("[X][X] a [X] ||| [X][Y] x [X] ||| 1 1 ||| 0-0", "a link, in the fourth field"),
    ("[X][X] a [X] ||| [X][X] [X][X] [X] ||| 1 1 ||| 0-0 0-1", "a link, in the fourth field"),
    ("[X][X] a [X] ||| x [X] ||| 1 1", "1 gaps in the target, but found 0"),
    ("[Y] a [X] ||| x [X] ||| 1 1", r"a gap such as \[X\]\[X\]"),
    ("a [X] ||| x [X] ||| 1 1 ||| ||| ||| rare", "a sparse feature's value"),
    ("a [X]", "an entry of the form"),
]


@pytest.mark.parametrize(("line", "expected"), BAD_RULES)
def test_a_bad_rule_is_named(folder, line, expected):
    (folder / "rules").write_text(f"{RULES}{line}\n")
    with pytest.raises(dedux.ModelError, match=f"rules:3: expected {expected}"):
        load(folder, MOSES)


REFUSED = [
    (MOSES, "[mapping]", "[drop-unknown]\n1\n[mapping]", r"3: \[drop-unknown\] is not supported"),
    (MOSES, "1 T 1", "0 G 0", "5: `0 G 0`"),
    (MOSES, "1 T 1", "0 T 1", "5: `0 T 1`"),
    (MOSES, "1 T 1", "1 T 2", "5: there is no phrase table 2"),
    (MOSES, "3\n1000", "1000\n3", "13: a span limit of 1000"),
    (MOSES, "KENLM ", "OpSequenceModel name=KENLM0 ", "15: the feature OpSequenceModel"),
    (MOSES, "order=1", "order=1 factor=2", "15: no phrase table writes factor 2"),
    (MOSES, "order=1", "dub=9", "15: `dub=9` is not supported"),
    (MOSES, "Memory name", "Compact name", "13: .* give its text form"),
    (MOSES, "path=rules", "path=rules input-factor=1", "14: `input-factor=0` beside"),
    (MOSES, "[mapping]", "[input-factors]\n1\n[mapping]", "1: factor 0, which the tables read"),
    (MOSES, "TM= 1 0.01", "TM= 1", "19: expected 2 weights for TM, but found 1"),
    (MOSES, "KENLM0= 0.5", "KENLM0= 0,5", "22: .* not a comma"),
    (MOSES, "KENLM0= 0.5", "", "15: KENLM0 has no weight"),
    (MOSES, "KENLM0=", "LM0=", "22: .* but found 'LM0'"),
    (MOSES, "algorithm]\n3", "algorithm]\n1", "1: a phrase-based system, which is for `phrase`"),
    (JOSHUA, "mark-oovs = true", "lowercase = true", "6: `lowercase = true` is not supported"),
    (JOSHUA, "= PhrasePenalty", "= RuleShape", "3: the feature function `RuleShape`"),
    (JOSHUA, "-value", "-worth", "5: `-worth` of WordPenalty"),
    (JOSHUA, "mark-oovs = true", "tm = thrax more 4 thrax", "6: a span limit"),
    (JOSHUA, "Named 10", "Named", "9: expected `option = value` or a name and a weight"),
]


@pytest.mark.parametrize(("text", "old", "new", "message"), REFUSED, ids=[x[3] for x in REFUSED])
def test_what_could_change_the_result_is_refused_by_name(folder, text, old, new, message):
    with pytest.raises(dedux.ModelError, match=f"config:{message}"):
        load(folder, text.replace(old, new))


@pytest.mark.parametrize(
    ("kind", "weights", "columns", "slots"),
    [
        ("wbe-msd-bidirectional-fe-allff", "1 2 3 4 5 6", range(6), [1, 2, 3, 4, 5, 6]),
        ("msd-fe", "1 2 3", (0, 1, 2, -1, -1, -1), [1, 2, 3, 0, 0, 0]),
        ("monotonicity-forward-fe", "1 2", (-1, -1, -1, 0, 1, 1), [0, 0, 0, 1, 2, 2]),
        ("monotonicity-bidirectional-fe", "1 2 3 4", (0, 1, 1, 2, 3, 3), [1, 2, 2, 3, 4, 4]),
    ],
)
def test_reordering_types(folder, kind, weights, columns, slots):
    (folder / "config").write_text(
        f"[feature]\nPhraseDictionaryMemory name=T num-features=1 path=t\n"
        f"LexicalReordering name=R type={kind} path=r\n[weight]\nT= 1\nR= {weights}\n"
    )
    names = dict.fromkeys(["grammar", "reordering", "distortion_limit"])
    options = read_config(folder / "config", names)
    assert options["reordering"].columns == tuple(columns)
    assert [options["weights"][f"Reordering_{slot}"] for slot in range(6)] == slots


def test_a_comment_may_end_any_line_of_a_moses_ini(folder):
    assert load(folder, MOSES.replace("\n", " # why\n")).weights == load(folder, MOSES).weights


@pytest.mark.parametrize(
    "text", [MOSES.replace("KENLM", "SRILM"), OLD_MOSES.replace("8 0 1", "0 0 1"), JOSHUA]
)
def test_an_order_that_would_cut_the_model_short_is_refused(folder, text):
    load(folder, text)
    longer = LM.replace("=5", "=5\nngram 2=1").replace("\\end", "\\2-grams:\n-1 x y\n\\end")
    (folder / "lm").write_text(longer)
    load(folder, MOSES)  # KenLM takes the file's order
    with pytest.raises(dedux.ModelError, match="the order 1, which is lower than that of"):
        load(folder, text)
