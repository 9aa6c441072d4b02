"""Splits a rule where part of its body can be summed once and shared (Eisner and Blatz 2007).

A fold is made when it lowers the number of independent variables, and its new relation has no more
of them than the rule's atoms have already. It applies only where no derivation is to be shown.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, count

from dedux.check.program import Relation, plain_name
from dedux.check.strata import dependencies
from dedux.check.typing_rules import RuleTypes
from dedux.graphs import components, reachable
from dedux.interface import Shape
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized, Table

MAX_FOLDS = 100


@dataclass(frozen=True)
class _Fold:
    inside: tuple[n.Literal, ...]
    outside: tuple[n.Literal, ...]
    shared: tuple[n.Var, ...]
    cost: tuple[int, int]


def fold(spec: Specialized) -> Specialized:
    # A new relation has no estimate and no beam, so it would change what the search finds.
    if spec.demands or spec.pruned:
        return spec
    tables, done, numbers = dict(spec.tables), [], count(1)
    graph = dependencies(spec.rules)
    sequences = {
        name
        for name, t in tables.items()
        if t.relation.provided and t.relation.provided.is_sequence
    }
    todo = list(reversed(spec.rules))
    while todo:
        rule = todo.pop()
        head = tables[rule.head.relation]
        recursive = {a.relation for a in rule.atoms if head.name in reachable(graph, [a.relation])}
        # What drives the rule stays in the fold: the other atoms' own join may be far larger.
        drivers = recursive or {a.relation for a in rule.atoms if tables[a.relation].per_input}
        best = min(_folds(rule, drivers, sequences), key=lambda found: found.cost, default=None)
        if best is None or not head.has_values or (number := next(numbers)) > MAX_FOLDS:
            done.append(rule)
            continue
        name = f"{plain_name(head.name)}@fold{number}"
        types = RuleTypes(rule, {key: table.types for key, table in tables.items()}, spec.program)
        inner = n.Rule(rule.label, n.Atom(name, best.shared, at=rule.at), best.inside, at=rule.at)
        per_input = any(tables[atom.relation].per_input for atom in inner.atoms) or not _has_inputs(
            spec
        )
        relation = Relation(name, len(best.shared), rule.at)
        tables[name] = Table(
            name,
            relation,
            tuple(map(types.of, best.shared)),
            head.semiring,
            True,
            Shape.SILENT,
            per_input,
        )
        graph[name] = [atom.relation for atom in inner.atoms]
        graph[head.name].append(name)
        done.append(inner)
        todo.append(replace(rule, body=(inner.head, *best.outside), yields=None))
    return replace(spec, tables=tables, rules=done)


def _has_inputs(spec: Specialized) -> bool:
    return any("input" in table.relation.scopes for table in spec.tables.values())


def _is_shift(literal: n.Literal) -> bool:
    """`J = I + 1` and the like, which make two variables as good as one."""
    return (
        isinstance(literal, n.Compare)
        and literal.op == "="
        and len(n.names(literal)) == 2
        and _is_safe(literal)
    )


def _fixes_a_variable(literal: n.Literal) -> bool:
    match literal:
        case n.Compare("=" | "==", n.Var(), n.Const() | n.Param()):
            return True
    return False


def _is_word(literal: n.Literal, sequences: set[str]) -> bool:
    return isinstance(literal, n.Atom) and literal.relation in sequences


def _is_safe(literal: n.Literal) -> bool:
    """A test that cannot go wrong, and so needs no guard from the rest of the body."""

    parts = list(n.walk(literal))
    return (
        isinstance(literal, n.Compare)
        and all(n.is_small_step(x) for x in parts if isinstance(x, n.Op))
        and not any(isinstance(x, n.Compound) for x in parts)
    )


def _folds(rule: n.Rule, drivers: set[str], sequences: set[str]) -> Iterator[_Fold]:
    # A condition usually keeps a join small in ways that counting variables cannot see.
    if len(rule.factors) != len(rule.atoms):
        return
    links: dict[str, list[str]] = {name: [] for name in sorted(n.names(rule.head, *rule.body))}
    # A sentence has one word at each position.
    for literal in (
        *filter(_is_shift, rule.body),
        *(a for a in rule.atoms if a.relation in sequences),
    ):
        for name in n.names(literal):
            links[name] += n.names(literal)
    groups = {name: number for number, group in enumerate(components(links)) for name in group}

    fixed = {groups[name] for x in rule.body if _fixes_a_variable(x) for name in n.names(x)}

    def free(*nodes: n.Literal | n.Piece) -> set[int]:
        return {groups[name] for name in n.names(*nodes)} - fixed

    degree = len(free(*rule.atoms))
    widest = max(len(free(atom)) for atom in (rule.head, *rule.atoms))
    places = [i for i, literal in enumerate(rule.body) if isinstance(literal, n.Atom)]
    groupings = [*combinations(places, 1), *combinations(places, 2)]
    # A position can be summed out only together with the word that stands there.
    for pair in combinations(places, 2):
        own = free(*(rule.body[i] for i in pair))
        words = [i for i in places if _is_word(rule.body[i], sequences)]
        joining = [i for i in words if all(free(rule.body[i]) & free(rule.body[k]) for k in pair)]
        if joining and set(words).isdisjoint(pair):
            groupings.append((*pair, *(i for i in words if free(rule.body[i]) <= own)))
    for chosen in groupings:
        atoms = [atom for i in chosen if isinstance(atom := rule.body[i], n.Atom)]
        connected = len(atoms) == 1 or free(atoms[0]) & free(atoms[1])
        if not connected or (drivers and drivers.isdisjoint(atom.relation for atom in atoms)):
            continue
        own = free(*atoms)
        moved = [
            i in chosen or (_is_safe(x) and bool(free(x)) and free(x) <= own)
            for i, x in enumerate(rule.body)
        ]
        inside = tuple(x for x, move in zip(rule.body, moved, strict=True) if move)
        outside = tuple(x for x, move in zip(rule.body, moved, strict=True) if not move)
        needed = n.names(rule.head, *outside)
        shared = tuple(v for v in dict.fromkeys(n.variables(*inside)) if v.name in needed)
        if len(free(*shared)) < len(own) < degree and len(free(*shared)) <= widest:
            yield _Fold(
                inside,
                outside,
                shared,
                (max(len(own), degree - len(own) + len(free(*shared))), len(shared)),
            )
