"""What a user adds to a spec: semirings, C functions, modules, `forall` and default weights."""

import math
from pathlib import Path

import pytest
import sympy
from pytest import approx
from small_graphs import expected, model, random_graph, trees

import dedux

DUCK = Path(__file__).parents[2] / "grammars/duck"
EXPECTED_SIZE = """
typedef struct { double p, r; } Value;
static Value zero(void) { return (Value){0, 0}; }
static Value one(void) { return (Value){1, 0}; }
static Value plus(Value a, Value b) { return (Value){a.p + b.p, a.r + b.r}; }
static Value times(Value a, Value b) { return (Value){a.p * b.p, a.p * b.r + a.r * b.p}; }
static Value from_weight(double w) { return (Value){w, w}; }
"""
WIDEST = """
typedef double Value;
static Value zero(void) { return 0; }
static Value one(void) { return INFINITY; }
static Value plus(Value a, Value b) { return fmax(a, b); }
static Value times(Value a, Value b) { return fmin(a, b); }
static Value from_weight(double w) { return w; }
"""


@pytest.mark.parametrize("seed", range(3))
def test_the_polynomial_has_a_monomial_for_each_derivation(seed):
    facts = random_graph(seed)
    value = model().run(facts, semiring="symbolic").value
    names = {s: sympy.Symbol(str(s).split(",")[-1].strip('")')) for s in value.free_symbols}
    monomials = (sympy.Mul(*map(sympy.Symbol, t.edges)) for t in trees(facts))
    assert value.xreplace(names).expand() == sympy.Add(*monomials)


def test_no_polynomial():
    assert model().run({}, semiring="symbolic").value == 0
    with pytest.raises(dedux.InputError, match=r"item\(0\) is on a cycle"):
        model().run({"leaf": [(0, "a")], "one": [(0, 0, "b", 0.5)]}, semiring="symbolic")


def test_a_semiring_of_pairs():
    own = dedux.Semiring.from_c(EXPECTED_SIZE)
    for seed in range(6):
        found = trees(facts := random_graph(seed))
        z, size = model().run(facts, semiring=own).value
        assert z == approx(sum(t.weight for t in found))
        assert size / z == approx(expected(found, lambda t: len(t.edges)))
    loop = {"leaf": [(0, "a", 0.25)], "one": [(0, 0, "b", 0.75)]}
    assert model().run(loop, semiring=own).value == approx((1, 4))
    assert model().run({}, semiring=own).value is None
    with pytest.raises(dedux.InputError, match="diverge"):
        model().run(loop | {"one": [(0, 0, "b", 1.5)]}, semiring=own)


def test_a_semiring_in_a_file_through_cycles(tmp_path):
    (tmp_path / "widest.c").write_text(WIDEST)
    for seed in range(6):
        facts = random_graph(seed, cyclic=True)
        result = model().run(facts, semiring=tmp_path / "widest.c", query="item(0)")
        assert result.value == result.answers[0].value == max(min(t.weights) for t in trees(facts))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [(("fmax(a, b)", "fmax(a, c)"), r"mine\.c:5"), (("from_weight", "weigh"), "from_weight")],
)
def test_a_mistake_in_a_semiring(mistake, message):
    with pytest.raises(dedux.BuildError, match=message):
        model().run({}, semiring=dedux.Semiring.from_c(WIDEST.replace(*mistake), "mine.c"))


