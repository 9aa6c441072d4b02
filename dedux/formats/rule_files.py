"""Files of rules, with what a configuration says about how to read them."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Dialect(Enum):
    ANY = "DX_ANY_DIALECT"  # cdec's or one of Moses's, as the first rule shows
    CDEC = "DX_CDEC"
    THRAX = "DX_THRAX"
    MOSES_PHRASES = "DX_MOSES_PHRASES"
    MOSES_RULES = "DX_MOSES_RULES"


@dataclass(frozen=True)
class RuleFile:
    """It stands wherever the path of a grammar does."""

    path: Path
    dialect: Dialect = Dialect.ANY
    prefix: str = "PhraseModel_"  # before the number of an unnamed value, to make its name
    columns: int = 0  # how many scores a line of Moses's has; 0 for as many as the first
    longest: int = 0  # rules with more source symbols are left out; 0 for no limit
    counter: str = ""  # a feature to which each rule adds 1

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class ReorderingFile:
    """It stands wherever the path of a reordering table does."""

    path: Path
    # The column that scores a monotone, swapped and discontinuous step from the previous phrase,
    # and then to the next one. -1 for none.
    columns: tuple[int, ...] = (0, 1, 2, 3, 4, 5)

    def __fspath__(self) -> str:
        return str(self.path)
