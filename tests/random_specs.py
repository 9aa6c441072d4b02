"""Seeded random specs and facts. Each spec is valid, has few items, and cannot fail in arithmetic.

An input's `ask` facts choose the relations that the goal sums, so that a divergent relation does
not hide the others.
"""

import random

from oracle import SEMIRINGS

from dedux import Term

SYMBOLS = ("a", "b", "c")
DECLARED = {
    "arc": ("input", ("int", "int")),
    "tag": ("input", ("symbol", "int")),
    "box": ("input", ("term", "int")),
    "link": ("model", ("int", "int")),
    "gauge": ("model", ("symbol", "float")),
}
SHAPES = (
    (),
    ("int",),
    ("int",),
    ("int", "int"),
    ("int", "int"),
    ("symbol", "int"),
    ("symbol", "int", "int"),
    ("term", "int"),
    ("float",),
)
WEIGHTS = {"F": -0.31, "G": 0.17, "at(1)": -0.23, "at(2)": 0.11}


class RandomSpec:
    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.shapes = {name: shape for name, (_, shape) in DECLARED.items()}
        self.acyclic = list(DECLARED)  # value() reads only these, as it must not diverge
        self.rules = []
        for stratum in range(3):
            self._add_stratum([f"r{stratum}{x}" for x in "ab"[: r.randint(1, 2)]])
        self.derived = [name for name in self.shapes if name not in DECLARED]
        self.rules += [self._goal_rule(number, name) for number, name in enumerate(self.derived)]
        self.rules += [self._fact(r.choice(list(self.shapes))) for _ in range(3)]
        self.model = self._facts("model")
        self.params = r.choice([{}, {"limit": 1, "scale": 0.21, "chosen": "b"}])

    def text(self, shuffle=None, ask=None):
        """`shuffle` seeds another order. `ask` keeps one goal rule, to save the oracle's time."""
        rules = [
            (head, list(body))
            for head, body in self.rules
            if ask is None or head != "goal" or f"ask({ask})" in body
        ]
        if shuffle is not None:
            shuffler = random.Random(shuffle)
            for part in (rules, *(body for _, body in rules)):
                shuffler.shuffle(part)
        lines = ["input ask(which: int)", "param limit = 2", "param scale = 0.37"]
        lines.append('param chosen = "a"')
        for name, (scope, shape) in DECLARED.items():
            lines.append(f"{scope} {_atom(name, [f'c{i}: {t}' for i, t in enumerate(shape)])}")
        lines += [f"{head} <- {', '.join(body)}" if body else head for head, body in rules]
        return "".join(f"{line}.\n" for line in lines)

    def inputs(self, rounds=2):
        asks = [[(number,)] for number in range(len(self.derived))]
        return [self._facts("input") | {"ask": ask} for ask in asks * rounds]

    # ---- Facts

    def _value(self, kind):
        r = self.random
        number, symbol = r.randint(0, 3), r.choice(SYMBOLS)
        terms = [Term("f", (number,)), Term("g", (symbol, number)), (), (number,), (1, number)]
        return {
            "int": number,
            "symbol": symbol,
            "float": r.choice([-1.5, 0.25, 0.5, 2.0]),
            "term": r.choice([*terms, symbol]),
        }[kind]

    def _weight(self):
        r = self.random
        return r.choice([0, 1, round(r.uniform(1, 2), 3), *[round(r.uniform(0.02, 0.5), 3)] * 12])

    def _facts(self, scope):
        def row(shape):
            extra = self.random.choice([(), ({"F": 2.0},), *[(self._weight(),)] * 5])
            return (*map(self._value, shape), *extra)

        return {
            name: [row(shape) for _ in range(self.random.choice([0, 3, *[6, 9] * 5]))]
            for name, (its_scope, shape) in DECLARED.items()
            if its_scope == scope
        }

    def constant(self, kind):
        return _spell(self._value(kind))

    def _fact(self, name):
        head = _atom(name, map(self.constant, self.shapes[name]))
        return self.random.choice([head, f"{head} = {self._weight()}"]), []

    # ---- Rules

    def _add_stratum(self, names):
        r, earlier = self.random, list(self.shapes)
        self.shapes |= {name: r.choice(SHAPES) for name in names}
        style = r.choice(["flat", "ordered", "linear", "non-linear"])
        for name in names:
            for _ in range(r.randint(1, 2)):
                factors = r.choices(earlier, k=r.choice([1, 1, 2]))
                self.rules.append(_Rule(self, earlier, factors, may_grow=True).derive(name))
            for _ in range(0 if style == "flat" else r.randint(1, 2)):
                own = r.choices(names, k=1 if style == "linear" else r.randint(1, 2))
                rule = _Rule(self, earlier, own + r.choices(earlier, k=r.randint(0, 1)))
                if r.random() < 0.15:
                    rule.body.append("?" + rule.atom(r.choice(names)))
                if style != "ordered" and r.random() < 0.8:
                    rule.body.append(f"weight({r.uniform(0.01, 0.2):.3f})")
                self.rules.append(rule.derive(name, rises=style == "ordered"))
            if self.shapes[name][-2:] == ("int", "int") and style != "flat":
                self.rules.append(self._join_spans(name, style == "ordered"))
        used = " ".join(x for head, body in self.rules if head[:3] in names for x in body)
        if not any(name in used for name in self.shapes if name not in self.acyclic):
            self.acyclic += names

    def _join_spans(self, name, ordered):
        label = ["S"] * (len(self.shapes[name]) - 2)
        body = [_atom(name, [*label, "I", "J"]), _atom(name, [*label, "J", "K"]), "weight(0.093)"]
        return _atom(name, [*label, "I", "K"]), body + ["I < J", "J < K"] * ordered

    def _goal_rule(self, number, name):
        """Weighs each item by its arguments, so that a wrong argument changes the value."""
        shape = self.shapes[name]
        args = [f"X{i}" for i in range(len(shape))]
        body = [f"ask({number})", _atom(name, args)]
        for i, kind in enumerate(shape):
            if kind in ("int", "float"):
                body.append(f"logweight(X{i} / {7 + 4 * i})")
        return "goal", body


