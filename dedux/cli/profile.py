"""The table that `--profile` prints."""

from collections.abc import Iterator

from dedux.results import RuleProfile, sum_by_rule


class ProfileTable:
    def __init__(self) -> None:
        self.rules: list[RuleProfile] = []

    def add(self, profile: list[RuleProfile]) -> None:
        self.rules = sum_by_rule([*self.rules, *profile])

    def lines(self) -> Iterator[str]:
        yield f"{'seconds':>10} {'firings':>14} {'items':>12}  rule"
        for entry in sorted(self.rules, key=lambda entry: -entry.seconds):
            items = "(arrays)" if entry.in_kernel else f"{entry.items:,}"
            yield f"{entry.seconds:10.6f} {entry.firings:14,} {items:>12}  {entry.rule}"
