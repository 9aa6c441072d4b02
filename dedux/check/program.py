"""The checked program."""

from dataclasses import dataclass, field

from dedux.errors import Position
from dedux.interface import Shape
from dedux.readers import Provided
from dedux.syntax import nodes as n
from dedux.values import Scalar, Type

GOAL = "goal"


@dataclass
class Relation:
    name: str
    arity: int
    at: Position
    columns: tuple[str, ...] = ()  # their names, if it is declared
    types: tuple[Type, ...] | None = None  # as declared, or later as inferred
    scopes: set[str] = field(default_factory=set)  # "model" or "input", for declared facts
    provided: Provided | None = None  # if a reader fills it
    inline: list[n.Rule] = field(default_factory=list)  # facts in the spec that are plain data
    shape: Shape = Shape.SILENT
    numbering: int | None = None  # see Program.numbered
    is_argument: bool = False  # it has no items, and stands for what a rule is called with

    @property
    def has_facts(self) -> bool:
        return bool(self.scopes or self.inline)


@dataclass
class Program:
    relations: dict[str, Relation] = field(default_factory=dict)
    rules: list[n.Rule] = field(default_factory=list)
    declarations: list[n.FactsDecl | n.ReaderDecl] = field(default_factory=list)
    params: dict[str, n.ParamDecl] = field(default_factory=dict)
    default_weights: dict[str, float] = field(default_factory=dict)
    intersects: dict[str, n.Intersect] = field(default_factory=dict)  # by language model
    windows: dict[str, n.Window] = field(default_factory=dict)
    penalize: n.Penalize | None = None
    beams: dict[tuple[str, str], n.Beam] = field(default_factory=dict)  # by relation and kind
    estimates: dict[str, n.Estimate] = field(default_factory=dict)
    best_first: bool = False
    unseen: dict[str, n.DefaultFact] = field(default_factory=dict)
    functions: dict[str, n.Function] = field(default_factory=dict)
    # Relations that number another's items, and how many columns say where to count afresh.
    numbered: dict[str, int] = field(default_factory=dict)
    written: dict[Position, n.Rule] = field(default_factory=dict)  # rules as the user wrote them

    # The heads of the on-demand rules that deriving each relation may call.
    demands: dict[str, list[str]] = field(default_factory=dict)

    @property
    def stacked(self) -> list[str]:
        """The relations whose items share pop limits."""
        return [name for (name, kind), x in self.beams.items() if kind == "pop" and x.pattern.args]

    @property
    def searches(self) -> bool:
        return bool(self.intersects or self.windows or self.stacked)

    def default_of(self, param: str) -> Scalar:
        value = self.params[param].value
        return value.value if isinstance(value, n.Const) else 0


def plain_name(relation: str) -> str:
    """The name in the spec of a relation that the compiler derived from another."""
    return relation.partition("@")[0]


def estimate_name(relation: str) -> str:
    return f"{relation}@estimate"


def window_name(relation: str) -> str:
    return f"{relation}@window"


def is_on_demand(relation: str) -> bool:
    return relation.partition("@")[2].startswith(("estimate", "window"))
