"""Looks for a column to go through before the rank, so that some atoms never need to fire a rule.

If spans are taken by falling start, a span's right neighbours are all finished before it is. So
the rule that joins two is fired only from the left one, which then needs no index (Sennrich 2014).
"""

from dataclasses import replace
from itertools import islice, product

from dedux.plan.invariants import Invariants, RuleArithmetic
from dedux.plan.linear import Linear
from dedux.plan.loops import Component, Join

MAX_TRIALS = 500


def add_sweep(
    component: Component,
    rules: dict[int, RuleArithmetic],
    invariants: Invariants,
    allowed: list[list[int]],
) -> Component:
    """`allowed` has the columns that may be chosen, for each table."""
    provers = {number: rule.prover(invariants) for number, rule in rules.items()}
    joins = [*component.level, *component.rising]

    def spared(sign: int, columns: dict[str, int]) -> list[Join] | None:
        """None if some rule would go backwards."""

        def gain(number: int, later: Linear, earlier: Linear) -> float:
            prover, form = provers[number], Linear.combine(((sign, later), (-sign, earlier)))
            return prover.lower_bound(form) if prover else 0

        def position(join: Join) -> Linear:
            rule, atom = rules[join.rule], join.trigger or 0
            return rule.atoms[atom][columns[rule.rule.atoms[atom].relation]]

        for join in joins:
            rule = rules[join.rule]
            if gain(join.rule, rule.head[columns[rule.rule.head.relation]], position(join)) < 0:
                return None
        return [
            join
            for join in joins
            if any(
                other.rule == join.rule and gain(join.rule, position(other), position(join)) > 0
                for other in joins
            )
        ]

    best, most = component, 0
    if len({join.rule for join in joins}) == len(joins):
        return best
    choices = product(*allowed, (-1, 1))
    for *chosen, sign in islice(choices, MAX_TRIALS):
        columns = dict(zip(component.names, chosen, strict=True))
        idle = spared(sign, columns) or []
        if len(idle) > most:
            most = len(idle)
            best = replace(
                component,
                level=[join for join in component.level if join not in idle],
                rising=[join for join in component.rising if join not in idle],
                sweep=(sign, columns),
            )
    return best
