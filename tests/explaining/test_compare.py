"""Specs whose smallest difference is known in advance."""

from pathlib import Path

import pytest

import dedux

GRAMMARS = Path(__file__).parents[2] / "grammars"

# Under `count` the Catalan numbers, which pass 1 at three words.
BRACKETINGS = """use sentence.
span(I, J) <- word(W, I, J) yields W.
span(I, K) <- span(I, J), span(J, K).
goal <- length(N), span(0, N).
"""
# It gives up after a "stop" that is five words in.
CHAIN = """use sentence.
param limit = 99.
stop(I) <- word("stop", I, _), I >= limit.
upto(0).
upto(J) <- upto(I), word(W, I, J), not stop(I) yields upto W.
goal <- length(N), upto(N), N > 0.
"""
PATHS = """input arc(from: int, to: int).
param longest = 9.
at(0).
at(J) <- at(I), arc(I, J), I < J, J - I <= longest.
goal <- at(3).
"""


@pytest.fixture(scope="module")
def chain():
    return dedux.load(CHAIN, semiring="inside")


def test_the_smallest_difference(chain):
    found = dedux.compare(dedux.load(BRACKETINGS, semiring="inside"), chain)
    assert not found.same
    assert len(found.input) == 3
    assert [result.value for result in found.results] == pytest.approx([0.693147, 0], abs=1e-6)


def test_a_given_input_is_cut_down(chain):
    limited = dedux.load(CHAIN, semiring="inside", limit=12)
    assert dedux.compare(chain, limited).same
    found = dedux.compare(chain, limited, ["a b", "go " * 20 + "stop" + " go" * 9], generate=0)
    assert found.input == ["go"] * 12 + ["stop"]


def test_generated_sentences_come_from_the_grammar(duck):
    """Few strings of four words or more parse at all, and fewer use this rule."""
    other = dedux.load("cky", facts=GRAMMARS / "duck")
    other.update(binary=duck.facts("binary").with_weights([1, 0.4, 0.5, 0.25]))
    found = dedux.compare(duck, other, semiring="viterbi", generate=200)
    assert found.input[1::2] == ["saw", "duck"]
    assert len(found.input) == 4
    same = dedux.compare(duck, duck, semiring="viterbi", generate=200)
    assert same.same
    assert same.derivable > 20


def test_facts_are_generated_and_cut_down():
    found = dedux.compare(*(dedux.load(PATHS, semiring="inside", longest=k) for k in (9, 2)))
    assert [row[:2] for row in found.input["arc"]] == [[0, 3]]


def test_what_cannot_be_compared_is_refused(chain):
    with pytest.raises(dedux.OptionError, match="one reads text, and the other facts"):
        dedux.compare(chain, dedux.load(PATHS, semiring="inside"))
    with pytest.raises(dedux.OptionError, match="--max-length"):
        dedux.compare(chain, chain, max_length=100_000)


def test_spurious_ambiguity(duck):
    found = dedux.find_ambiguity(dedux.load(BRACKETINGS))
    one, other = found.derivations
    assert one.output == other.output == " ".join(found.input)
    assert len(found.input) == 3
    assert one.tree != other.tree
    # Two trees for one sentence are two outputs.
    assert not dedux.find_ambiguity(duck, ["I saw her duck"], generate=100).found


def test_the_commands(command, tmp_path):
    (tmp_path / "a.dx").write_text(BRACKETINGS)
    (tmp_path / "b.dx").write_text(CHAIN)
    differ = command("compare", "a.dx", "--limit", 0, "b.dx", cwd=tmp_path)
    assert (differ.returncode, differ.stdout.splitlines()[1]) == (1, "  stop")
    assert command("ambiguity", "a.dx", cwd=tmp_path).returncode == 1
