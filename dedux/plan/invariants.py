"""What holds of every item of a relation, such as J - I >= 1 for a span.

A bound starts at infinity and falls until every rule preserves it, which makes it an induction.
"""

from collections.abc import Sequence
from itertools import combinations, count, permutations
from math import inf

from dedux.check.typing_rules import RuleTypes
from dedux.plan.linear import Linear, Prover
from dedux.syntax import nodes as n
from dedux.transform.specialize import Table
from dedux.values import Type

Coefficients = tuple[int, ...]  # one for each column
Invariants = dict[str, dict[Coefficients, float]]

MAX_ORDERED_COLUMNS = 8
FALLS_BEFORE_GIVING_UP = 3


class RuleArithmetic:
    """A rule's integer arguments as linear forms, and the inequalities that its tests give."""

    def __init__(self, rule: n.Rule, types: RuleTypes) -> None:
        self.rule, self.types = rule, types
        self.opaque = count()
        self.solved: dict[str, Linear] = {}
        self.tests: list[Linear] = []
        for literal in rule.body:
            self._learn(literal)
        atoms = (rule.head, *rule.atoms)
        forms = [[self._linear(arg) for arg in atom.args] for atom in atoms]
        self.head, *self.atoms = ([f.substitute(self.solved) for f in row] for row in forms)
        self.tests = [test.substitute(self.solved) for test in self.tests]

    def prover(self, invariants: Invariants) -> Prover | None:
        """None if some atom of the body has no item yet."""
        known = list(self.tests)
        for atom, args in zip(self.rule.atoms, self.atoms, strict=True):
            for coefficients, bound in invariants[atom.relation].items():
                if atom.role is n.Role.NEGATED or bound == -inf:
                    continue
                if bound == inf:
                    return None
                known.append(apply(coefficients, args).plus(-int(bound)))
        return Prover(known)

    def _learn(self, literal: n.Literal) -> None:
        match literal:
            case n.Range(target, low, high):
                self.tests += [self._difference(target, low), self._difference(high, target)]
            case n.Compare(">" | ">=", larger, smaller) | n.Compare("<" | "<=", smaller, larger):
                self.tests.append(self._difference(larger, smaller).plus(len(literal.op) - 2))
            case n.Compare("=" | "==", left, right):
                zero = self._difference(left, right).substitute(self.solved)
                if unit := next((term for term in zero.terms if abs(term[1]) == 1), None):
                    value = {unit[0]: Linear.variable(unit[0]).minus(zero, unit[1])}
                    self.solved = {k: v.substitute(value) for k, v in self.solved.items()} | value

    def _difference(self, left: n.Expr, right: n.Expr) -> Linear:
        return self._linear(left).minus(self._linear(right))

    def _linear(self, expr: n.Expr) -> Linear:
        """Whatever is not linear in integers becomes a variable of its own."""
        unknown = Linear.variable(f"?{next(self.opaque)}")
        if self.types.of(expr) is not Type.INT:
            return unknown
        match expr:
            case n.Var(name) | n.Param(name):
                return Linear.variable(name)
            case n.Const(int(value)):
                return Linear((), value)
            case n.Op("+" | "-" as op, (left, right)):
                return self._linear(left).minus(self._linear(right), 1 if op == "-" else -1)
            case n.Op("neg", (operand,)):
                return Linear().minus(self._linear(operand))
            case n.Op("*", (n.Const(int(factor)), other) | (other, n.Const(int(factor)))):
                return Linear.combine([(factor, self._linear(other))])
            case n.Op("max", args):
                self.tests += [unknown.minus(self._linear(arg)) for arg in args]
            case n.Op("min", args):
                self.tests += [self._linear(arg).minus(unknown) for arg in args]
        return unknown


def apply(coefficients: Coefficients, args: Sequence[Linear]) -> Linear:
    return Linear.combine(zip(coefficients, args, strict=True))


def integer_columns(table: Table) -> list[int]:
    return [i for i, kind in enumerate(table.types) if kind is Type.INT][-MAX_ORDERED_COLUMNS:]


def _candidates(table: Table) -> list[Coefficients]:
    """A column, the difference of two, or the sum of two such differences from left to right."""
    columns = integer_columns(table)
    forms = [{i: 1} for i in columns] + [{i: -1, j: 1} for i, j in permutations(columns, 2)]
    for (a, b), (c, d) in combinations(combinations(columns, 2), 2):
        if len({a, b, c, d}) == 4 and len(columns) <= 5:
            forms.append({a: -1, b: 1, c: -1, d: 1})
    return [tuple(form.get(i, 0) for i in range(len(table.types))) for form in forms]


def infer_invariants(
    tables: list[Table], rules: list[RuleArithmetic], invariants: Invariants
) -> None:
    """Adds those of one component, given those of the components before it."""
    for table in tables:
        invariants[table.name] = (
            {}
            if table.relation.has_facts or table.relation.numbering is not None
            else dict.fromkeys(_candidates(table), inf)
        )
    falls: dict[tuple[str, Coefficients], int] = {}
    changed = True
    while changed:
        changed = False
        for rule in rules:
            name = rule.rule.head.relation
            bounds = invariants[name]
            prover = rule.prover(invariants) if bounds else None
            for coefficients, old in bounds.items():
                if prover is None or old == -inf:
                    continue
                new = prover.lower_bound(apply(coefficients, rule.head))
                if new < old:
                    falls[name, coefficients] = fallen = falls.get((name, coefficients), 0) + 1
                    bounds[coefficients] = new if fallen <= FALLS_BEFORE_GIVING_UP else -inf
                    changed = True
