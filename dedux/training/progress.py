"""What a long step tells its user, on standard error."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

lazy from tqdm import tqdm


@dataclass(frozen=True)
class Progress:
    shown: bool
    indent: str = ""

    def say(self, message: str) -> None:
        if self.shown:
            print(self.indent + message, file=sys.stderr, flush=True)

    def track[T](self, steps: Iterable[T], total: int) -> Iterable[T]:
        """Adds a bar on a terminal. A log file gets none."""
        if not (self.shown and sys.stderr.isatty()):
            return steps
        return tqdm(steps, total=total, unit="line", leave=False)
