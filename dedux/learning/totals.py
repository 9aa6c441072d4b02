"""What an E-step finds."""

from dataclasses import dataclass, field

from dedux.facts import FactTable
from dedux.forest.labels import Floats


@dataclass
class Counts:
    """`counts[r]` goes with `tables[r]`, which ends with the unlisted facts that were used."""

    log_likelihood: float = 0.0
    tables: dict[str, FactTable] = field(default_factory=dict)
    counts: dict[str, Floats] = field(default_factory=dict)
    inputs: int = 0
    underivable: int = 0  # inputs with no derivation, which count for nothing
    refused: dict[int, str] = field(default_factory=dict)  # why, for each that is past a limit
    exact: bool = True
