"""The rules and values that cdec's and Moses's extractors gave on real data."""

import gzip
import math

import pytest

from dedux.formats.files import read_lines
from dedux.training.extraction import Extractor, build_index, score_pairs, write_grammar


def table(lines, first=0):
    rows = ([field.strip() for field in line.split("|||")][first:] for line in lines)
    return {tuple(row[:2]): row[2:] for row in rows}


def numbers(field):
    return [float(token.rpartition("=")[2]) for token in field.split()]


@pytest.fixture(scope="module")
def multi30k(shared):
    folder = shared / "multi30k-de-en"
    files = (folder / "corpus" / f"train.{name}.gz" for name in ("de", "en", "gdfa"))
    return folder, build_index(*files)


def test_cdecs_rules_where_it_did_not_sample(multi30k, tmp_path):
    folder, index = multi30k
    extractor, inputs = Extractor(index, "cdec"), list(read_lines(folder / "input.txt"))[:25]
    ours = table((line for x in inputs for line in extractor.rules(x).text().splitlines()), 1)
    sources = {source for source, _ in ours}
    with gzip.open(folder / "grammar.gz", "rt", encoding="utf-8") as lines:
        theirs = table((line for line in lines if line.split(" ||| ")[1] in sources), 1)
    unsampled = {k: row for k, row in theirs.items() if numbers(row[0])[1] < math.log10(300.5)}
    assert len(unsampled) > 20_000
    for sides, (features, links) in unsampled.items():
        assert ours[sides][1] == links
        assert math.dist(numbers(ours[sides][0]), numbers(features)) < 1e-9


def test_moses_counts_links_and_lexical_weights(multi30k, tmp_path):
    folder, index = multi30k
    write_grammar(index, tmp_path / "table", "moses", format="moses", inputs=folder / "input.txt")
    ours = table(read_lines(tmp_path / "table"))
    for sides, (scores, links, counts, *_) in table(read_lines(folder / "phrase-table.gz")).items():
        assert ours[sides][2] == counts and set(ours[sides][1].split()) == set(links.split())
        # Its word probabilities have seven decimals, and its other two columns are smoothed.
        pairs = zip(numbers(ours[sides][0])[1::2], numbers(scores)[1::2], strict=True)
        assert all(math.isclose(a, b, rel_tol=0.01) for a, b in pairs)


@pytest.mark.parametrize(("format", "name"), [("pairs", "extract"), ("orientations", "extract.o")])
def test_moses_extracted_pairs(shared, tmp_path, format, name):
    folder = shared / "moses-regression" / "extract"
    files = (folder / name for name in ("fr", "en", "align.fr-en"))
    index = build_index(*files, sentence_weights=folder / "weights")
    write_grammar(index, tmp_path / "pairs", "moses", format=format)
    assert sorted(read_lines(tmp_path / "pairs")) == sorted(read_lines(folder / f"expected.{name}"))


def test_moses_scores(shared, tmp_path):
    folder = shared / "moses-regression" / "score"
    score_pairs(folder / "extract.sorted", tmp_path / "table", lex_f2e=folder / "lex.f2e")
    ours, theirs = table(read_lines(tmp_path / "table")), table(read_lines(folder / "results.txt"))
    assert ours.keys() == theirs.keys()
    for sides, (_, lexical, counts, _) in theirs.items():
        assert numbers(ours[sides][0])[2] == pytest.approx(float(lexical), rel=1e-5)
        assert numbers(ours[sides][2])[1:] == numbers(counts)
