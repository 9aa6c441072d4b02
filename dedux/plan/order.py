"""Searches for a rank on a component's items that no rule lowers and as many as possible raise.

A rank is a sum of columns and their negations, plus an offset for each relation. Among items of
equal rank, relations go in stages. Giving every item the same rank is always possible.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import inf

from dedux.graphs import components
from dedux.plan.invariants import Coefficients, Invariants, RuleArithmetic, apply, integer_columns
from dedux.plan.linear import Linear, Prover
from dedux.transform.specialize import Table

MAX_TRIALS = 20_000


@dataclass(frozen=True)
class Rank:
    coefficients: Coefficients
    offset: int
    stage: int


@dataclass(frozen=True)
class Order:
    ranks: dict[str, Rank]
    level: frozenset[tuple[int, int]]  # (rule, atom) whose head may share the atom's bucket

    @property
    def uses_columns(self) -> bool:
        return any(any(rank.coefficients) for rank in self.ranks.values())

    @property
    def is_trivial(self) -> bool:
        return not any(any(r.coefficients) or r.offset or r.stage for r in self.ranks.values())


@dataclass(frozen=True, eq=False)
class _Step:
    """From one atom of a rule to its head."""

    key: tuple[int, int]
    source: str
    target: str
    before: list[Linear]
    after: list[Linear]
    prover: Prover | None


def _candidates(table: Table) -> Iterator[Coefficients]:
    columns = integer_columns(table)
    for size in (2, 4, 1, 3, 0):
        for chosen in combinations(reversed(columns), size):
            for signs in sorted(product((1, -1), repeat=size), key=lambda signs: abs(sum(signs))):
                form = dict(zip(chosen, signs, strict=True))
                yield tuple(form.get(i, 0) for i in range(len(table.types)))


def find_order(
    tables: list[Table], rules: dict[int, RuleArithmetic], invariants: Invariants, search: bool
) -> Order:
    names = [table.name for table in tables]
    steps = []
    for number, rule in rules.items():
        prover = rule.prover(invariants)
        for index, (atom, args) in enumerate(zip(rule.rule.atoms, rule.atoms, strict=True)):
            if atom.relation in names:
                head = rule.rule.head.relation
                steps.append(_Step((number, index), atom.relation, head, args, rule.head, prover))

    @cache
    def rise(step: _Step, before: Coefficients, after: Coefficients) -> float:
        if step.prover is None:
            return inf
        return step.prover.lower_bound(apply(after, step.after).minus(apply(before, step.before)))

    def rises(chosen: dict[str, Coefficients]) -> dict[_Step, float]:
        return {step: rise(step, chosen[step.source], chosen[step.target]) for step in steps}

    flat = {table.name: (0,) * len(table.types) for table in tables}
    best = _arrange(flat, rises(flat))
    assert best is not None
    # Where only existence matters, any order is as good as another.
    if not search or not steps or not any(table.has_values for table in tables):
        return best

    def keeps_own_order(name: str, form: Coefficients) -> bool:
        return all(rise(s, form, form) >= 0 for s in steps if s.source == s.target == name)

    options = {t.name: [c for c in _candidates(t) if keeps_own_order(t.name, c)] for t in tables}
    trials = 0

    def extend(chosen: dict[str, Coefficients]) -> Iterator[dict[str, Coefficients]]:
        nonlocal trials
        if len(chosen) == len(names):
            yield chosen
            return

        def links(name: str) -> list[_Step]:
            ends = {name, *chosen}
            return [
                s for s in steps if name in (s.source, s.target) and {s.source, s.target} <= ends
            ]

        def priority(name: str) -> tuple[bool, int]:
            return (all(s.source == s.target for s in links(name)), len(options[name]))

        name = min((name for name in names if name not in chosen), key=priority)
        linked = links(name)
        for form in options[name]:
            if (trials := trials + 1) > MAX_TRIALS:
                return
            trial = {**chosen, name: form}
            if all(rise(s, trial[s.source], trial[s.target]) > -inf for s in linked):
                yield from extend(trial)

    for chosen in extend({}):
        order = _arrange(chosen, rises(chosen))
        trials += len(steps)
        if order and len(order.level) < len(best.level):
            best = order
        if not best.level:
            break
    return best


def _arrange(chosen: dict[str, Coefficients], rises: dict[_Step, float]) -> Order | None:
    """Finds offsets that keep every step from falling (Bellman-Ford), and then the stages."""
    offsets = dict.fromkeys(chosen, 0)

    def slack(step: _Step) -> float:
        return rises[step] + offsets[step.target] - offsets[step.source]

    for _ in range(len(chosen) + 1):
        for step in rises:
            offsets[step.target] -= int(min(slack(step), 0))
    if any(slack(step) < 0 for step in rises) or max(offsets.values()) >= 2**62:
        return None
    flat = [step for step in rises if slack(step) == 0]
    graph = {name: [step.source for step in flat if step.target == name] for name in chosen}
    stages = {name: i for i, group in enumerate(components(graph)) for name in group}
    return Order(
        {name: Rank(chosen[name], offsets[name], stages[name]) for name in chosen},
        frozenset(step.key for step in flat if stages[step.source] == stages[step.target]),
    )
