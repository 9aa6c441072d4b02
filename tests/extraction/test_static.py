import gzip
import math
import re
from collections import Counter

import pytest
from plain_extraction import hiero_counts, phrase_counts, random_bitext

import dedux
from dedux.training.extraction import (
    Extractor,
    Index,
    build_index,
    score_pairs,
    static,
    write_grammar,
)

LINES = random_bitext(2, pairs=40)


@pytest.fixture
def bitext(tmp_path):
    """The flags that name its files."""
    for name, lines in zip(("source", "target", "links"), LINES, strict=True):
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    return [x for name in ("source", "target", "links") for x in (f"--{name}", tmp_path / name)]


@pytest.fixture
def written(tmp_path):
    """The fields of each line that write_grammar gives."""

    def write(index, *settings, **options):
        count = write_grammar(index, tmp_path / "out", *settings, **options)
        lines = fields((tmp_path / "out").read_text())
        assert options.get("format") in ("pairs", "orientations") or count == len(lines)
        return lines

    return write


def fields(text):
    return [tuple(field.strip() for field in line.split("|||")) for line in text.splitlines()]


def symbols(side):
    return tuple(int(x[3]) if x.startswith("[X,") else x for x in side.split())


def test_the_whole_grammar_has_each_rule_once(written, monkeypatch):
    monkeypatch.setattr(static, "STARTS_IN_A_SHARE", 10)
    lines = written(build_index(*LINES), samples=0, features="CountEF", threads=3)
    found = {(symbols(x[1]), symbols(x[2])): round(10 ** float(x[3][8:]) - 1) for x in lines}
    assert found == hiero_counts(LINES, 2, 5, 15) and len(found) == len(lines)


def test_a_grammar_for_some_inputs_is_the_union_of_theirs(written):
    index, inputs = build_index(*LINES), ["f1 f2", "", "f3 new f0", "((('f4',0,1),('f1',0,1),),)"]
    union = {
        line for given in inputs for line in fields(Extractor(index, "cdec").rules(given).text())
    }
    assert sorted(written(index, inputs=inputs)) == sorted(union)


def test_a_phrase_table_has_moses_columns(written):
    expected = phrase_counts(LINES, 7)
    totals = Counter(side for sides in expected.elements() for side in sides)
    lines = written(build_index(*LINES), "moses", format="moses")
    assert len(lines) == len(expected)
    for source, target, scores, _, counts in lines:
        sides = symbols(source), symbols(target)
        joint, (of_source, of_target) = expected[sides], map(totals.get, sides)
        assert counts == f"{of_target} {of_source} {joint}"
        found = [float(score) for score in scores.split()[::2]]
        assert found == pytest.approx([joint / of_target, joint / of_source], rel=1e-5)


def test_scoring_the_extracted_pairs_gives_the_same_table(written, tmp_path):
    index = build_index(*LINES, sentence_weights=[str(1 + n % 3 / 2) for n in range(40)])
    pairs = [" ||| ".join(line) for line in written(index, "moses", format="pairs")]
    score_pairs(pairs, tmp_path / "scored")
    direct = written(index, "moses", format="moses", features="FgivenE EgivenF")
    assert sorted(fields((tmp_path / "scored").read_text())) == sorted(direct)


def test_orientations_and_their_table(written):
    index = build_index(["a b c", "b"], ["B A C", "B"], ["0-1 1-0 2-2", "0-0"])
    found = {line for line in written(index, "moses", format="orientations") if len(line[0]) == 1}
    assert found == {
        ("a", "A", "swap other"),
        ("b", "B", "other swap"),
        ("b", "B", "mono mono"),
        ("c", "C", "other mono"),
    }
    table = {line[0]: line[2] for line in written(index, "moses", format="reordering")}
    expected = [1.5, 0.5, 1.5, 1.5, 1.5, 0.5]
    assert [3.5 * float(x) for x in table["b"].split()] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("preset", ["cdec", "moses"])
def test_both_formats_load_as_the_same_model(tmp_path, preset):
    index, results = build_index(*LINES), []
    for format, weights in [("cdec", {"EgivenF": -math.log(10)}), ("moses", {"PhraseModel_0": 1})]:
        write_grammar(index, tmp_path / format, preset, format=format, features="EgivenF")
        model = dedux.load("hiero", grammar=tmp_path / format, weights=weights, pass_through=0)
        results.append([model.run(line, semiring="inside").value for line in LINES[0][:5]])
    assert results[0] == pytest.approx(results[1], abs=1e-4)