class _Rule:
    """A body in the making. Only a rule that is not recursive may make ever new values."""

    def __init__(self, spec, earlier, factors, may_grow=False):
        self.spec, self.random, self.may_grow = spec, spec.random, may_grow
        self.bound = {"int": [], "symbol": [], "float": [], "term": []}
        self.solved = []
        self.body = [self.atom(name) for name in factors]
        self.first_ints = list(self.bound["int"])
        if self.random.random() < 0.12 and "_" not in self.body[0]:
            self.body.append(self.body[0])
        for _ in range(self.random.choice([0, 1, 1, 2, 3])):
            self.random.choice(self._EXTRAS)(self, self.random.choice(earlier))

    def derive(self, name, rises=False):
        shape = self.spec.shapes[name]
        args = [self._head_argument(kind) for kind in shape]
        if rises and shape[-1:] == ("int",) and self.first_ints:
            sign = self.random.choice("++-")
            args[-1] = f"{self.random.choice(self.first_ints)} {sign} 1"
            self.body.append(f"{args[-1]} in 0..4")
        # Solving `I + 1` for I makes a new value, which recursion could do for ever.
        self.body += [f"{x} in -1..4" for x in self.solved if x in args and not self.may_grow]
        return _atom(name, args), self.body

    def _fresh(self, kind):
        name = f"{kind[0].upper()}{len(self.bound[kind])}"
        self.bound[kind].append(name)
        return name

    def _known(self, kind):
        if self.bound[kind] and self.random.random() < 0.9:
            return self.random.choice(self.bound[kind])
        params = {"int": ["limit"], "symbol": ["chosen"]}.get(kind, [])
        return self.random.choice([self.spec.constant(kind), *params])

    def _integer(self):
        a, b = self._known("int"), self._known("int")
        forms = "{} + {}|{} - {}|{} * {}|({} - {}) // 2|({} - {}) % -3|min({}, {})|max({}, {}, 1)"
        return self.random.choice([*forms.split("|"), "abs({} - {})", "-{}", "{}"]).format(a, b)

    def _head_argument(self, kind):
        r = self.random
        if kind == "int" and r.random() < 0.3:
            return f"({self._integer()}) % 4"
        if kind == "float" and self.may_grow and r.random() < 0.6:
            return f"{self._known('float')} * 2 - {self._known('int')} / 4"
        if kind == "term" and r.random() < 0.6:
            number, tail = self._known("int"), self._known("term") if self.may_grow else "[]"
            return r.choice([f"f({number})", f'g("a", {number})', f"[{number} | {tail}]"])
        return self._known(kind)

    def atom(self, name):
        return _atom(name, [self._pattern(kind) for kind in self.spec.shapes[name]])

    def _pattern(self, kind):
        r, chance = self.random, self.random.random()
        if chance < 0.1:
            return "_"
        if chance < 0.14 or (chance < 0.4 and self.bound[kind]):
            return self._integer() if kind == "int" and r.random() < 0.2 else self._known(kind)
        if chance < 0.55 and kind == "int":
            self.solved.append(self._fresh("int"))
            return r.choice(["{} + 1", "{} - 1", "2 - {}", "2 * {}"]).format(self.solved[-1])
        if chance < 0.7 and kind == "term":
            return r.choice(["f({})", "g(_, {})", "[{} | _]", "[_, {}]"]).format(self._fresh("int"))
        return self._fresh(kind)

    # ---- What else a body may hold. Each is offered an earlier relation.

    def _side_condition(self, name):
        self.body.append("?" + self.atom(name))

    def _negation(self, name):
        shape = self.spec.shapes[name]
        args = [self.random.choice(["_", *[self._known(kind)] * 3]) for kind in shape]
        self.body.append("not " + _atom(name, args))

    def _value(self, _):
        r, name = self.random, f"V{len(self.body)}"
        atom = self.atom(r.choice(self.spec.acyclic))
        self.body.append(f"{name} = value({atom}, {r.choice(SEMIRINGS)})")
        uses = ["logweight(-abs({}) / 3)", "weight(1 / (2 + abs({})))", "{} < 1.00037"]
        self.body.append(r.choice(uses).format(name))

    def _test(self, _):
        kind = self.random.choice(["int", "int", "symbol", "float", "term"])
        op = self.random.choice(["!=", "==", *["!=", "<", "<=", ">", ">="] * (kind != "term")])
        left = self._integer() if kind == "int" else self._known(kind)
        self.body.append(f"{left} {op} {self._known(kind)}")

    def _binding(self, _):
        value = f"({self._integer()}) % 3"
        self.body.append(f"{self._fresh('int')} = {value}")

    def _range(self, _):
        low, high = self._known("int"), self._known("int")
        self.body.append(f"{self._fresh('int')} in max({low} - 1, 0)..min({high} + 1, 3)")

    def _factor(self, _):
        number, real = self._known("int"), self._known("float")
        factors = [
            "weight(scale)",
            f"weight(abs({number}) / 5.3)",
            f"weight(exp({real}) / 9)",
            f"logweight(-log(2 + abs({number})))",
            f'feature("G", {real})',
            f"feature(at({number}), 1)",
        ]
        self.body.append(self.random.choice(factors))

    _EXTRAS = (_side_condition, _negation, _value, _test, _binding, _range, _factor)


def _atom(name, args):
    listed = ", ".join(args)
    return f"{name}({listed})" if listed else name


def _spell(value):
    if isinstance(value, Term):
        return _atom(value.functor, map(_spell, value.args))
    if isinstance(value, tuple):
        return f"[{', '.join(map(_spell, value))}]"
    return f'"{value}"' if isinstance(value, str) else repr(value)
