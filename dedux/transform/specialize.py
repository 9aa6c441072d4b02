"""Keeps what the goal needs, in the semiring in which it is needed.

`value(atom, s)` gets a copy of the atom's relation, and of all beneath it, in semiring s. A
relation that is only ever a condition gets no values at all, so its cycles cannot diverge.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from dedux.check.program import GOAL, Program, Relation, estimate_name, plain_name
from dedux.check.strata import dependencies
from dedux.check.types import can_fire
from dedux.graphs import reachable
from dedux.interface import Shape
from dedux.semirings import SEMIRINGS, Reading, Semiring
from dedux.syntax import nodes as n
from dedux.transform.layers import split_layers
from dedux.transform.penalty import add_word_penalty
from dedux.transform.structure import demote_structure
from dedux.values import Type


@dataclass(frozen=True)
class Table:
    """A relation in one semiring."""

    name: str
    relation: Relation
    types: tuple[Type, ...]
    semiring: Semiring
    has_values: bool
    shape: Shape
    per_input: bool


@dataclass(frozen=True)
class Specialized:
    program: Program
    tables: dict[str, Table]
    rules: list[n.Rule]
    main: Semiring
    demands: dict[str, list[str]]  # those that apply
    beams: dict[tuple[str, str], n.Beam]  # likewise
    pruned: set[str]  # the relations that lose items to a beam

    @property
    def estimates(self) -> set[str]:
        """The relations that have one."""
        return {name for name, heads in self.demands.items() if estimate_name(name) in heads}


def specialize(
    program: Program, main: Semiring, queried: Collection[str] = (), absent: Collection[str] = ()
) -> Specialized:
    rules = [
        add_word_penalty(program.penalize, demote_structure(program, r)) for r in program.rules
    ]
    relations, rules = split_layers(program, rules)
    rules = _able_to_fire(relations, rules, absent) if absent else rules
    by_head = defaultdict(list)
    for rule in rules:
        by_head[rule.head.relation].append(rule)

    def table_name(relation: str, semiring: Semiring) -> str:
        return relation if semiring is main else f"{relation}@{semiring.name}"

    needed: dict[tuple[str, Semiring], bool] = {}
    inhabited = {name for name, relation in relations.items() if relation.types is not None}
    beams = program.beams if main.has_scores else {}
    pruned = {name for name, kind in beams if kind in ("keep", "within")}
    pruned |= set(program.stacked) if beams else set()

    def applies(head: str) -> bool:
        name = plain_name(head)
        is_wanted = main.selective or name in pruned or name in program.windows
        return main.has_scores and is_wanted and head in inhabited

    demands = {name: list(filter(applies, heads)) for name, heads in program.demands.items()}
    todo = [(name, main, True) for name in (GOAL, *queried) if name in inhabited]
    while todo:
        name, semiring, valued = todo.pop()
        # Only the user's code can tell what weighs zero, and a beam needs something to compare.
        valued |= semiring.reading is Reading.OWN or (semiring is main and name in pruned)
        valued &= semiring.native is not None
        if (name, semiring) in needed and needed[name, semiring] >= valued:
            continue
        needed[name, semiring] = valued
        if valued and semiring is main:
            todo += [(head, main, True) for head in demands.get(name, ())]
        for literal in (literal for rule in by_head[name] for literal in rule.body):
            if isinstance(literal, n.Atom):
                todo.append((literal.relation, semiring, valued and literal.role is n.Role.FACTOR))
            elif isinstance(literal, n.ValueOf):
                todo.append((literal.atom.relation, SEMIRINGS[literal.semiring], True))

    def rename(atom: n.Atom, semiring: Semiring) -> n.Atom:
        return replace(atom, relation=table_name(atom.relation, semiring))

    def in_semiring(rule: n.Rule, semiring: Semiring, valued: bool) -> n.Rule:
        weighted = semiring.reading is not Reading.UNWEIGHTED
        body: list[n.Literal] = []
        for literal in rule.body:
            match literal:
                case n.Atom(role=role):
                    role = n.Role.SIDE if role is n.Role.FACTOR and not valued else role
                    body.append(replace(rename(literal, semiring), role=role))
                case n.ValueOf(_, atom, other):
                    body.append(replace(literal, atom=rename(atom, SEMIRINGS[other])))
                case n.Compare() | n.Range():
                    body.append(literal)
                # Where only existence matters, a weight is still a test for zero.
                case _ if weighted and (valued or isinstance(literal, n.Weight)):
                    body.append(literal)
        yields = rule.yields if speaks(semiring, valued) else None
        return replace(rule, head=rename(rule.head, semiring), body=tuple(body), yields=yields)

    def speaks(semiring: Semiring, valued: bool) -> bool:
        return valued and semiring is main

    order = list(relations)
    kept = sorted(needed.items(), key=lambda entry: order.index(entry[0][0]))
    special = [
        in_semiring(r, semiring, valued) for (name, semiring), valued in kept for r in by_head[name]
    ]

    demands = {name: heads for name, heads in demands.items() if heads and needed.get((name, main))}
    graph = dependencies(rules, demands)
    inputs = {name for name, relation in relations.items() if "input" in relation.scopes}
    tables = {}
    for (name, semiring), valued in kept:
        relation = relations[name]
        assert relation.types is not None
        # The model's chart keeps every edge, which is wasted on a spec that runs only once.
        per_input = (
            not inputs.isdisjoint(reachable(graph, [name])) if inputs else bool(by_head[name])
        )
        shape = relation.shape if speaks(semiring, valued) else Shape.SILENT
        full_name = table_name(name, semiring)
        tables[full_name] = Table(
            full_name, relation, relation.types, semiring, valued, shape, per_input
        )
    return Specialized(program, tables, special, main, demands, beams, pruned)


def _able_to_fire(
    relations: dict[str, Relation], rules: list[n.Rule], absent: Collection[str]
) -> list[n.Rule]:
    filled = {name for name, r in relations.items() if r.has_facts and name not in absent}
    filled |= {name for name, relation in relations.items() if relation.is_argument}
    while True:
        able = [rule for rule in rules if can_fire(rule, filled)]
        if (heads := {rule.head.relation for rule in able}) <= filled:
            return able
        filled |= heads
