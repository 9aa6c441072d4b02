"""Joshua's test systems, from their own configurations, against what Joshua printed."""

import gzip
import re

import pytest
from gold_scores import best_score, close, find_derivation, is_at_least, lines

import dedux


@pytest.fixture
def joshua(shared):
    return shared / "joshua"


def load(folder):
    return dedux.load("hiero", config=folder / "joshua.config")


def escaped(text):
    """Joshua rewrites brackets on the way in, and restores them on the way out."""
    return text.replace("[", "-lsb-").replace("]", "-rsb-")


def unnumbered_gold(path):
    pairs = (line.strip('"').split(" ", 1) for line in lines(path))
    return [(escaped(output), float(score)) for score, output in pairs]


@pytest.mark.parametrize(
    ("name", "inputs"), [("hiero", "input.bn"), ("left-state", "input.bn"), ("n-ary", "input.txt")]
)
def test_each_gold_line_is_a_derivation_and_none_is_better_than_ours(joshua, name, inputs):
    model, gold = load(joshua / name), unnumbered_gold(joshua / name / "output.gold")
    size, checked = model.options.k_best or 1, 0
    # The lines carry no numbers. A list ends when it is full, or a line is not of its sentence.
    for source in map(escaped, lines(joshua / name / inputs)):
        first = checked
        while checked < min(first + size, len(gold)):
            if not find_derivation(model, source, *gold[checked]):
                break
            checked += 1
        assert checked > first, gold[first]
        assert is_at_least(best_score(model, source), gold[first][1]), source
    assert checked == len(gold)


def test_the_whole_k_best_list(joshua):
    found = load(joshua / "kbest").run("a b c d e").derivations
    text = gzip.decompress((joshua / "kbest/output.gold.gz").read_bytes()).decode()
    gold = [line.split(" ||| ") for line in text.splitlines()]
    assert len(gold) == 3126
    assert [d.score for d in found] == [close(float(fields[3])) for fields in gold]
    scores = {d.output: d.score for d in found}
    assert [scores[fields[1]] for fields in gold[:-1]] == [close(float(f[3])) for f in gold[:-1]]


def back_off_before_unknown_words(lm, output):
    """What ARPA back-off charges for the contexts of unknown words, which Joshua left out."""
    entries = [line.split() for line in lines(lm) if re.match(r"-?[0-9]", line)]
    table = {}
    for fields in entries:
        has_back_off = re.fullmatch(r"-?[0-9]+\.[0-9]+", fields[-1])
        table[tuple(fields[1 : -1 if has_back_off else None])] = has_back_off and float(fields[-1])
    words = ["<s>", *output.split()]
    return sum(
        table.get(tuple(words[start:i])) or 0
        for i, word in enumerate(words)
        if (word,) not in table
        for start in range(max(i - 2, 0), i)
    )


@pytest.mark.parametrize(("name", "inputs"), [("lattice", "test.plf"), ("lattice-short", "input")])
def test_lattices(joshua, name, inputs):
    model, sources = load(joshua / name), lines(joshua / name / inputs)
    if name == "lattice":
        sources[1] = "ein"  # Its `maxlen = 1` makes Joshua drop the rest of a sentence.
    for line in lines(joshua / name / "output.expected"):
        number, *_, output, features, total = line.split(" ||| ")
        missed = back_off_before_unknown_words(joshua / name / "test.lm", output)
        derivation = find_derivation(model, sources[int(number)], output, float(total) + missed)
        assert derivation, line
        theirs = {name: float(x) for name, x in (pair.split("=") for pair in features.split())}
        theirs["lm_0"] += missed
        del theirs["tm_glue_0"]  # Its weight is 0, so derivations that differ in it tie.
        ours = derivation.features | {
            "OOVPenalty": -100 * derivation.features.get("PassThrough", 0),
            "SourcePath": derivation.features.get("LatticeCost_0", 0),
        }
        assert [ours.get(name, 0) for name in theirs] == [close(x) for x in theirs.values()], line
        assert is_at_least(best_score(model, sources[int(number)]), derivation.score)
