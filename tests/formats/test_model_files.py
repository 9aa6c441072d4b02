"""A malformed model file says where and why."""

import re
import shlex

import pytest
from jobs import run_in
from pytest import approx

import dedux
from dedux.locations import GRAMMARS

HIERO = dedux.Spec("hiero")
RULE = "[X] ||| a ||| b ||| F=1\n"
ARPA = (
    "\\data\\\nngram 1=2\nngram 2=1\n\n\\1-grams:\n-1 <s> -1\n-1 </s>\n"
    "\\2-grams:\n-1 <s> </s>\n\\end\\\n"
)

MALFORMED = [
    ("grammar", RULE + "[X] a b", 2, "a rule of the form"),
    ("grammar", RULE + "\nX ||| a ||| b", 3, "a label such as [X]"),
    ("grammar", "[X] ||| [X,2] [X,1] ||| [1] [2]", 1, "number its gaps 1, 2"),
    ("grammar", "[X] ||| a [X,1] ||| b", 1, "1 gaps"),
    ("grammar", "[X] ||| a [X,1] ||| [Y,1]", 1, "a gap of the source side"),
    ("grammar", "[X] ||| [X] [X] ||| [1] [1]", 1, "each gap once"),
    ("grammar", "[X] ||| a ||| b ||| F=0,5", 1, "not a comma"),
    ("grammar", "[X] ||| a ||| b ||| F=nan", 1, "a number"),
    ("grammar", "[X] ||| a ||| b ||| F=1 ||| 0:0", 1, "an alignment link"),
    ("grammar", RULE.encode("utf-16-le").decode(), 1, "UTF-8"),
    ("grammar", "# rules\r[X] ||| a ||| b\r", 1, "carriage return"),
    ("lm", "", 1, "not an ARPA file"),
    ("lm", ARPA.replace("1=2", "1=3"), 8, "3 1-grams"),
    ("lm", ARPA.replace("-1 </s>", "x </s>"), 7, "a log probability"),
    ("lm", ARPA.replace("<s> </s>", "<s> z"), 9, "among the unigrams"),
    ("lm", ARPA.replace("<s> </s>", "<s>"), 9, "2 words"),
    ("lm", ARPA.replace("-1 </s>", "-1 <s>"), 7, "each n-gram once"),
    ("lm", ARPA.removesuffix("\\end\\\n"), 9, "cut short"),
    ("lm", "iARPA\n" + ARPA, 1, "compile-lm"),
    ("weights", "F 1\nG", 2, "a name, a space and a weight"),
    ("weights", "# tuned\nF 0,5", 2, "not a comma"),
    ("weights", "F nan", 1, "a number"),
    ("weights", "# tuned\rF 1\r", 1, "carriage return"),
    ("config", "formalism=scfg\n[weight]", 2, "`option=value`"),
    ("config", "cubepruning_pop_limit=many", 1, "a positive integer"),
    ("config", "add_pass_through_rules=maybe", 1, "true or false"),
    ("lexical", "N\tduck\nN duck", 2, "use tabs, not spaces"),
    ("lexical", "N\tduck\theavy", 1, "a weight"),
    ("lexical", "N\tduck\t1\t2", 1, "one weight"),
    ("lexical", "\tduck", 1, "a symbol in column 1 (parent)"),
]


@pytest.mark.parametrize(("option", "text", "line", "expected"), MALFORMED)
def test_malformed_file(option, text, line, expected, tmp_path):
    path = tmp_path / "broken"
    path.write_bytes(text.encode())
    if option == "lexical":
        others = ["cky", "--facts", GRAMMARS / "duck"]
    else:
        others = ["hiero", "--grammar", GRAMMARS / "ja-en/grammar.scfg"]
    found = run_in(tmp_path, shlex.join(map(str, ["run", *others, f"--{option}", path])), b"a\n")
    assert found[:2] == (2, b"")
    (message,) = found.messages.splitlines()
    assert message.startswith(f"{path}:{line}: expected ")
    assert expected in message


def test_lines_are_counted_in_each_file_and_across_chunks(tmp_path):
    (tmp_path / "first").write_text(RULE * 3)
    (tmp_path / "second").write_text(RULE * 60_000 + "oops\n")
    with pytest.raises(dedux.ModelError, match="second:60001: "):
        HIERO.load(grammar=[tmp_path / "first", tmp_path / "second"])


@pytest.mark.parametrize("line", ["formalism=pb", "feature_function=RuleShape", "beam_prune=3"])
def test_a_setting_that_would_change_the_result_is_not_ignored(line, tmp_path):
    (tmp_path / "cdec.ini").write_text(line)
    with pytest.raises(dedux.ModelError, match=f"ini:1: .*{re.escape(line.split('=')[1])}"):
        HIERO.load(config=tmp_path / "cdec.ini")


def test_features_are_named_as_cdec_names_them(tmp_path):
    (tmp_path / "g").write_text("[S] ||| a ||| b ||| 1 .5;Foo=3\t4e1 Foo=5\n")
    (tmp_path / "w").write_text("Foo 9\nFoo=2\nPhraseModel_3\t0.1\n")
    model = HIERO.load(
        grammar=tmp_path / "g", weights=tmp_path / "w", word_penalty=0, pass_through=0
    )
    (best,) = model.run("a").derivations
    assert best.features == {
        "PhraseModel_0": 1,
        "PhraseModel_1": 0.5,
        "Foo": 5,
        "PhraseModel_3": 40,
    }
    assert best.score == approx(14)


@pytest.mark.parametrize(("entry", "unknown"), [("-3 <unk>", -3), ("-4 <UNK>", -4), ("-5 z", -100)])
@pytest.mark.parametrize("header", ["ngram 1=4", "ngram  1 =   4\nngram 2=0"])
def test_a_model_of_unigrams_alone_with_any_unknown_word(header, entry, unknown, tmp_path):
    lines = ["Free text.", "\\data\\", header, "\\1-grams:", "-inf <s>", "-1 </s>", "-.5 a", entry]
    (tmp_path / "lm").write_text("\n".join([*lines, "\\end\\"]))
    (best,) = HIERO.load(grammar=[], lm=tmp_path / "lm").run("a b a").derivations
    assert best.features["LanguageModel"] == approx(unknown - 2)
    assert best.features["LanguageModel_OOV"] == 1
