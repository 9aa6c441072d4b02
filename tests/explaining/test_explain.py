"""Proofs against products worked by hand; and each cause of a miss, by making it and mending it."""

import math
from copy import copy
from pathlib import Path

import pytest
from pytest import approx

import dedux
from dedux.diagnosis.explanation import Cause
from dedux.diagnosis.reference import Verdict

GRAMMARS = Path(__file__).parents[2] / "grammars"
CHINESE = "Beihan shi shaoshu guojia zhiyi"


def changed(model, **changes):
    other = copy(model)
    other.update(**changes)
    return other


def test_the_goals_proof(duck):
    found = dedux.explain(duck, "I saw her duck")
    (proof,) = found.proofs
    assert found.outputs == [duck.run("I saw her duck").output]
    assert proof.value == approx(math.log(0.4 * 0.5 * 0.4))
    assert sum(step.weight for step in proof.walk()) == approx(proof.value)
    steps = {str(step.item): step for step in proof.walk()}
    assert steps["span(NP,2,4)"].rule == "complete"
    assert (steps["binary(VP,V,NP)"].rule, steps["binary(VP,V,NP)"].weight) == (
        None,
        approx(math.log(0.5)),
    )


def test_the_proof_of_an_item_that_the_goal_does_not_use(duck):
    found = dedux.explain(duck, "I her duck", "span(_, 1, 3)", limit=2)
    assert [str(proof.item) for proof in found.proofs] == ["span(NP,1,3)", "span(S,1,3)"]
    assert found.outputs[1] == "(S (NP her) (VP duck))"
    assert found.proofs[1].value == approx(math.log(0.2 * 0.3))


def test_a_proof_does_not_go_round_a_cycle_of_weight_one(duck):
    model = changed(duck, unary=[("ROOT", "S"), ("S", "ROOT"), ("NP", "NP")])
    for query in ("goal", 'span("ROOT", 2, 4)'):
        (proof,) = dedux.explain(model, "I saw her duck", query).proofs
        spans = [step.item for step in proof.walk() if step.item.relation == "span"]
        assert len(spans) == len(set(spans))


def test_the_steps_features_add_up_to_the_derivations(chinese):
    best = chinese.run(CHINESE).derivations[0]
    found = dedux.explain(chinese, CHINESE)
    assert found.proofs[0].total_features() == approx(best.features, abs=1e-5)
    assert 'grammar.rule(8, "X") -> one of [1]' in repr(found)


def test_an_unknown_word_and_the_fact_that_mends_it(duck):
    found = dedux.explain(duck, "I sees her duck")
    assert found.cause is Cause.UNKNOWN_WORD
    assert [(arc.word, arc.start) for arc in found.unknown_words] == [("sees", 1)]
    assert found.attempts[0].lacks == (dedux.Item("lexical", ("V", "sees")),)


def test_an_unknown_word_that_a_lattice_goes_round_is_not_to_blame(duck):
    lattice = "((('I',0,1),),(('zzz',0,1),('her',0,1),),(('duck',0,1),),)"
    assert dedux.explain(duck, lattice).cause is Cause.GAP


@pytest.mark.parametrize("sentence", ["I her duck", "saw", "her duck saw", "duck I saw her"])
def test_each_attempt_at_a_gap_is_one_fact_short(duck, sentence):
    found = dedux.explain(duck, sentence, limit=10)
    assert found.cause is Cause.GAP
    assert found.attempts
    for attempt in found.attempts:
        (fact,) = attempt.lacks
        mended = changed(duck, **{fact.relation: [*duck.facts(fact.relation), fact.args]})
        assert mended.best_chart(sentence).value is not None


def test_a_gap_in_a_trie_is_told_as_a_rule(chinese):
    found = dedux.explain(changed(chinese, pass_through=0), "Beihan shi guojia zhiyi")
    assert found.cause is Cause.GAP
    assert "No rule starts with `guojia`." in repr(found)


