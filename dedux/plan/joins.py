"""Orders the body of a rule, given which atom is in hand.

Tests come as early as they can. Where it is unclear which atom to loop over next, both orders are
compiled and the sizes decide at run time, since a spec says nothing about its data.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from dedux.check.typing_rules import RuleTypes, is_solvable
from dedux.plan.loops import (
    Choice,
    Computation,
    Compute,
    KeyPart,
    Match,
    Probe,
    Read,
    Scan,
    Step,
    Steps,
)
from dedux.syntax import nodes as n
from dedux.transform.specialize import Table
from dedux.values import Type

MAX_NESTED_CHOICES = 2

_Condition = n.Compare | n.Range | Read


@dataclass(frozen=True)
class _State:
    bound: frozenset[str]
    atoms: tuple[int, ...]
    conditions: tuple[_Condition, ...]
    choices: int = MAX_NESTED_CHOICES
    confirming: bool = False


class JoinPlanner:
    def __init__(self, rule: n.Rule, types: RuleTypes, tables: Mapping[str, Table]) -> None:
        self.rule, self.types, self.tables = rule, types, tables
        self.atoms = rule.atoms

    def plan(self, trigger: int | None) -> Steps:
        conditions: list[_Condition] = []
        atoms = 0
        for literal in self.rule.body:
            if isinstance(literal, n.Compare | n.Range):
                conditions.append(literal)
            elif isinstance(literal, n.ValueOf):
                conditions.append(Read(atoms, literal))
            atoms += isinstance(literal, n.Atom | n.ValueOf)
        state = _State(frozenset(), tuple(range(atoms)), tuple(conditions))
        return self._continue(state if trigger is None else self._after_atom(state, trigger))

    def _continue(self, state: _State) -> Steps:
        steps: list[Step] = []
        while chosen := next(self._next_steps(state), None):
            step, state = chosen
            steps.append(step)
        assert state.confirming or not (state.atoms or state.conditions)
        return tuple(steps)

    def _next_steps(self, state: _State) -> Iterator[tuple[Step, _State]]:
        """What could come next, the cheapest first."""
        ready = [(c, what) for c in state.conditions if (what := self._as_step(c, state))]
        tests = [(c, what) for c, what in ready if self._variables(c) <= state.bound]
        loops = [(c, what) for c, what in ready if isinstance(c, n.Range)]
        bindings = [(c, what) for c, what in ready if not isinstance(c, n.Range)]
        for condition, what in tests:
            yield self._compute(state, condition, what)
        complete = [i for i in state.atoms if n.names(self.atoms[i]) <= state.bound]
        for atom in sorted(complete, key=lambda i: self.atoms[i].role is n.Role.FACTOR):
            yield Probe(atom), self._after_atom(state, atom)
        for condition, what in bindings:
            if self._helps_others(state, condition):
                yield self._compute(state, condition, what)
        scans = self._scans(state)
        if loops and not (scans and self._is_keyed(scans[0])):
            yield self._compute(state, *loops[0])
        if scans:
            yield self._scan_or_choose(state, scans)
        for condition, what in bindings:
            yield self._compute(state, condition, what)

    # ---- Atoms

    def _after_atom(self, state: _State, atom: int) -> _State:
        rest = tuple(i for i in state.atoms if i != atom)
        return replace(state, atoms=rest, bound=state.bound | n.names(self.atoms[atom]))

    def _scans(self, state: _State) -> list[Scan]:
        """The atoms that could be looped over, the likeliest to be small first."""
        scans = [
            self._scan(i, state) for i in state.atoms if self.atoms[i].role is not n.Role.NEGATED
        ]
        return sorted(
            scans,
            key=lambda s: (
                not self._is_keyed(s),
                self._is_filter(s),
                self._free(s),
                not self._per_input(s),
            ),
        )

    def _scan(self, atom: int, state: _State) -> Scan:
        patterns = {
            c.left: c.right for c in state.conditions if isinstance(c, n.Compare) and c.op == "="
        }

        def known_parts(part: KeyPart, expr: n.Expr) -> Iterator[tuple[KeyPart, n.Expr]]:
            if isinstance(expr, n.Compound):
                for index, arg in enumerate(expr.args):
                    yield from known_parts(
                        KeyPart(part.column, (*part.path, (expr.functor, len(expr.args), index))),
                        arg,
                    )
            elif n.names(expr) <= state.bound and not isinstance(expr, n.Op):
                yield part, expr
            elif (
                not part.path
                and isinstance(patterns.get(expr), n.Compound)
                and not self.types.of(expr).is_number
            ):
                yield from known_parts(part, patterns[expr])

        found = [
            pair
            for column, arg in enumerate(self.atoms[atom].args)
            for pair in known_parts(KeyPart(column), arg)
        ]
        return Scan(atom, tuple(part for part, _ in found), tuple(value for _, value in found))

    def _is_filter(self, scan: Scan) -> bool:
        """A derived condition usually allows far more than is there."""
        atom = self.atoms[scan.atom]
        return atom.role is n.Role.SIDE and not self.tables[atom.relation].relation.has_facts

    def _is_keyed(self, scan: Scan) -> bool:
        return any(isinstance(value, n.Var) for value in scan.values)

    def _knows_more(self, scan: Scan, instead: Scan) -> bool:
        """A condition with more keys, and other ones, may be all that ties two atoms together."""
        own, other = ({v for v in s.values if isinstance(v, n.Var)} for s in (scan, instead))
        return len(own) > len(other) > 0 and own.isdisjoint(other)

    def _free(self, scan: Scan) -> int:
        return len(self.atoms[scan.atom].args) - len(scan.whole_columns)

    def _per_input(self, scan: Scan) -> bool:
        return self.tables[self.atoms[scan.atom].relation].per_input

    def _spares_model(self, scan: Scan, instead: Scan, state: _State) -> bool:
        """Even a condition is likely to be smaller than a model that no input has narrowed yet."""
        done = (i for i in range(len(self.atoms)) if i not in state.atoms)
        narrowed = any(self.tables[self.atoms[i].relation].per_input for i in done)
        return self._per_input(scan) and not (narrowed or self._per_input(instead))

    def _scan_or_choose(self, state: _State, scans: list[Scan]) -> tuple[Step, _State]:
        first, *others = scans
        # Each choice costs indexes, so only the doubtful ones are left open: model against input.
        rivals = [
            s
            for s in others
            if (self._is_keyed(s) >= self._is_keyed(first) or self._free(s) == 1)
            and (
                self._per_input(s) != self._per_input(first)
                or not self._is_keyed(s)
                or len(others) == 1
            )
            and (
                self._is_filter(s) <= self._is_filter(first) or self._spares_model(s, first, state)
            )
        ]
        rivals += [s for s in others if self._is_filter(s) and self._knows_more(s, first)]
        if not rivals or not state.choices:
            return first, self._after_atom(state, first.atom)
        second = rivals[0]
        inner = replace(state, choices=state.choices - 1)
        one, other = (
            (s, *self._continue(self._after_atom(inner, s.atom))) for s in (first, second)
        )
        return Choice((one, other)), replace(state, atoms=(), conditions=())

    # ---- Conditions

    def _variables(self, condition: _Condition) -> set[str]:
        return n.names(condition.literal.target if isinstance(condition, Read) else condition)

    def _helps_others(self, state: _State, condition: _Condition) -> bool:
        """A binding that only the head needs can wait, unless taking a term apart may fail."""
        new = self._variables(condition) - state.bound
        others = [self._variables(c) for c in state.conditions if c is not condition]
        others += [n.names(self.atoms[i]) for i in state.atoms]
        what = self._as_step(condition, state)
        filters = isinstance(what, Match) and isinstance(what.pattern, n.Compound)
        return filters or any(new & names for names in others)

    def _as_step(self, condition: _Condition, state: _State) -> Computation | None:
        match condition:
            case Read(atom):
                return None if atom in state.atoms else condition
            case n.Range(_, low, high):
                return condition if n.names(low, high) <= state.bound else None
            case n.Compare("=" | "==", left, right):
                # Taking a term apart is cheaper than building one.
                sides = [(left, right), (right, left)]
                for pattern, value in sorted(sides, key=lambda s: isinstance(s[1], n.Compound)):
                    if n.names(value) <= state.bound and self._can_match(pattern, state.bound):
                        return Match(pattern, value)
                return None
        return condition if n.names(condition) <= state.bound else None

    def _can_match(self, pattern: n.Expr, bound: frozenset[str]) -> bool:
        unknown = n.names(pattern) - bound
        if not is_solvable(pattern, bound):
            return False
        if isinstance(pattern, n.Compound):
            return all(self._can_match(arg, bound) for arg in pattern.args)
        if not unknown or not isinstance(pattern, n.Op) or self.types.of(pattern) is Type.INT:
            return True
        # Solving with floats rounds, so it is done only where there is no other way.
        return unknown <= self.types.solved_for

    def _compute(
        self, state: _State, condition: _Condition, what: Computation
    ) -> tuple[Step, _State]:
        rest = replace(state, conditions=tuple(c for c in state.conditions if c is not condition))
        confirm: Steps = ()
        if not state.confirming and self._can_fail(what):
            confirm = self._continue(replace(rest, choices=0, confirming=True))
        return Compute(what, confirm), replace(rest, bound=state.bound | self._variables(condition))

    def _can_fail(self, what: Computation) -> bool:
        """Adding a small constant to an integer is taken to overflow only when it is meant to."""
        if isinstance(what, Read):
            return True
        match what:
            case Match(left, right) | n.Compare("!=", left, right):
                parts = (left, right)
            case n.Compare(_, left, right) | n.Range(_, left, right):
                parts = (left, right)
                if any(self.types.of(x) in (Type.TERM, Type.STRUCTURE) for x in parts):
                    return True
        return any(isinstance(x, n.Op) and not self._is_safe(x) for x in n.walk(*parts))

    def _is_safe(self, op: n.Op) -> bool:
        is_total = op.op in ("min", "max", "set.count", "set.next", "set.gap")
        if is_total and all(self.types.of(x) is not Type.TERM for x in op.args):
            return True
        return n.is_small_step(op) and self.types.of(op) is Type.INT
