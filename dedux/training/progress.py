"""What a long step tells its user, on standard error."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

_T = TypeVar("_T")


@dataclass(frozen=True)
class Progress:
    shown: bool
    indent: str = ""

    def say(self, message: str) -> None:
        if self.shown:
            print(self.indent + message, file=sys.stderr, flush=True)

    def track(self, steps: Iterable[_T], total: int) -> Iterable[_T]:
        """Adds a bar on a terminal. A log file gets none."""
        if not (self.shown and sys.stderr.isatty()):
            return steps
        from tqdm import tqdm

        return tqdm(steps, total=total, unit="line", leave=False)
