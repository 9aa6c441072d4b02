"""A plan in words, for `dedux show`."""

from collections.abc import Iterator

from dedux.plan.loops import Choice, Component, Compute, KeyPart, Match, Probe, Read, Scan, Steps
from dedux.plan.order import Rank
from dedux.plan.planner import Plan
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse


def explain_agendas(plan: Plan) -> Iterator[str]:
    for component in (c for c in plan.components if c.names[0] not in plan.on_demand):
        when = "for each input" if component.tables[0].per_input else "once"
        attempt = "best first, or if an item improves late, " * component.best_first
        yield f"{', '.join(component.names)}: {when}; {attempt}{_agenda(plan, component)}"
        for table in component.tables:
            values = f"in {table.semiring.name}" if table.has_values else "existence only"
            details = [values]
            if not component.order.is_trivial:
                if component.sweep:
                    sign, columns = component.sweep
                    details.append(
                        f"by {'rising' if sign > 0 else 'falling'} ${columns[table.name] + 1}"
                    )
                details.append(f"rank {_rank(component.order.ranks[table.name])}")
            details += [
                f"index on ({', '.join(map(_key_part, key))})" for key in plan.indexes[table.name]
            ]
            types = ", ".join(kind.value for kind in table.types)
            yield f"    {table.name}{f'({types})' if types else ''}: {'; '.join(details)}"


def _key_part(part: KeyPart) -> str:
    return f"${part.column + 1}" + "".join(f".{index + 1}" for _, _, index in part.path)


def _agenda(plan: Plan, component: Component) -> str:
    if not component.level and not component.rising:
        return "not recursive"
    if not any(table.has_values for table in component.tables):
        return "first in, first out"
    if component.level and not component.order.uses_columns:
        return "general agenda: derive the items, then solve their cycles"
    rules = (plan.spec.rules[join.rule] for join in component.level)
    level = ", ".join(dict.fromkeys(rule.label or str(rule.at) for rule in rules))
    return "ordered agenda" + (f", closing each bucket under {level}" if level else "")


def _rank(rank: Rank) -> str:
    terms = sorted(((c, i) for i, c in enumerate(rank.coefficients, 1) if c), reverse=True)
    text = " ".join(f"{'+' if c > 0 else '-'} ${i}" for c, i in terms)
    text += f" + {rank.offset}" if rank.offset or not terms else ""
    return text.strip().removeprefix("+ ") + (f", stage {rank.stage}" if rank.stage else "")


def explain_loops(plan: Plan) -> Iterator[str]:
    for component in plan.components:
        for join in sorted(component.joins, key=lambda join: join.rule):
            rule = plan.spec.rules[join.rule]
            yield unparse(rule)
            start = (
                "at the start"
                if join.trigger is None
                else f"on {unparse(rule.atoms[join.trigger])}"
            )
            yield f"  {start}:"
            yield from _steps(rule, join.steps, "    ")


def _steps(rule: n.Rule, steps: Steps, indent: str) -> Iterator[str]:
    for step in steps:
        match step:
            case Scan(atom, _, values):
                bound = ", ".join(map(unparse, values))
                yield f"{indent}for {unparse(rule.atoms[atom])}{f' by {bound}' if bound else ''}:"
                indent += "  "
            case Probe(atom):
                yield f"{indent}need {unparse(rule.atoms[atom])}"
            case Compute(Match(pattern, value)):
                yield f"{indent}match {unparse(pattern)} = {unparse(value)}"
            case Compute(Read(_, literal) | (n.Compare() | n.Range() as literal)):
                yield f"{indent}{unparse(literal)}"
            case Choice(branches):
                for heading, branch in zip(
                    ("if this is the shorter", "else"), branches, strict=True
                ):
                    yield f"{indent}{heading}:"
                    yield from _steps(rule, branch, indent + "  ")
                return
    yield f"{indent}derive {unparse(rule.head)}"
