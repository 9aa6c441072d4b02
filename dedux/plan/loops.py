"""Components, and the steps of their joins. Each step runs the steps after it, for every way in
which it succeeds.

Atoms are known by their place in `rule.atoms`.
"""

from dataclasses import dataclass

from dedux.plan.order import Order
from dedux.syntax import nodes as n
from dedux.transform.specialize import Table


@dataclass(frozen=True)
class KeyPart:
    """A column, or the part of its term that a path of (functor, arity, argument) leads to."""

    column: int
    path: tuple[tuple[str, int, int], ...] = ()


Key = tuple[KeyPart, ...]


@dataclass(frozen=True)
class Scan:
    """Loops over the items whose key has these values."""

    atom: int
    key: Key
    values: tuple[n.Expr, ...]

    @property
    def whole_columns(self) -> tuple[int, ...]:
        return tuple(part.column for part in self.key if not part.path)


@dataclass(frozen=True)
class Probe:
    """Looks for the one item, whose columns are all bound."""

    atom: int


@dataclass(frozen=True)
class Match:
    pattern: n.Expr
    value: n.Expr


@dataclass(frozen=True)
class Read:
    """Binds the value of an item that has been found."""

    atom: int
    literal: n.ValueOf


Computation = n.Compare | n.Range | Match | Read


@dataclass(frozen=True)
class Compute:
    """A test, a binding or a loop over a range.

    If its arithmetic goes wrong, that is an error only when `confirm` finds that the rest of the
    body holds. So a guard protects a division wherever in the body it is written.
    """

    what: Computation
    confirm: Steps


@dataclass(frozen=True)
class Choice:
    """Goes on with whichever branch's opening scan has fewer items. Nothing follows it."""

    branches: tuple[Steps, Steps]


Step = Scan | Probe | Compute | Choice
Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Join:
    rule: int
    trigger: int | None  # the atom that the item from the agenda fills
    steps: Steps


@dataclass(frozen=True)
class Component:
    tables: list[Table]
    order: Order
    seeds: list[Join]  # the rules with no atom of this component
    level: list[Join]  # fired while a bucket is open
    rising: list[Join]  # fired once it is finished
    best_first: bool = False  # tried before the buckets
    only_lowers: bool = False
    # Before the rank, items go by one column of each table, rising (1) or falling (-1).
    sweep: tuple[int, dict[str, int]] | None = None

    @property
    def names(self) -> list[str]:
        return [table.name for table in self.tables]

    @property
    def joins(self) -> list[Join]:
        return [*self.seeds, *self.level, *self.rising]
