"""Orders one rule's loops.

Listings come first, since they say what is there. Then come the head's row and, innermost, what is
summed over. A factor stands just inside the last loop that it depends on, so it multiplies a whole
sum once. A listing's columns that only the head needs wait until the sum is done: that is how CKY
combines each pair of children once, however many rules they share.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

from dedux.kernel.affine import Affine, Forms, Unsuitable, symbols
from dedux.kernel.bounds import Eliminator, limits, within_box
from dedux.kernel.lanes import Frame, in_loop_symbols, moving_atoms
from dedux.kernel.model import (
    LANE,
    RANK,
    TOP_RANK,
    Absent,
    Evaluate,
    EvaluateRow,
    Guard,
    Layout,
    Listing,
    Load,
    Loop,
    Nest,
    Step,
    Tilt,
    Walk,
)
from dedux.plan.invariants import Invariants, apply
from dedux.plan.linear import Linear, Prover
from dedux.syntax import nodes as n
from dedux.values import Type


@dataclass
class Skeleton:
    """A nest's loops, each a listing or a symbol's range, before their bounds are worked out."""

    affine: Affine
    moving: dict[int, Layout] | None
    given: set[str]
    outer: list[Walk | str] = field(default_factory=list)
    inner: list[Walk | str] = field(default_factory=list)
    hull: frozenset[Layout] = frozenset()


def _bound_by(loops: list[Walk | str]) -> list[str]:
    return [
        s
        for loop in loops
        for s in ([loop] if isinstance(loop, str) else (s for _, s in loop.columns if s))
    ]


class NestPlanner:
    def __init__(self, frame: Frame, invariants: Invariants, sheets: Mapping[str, Layout]) -> None:
        """`sheets` has a layout for each base table that some rule needs as rows."""
        self.frame, self.invariants, self.sheets = frame, invariants, sheets

    def skeleton(self, affine: Affine, is_closure: bool = False) -> Skeleton:
        """By rows if that is possible, and otherwise by cells."""
        affine = in_loop_symbols(affine, self.frame)
        moving = moving_atoms(affine, self.frame)
        if moving is not None and not (
            is_closure and any(x.table not in self.frame.derived for x in moving.values())
        ):
            skeleton = self._order(Skeleton(affine, moving, {RANK}), is_closure)
            # One tilt serves a whole row.
            if not self._tilt(affine).coefficient(LANE) and self._rows_are_long_enough(skeleton):
                return skeleton
        return self._order(Skeleton(affine, None, {RANK}), is_closure)

    def trace(self, affine: Affine) -> Nest:
        """Finds the instances of the rule that have a given head."""
        given = {f"given{column}" for column in range(len(affine.head))}
        skeleton = self._order(
            Skeleton(in_loop_symbols(affine, self.frame, True), None, given), False
        )
        return self.nest(replace(skeleton, outer=skeleton.outer + skeleton.inner, inner=[]))

    # ---- The order of the loops

    def _layout(self, skeleton: Skeleton, index: int) -> Layout | None:
        atom = skeleton.affine.rule.atoms[index]
        if atom.role is n.Role.NEGATED:
            return None
        return (
            (skeleton.moving or {}).get(index)
            or self.frame.derived.get(atom.relation)
            or self.sheets.get(atom.relation)
        )

    def _order(self, skeleton: Skeleton, is_closure: bool) -> Skeleton:
        affine, atoms = skeleton.affine, skeleton.affine.rule.atoms
        bound = skeleton.given | ({LANE} if skeleton.moving is not None else set())
        listed = [
            i
            for i, atom in enumerate(atoms)
            if atom.role is not n.Role.NEGATED
            and (
                not self._layout(skeleton, i)
                or (is_closure and atom.relation not in self.frame.derived)
            )
        ]
        wanted, in_head = symbols(*affine.forms()), symbols(*affine.head)
        loops = skeleton.outer
        while listed or wanted - bound:
            walks = [walk for i in listed if (walk := self._walk(affine, i, bound))]
            best = max(
                walks,
                key=lambda w: (
                    not w.columns,
                    bool(w.listing.key),
                    self.frame.tables[w.listing.table].per_input,
                ),
                default=None,
            )
            step: Walk | str
            if best and not (self._should_count_lanes(affine, best) and not is_closure):
                listed.remove((step := best).atom)
            elif best:
                step = LANE
            else:
                step = min(wanted - bound, key=lambda s: (s not in in_head, s == LANE, len(s), s))
                loops = loops if step in in_head else skeleton.inner
            loops.append(step)
            bound |= set(_bound_by([step]))
        return skeleton

    def _walk(self, affine: Affine, index: int, bound: set[str]) -> Walk | None:
        args, known = affine.atoms[index], set(bound)
        key = tuple(c for c, arg in enumerate(args) if symbols(arg) <= bound)
        columns = []
        for column in sorted(
            set(range(len(args))) - set(key), key=lambda c: (len(symbols(args[c]) - bound), c)
        ):
            unknown = symbols(args[column]) - known
            if len(unknown) > 1 or any(abs(args[column].coefficient(s)) != 1 for s in unknown):
                return None
            columns.append((column, min(unknown, default=None)))
            known |= unknown
        return Walk(index, Listing(affine.rule.atoms[index].relation, key), tuple(columns))

    def _should_count_lanes(self, affine: Affine, walk: Walk) -> bool:
        """A position along the head's row is better counted than found by searching a whole
        list."""
        types = self.frame.tables[walk.listing.table].types
        direction = self.frame.derived[affine.rule.head.relation].direction
        is_position = sum(map(abs, direction)) > 1
        return (
            is_position
            and not walk.listing.key
            and any(s == LANE and types[c] is Type.INT for c, s in walk.columns)
        )

    def _rows_are_long_enough(self, skeleton: Skeleton) -> bool:
        """Where an inner loop shifts a row, its lanes must provably stay within the head's
        range."""
        affine, inner = skeleton.affine, set(_bound_by(skeleton.inner))
        if any(test.coefficient(LANE) and symbols(test) & inner for test in affine.tests):
            return False
        head = self.frame.derived[affine.rule.head.relation]
        low, high = Linear.variable("$low"), Linear.variable("$high")

        def in_hull(layout: Layout, args: Forms) -> list[Linear]:
            return [
                x
                for arg, step in zip(args, layout.direction, strict=True)
                if step
                for x in (arg.minus(low), high.minus(arg))
            ]

        prover = Prover([*in_hull(head, affine.head), *self._level_facts(skeleton), *affine.tests])
        for index, layout in (skeleton.moving or {}).items():
            claims = in_hull(layout, affine.atoms[index])
            if symbols(*claims) & inner:
                if any(prover.lower_bound(claim) < 0 for claim in claims):
                    return False
                skeleton.hull |= {head, layout}
        return True

    def _level_facts(self, skeleton: Skeleton) -> list[Linear]:
        """The invariants that hold along whole rows, such as that a width is positive."""
        affine = skeleton.affine
        places = [(self.frame.derived[affine.rule.head.relation], affine.head)]
        places += [
            (layout, args)
            for i, args in enumerate(affine.atoms)
            if (layout := self._layout(skeleton, i))
        ]
        return [
            apply(form, args).plus(-int(bound))
            for layout, args in places
            for form, bound in self.invariants[layout.table].items()
            if abs(bound) != inf
            and not sum(a * b for a, b in zip(form, layout.direction, strict=True))
        ]

    # ---- Bounds, and the places of the factors

    def nest(self, skeleton: Skeleton, closure: tuple[int, int] | None = None) -> Nest:
        affine, rule = skeleton.affine, skeleton.affine.rule
        walked = {
            loop.atom for loop in (*skeleton.outer, *skeleton.inner) if isinstance(loop, Walk)
        }
        loaded = {
            i: layout
            for i in range(len(rule.atoms))
            if i not in walked and (layout := self._layout(skeleton, i))
        }
        required = [
            *affine.tests,
            *within_box(rule.head.relation, affine.head),
            *self._level_facts(skeleton),
        ]
        required += [
            form
            for i, layout in loaded.items()
            for form in within_box(layout.table, affine.atoms[i])
        ]
        factors = self._factors(skeleton, loaded)
        scattered = self._scatter(skeleton, required, factors)

        eliminator = Eliminator()
        system = original = eliminator.merge(required)
        by_rows = skeleton.moving is not None
        systems = {}
        for symbol in reversed(
            [*_bound_by(skeleton.outer + skeleton.inner), *scattered, *[LANE] * by_rows]
        ):
            systems[symbol] = system
            system = eliminator.eliminate(system, symbol)

        bound = set(skeleton.given)
        pending = [form for form in original if not (by_rows and form.coefficient(LANE))]

        def settle(steps: list[Step]) -> None:
            nonlocal pending, factors
            if ready := tuple(form for form in pending if symbols(form) <= bound):
                steps.append(Guard(ready))
            pending = [form for form in pending if form not in ready]
            steps += [step for step, needs in factors if needs <= bound]
            factors = [(step, needs) for step, needs in factors if not needs <= bound]

        def place(loops: list[Walk | str], steps: list[Step]) -> None:
            nonlocal pending
            for loop in loops:
                if isinstance(loop, str):
                    steps.append(self._loop(affine, loop, systems[loop]))
                    pending = [
                        f
                        for f in pending
                        if not (abs(f.coefficient(loop)) == 1 and symbols(f) <= bound | {loop})
                    ]
                else:
                    steps.append(replace(loop, listing=replace(loop.listing, closure=closure)))
                bound.update(_bound_by([loop]))
                settle(steps)

        outer: list[Step] = []
        inner: list[Step] = []
        pending = list(dict.fromkeys([*system, *pending]))
        settle(outer)
        place(skeleton.outer, outer)
        lanes = (
            self._loop(affine, LANE, [f for f in original if symbols(f) <= bound | {LANE}])
            if by_rows
            else None
        )
        place(skeleton.inner, inner)
        head = self.frame.derived[rule.head.relation]
        picks = by_rows and self._picks_rows(skeleton, inner)
        return Nest(
            affine,
            head,
            tuple(outer),
            tuple(inner),
            lanes,
            tuple(pending),
            eliminator.minima,
            picks,
            skeleton.hull,
        )

    def _loop(self, affine: Affine, symbol: str, system: list[Linear]) -> Loop:
        lows, highs = limits(system, symbol)
        if not lows or not highs:
            raise Unsuitable(f"the rule at {affine.rule.at} has a loop with no linear bound")
        return Loop(symbol, lows, highs)

    def _factors(
        self, skeleton: Skeleton, loaded: dict[int, Layout]
    ) -> list[tuple[Step, set[str]]]:
        """Each with the symbols that it needs. Loads come first, so that a zero cuts the rest
        short."""
        affine = skeleton.affine
        rule, moving = affine.rule, skeleton.moving or {}
        lane = {LANE} if skeleton.moving is not None else set()
        factors: list[tuple[Step, set[str]]] = [
            (Load(i, layout, i in moving), symbols(*affine.atoms[i]) - lane)
            for i, layout in loaded.items()
        ]
        for index, atom in enumerate(rule.atoms):
            if atom.role is n.Role.NEGATED:
                listing = Listing(atom.relation, tuple(range(len(atom.args))))
                factors.append((Absent(index, listing), symbols(*affine.atoms[index])))
        varying = tuple(x for x in affine.literals if affine.symbols_of(x) & lane)
        factors += [
            (Evaluate(x), affine.symbols_of(x)) for x in affine.literals if x not in varying
        ]
        if varying:
            needs = set[str]().union(*map(affine.symbols_of, varying))
            factors.append((EvaluateRow(varying), needs - lane))
        if (tilt := self._tilt(affine)) != Linear():
            factors.append((Tilt(tilt), symbols(tilt)))
        return factors

    def _tilt(self, affine: Affine) -> Linear:
        """How far the head's rank is above the sum of its atoms', where values are scaled."""
        frame, rule = self.frame, affine.rule
        if frame.tables[rule.head.relation].semiring.native != "inside":
            return Linear()

        def rank(table: str, args: Forms) -> Linear:
            if table in frame.early:
                return Linear()
            return frame.rank(table, args) if table in frame.ranks else Linear.variable(TOP_RANK)

        below = (
            (-1, rank(a.relation, args))
            for a, args in zip(rule.atoms, affine.atoms, strict=True)
            if a.relation in frame.derived
        )
        return Linear.combine([(1, rank(rule.head.relation, affine.head)), *below])

    def _scatter(
        self, skeleton: Skeleton, required: list[Linear], factors: list[tuple[Step, set[str]]]
    ) -> list[str]:
        """Moves to the end those symbols of the last listing that nothing but the head needs."""
        affine = skeleton.affine
        walks = [loop for loop in skeleton.outer if isinstance(loop, Walk)]
        if not walks or not skeleton.inner:
            return []
        walk = walks[-1]
        needed = set().union(
            *(needs for _, needs in factors), *(symbols(f) for f in required if len(symbols(f)) > 1)
        )
        needed |= symbols(
            *(form for i, args in enumerate(affine.atoms) if i != walk.atom for form in args)
        )
        args = affine.atoms[walk.atom]
        late = tuple(
            (c, s)
            for c, s in walk.columns
            if s
            and s not in needed
            and symbols(args[c]) == {s}
            and sum(s in symbols(arg) for arg in args) == 1
        )
        early = tuple(column for column in walk.columns if column not in late)
        if late:
            listing = replace(walk.listing, run=tuple(c for c, _ in early))
            skeleton.outer[skeleton.outer.index(walk)] = Walk(walk.atom, listing, early, late)
        return [s for _, s in late]

    def _picks_rows(self, skeleton: Skeleton, inner: list[Step]) -> bool:
        """Rows that a listing chooses are as sparse as the model is."""
        if not inner or not isinstance(inner[0], Loop):
            return False
        listed = set(_bound_by([loop for loop in skeleton.outer if isinstance(loop, Walk)]))
        return len(inner) > 1 and all(
            isinstance(step, Load)
            and step.moves
            and step.layout.table in self.frame.derived
            and symbols(*step.layout.row(skeleton.affine.atoms[step.atom]).values()) & listed
            for step in inner[1:]
        )
