"""The instances of a rule that come near to giving an item.

It looks one step down into a finished chart, and derives nothing. A function that only the engine
can compute leaves its test undecided.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from dedux.check.declarations import copy_rules
from dedux.diagnosis.contents import Contents
from dedux.diagnosis.partial import (
    ANY,
    Bindings,
    evaluate,
    fits,
    instantiate,
    is_whole,
    match,
    operate,
    with_values,
)
from dedux.results import Item
from dedux.semirings import Reading
from dedux.syntax import nodes as n
from dedux.values import Value

LONGEST_RANGE, MANY = 10_000, 500
_UNBOUND, _NOT_READY = 1e18, inf


@dataclass(frozen=True)
class Test:
    text: str
    is_switch: bool = False  # it looks only at params

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Instance:
    """A rule, with the atoms that hold, and the items and tests that do not."""

    item: Item
    rule: str
    has: tuple[Item, ...]
    lacks: tuple[Item | Test, ...]
    score: float  # of what it has


class _State(NamedTuple):
    bound: Bindings
    todo: tuple[n.Literal, ...]
    held: tuple[tuple[n.Atom, Item], ...] = ()
    missed: tuple[n.Literal, ...] = ()
    score: float = 0.0


class Instances:
    def __init__(self, contents: Contents, budget: int) -> None:
        """`budget` is how many partial instances may be looked at, in all."""
        self.contents, self.outline, self.budget = contents, contents.outline, budget
        self.program = program = self.outline.program
        self._of_line = {name for name in program.relations if self.outline.is_of_line(name)}
        self._columns = self.outline.domains.columns
        copies = copy_rules(program).values()
        self.rules = [
            rule
            for rule in program.written.values()
            if rule not in copies and all(map(self._was_kept, rule.atoms))
        ]

    def _was_kept(self, atom: n.Atom) -> bool:
        """The rules of an optional file that was not given are no part of the run."""
        relation = self.program.relations.get(atom.relation)
        is_dropped = relation and relation.types is not None
        return (
            atom.role is n.Role.NEGATED
            or atom.relation in self.contents.relations
            or not is_dropped
        )

    def is_derived(self, relation: str) -> bool:
        return any(rule.head.relation == relation and rule.body for rule in self.rules)

    def near(self, item: Item, misses: int, blame_input: bool = False) -> Iterator[Instance]:
        """Those with at most this many literals that do not hold. The words of the input are as
        they are, so they are not missed unless `blame_input`."""
        for rule in self.rules:
            bound: dict[str, Value] = dict(self.contents.params)
            head = list(zip(rule.head.args, item.args, strict=False))
            if rule.head.relation != item.relation or not all(match(*x, bound) for x in head):
                continue
            body = tuple(x for x in rule.body if not isinstance(x, n.Feature))
            for state in self._search(_State(bound, body), misses, blame_input):
                if instance := self._finish(rule, item, state):
                    yield instance

    def _search(self, state: _State, misses: int, blame_input: bool) -> Iterator[_State]:
        self.budget -= 1
        if self.budget < 0:
            return
        delays = [self._delay(literal, state.bound) for literal in state.todo]
        if min(delays, default=_NOT_READY) == _NOT_READY:
            yield state
            return
        place = delays.index(min(delays))
        literal, atom = state.todo[place], self._atom(state.todo[place])
        rest = state._replace(todo=state.todo[:place] + state.todo[place + 1 :])
        is_open = state.missed and delays[place] == _UNBOUND
        if atom and is_open and len(self.contents.all_of(atom.relation)) > MANY:
            # Only the missing item would have narrowed it down, and any of its items may do.
            yield from self._search(rest, misses, blame_input)
            return
        holds = False
        for extended in self._extend(literal, rest):
            holds = True
            yield from self._search(extended, misses, blame_input)
            if self.budget < 0:
                return
        if misses == len(state.missed):
            return
        if atom and atom.role is n.Role.FACTOR and atom.relation in self._of_line:
            # Another word could stand there, but the input has the length that it has.
            has_word = any(x.holds_data and not x.length for x in self._columns[atom.relation])
            if not (blame_input and has_word):
                return
        if not holds or (atom and not is_whole(instantiate(atom, state.bound).args)):
            missed = rest._replace(missed=(*state.missed, literal))
            yield from self._search(missed, misses, blame_input)

    def _atom(self, literal: n.Literal) -> n.Atom | None:
        """The item that the literal needs to be present."""
        atom = literal.atom if isinstance(literal, n.ValueOf) else literal
        if isinstance(atom, n.Atom) and atom.role is not n.Role.NEGATED:
            return atom if atom.relation in self.program.relations else None
        return None

    def _delay(self, literal: n.Literal, bound: Bindings) -> float:
        """Tests go first, as soon as they can; then the atom with the fewest items that fit."""
        if (atom := self._atom(literal)) and not self._has_default(atom):
            pattern = instantiate(atom, bound)
            is_open = len(pattern.args) > 1 and all(arg is ANY for arg in pattern.args)
            return _UNBOUND if is_open else len(self.contents.rows(pattern))
        match literal:
            case n.Atom(relation) if relation in self.program.relations:
                ready = all(v.is_wildcard or v.name in bound for v in n.variables(literal))
            case n.Compare(op, left, right):
                whole = [is_whole(evaluate(side, bound)) for side in (left, right)]
                other = right if whole[0] else left
                ready = all(whole) or (op == "=" and any(whole) and _solves(other, bound))
            case n.Range(target, low, high):
                ready = is_whole((evaluate(low, bound), evaluate(high, bound)))
                if ready and not is_whole(evaluate(target, bound)):
                    return _UNBOUND
            case n.Weight(value):
                ready = is_whole(evaluate(value, bound))
            case _:
                ready = False
        return -1 if ready else _NOT_READY

    def _has_default(self, atom: n.Atom) -> bool:
        return atom.role is n.Role.FACTOR and atom.relation in self.program.unseen

    def _extend(self, literal: n.Literal, state: _State) -> Iterator[_State]:
        bound = state.bound
        if (atom := self._atom(literal)) and not self._has_default(atom):
            for args, score in self.contents.rows(instantiate(atom, bound)):
                more = dict(bound)
                if all(match(arg, x, more) for arg, x in zip(atom.args, args, strict=True)):
                    held = (*state.held, (atom, Item(atom.relation, args)))
                    gain = score if atom.role is n.Role.FACTOR else 0.0
                    yield state._replace(bound=more, held=held, score=state.score + gain)
            return
        match literal:
            case n.Atom(role=n.Role.NEGATED):
                if not self.contents.rows(instantiate(literal, bound)):
                    yield state
            case n.Compare("=", left, right):
                more = dict(bound)
                if match(left, evaluate(right, more), more) and match(
                    right, evaluate(left, more), more
                ):
                    yield state._replace(bound=more)
            case n.Compare(op, left, right):
                if operate(op, evaluate(left, bound), evaluate(right, bound)):
                    yield state
            case n.Range(target, low, high):
                first, last, own = (evaluate(x, bound) for x in (low, high, target))
                if not (isinstance(first, int) and isinstance(last, int)):
                    return
                numbers = range(first, last + 1)
                for number in numbers[:LONGEST_RANGE] if own is ANY else [own] * (own in numbers):
                    if match(target, number, more := dict(bound)):
                        yield state._replace(bound=more)
            case n.Weight(value, False) if evaluate(value, bound) == 0:
                if self.contents.chart.runner.semiring.reading is not Reading.POTENTIALS:
                    yield state
            case _:
                yield state

    def _finish(self, rule: n.Rule, wanted: Item, state: _State) -> Instance | None:
        bound, item = state.bound, instantiate(rule.head, state.bound)
        # Arithmetic that could not be solved when its atom was matched is checked now.
        pairs = [(rule.head, wanted), *state.held]
        if not all(
            match(arg, value, dict(bound))
            for atom, found in pairs
            for arg, value in zip(atom.args, found.args, strict=True)
        ):
            return None
        lacks: list[Item | Test] = []
        for literal in state.missed:
            if not (atom := self._atom(literal)):
                lacks.append(Test(with_values(literal, bound), not n.names(literal)))
                continue
            missing = instantiate(atom, bound)
            if len(state.missed) == 1 and self.contents.rows(missing):
                return None
            lacks.append(missing)
        if not lacks:
            undecided = (x for x in state.todo if not isinstance(x, n.Weight))
            lacks += [Test(with_values(x, bound)) for x in undecided]
        order = {id(atom): place for place, atom in enumerate(rule.atoms)}
        has = tuple(item for _, item in sorted(state.held, key=lambda x: order[id(x[0])]))
        shown = item if fits(wanted.args, item.args) else wanted
        return Instance(shown, rule.label or str(rule.at), has, tuple(lacks), state.score)


def _solves(pattern: n.Expr, bound: Bindings) -> bool:
    """Whether matching it against a value binds all its variables."""
    match pattern:
        case n.Op("+" | "-" | "neg", args) | n.Op(
            "*", (n.Const(int()), _) | (_, n.Const(int())) as args
        ):
            unknown = [arg for arg in args if evaluate(arg, bound) is ANY]
            return len(unknown) < 2 and all(_solves(arg, bound) for arg in unknown)
        case n.Compound(_, args):
            return all(_solves(arg, bound) for arg in args)
    return isinstance(pattern, n.Var) or evaluate(pattern, bound) is not ANY
