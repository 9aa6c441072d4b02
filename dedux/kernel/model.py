"""A planned kernel."""

from dataclasses import dataclass, field

from dedux.interface import Setting
from dedux.kernel.affine import Affine, Forms, symbols
from dedux.plan.linear import Linear
from dedux.plan.order import Rank
from dedux.syntax import nodes as n
from dedux.values import Type

LANE = "l"
RANK = "r"
TOP_RANK = "$top"

Direction = tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    """A table as rows that run along a direction through its columns."""

    table: str
    direction: Direction

    @property
    def lane_column(self) -> int:
        return next((column for column, step in enumerate(self.direction) if step), -1)

    def lane(self, args: Forms) -> Linear:
        column = self.lane_column
        return Linear.combine([(self.direction[column], args[column])]) if args else Linear()

    def row(self, args: Forms) -> dict[int, Linear]:
        """The coordinates that stay the same along a row, by column."""
        lane = self.lane(args)
        return {
            c: arg.minus(lane, self.direction[c])
            for c, arg in enumerate(args)
            if c != self.lane_column
        }


@dataclass(frozen=True)
class Listing:
    table: str
    key: tuple[int, ...]
    run: tuple[int, ...] = ()
    closure: tuple[int, int] | None = None  # the columns of the head's label and of the tail's


# ---- The steps of a nest. Each runs those after it.


@dataclass(frozen=True)
class Loop:
    symbol: str
    lows: Forms
    highs: Forms


@dataclass(frozen=True)
class Guard:
    non_negative: Forms


@dataclass(frozen=True)
class Walk:
    """Loops over a listing's entries. Each of `columns` binds a symbol, or else is only checked."""

    atom: int
    listing: Listing
    columns: tuple[tuple[int, str | None], ...]
    scattered: tuple[tuple[int, str | None], ...] = ()  # bound last, for each entry of a run


@dataclass(frozen=True)
class Absent:
    atom: int
    listing: Listing


@dataclass(frozen=True)
class Load:
    atom: int
    layout: Layout
    moves: bool  # with the lane; otherwise it is one number for the whole row


@dataclass(frozen=True)
class Evaluate:
    literal: n.Literal


@dataclass(frozen=True)
class EvaluateRow:
    """The literals that depend on the lane, whose product is made into a row."""

    literals: tuple[n.Literal, ...]


@dataclass(frozen=True)
class Tilt:
    """Makes up for the scales of the head and of the atoms, whose ranks differ by this much."""

    ranks: Linear


Step = Loop | Guard | Walk | Absent | Load | Evaluate | EvaluateRow | Tilt


@dataclass(frozen=True)
class Nest:
    """For each pass through `outer`, sums over `inner` and adds the result to the head."""

    affine: Affine
    head: Layout
    outer: tuple[Step, ...]
    inner: tuple[Step, ...]
    lanes: Loop | None  # None if it works on one cell at a time
    scatter_guard: Forms
    minima: dict[str, Forms]
    picks_rows: bool  # it first finds, by their masks, which rows of the inner loop matter
    hull: frozenset[Layout]  # those whose boxes must agree, for the rows to be long enough

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.outer, *self.inner)

    @property
    def scattering(self) -> Walk | None:
        return next((s for s in self.outer if isinstance(s, Walk) and s.scattered), None)

    @property
    def has_panel(self) -> bool:
        """Whether a run's entries alone say where its sum goes; see kernel_panels.h."""
        walk, lanes = self.scattering, self.lanes
        if not (walk and lanes and self.affine.rule.atoms[walk.atom].role is n.Role.FACTOR):
            return False
        needed = symbols(*self.affine.head, *self.scatter_guard, *lanes.lows, *lanes.highs)
        return needed <= {RANK, LANE, *(symbol for _, symbol in walk.scattered)}


@dataclass(frozen=True)
class Propagation:
    """How far a rule's head can reach, given its atoms' boxes."""

    affine: Affine
    minima: dict[str, Forms]
    feasible: Forms
    columns: tuple[tuple[Forms, Forms], ...]


@dataclass(frozen=True)
class Assumption:
    """That in every item of a base table, this column is more than another, or than zero."""

    table: str
    column: int
    exceeds: int | None = None


@dataclass
class Kernel:
    derived: dict[str, Layout]  # the goal first
    ranks: dict[str, Rank]  # of the ordered component's tables
    domains: dict[tuple[str, int], int]  # for each column that is not an int
    symbols: dict[str, tuple[Setting, Type, int]]  # constants, by name, with their domain
    floors: dict[Layout, dict[int, int]] = field(default_factory=dict)
    bases: list[str] = field(default_factory=list)
    propagations: list[Propagation] = field(default_factory=list)
    before: list[Nest] = field(default_factory=list)
    each_rank: list[Nest] = field(default_factory=list)
    after: list[Nest] = field(default_factory=list)
    closure_rules: dict[int, Nest] = field(default_factory=dict)  # as written, for their counts
    traces: list[Nest] = field(default_factory=list)
    assumptions: tuple[Assumption, ...] = ()

    @property
    def forward(self) -> list[Nest]:
        return [*self.before, *self.each_rank, *self.after]

    @property
    def nests(self) -> list[Nest]:
        return [*self.forward, *self.closure_rules.values(), *self.traces]
