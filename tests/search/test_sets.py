"""The functions on sets against Python's, on sets of every layout."""

from random import Random

import pytest

import dedux

EDITS = dedux.compile("""
input edit(step: int, adds: int, from: int, to: int).
input ask(from: int, to: int).
after(0, {}).
after(N + 1, set.add(S, I, J)) <- after(N, S), edit(N, 1, I, J).
after(N + 1, set.remove(S, I, J)) <- after(N, S), edit(N, 0, I, J).
answer(N, I, J, set.count(S, I, J), set.next(S, I, J), set.gap(S, I, J)) <- after(N, S), ask(I, J).
wrapped(N, f(S)) <- after(N, S).
same(N, M) <- after(N, S), wrapped(M, f(S)).
goal <- after(_, _).
""")


@pytest.mark.parametrize("size", [8, 60, 300])
@pytest.mark.parametrize("seed", range(6))
def test_against_python(seed, size):
    rng = Random(seed)
    edits, sets = [], [set()]
    for step in range(30):
        # Filling the first gap, as a decoder does, moves a set between its two layouts.
        start = rng.choice([min(set(range(2 * size + 99)) - sets[-1]), rng.randrange(size)])
        span = range(start, start + rng.randint(-1, rng.choice([3, size // 4])))
        edits.append((step, adds := int(rng.random() < 0.75), span.start, span.stop))
        sets.append(sets[-1] | {*span} if adds else sets[-1] - {*span})
    asked = {(rng.randint(-3, size), rng.randint(-3, 2 * size)) for _ in range(20)}
    result = EDITS.load().run({"edit": edits, "ask": sorted(asked)}, query="after, answer, same")
    found = {name: set() for name in ("after", "answer", "same")}
    for answer in result.answers:
        found[answer.item.relation].add(answer.item.args)
    assert {(n, term.args) for n, term in found["after"]} == {
        (n, tuple(sorted(members))) for n, members in enumerate(sets)
    }
    assert found["same"] == {
        (n, m) for n, a in enumerate(sets) for m, b in enumerate(sets) if a == b
    }
    assert found["answer"] == {
        (n, i, j, len(s & span), min(s & span, default=j), min(span - s, default=j))
        for n, s in enumerate(sets)
        for i, j in asked
        for span in [set(range(i, j))]
    }


@pytest.mark.parametrize("span", [(-1, 2), (5, 2**20 + 1), (0, 2**62)])
def test_members_have_limits(span):
    with pytest.raises(dedux.InputError, match="from 0 to 1048575"):
        EDITS.load().run({"edit": [(0, 1, *span)], "ask": []}, query="after, answer, same")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("set.count({}, 1) == 0", "a set and a range"),
        ("set.count(3, 1, 2) == 0", "needs a set"),
        ("S = {}, S < S", "no order"),
        ("S = {}, S == 0", "type mismatch"),
        ("S = {}, weight(S + 1)", "needs numbers"),
    ],
)
def test_mistakes(body, message):
    with pytest.raises(dedux.SpecError, match=message):
        dedux.compile(f"goal <- {body}.")
