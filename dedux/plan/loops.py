"""The steps of a join. Each runs the steps after it, for every way in which it succeeds.

Atoms are known by their place in `rule.atoms`.
"""

from dataclasses import dataclass

from dedux.syntax import nodes as n


@dataclass(frozen=True)
class Scan:
    """Loops over the items that agree with the bound columns."""

    atom: int
    key: tuple[int, ...]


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
    confirm: "Steps"


@dataclass(frozen=True)
class Choice:
    """Goes on with whichever branch's opening scan has fewer items. Nothing follows it."""

    branches: tuple["Steps", "Steps"]


Step = Scan | Probe | Compute | Choice
Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Join:
    rule: int
    trigger: int | None  # the atom that the item from the agenda fills
    steps: Steps
