import pytest

from dedux.analysis.warnings import warnings

PARSER = """use sentence.
span("X", I, J) <- word(_, I, J).
span("X", I, K) <- span(_, I, J), span(_, J, K).
goal <- length(N), span("X", 0, N).
"""


@pytest.mark.parametrize(
    ("added", "message"),
    [
        ("goal <- span(_, I, Kk), span(_, I, _).", "the variable `Kk` is used only once"),
        ("loop(I) <- loop(I). goal <- not loop(0).", "`loop` is never derived"),
        ("spare(I) <- span(_, I, _).", "`spare` is never used by the goal"),
        ("model table(a: int).", "`table` is never used by the goal"),
        ("model lm: ngram.", "`lm` is never used by the goal"),
        ("param limit = 3.", "the param `limit` is never used"),
        ('goal <- span("x", _, _).', 'cannot fire: no rule or fact gives `span("x", _, _)`'),
        ("goal <- span(X, 0, 1), not span(X, 0, 1).", "to be present and absent"),
        ("goal <- span(_, I, J), span(_, J, I).", "contradict each other"),
        ("goal <- span(_, I, J), J < I.", "contradict each other"),
        ("goal <- word(_, I, I + 2).", "contradict each other"),
        ("goal <- length(N), N < 3, N > 2.", "contradict each other"),
        ("goal <- span(X, 0, 1), X != X.", "contradict each other"),
    ],
)
def test_each_warning(added, message):
    (found,) = warnings(PARSER + added)
    assert message in found.message
    assert found.position.line == 5
    assert ": warning: " in str(found)


def test_a_rule_that_needs_what_is_never_derived():
    found = warnings(PARSER + "loop <- loop.\ngoal <- loop.")
    assert [(w.position.line, w.message) for w in found] == [
        (5, "`loop` is never derived"),
        (6, "this rule cannot fire: `loop` is never derived"),
    ]


@pytest.mark.parametrize(
    "added",
    [
        "goal <- span(_Label, 0, 1).",
        "goal <- word(W, 0, 1) yields W.",
        "goal <- length(N), N < 4, N > 2.",
        "goal <- span(_, I, J), not span(_, J, I).",
        "near(I, J) <- word(_, I, J). estimate span(_, I, J) by near(I, J).",
        "param width = 3. beam span(_, I, J) keep width.",
        "child(0, 1). goal <- forall(child(0, C), word(_, C, _)).",
        'model known(w: symbol). default known = 0.1. goal <- known("b").',
    ],
)
def test_what_is_meant_gets_none(added):
    assert warnings(PARSER + added) == []


def test_the_shipped_specs_get_none():
    names = ["astar_cky", "ccg", "earley", "eisner", "hiero", "hmm", "itg", "phrase", "tag"]
    assert {name: found for name in names if (found := warnings(name))} == {}


def test_the_command(command, tmp_path):
    (path := tmp_path / "spec.dx").write_text(PARSER + "param limit = 3.")
    done = command("check", path)
    assert done.returncode == 0
    assert f"{path}:5:1: warning: the param `limit` is never used" in done.stderr
    assert "time O(n^3), space O(n^2); `span`" in done.stdout
    strict = command("check", path, "--strict", "--no-cost")
    assert (strict.returncode, strict.stdout) == (2, f"{path}: 1 warning\n")
