"""What `--lm` and the configurations say about each of several language models."""

from pathlib import Path

import pytest

import dedux
from dedux import LanguageModel
from dedux.formats.language_models import read_classes
from dedux.runtime.arguments import resolve_arguments

HIERO = dedux.Spec("hiero").interface


def test_settings_follow_the_path():
    given = ["a,b.arpa", "t.arpa,name=Tags,factor=1", LanguageModel("c.arpa", classes="c")]
    arguments = resolve_arguments(HIERO, {"lm": given})
    assert arguments.data["lm"] == [
        LanguageModel(Path("a,b.arpa"), "LanguageModel"),
        LanguageModel(Path("t.arpa"), "Tags", 1),
        LanguageModel("c.arpa", "LanguageModel_1", classes="c"),
    ]
    assert [arguments.weights[model.name] for model in arguments.data["lm"]] == [1, 1, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "feature_function=KLanguageModel -n Big a\nfeature_function=KLanguageModel b",
            [("a", "Big", None), ("b", "LanguageModel", None)],
        ),
        (
            "tm = thrax pt 9 g\nlm = kenlm 5 true false 100 a\nlm = kenlm 3 true false 100 b",
            [("a", "lm_0", None), ("b", "lm_1", None)],
        ),
        (
            "[search-algorithm]\n3\n[feature]\nKENLM factor=2 path=a\nKENLM path=b\n"
            "PhraseDictionaryMemory name=T num-features=1 path=t output-factor=0,2\n"
            "[weight]\nT= 1\nKENLM0= 1\nKENLM1= 1",
            [("a", "LanguageModel", 1), ("b", "LanguageModel_1", 0)],
        ),
    ],
)
def test_configurations_give_several(tmp_path, text, expected):
    (tmp_path / "config").write_text(text)
    models = resolve_arguments(HIERO, {"config": tmp_path / "config"}).data["lm"]
    assert [(Path(model).name, model.name, model.factor) for model in models] == expected


@pytest.mark.parametrize(
    ("spec", "given", "message"),
    [
        ("hiero", "a,facter=1", "did you mean `factor`"),
        ("hiero", "a,factor=-1", "from 0 to 255"),
        ("hiero", "a,name=", "one word"),
        ("hiero", ["a", "b,name=LanguageModel"], "two language models are named"),
        ("lm_intersection", ["a", "b"], "exactly one language model"),
    ],
)
def test_mistakes(spec, given, message):
    with pytest.raises(dedux.OptionError, match=message):
        dedux.load(spec, grammar=[], lm=given)


def test_word_classes(tmp_path):
    (path := tmp_path / "classes").write_bytes(b"\xef\xbb\xbfa\t1\r\n\r\n# 2\r\na 1")
    assert read_classes(path) == {"a": "1", "#": "2"}
    path.write_text("a 1\nb\n")
    with pytest.raises(dedux.ModelError, match="classes:2: expected a word and its class"):
        read_classes(path)
