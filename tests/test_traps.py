"""Where deduction engines go wrong, cycles apart."""

import math

import oracle
import pytest

import dedux

CHAIN = """
use sentence.
param step = 0.5.
at(0).
at(J) <- at(I), word(_, I, J), K in 1..3, weight(step).
goal <- length(N), at(N).
"""

BRACKETINGS = """
use sentence.
span(I, J) <- word(W, I, J) yields W.
span(I, K) <- span(I, J), span(J, K), weight(1 / (1 + (I + 2 * J) % 3)) yields "<" $1 $2 ">".
goal <- length(N), span(0, N).
"""


def load(text, **options):
    return dedux.Spec.from_text(text).load(**options)


@pytest.mark.parametrize(
    ("semiring", "value"), [("inside", math.log(4)), ("tropical", 2), ("count", 4)]
)
def test_one_item_may_fill_two_places(semiring, value):
    # The last rule never fires, but it puts a and b on one agenda.
    text = "a = 1. a = 1. b <- a, a. goal <- b. a <- b, 1 > 2."
    assert load(text, semiring=semiring).run().value == pytest.approx(value)


def test_a_side_condition_in_a_cycle_neither_multiplies_nor_diverges():
    text = "a = 3. a = 4. b <- ?a, weight(2). a <- ?b. goal <- a, b."
    assert load(text, semiring="inside").run().value == pytest.approx(math.log(8 * 2))


@pytest.mark.parametrize("step", [1e-300, 0.5, 1e300])
def test_a_long_input_neither_underflows_nor_overflows(step):
    value = load(CHAIN, semiring="inside", step=step).run("w " * 5000).value
    assert value == pytest.approx(5000 * math.log(3 * step), rel=1e-12)


def test_a_long_input_has_its_k_best():
    found = load(CHAIN).run("w " * 5000, k_best=3).derivations
    assert [d.score for d in found] == pytest.approx([5000 * math.log(0.5)] * 3)


def test_counts_are_exact_however_large():
    assert load(CHAIN, semiring="count").run("w " * 5000).value == 3**5000
    catalan = math.comb(300, 150) // 151
    assert load(BRACKETINGS, semiring="count").run("w " * 151).value == catalan


def test_the_item_budget_stops_one_input_and_names_the_rule():
    text = """
    input seed(t: term).
    tower(X) <- seed(X).
    grow: tower(s(X)) <- tower(X).
    goal <- tower(_).
    """
    failed, spared = load(text, semiring="count", max_items=1000).run_many([{"seed": [("z",)]}, {}])
    assert "grow" in failed.error
    assert "--max-items" in failed.error
    assert spared.error is None


def test_tokens_are_never_read_as_syntax():
    tokens = ["[x]", "(", '"', "|||", "[X,1]", "$1", "f(a)", "\\", "1", "1.0", "#"]
    output = load(BRACKETINGS).run(" ".join(tokens)).output
    assert [token for token in output.split() if token not in ("<", ">")] == tokens


def test_the_k_best_list_holds_every_derivation_once_and_in_order():
    sentence = "a b c d e f"
    every = oracle.derivations(oracle.ground(BRACKETINGS, "viterbi", sentence=sentence))
    found = load(BRACKETINGS).run(sentence, k_best=100).derivations
    assert len({d.output for d in found}) == len(every) == 42
    assert [d.score for d in found] == pytest.approx(sorted((s for s, _ in every), reverse=True))


def test_ties_break_alike_for_any_threads_hash_seed_and_neighbours(command, tmp_path):
    spec = tmp_path / "ties.dx"
    spec.write_text(BRACKETINGS)
    lines = [" ".join(f"w{i * j % 17}" for j in range(2 + i % 13)) for i in range(60)]
    outputs = []
    for threads in ("1", "2", "7"):
        options = ("--k-best", 6, "--threads", threads)
        done = command("run", spec, *options, stdin="\n".join(lines), PYTHONHASHSEED=threads)
        assert done.returncode == 0, done.stderr
        outputs.append(done.stdout)
    assert outputs[0] == outputs[1] == outputs[2]
    alone = load(BRACKETINGS).run(lines[-1], k_best=6).derivations
    last = [line.split(" ||| ")[1] for line in outputs[0].splitlines()[-6:]]
    assert last == [d.output for d in alone]