def test_a_module_with_c_functions(tmp_path):
    (tmp_path / "words.c").write_text(
        "double decay(const char *word, int64_t place) { return strlen(word) / (1.0 + place); }\n"
        "bool capital(const char *word) { return word[0] < 'a'; }\n"
    )
    (tmp_path / "words.dx").write_text(
        """use sentence.
        function decay(word: symbol, place: int): float in "words.c".
        function capital(word: symbol): bool in "words.c".
        name <- word(W, I, _), capital(W), weight(decay(W, I))."""
    )
    (spec := tmp_path / "main.dx").write_text(
        "use words. use sentence. goal <- name, word(W, _, _), not capital(W)."
    )
    value = dedux.load(spec, semiring="inside").run("Al saw the Thames").value
    assert value == approx(math.log((2 / 1 + 6 / 4) * 2))
    (tmp_path / "words.c").write_text("\ndouble decay(const char *word) { return oops; }\n")
    with pytest.raises(dedux.BuildError, match=r"words\.c:2"):
        dedux.load(spec, semiring="inside")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goal <- weight(f(1, 2)).", "takes 1|arguments"),
        ('goal <- weight(f("a")).', "type mismatch"),
        ("goal <- weight(f(X)).", "bound"),
        ("x(1). default y = 1. goal <- x(_).", "not a relation of facts"),
        ("x(1). goal <- x(_). beam x(_) best 3.", "unknown kind of beam"),
        ("x(1). goal <- x(_). beam x(1) keep 3.", "different variables"),
        ("x(1). goal <- x(_). estimate x(A) by weight(B).", "unbound"),
        ("x(1). goal <- forall(x(A)), A > 0.", "forall|bound"),
        ("x(1). x(2) <- forall(x(A), x(A)). goal <- x(2).", "forall"),
    ],
)
def test_mistakes_in_a_spec(text, message, tmp_path):
    (tmp_path / "f.c").write_text("double f(int64_t x) { return x; }")
    (tmp_path / "s.dx").write_text(f'function f(x: int): float in "f.c".\n{text}')
    with pytest.raises(dedux.SpecError) as caught:
        dedux.load(tmp_path / "s.dx")
    said = " ".join(f"{d.message} {d.remedy}" for d in caught.value.diagnostics)
    assert any(part in said for part in message.split("|")), said
    assert "@" not in said


def test_forall_multiplies_over_each_child_once_and_in_order():
    tree = dedux.load(
        """input child(parent: int, child: int). input label(node: int, name: symbol).
        up(N) <- label(N, L), forall(child(N, C), up(C)) yields L forall.
        goal <- up(0).""",
        semiring="inside",
    )
    children = [(0, 3, 0.1), (0, 1), (1, 2), (0, 1), (0, 10)]
    labels = [(0, "r", 2), (1, "a", 3), (2, "b", 5), (2, "B", 2), (3, "c", 11), (10, "d")]
    assert tree.run({"child": children, "label": labels}).value == approx(math.log(2 * 3 * 7 * 11))
    found = tree.run({"child": children, "label": labels}, k_best=5).derivations
    assert [d.output for d in found] == ["r a b c d", "r a B c d"]
    assert tree.run({"child": children, "label": labels[:-1]}).value is None


def test_default_weights_are_only_for_facts_that_are_not_listed():
    text = """use sentence. model w(word: symbol). param unknown = 0.5. default w = unknown.
    goal <- word(A, 0, _), word(B, 1, _), w(A), w(B)."""
    pairs = dedux.load(text, w=[("a", 3), ("never", 0)], semiring="inside")
    results = pairs.run_many(["a a", "a x", "x y", "a never"])
    assert [r.value for r in results] == approx([*map(math.log, (9, 1.5, 0.25)), None])
    assert pairs.run("a x", k_best=2).derivations[0].features == {"unseen(w,[x])": 1}
    pairs.update(unknown=2.0)
    assert pairs.run("x y").value == approx(math.log(4))


def test_nltk_trees():
    nltk = pytest.importorskip("nltk", reason="needs the `nltk` extra")
    rows = {"lexical": [("A", "("), ("A", ":-)")], "binary": [("ROOT", "A", "A")]}
    tree = dedux.load("cky", facts=DUCK).run("I duck").derivations[0].to_nltk()
    assert tree == nltk.Tree.fromstring("(ROOT (S (NP I) (VP duck)))")
    assert len(dedux.load("cky", **rows).run("( :-)").derivations[0].to_nltk().leaves()) == 2
    facts = {"leaf": [(1, "(")], "one": [(0, 1, "b")]}
    assert model().run(facts, show_tree=True).derivations[0].to_nltk().leaves() == ["b", "-LRB-"]
