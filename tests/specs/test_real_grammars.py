"""Grammars whose parse counts and probabilities are known."""

import pytest

import dedux
from dedux.formats.conllu import read_conllu


@pytest.mark.parametrize("spec", ["earley", "left_corner", "cky"])
def test_atis_parse_counts(shared, spec):
    lines = (shared / "atis/atis_sentences.txt").read_text("latin-1").splitlines()
    counts, sentences = zip(*(x.split(" : ") for x in lines if x[:1].isdigit()), strict=True)
    model = dedux.load(spec, grammar=shared / "atis/atis.cfg", semiring="count")
    assert len(counts) == 98
    assert [result.value for result in model.run_many(sentences)] == list(map(int, counts))


@pytest.mark.parametrize("spec", ["earley", "cky"])
@pytest.mark.parametrize(("column", "semiring"), [(0, "viterbi"), (1, "inside")])
def test_short_treebank_sentences(shared, spec, column, semiring):
    folder = shared / "treebank-pcfg"
    sentences = (folder / "sentences.txt").read_text("utf-8").splitlines()
    rows = (folder / "expected.tsv").read_text().splitlines()
    short = sorted(range(len(rows)), key=lambda i: len(sentences[i].split()))[:12]
    model = dedux.load(spec, grammar=folder / "grammar.pcfg", semiring=semiring)
    values = [result.value for result in model.run_many(sentences[i] for i in short)]
    assert values == pytest.approx([float(rows[i].split()[column]) for i in short], abs=1e-9, rel=0)


@pytest.mark.parametrize(("language", "words"), [("en", 21_180), ("cs", 18_609)])
def test_conllu_word_counts(shared, language, words):
    sentences = list(read_conllu(shared / f"ud-parallel/{language}_pud-ud-test.conllu.gz"))
    assert (len(sentences), sum(map(len, sentences))) == (1000, words)
