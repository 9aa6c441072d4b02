"""`hiero` and `lm_intersection` against enumeration, on seeded random grammars and models."""

from contextlib import suppress
from random import Random

import plain_translation as plain
import pytest
from plain_translation import write_lines
from pytest import approx
from ranking_checks import check_everything, check_ranking

import dedux

HIERO, INTERSECTION = dedux.Spec("hiero"), dedux.Spec("lm_intersection")


class System:
    def __init__(self, seed, folder, order):
        self.rng = rng = Random(seed)
        self.rules, self.weights = plain.random_grammar(rng), plain.random_weights(rng)
        self.lm = plain.BackoffModel(rng, order) if order else None
        self.params = {
            "span_limit": rng.choice([0, 1, 2, 3, 15]),
            "glue": int(rng.random() < 0.9),
            "pass_through": rng.randint(0, 1),
        }
        self.options = self.params | {
            "grammar": write_lines(folder / "grammar", self.rules),
            "lm": self.lm and self.lm.write(folder / "lm"),
            "weights": self.weights,
        }

    def cases(self, glue_rules=(), longest=5):
        for length in [1, *range(1, longest + 1)]:
            words = self.rng.choices(plain.SOURCE_WORDS * 4 + "d", k=length)
            with suppress(plain.TooManyError):
                found = plain.derivations(words, self.rules, glue_rules, **self.params)
                yield " ".join(words), plain.finish(found, self.weights, self.lm)


@pytest.mark.parametrize("order", range(7))
@pytest.mark.parametrize("seed", range(6))
def test_one_grammar(seed, order, tmp_path):
    system = System(10 * seed + order, tmp_path, order)
    model = HIERO.load(**system.options, pop_limit=[0, 10**9][seed % 2])
    for sentence, expected in system.cases():
        check_everything(model, sentence, expected)


@pytest.mark.parametrize("seed", range(100, 112))
def test_two_static_files_and_two_that_the_input_brings(seed, tmp_path):
    system = System(seed, tmp_path, seed % 4)
    a, b, c, d = (write_lines(tmp_path / str(k), system.rules[k::4]) for k in range(4))
    model = HIERO.load(**system.options | {"grammar": [a, b]}, pop_limit=0)
    for sentence, expected in system.cases():
        check_everything(model, f'<seg grammar="{c}" grammar1="{d}"> {sentence} </seg>', expected)


@pytest.mark.parametrize("seed", range(200, 212))
def test_extra_glue_grammar(seed, tmp_path):
    system = System(seed, tmp_path, seed % 4)
    sides = [("S", "SY"), ("S", "aX"), ("X", "XbY"), ("Z", "Y"), ("Y", "c")]
    glue = [plain.random_rule(system.rng, *side) for side in sides]
    model = HIERO.load(
        **system.options, glue_grammar=write_lines(tmp_path / "glue", glue), pop_limit=0
    )
    for sentence, expected in system.cases(glue):
        check_everything(model, sentence, expected)


@pytest.mark.parametrize("seed", range(300, 318))
def test_unlimited_beam_equals_the_textbook_intersection(seed, tmp_path):
    system = System(seed, tmp_path, seed % 6 + 1)
    beam, textbook = HIERO.load(**system.options, pop_limit=0), INTERSECTION.load(**system.options)
    for sentence, expected in system.cases(longest=4):
        result = textbook.run(sentence, k_best=len(expected) + 1)
        assert result.value == approx(beam.run(sentence).value)
        assert len(result.derivations) == len(expected)
        check_ranking(result.derivations, expected, system.weights)


def test_a_narrow_beam_scores_truly_and_admits_what_it_lost(tmp_path):
    losses = 0
    for seed in range(400, 420):
        system = System(seed, tmp_path, 3)
        model = HIERO.load(**system.options, pop_limit=seed % 3 + 1)
        for sentence, expected in system.cases():
            best, listed = model.run(sentence), model.run(sentence, k_best=5)
            assert bool(best.derivations) == bool(expected)
            assert len(listed.derivations) == min(5, len(expected))
            for d in (*best.derivations, *listed.derivations):
                assert approx(d.score) in [e[0] for e in expected if e[1] == d.output]
            if expected and best.value != approx(expected[0][0]):
                losses += 1
                assert not best.exact
    assert losses > 3
