"""The table that `--profile` prints."""

from collections.abc import Iterator

from dedux.results import RuleProfile


class ProfileTable:
    def __init__(self) -> None:
        self.rules: dict[str, RuleProfile] = {}

    def add(self, profile: list[RuleProfile]) -> None:
        for entry in profile:
            self.rules[entry.rule] = (
                self.rules[entry.rule] + entry if entry.rule in self.rules else entry
            )

    def lines(self) -> Iterator[str]:
        yield f"{'seconds':>10} {'firings':>14} {'items':>12}  rule"
        for entry in sorted(self.rules.values(), key=lambda entry: -entry.seconds):
            items = "(arrays)" if entry.in_kernel else f"{entry.items:,}"
            yield f"{entry.seconds:10.6f} {entry.firings:14,} {items:>12}  {entry.rule}"
