"""Moses's systems, from their own moses.ini, against what Moses printed."""

import math
import re

import pytest
from gold_scores import best_score, close, find_derivation, is_at_least, lines

import dedux
from dedux.formats.blocks import group_inputs

# How much more a derivation scores under moses.hiero.ini than in the expected files.
HIERO_OFFSETS = {"multi30k-de-en": 0.661566, "bible-es-en": 0.644388}


def read_features(text):
    """`Name= 1 2 Other= 3` as lists of numbers, by name."""
    return {
        name: [float(x) for x in values.split()]
        for name, values in re.findall(r"([A-Za-z]\w*)[=:]((?: -?[0-9]\S*)+)", text)
    }


def has_features(derivation, theirs, table, columns):
    """`theirs` has Moses's names and scales, and `columns` is the values of the table `table`."""
    ours = derivation.features
    expected = {f"{table}_{column}": value for column, value in enumerate(columns)}
    for name, (value, *_) in theirs.items():
        if name in ("LM0", "KENLM0"):
            expected["LanguageModel"] = value / math.log(10)
        elif name in ("Distortion0", "WordPenalty0", "PhrasePenalty0", "InputFeature0"):
            expected["LatticeCost_0" if name == "InputFeature0" else name[:-1]] = value
    return all(ours.get(name, 0) == close(value) for name, value in expected.items())


def load_regression_test(shared, name):
    folder = shared / "moses-regression" / name
    model = dedux.load("phrase", config=folder / "moses.ini")
    sources = group_inputs(lines(folder / "to-translate.txt"), model.options.input_format)
    return model, list(sources), (folder / "results.txt").read_text("utf-8")


@pytest.mark.parametrize(
    "name", ["lattice-distortion", "lexicalized-reordering", "lexicalized-reordering-cn"]
)
def test_regression_systems(shared, name):
    model, sources, results = load_regression_test(shared, name)
    outputs = re.findall(r"TRANSLATION_\d+=(?:.*\|\|\| )?(.*)", results)
    scores = map(float, re.findall(r"SCORE_\d+ = (.*)", results))
    for source, output, score in zip(sources, outputs, scores, strict=True):
        assert find_derivation(model, source, output, score), output
        assert is_at_least(best_score(model, source), score), output


def test_distortion_over_lattices_in_n_best_lists(shared):
    model, sources, results = load_regression_test(shared, "lattice-distortion")
    gold = re.findall(r"TRANSLATION_(\d+)_NBEST_\d+=(.*) \|\|\| (.*)", results)
    assert len(gold) == 36
    for number, output, text in gold:
        theirs = read_features(text)
        columns = theirs["PhraseDictionaryBinary0"]
        found = model.run((sources[int(number)], output), constrained=True, k_best=100).derivations
        assert any(has_features(d, theirs, "PhraseDictionaryMemory0", columns) for d in found), text


def test_an_old_style_system_without_its_language_model(shared, tmp_path):
    folder = shared / "moses-sample-models/phrase-model"
    (lm := tmp_path / "lm").write_text("\\data\\\nngram 1=2\n\\1-grams:\n0 <s>\n0 </s>\n\\end\\\n")
    model = dedux.load("phrase", config=folder / "moses.ini", lm=lm)
    for line in lines(folder / "nbest.txt")[:100]:
        _, output, text, _ = line.split("|||")
        values = read_features(text)
        theirs = {"Distortion0": values["d"], "WordPenalty0": values["w"]}
        found = model.run((lines(folder / "in")[0], output), constrained=True).derivations
        assert any(has_features(d, theirs, "PhraseDictionaryMemory0", values["tm"]) for d in found)


@pytest.mark.parametrize("name", HIERO_OFFSETS)
def test_trained_phrase_based_systems(shared, name):
    model = dedux.load("phrase", config=shared / name / "moses.ini")
    sources = lines(shared / name / "input.txt")
    for line in lines(shared / name / "expected/moses2.cube400.nbest")[::30]:
        number, output, text, score = line.split(" ||| ")
        derivation = find_derivation(model, sources[int(number)], output, float(score))
        theirs = read_features(text)
        assert derivation, line
        assert has_features(derivation, theirs, "TranslationModel0", theirs["TranslationModel0"])


@pytest.mark.parametrize("name", HIERO_OFFSETS)
def test_trained_hierarchical_systems(shared, name):
    model = dedux.load("hiero", config=shared / name / "moses.hiero.ini")
    sources = lines(shared / name / "input.txt")
    expected = lines(shared / name / "expected/moses2.hiero.pop200.txt")
    gold = [(x[1], float(x[2]) + HIERO_OFFSETS[name]) for x in (y.split(" ||| ") for y in expected)]
    for source, (output, score) in zip(sources[::30], gold[::30], strict=True):
        assert find_derivation(model, source, output, score), source


def test_a_model_that_needs_source_trees_is_refused(shared):
    with pytest.raises(dedux.ModelError, match=r"rule-table:4: .*source trees are not supported"):
        dedux.load("hiero", config=shared / "moses-sample-models/tree-to-tree/moses.ini")
