"""Rewrites a rule in the symbols of its loops, and chooses the direction of each table's rows."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, count, islice, product

from dedux.kernel.affine import Affine, Unsuitable, is_variable, symbols
from dedux.kernel.model import LANE, RANK, Direction, Layout
from dedux.plan.invariants import apply
from dedux.plan.linear import Linear
from dedux.plan.order import Rank
from dedux.syntax import nodes as n
from dedux.transform.specialize import Table
from dedux.values import Type

MAX_COMBINATIONS = 60


@dataclass(frozen=True)
class Frame:
    """What every rule of a kernel is planned against."""

    tables: Mapping[str, Table]
    derived: Mapping[str, Layout]
    ranks: Mapping[str, Rank]
    early: Collection[str]  # the tables that are derived before the ranked ones

    def rank(self, table: str, args: tuple[Linear, ...]) -> Linear:
        return apply(self.ranks[table].coefficients, args).plus(self.ranks[table].offset)

    def is_recursive(self, rule: n.Rule) -> bool:
        return rule.head.relation in self.ranks and any(
            a.relation in self.ranks for a in rule.atoms
        )


def in_loop_symbols(affine: Affine, frame: Frame, given_head: bool = False) -> Affine:
    """The head's rank, lane and row come to be symbols, and then whatever the atoms' rows need."""
    name, numbers = affine.rule.head.relation, count()
    layout = frame.derived[name]

    def looked_up() -> set[str]:
        """A base table's variables stay as they are, so that it can be walked to find them."""
        atoms = zip(affine.rule.atoms, affine.atoms, strict=True)
        return symbols(*(x for a, args in atoms if a.relation not in frame.derived for x in args))

    def bind(form: Linear, symbol: str | None = None) -> Affine:
        zero = form.minus(Linear.variable(symbol or f"s{next(numbers)}"))
        return affine.solve(zero, looked_up()) or affine

    if given_head:
        for column in range(len(affine.head)):
            affine = affine.equate(affine.head[column].minus(Linear.variable(f"given{column}")))
    else:
        if frame.is_recursive(affine.rule):
            zero = frame.rank(name, affine.head).minus(Linear.variable(RANK))
            if any(map(is_variable, symbols(zero))) and not affine.solve(zero):
                raise Unsuitable(f"the rule at {affine.rule.at} multiplies its head's rank")
            affine = affine.equate(zero)
        affine = bind(layout.lane(affine.head), LANE)
        for column in layout.row(affine.head):
            affine = bind(layout.row(affine.head)[column])
    kernel_atoms = [
        (i, frame.derived[a.relation])
        for i, a in enumerate(affine.rule.atoms)
        if a.relation in frame.derived
    ]
    for index, own in kernel_atoms:
        for column in own.row(affine.atoms[index]):
            affine = bind(own.row(affine.atoms[index])[column])
    for index, own in kernel_atoms:
        lane = own.lane(affine.atoms[index])
        if not (lane.coefficient(LANE) and symbols(lane) - {LANE} <= looked_up()):
            affine = bind(lane)
    for variable in sorted(filter(is_variable, symbols(*affine.forms(), *affine.values.values()))):
        affine = bind(Linear.variable(variable))
    return affine


def moving_atoms(affine: Affine, frame: Frame) -> dict[int, Layout] | None:
    """The layout of each atom that moves with the lane, or None if whole rows cannot be done."""
    rule = affine.rule
    head = frame.derived[rule.head.relation]
    if head.lane(affine.head) != Linear.variable(LANE) or LANE in symbols(
        *head.row(affine.head).values()
    ):
        return None
    # What differs from lane to lane is worked out once, for the head's row.
    needs = map(affine.symbols_of, affine.literals)
    if any(LANE in own and not own <= symbols(*affine.head) for own in needs):
        return None
    if any(abs(test.coefficient(LANE)) > 1 for test in affine.tests):
        return None
    directions = [tuple(arg.coefficient(LANE) for arg in args) for args in affine.atoms]
    # A symbol that only moving base atoms hold would need a loop over its whole vocabulary. So
    # would a number that is looked up there for use elsewhere, such as a size or a word's id.
    enumerable = symbols(*affine.head)
    for atom, args, direction in zip(rule.atoms, affine.atoms, directions, strict=True):
        if atom.relation in frame.derived or (
            not any(direction) and frame.tables[atom.relation].per_input
        ):
            enumerable |= symbols(*args)
    moving = {}
    for index, (atom, direction) in enumerate(zip(rule.atoms, directions, strict=True)):
        if not any(direction):
            continue
        table, layout = frame.tables[atom.relation], Layout(atom.relation, direction)
        labels = symbols(
            *(
                arg
                for arg, kind in zip(affine.atoms[index], table.types, strict=True)
                if kind is not Type.INT
            )
        )
        labels |= symbols(*affine.atoms[index]) & _used_apart_from(affine, index)
        is_mask = atom.role is n.Role.SIDE and not table.has_values and not table.relation.has_facts
        if frame.derived.get(atom.relation, layout) != layout or max(map(abs, direction)) > 1:
            return None
        if not labels <= enumerable or not (atom.role is n.Role.FACTOR or is_mask):
            return None
        moving[index] = layout
    return moving


def _used_apart_from(affine: Affine, index: int) -> set[str]:
    others = (form for i, args in enumerate(affine.atoms) if i != index for form in args)
    return symbols(*others).union(*map(affine.symbols_of, affine.literals))


def _directions(table: Table, rank: Rank | None) -> Iterator[Direction]:
    """Those that keep the rank. Sliding a span comes first, as it needs no dense model."""
    arity = len(table.types)
    ranked = rank.coefficients if rank else (0,) * arity
    integers = [c for c in reversed(range(arity)) if table.types[c] is Type.INT]
    slides = [
        dict.fromkeys(chosen, 1)
        for size in (2, 3, 4)
        for chosen in combinations(integers, size)
        if any(ranked[c] for c in chosen)
    ]
    singles = [{c: 1} for c in reversed(range(arity))]
    diagonals = [{a: 1, b: -1} for b, a in combinations(integers, 2) if ranked[a]]
    found = [
        tuple(steps.get(c, 0) for c in range(arity)) for steps in (*slides, *singles, *diagonals)
    ]
    level = [d for d in found if not sum(x * y for x, y in zip(d, ranked, strict=True))]
    yield from level or found[:1] or [()]


def candidate_layouts(
    tables: list[Table], ranks: Mapping[str, Rank], early: Collection[str]
) -> Iterator[dict[str, Layout]]:
    options = [[Layout(t.name, d) for d in _directions(t, ranks.get(t.name))] for t in tables]
    options = [
        own if t.name in (*ranks, *early) else own[:1]
        for t, own in zip(tables, options, strict=True)
    ]
    alike = ([own[min(i, len(own) - 1)] for own in options] for i in range(max(map(len, options))))
    for chosen in dict.fromkeys(map(tuple, (*alike, *islice(product(*options), MAX_COMBINATIONS)))):
        yield {layout.table: layout for layout in chosen}
