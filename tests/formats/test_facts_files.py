"""Headers in facts files, and the separators that spreadsheets put in place of tabs."""

import pytest

import dedux

SPEC = dedux.compile("""
    optional model entry(parent: symbol, word: symbol).
    optional model known(word: symbol).
    optional model pair(x: symbol, y: symbol).
    goal <- entry(_, W), known(W), pair(W, _).
""")


@pytest.fixture
def rows(tmp_path):
    def read(relation, text):
        (tmp_path / "facts").write_text(text)
        return list(SPEC.load(**{relation: tmp_path / "facts"}).facts(relation).rows)

    return read


@pytest.mark.parametrize(
    "header", ["parent\tword", "\ufeffParent\tWORD\tWeight\r", "\n parent \tword\tweight\tnotes\t"]
)
def test_a_header_is_skipped(rows, header):
    assert rows("entry", f"{header}\nN\tduck\t0.5\n") == [("N", "duck")]


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        ("entry", "parent\tword\t1"),
        ("entry", "word\tparent\t1 F=1"),
        ("entry", "N\tduck\nparent\tword"),
        ("pair", "X\tY"),
        ("known", "Word"),
        ("entry", 'Q\t"a"\n"\t"'),
        ("known", "room 1\nroom 2"),
        ("known", "1,000.5\n2,000.5"),
        ("known", "Web 2.0\nduck"),
        ("known", "Web 2.0\t1"),
    ],
)
def test_a_fact_is_not_taken_for_a_header_or_a_mistake(rows, relation, text):
    arity = 1 if relation == "known" else 2
    assert rows(relation, text) == [tuple(line.split("\t")[:arity]) for line in text.split("\n")]


@pytest.mark.parametrize(
    ("relation", "text", "message"),
    [
        ("entry", "word\tparent\nduck\tN", "1: expected the column 'parent' where the header has"),
        ("entry", "N\tduck 0.5\nV\tsaw 1", "a tab before each weight, but every line has ' '"),
        ("entry", '"N"\t"duck"\t0.5\n"V"\t"saw"\t1', "expected symbols without quotes"),
        ("known", "duck,0.5\nsaw,1", "a tab before each weight, but every line has ','"),
        ("known", "word;weight\nduck;1", "1: expected tabs in the header, but found ';'"),
    ],
)
def test_what_would_be_misread_is_refused(rows, relation, text, message):
    with pytest.raises(dedux.ModelError, match=message):
        rows(relation, text)


@pytest.mark.parametrize("word", ['"duck"', "Web 2.0"])
def test_a_saved_file_is_never_doubted(word, tmp_path):
    SPEC.load(known=[(word,)]).facts("known").save(tmp_path / "known.tsv")
    assert list(SPEC.load(facts=tmp_path).facts("known").rows) == [(word,)]
