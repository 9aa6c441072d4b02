"""Seeded specs of the kinds that kernels and folds accept, with inputs of any size."""

import random
from dataclasses import dataclass
from itertools import chain, product

WEIGHTS = {"f": -0.3}
POSITIONS, LABELS = "IJK", "XYZ"


@dataclass(frozen=True)
class Base:
    name: str
    kinds: str  # p for a position, l for a label
    scope: str
    density: float
    is_unary: bool = False


class DenseSpec:
    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.seed, self.bases, self.rules = seed, [], []
        self.family = r.choice(["span", "span", "grid", "grid", "chain"])
        self.label_type = r.choice(["int", "symbol"])
        count = r.choice([2, 3, 3, 9]) if self.family == "chain" else r.choice([2, 3])
        first = r.choice([0, 0, -1, 5])
        self.labels = [first + i if self.label_type == "int" else f"s{i}" for i in range(count)]
        self.start = r.choice([0, 0, 0, 1, -3, 70])
        self.sign = r.choice("++-")
        self.tables = {}
        for name in "abc"[: r.choice([1, 1, 2, 2, 3])]:
            width = 1 if self.family == "chain" or (name != "a" and r.random() < 0.2) else 2
            order = list(range(width + r.choice([0, 1, 1, 1 + (width == 1)])))
            self.tables[name] = (width, r.sample(order, len(order)) if r.random() < 0.5 else order)
        for name in self.tables:
            self._seed_rule(name)
            for _ in range(r.choice([1, 2])):
                self._step_rule(name)
            self._maybe_closure(name)
        self._goal_rules()
        self.text = "\n".join(
            ["input size(low: int, high: int).", "param reach = 3.", *self._declared(), *self.rules]
        )
        self.model = {b.name: self._rows(b, 0, 1, r) for b in self.bases if b.scope == "model"}

    def _declared(self):
        for base in self.bases:
            types = ["int" if kind == "p" else self.label_type for kind in base.kinds]
            columns = ", ".join(f"c{i}: {t}" for i, t in enumerate(types))
            yield f"{base.scope} {base.name}({columns})."

    def _item(self, name, positions, labels):
        width, order = self.tables[name]
        args = [*positions[-width:], *labels]
        return f"{name}({', '.join(args[i] for i in order)})"

    def _labels(self, name, *choices):
        width, order = self.tables[name]
        return [self.random.choice(own) for own in choices[: len(order) - width]]

    def _constant(self):
        label = self.random.choice(self.labels)
        return str(label) if self.label_type == "int" else f'"{label}"'

    def _base(self, args, density=None, is_unary=False):
        r = self.random
        args = r.sample(args, len(args))
        kinds = "".join("p" if arg[0] in POSITIONS else "l" for arg in args)
        alike = [b for b in self.bases if b.kinds == kinds and b.is_unary == is_unary]
        if alike and not density and r.random() < 0.3:
            base = r.choice(alike)
        else:
            scope = "input" if "p" in kinds or r.random() < 0.3 else "model"
            density = density or r.choice([1, 1, 0.8, 0.5])
            base = Base(f"t{len(self.bases)}", kinds, scope, density, is_unary)
            self.bases.append(base)
        return f"{base.name}({', '.join(args)})"

    def _extras(self, positions, labels):
        r = self.random
        for _ in range(r.choice([0, 1, 1, 2])):
            p, q = r.choice(positions), r.choice(positions)
            some = r.sample(positions, r.randint(1, min(2, len(positions))))
            some = [x + r.choice(["", "", "", " + 1", " - 1"]) for x in some]
            some += r.sample(labels, min(len(labels), r.randint(0, 1)))
            match r.randrange(13):
                case 0:
                    yield "?" + self._base(some + ["_"] * (r.random() < 0.3), 0.85)
                case 1:
                    yield "not " + self._base(some + ["_"] * (r.random() < 0.3), 0.1)
                case 2:
                    yield r.choice([f"{p} - {q} <= reach", f"{p} != {q} + 2", f"{p} % 5 != 3"])
                case 3:
                    yield r.choice(["weight(0.5)", f"logweight(-0.1 * abs({p} - {q}))"])
                case 4:
                    yield f'feature("f", {r.choice(["1", f"{p} % 3"])})'
                case 5 if labels:
                    yield f"{r.choice(labels)} != {self._constant()}"
                case 6:
                    yield self._base([f"{p} - {q}"])
                case 7:
                    yield f"{p} + {p} >= {q} - 4"
                case _:
                    yield self._base(some)

    def _add(self, head, body, positions, labels):
        body = [*body, *self._extras(positions, sorted(set(labels)))]
        shown = " ".join(positions)
        self.rules.append(f"{head} <- {', '.join(body)} yields {shown}.")

    def _seed_rule(self, name):
        r, labels = self.random, self._labels(name, "X", "Y")
        if self.family == "span":
            positions, body = ["I", "I + 1"], ["size(L, H)", "I in L..H - 1"]
        else:
            edge = "L" if self.sign == "+" else "H"
            positions = r.choice([["L", "I"], ["I", "I"]])
            body = ["size(L, H)", r.choice([f"I = {edge}", f"I = {edge}", "I in L..H"])]
        body.append(self._base(["I", *labels], 1))
        self._add(self._item(name, positions, labels), body, ["I"], labels)

    def _step_rule(self, name):
        r, s = self.random, self.sign
        wide = [t for t, (width, _) in self.tables.items() if width == 2]
        child = r.choice(list(self.tables))
        inside = ["size(L, H)", "I >= L", "J <= H"]
        if self.family == "chain" or self.tables[child][0] == 1:
            s = "+" if self.family == "span" else s
            steps = [f"J = I {s} 1", f"J = I {s} 2", f"J = I {s} D, D in 1..reach"]
            step = r.choice([*steps, "I < J" if s == "+" else "J < I"])
            head, tails, body = ["I", "J"], [["I", "I"]], [step, "size(L, H)", "J in L..H"]
        elif self.family == "grid":
            limits = ["size(L, H)", "I <= H", "J in L..H"]
            head, tails, body = r.choice(
                [
                    (["I", "J"], [["I - 1", "J"]], limits),
                    (["I", "J"], [["I", f"J {s} -1"]], limits),
                    (["I", "J"], [["I - 1", f"J {s} -{r.choice([1, 2])}"]], limits),
                    (["I", "J"], [["I - 1", "K"]], [*limits, r.choice(["K <= J", "K != J"])]),
                    (["I", "J"], [["I - 1", "K"]], [*limits, self._base(["J", "K"])]),
                    (["I", "J"], [["I - 1", "H - J"]], limits),
                    (["I", "J"], [["I - 1", "J - K"]], [*limits, "K in -1..2"]),
                    (["I", "J"], [["I - 2", "2 * J"]], limits),
                    (["I", "J"], [["I - 1", "J + I - L - 2"]], limits),
                    (["I", "J"], [["K", "J"]], [*limits, "I in L..H", "K < I"]),
                    (["I", "J"], [["I - 1", "K"], ["I - 1", "J - K + L"]], limits),
                    (["I", "J"], [["I - 1", "J"], ["I - 2", "L"]], limits),
                ]
            )
        else:
            head, tails, body = r.choice(
                [
                    (["I", "J"], [["I", "K"], ["K", "J"]], []),
                    (["I", "J"], [["I", "K"], ["K", "J"]], []),
                    (["I", "J"], [["I", "K"], ["K + 1", "J"]], []),
                    (["I", "J"], [["I + 1", "K"], ["K", "J - 1"]], inside),
                    (["I", "J"], [["I + 1", "J - 1"]], inside),
                    (["I", "J"], [["I", "J - 1"]], inside),
                    (["I", "J"], [["I", "K"]], [*inside, "J in L..H", "K < J"]),
                    (["I", "J"], [["I", "K"], ["I", "K"]], [*inside, "J = K + 2"]),
                    (["I", "J"], [["I - 1", "K"], ["K", "J - 2"]], inside),
                    (["I", "J"], [["I + 1", "J"]], inside),
                ]
            )
        children = [child, r.choice(wide or [child])][: len(tails)]
        below = [self._labels(c, ("YYX", "ZZY")[i], "XZ") for i, c in enumerate(children)]
        labels = self._labels(name, ["X", "X", "X", "Y", self._constant()], "YZ")
        used = sorted({x for x in chain(labels, *below) if x in LABELS})
        body = [*map(self._item, children, tails, below, strict=False), *body]
        if set(used) - set(chain(*below)) or (used and r.random() < 0.7):
            body.append(self._base(used))
        positions = [p for p in POSITIONS if any(p in x for x in chain(head, *tails))]
        self._add(self._item(name, head, labels), body, positions, used)

    def _maybe_closure(self, name):
        width, order = self.tables[name]
        if len(order) > width and self.random.random() < 0.35:
            head, tail = (self._item(name, ["I", "J"], [x, "Z"]) for x in "XY")
            table = self._base(["X", "Y"], self.random.choice([0.2, 0.4]), is_unary=True)
            self.rules.append(f"{head} <- {tail}, {table}.")

    def _goal_rules(self):
        r = self.random
        name = r.choice(list(self.tables))
        labels = self._labels(name, "X", "Y")
        end = "L" if self.sign == "-" and self.family != "span" else "H"
        if r.random() < 0.4:
            self._add("top(J)", [self._item(name, ["I", "J"], labels)], ["J"], labels)
            self.rules.append(f"goal <- top(J), size(L, H){r.choice(['', f', J = {end}'])}.")
        else:
            positions = ["L" if self.family == "span" else "H", end]
            self.rules.append(f"goal <- size(L, H), {self._item(name, positions, labels)}.")

    def _rows(self, base, size, scale, r):
        positions = range(self.start - 1, self.start + size + 2)
        scale = 0.5 / len(self.labels) if base.is_unary else scale
        rows = [
            (*args, scale * r.uniform(0.2, 1.5))
            for args in product(*(positions if k == "p" else self.labels for k in base.kinds))
            if r.random() < base.density
        ]
        return rows + rows[:1] * (r.random() < 0.2)

    def input(self, size, scale=1):
        r = random.Random(f"{self.seed} {size}")
        facts = {b.name: self._rows(b, size, scale, r) for b in self.bases if b.scope == "input"}
        return facts | {"size": [(self.start, self.start + size)]}
