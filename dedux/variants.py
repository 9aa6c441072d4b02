"""What a spec is compiled for. The less that a run asks, the more the compiler may rearrange."""

from dataclasses import dataclass
from enum import Enum

from dedux.errors import OptionError
from dedux.semirings import Semiring

PASSES = ("order", "best_first", "fold", "kernel")


class Purpose(Enum):
    VALUE = "the goal's value"
    BEST = "the best derivation's output"
    COUNTS = "the facts' expected counts"
    CHART = "every item and edge"


@dataclass(frozen=True)
class Variant:
    semiring: Semiring
    purpose: Purpose = Purpose.CHART
    queried: frozenset[str] = frozenset()  # relations whose values are wanted, besides the goal's
    without: frozenset[str] = frozenset()  # passes that are switched off
    profiles: bool = False
    absent: frozenset[str] = frozenset()  # declared relations that are known to have no facts
    dense: frozenset[str] = frozenset()  # those that are known to be given as arrays

    @property
    def key(self) -> tuple[object, ...]:
        """The same in every process."""
        semiring = self.semiring
        return (
            semiring.name,
            semiring.code,
            self.purpose.name,
            sorted(self.queried),
            sorted(self.without),
            self.profiles,
            sorted(self.absent),
            sorted(self.dense),
        )


def read_passes(text: str) -> frozenset[str]:
    names = frozenset(str(text).replace(",", " ").split())
    for name in sorted(names.difference(PASSES)):
        raise OptionError(
            f"there is no pass `{name}`; these can be switched off: {', '.join(PASSES)}"
        )
    return names