def test_numbers_are_written_as_printf_would():
    values = [
        0.0,
        1,
        -3,
        10,
        0.1,
        1e-5,
        0.00012345678901234,
        99999.9999999999,
        -1.5e300,
        1e12,
        5e-324,
    ]
    index = build_index(["a"], ["b"], ["0-0"])
    mine = {f"F{n}": lambda _, x=x: [x] for n, x in enumerate(values)}
    line = Extractor(index, features=(), user_features=mine).rules("a").text()
    assert re.findall(r"=(\S+)", line) == [f"{x:.12g}" for x in values]


def test_words_that_look_like_syntax_are_escaped(written):
    index = build_index(["[X,1] ||| a|b ["], ["A B C D"], ["0-0 1-1 2-2 3-3"])
    cdec = {line[1] for line in written(index, max_symbols=1)}
    moses = {line[0] for line in written(index, "moses", format="moses", max_symbols=1)}
    assert cdec == {"&#x5B;X,1&#x5D;", "&#x7C;" * 3, "a|b", "["}
    assert moses == {"&#x5B;X,1&#x5D;", "&#x7C;" * 3, "a&#x7C;b", "["}


def test_the_commands(command, bitext, tmp_path):
    index, table = tmp_path / "index", tmp_path / "reordering.gz"
    assert command("extract", "index", *bitext, "--out", index).stderr == "40 sentence pairs\n"
    phrases = command(
        "extract", "phrases", *bitext, "--input", "-", "--reordering", table, stdin="f1 f2\n"
    )
    sides = [line[:2] for line in fields(phrases.stdout)]
    assert {source for source, _ in sides} == {"f1", "f2", "f1 f2"}
    assert [line[:2] for line in fields(gzip.decompress(table.read_bytes()).decode())] == sides

    each = ["extract", "hiero", "--index", index, "--each", tmp_path / "each g"]
    marked = command(*each, stdin="f1 f2\n\nf0\n").stdout.splitlines()
    weights = {"EgivenFCoherent": -1, "PassThrough": -9}
    direct = dedux.load("hiero", grammar=Extractor(index, "cdec"), weights=weights)
    values = [dedux.load("hiero", weights=weights).run(line).value for line in marked]
    assert values == pytest.approx([direct.run(line).value for line in ("f1 f2", "", "f0")])
    assert "either --index" in command("extract", "hiero", "--source", index).stderr


def test_skipped_pairs_are_counted_and_shift_nothing():
    source, target = ["", "a a a", "b", "c"], ["X", "A", "B", ""]
    index = build_index(source, target, ["", "0-0 2-0", "0-0", "5-5"], max_length=2)
    assert index.summary() == "1 sentence pairs; skipped 2 empty and 1 overlong"
    assert [index[n] for n in (1, 2)] == [([], [], []), (["b"], ["B"], [(0, 0)])]
    (rule,) = Extractor(index, keep_occurrences=True).rules("a b c")
    assert rule.occurrences.sentence.tolist() == [2]
    assert all(map(math.isfinite, rule.features.values()))


def test_a_bitext_with_no_links_has_no_rules():
    assert len(Extractor(build_index(["a b"], ["c"], [" "])).rules("a b")) == 0


@pytest.mark.parametrize(
    ("links", "message"),
    [
        (["0-0"], "has 2 lines, but text 3 has 1"),
        (["0-0", "0-0 1:1"], ":2: expected a link such as 0-1, but found '1:1'"),
        (["0-0", "0-2"], ":2: the link 0-2 is outside a pair of 3 and 1 words.*target first"),
        (["1-1", "3-1"], "count from 1"),
    ],
)
def test_bad_links_are_refused(links, message):
    with pytest.raises(dedux.ModelError, match=message):
        build_index(["a", "a b c"], ["A", "A"], links)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-100], "damaged or cut short"),
        (lambda data: data[:2000] + b"\7" + data[2001:], "damaged"),
        (lambda data: data.replace(b"index 1", b"index 9", 1), "has version 9"),
        (lambda data: b"", "expected a file written by"),
    ],
)
def test_a_damaged_index_is_refused(tmp_path, damage, message):
    build_index(*LINES, tmp_path / "good")
    (tmp_path / "bad").write_bytes(damage((tmp_path / "good").read_bytes()))
    with pytest.raises(dedux.ModelError, match=message):
        Index(tmp_path / "bad")
