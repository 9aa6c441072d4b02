"""Compares a model's answers with a complete list of (score, output, features), best first."""

from plain_translation import dot, log_sum
from pytest import approx


def check_ranking(reported, expected, weights):
    """Ties may come in any order, so each derivation is matched with one that is still unused."""
    assert [d.score for d in reported] == approx([e[0] for e in expected[: len(reported)]])
    unused = {}
    for _, output, features in expected:
        unused.setdefault(output, []).append({n: x for n, x in features.items() if abs(x) > 1e-9})
    for d in reported:
        assert d.score == approx(dot(d.features, weights), abs=1e-9)
        features = approx({n: x for n, x in d.features.items() if abs(x) > 1e-9})
        assert features in unused[d.output]
        unused[d.output].remove(features)


def check_everything(model, given, expected):
    best = model.run(given)
    assert best.exact
    assert best.value == approx(expected[0][0] if expected else None)
    check_ranking(best.derivations, expected, model.weights)
    assert model.run(given, semiring="inside").value == approx(log_sum(e[0] for e in expected))
    assert model.run(given, semiring="count").value == len(expected)

    for k in (3, len(expected) + 1):
        listed = model.run(given, k_best=k).derivations
        assert len(listed) == min(k, len(expected))
        check_ranking(listed, expected, model.weights)

    best_scores = {output: score for score, output, _ in reversed(expected)}
    unique = model.run(given, k_best=len(expected) + 1, unique_k_best=True).derivations
    assert [d.score for d in unique] == approx(sorted(best_scores.values(), reverse=True))
    assert {d.output: d.score for d in unique} == approx(best_scores)