def test_a_position_past_the_end(duck):
    found = dedux.explain(duck, "I saw her duck", "span(_, 0, 9)")
    assert (found.cause, found.attempts) == (Cause.INPUT, [])


def test_a_limit_is_named(chinese):
    found = dedux.explain(changed(chinese, span_limit=2), CHINESE, 'span("X", 2, 5)')
    assert found.cause is Cause.TEST
    assert "span_limit = 2" in str(found.attempts[0].lacks[0])


NARROW = """input choice(name: symbol).
input allowed(name: symbol).
param width = 1.
first(X) <- choice(X) yields X.
goal <- first(X), allowed(X).
beam first(_) keep width.
"""


def test_a_loss_to_pruning_is_told_from_a_missing_fact():
    model, choices = dedux.load(NARROW), [("a", 0.9), ("b", 0.1)]
    found = dedux.explain(model, {"choice": choices, "allowed": ["b"]})
    assert (found.cause, found.lost) == (Cause.PRUNED, [dedux.Item("first", ("b",))])
    assert dedux.explain(model, {"choice": choices, "allowed": ["c"]}).cause is Cause.INPUT

    given = {"choice": choices, "allowed": [("a", 0.01), ("b", 1)]}
    miss = dedux.explain_reference(model, given, "b")
    assert miss.verdict is Verdict.SEARCH_ERROR
    assert (miss.found.score, miss.reference.score) == approx((math.log(0.009), math.log(0.1)))
    assert model.params["width"] == 1


@pytest.mark.parametrize(
    ("reference", "verdict", "missing"),
    [
        ("North Korea is one of few countries", Verdict.CORRECT, []),
        ("North Korea are one of few countries", Verdict.MODEL_ERROR, []),
        ("North Korea was one of few countries", Verdict.OUT_OF_REACH, ["was"]),
        ("one of North Korea", Verdict.OUT_OF_REACH, []),
    ],
)
def test_references(chinese, reference, verdict, missing):
    miss = dedux.explain_reference(chinese, CHINESE, reference)
    assert (miss.verdict, miss.missing_words) == (verdict, missing)


def test_a_search_error_goes_away_with_the_beam(chinese):
    exact, narrow = (changed(chinese, pop_limit=limit) for limit in (0, 1))
    words = (GRAMMARS / "zh-en/input.txt").read_text("utf-8").split()
    sentences = [" ".join(words[i : i + size]) for size in range(2, 9) for i in range(12)]
    missed = [s for s in sentences if narrow.run(s).value < exact.run(s).value - 1e-3]
    assert missed
    for sentence in missed:
        best = exact.run(sentence).output
        if narrow.run(sentence).output != best:
            assert dedux.explain_reference(narrow, sentence, best).verdict is Verdict.SEARCH_ERROR
        assert dedux.explain_reference(exact, sentence, best).verdict is Verdict.CORRECT


def test_the_command(command, tmp_path):
    (references := tmp_path / "references").write_text("Australia are\nAustralia was\n")
    flags = ["hiero", "--config", GRAMMARS / "zh-en/cdec.ini", "--reference", references]
    done = command("explain", *flags, stdin="Aozhou shi\nAozhou shi\n")
    assert done.stdout.startswith("<stdin>:1: model error")
    assert done.stdout.endswith("model error: 1, out of reach: 1\n")
    uneven = command("explain", *flags, stdin="Aozhou shi\n")
    assert uneven.returncode == 2
    assert "has 1 lines" in uneven.stderr


def test_it_is_the_runs_own_answer_that_is_explained(shared):
    """A search that keeps its forest would by default be wider, and often find another."""
    folder = shared / "bible-es-en"
    model = dedux.load("hiero", config=folder / "cdec.ini")
    for sentence in (folder / "input.txt").read_text("utf-8").splitlines()[:8]:
        assert dedux.explain(model, sentence).proofs[0].value == approx(model.run(sentence).value)
