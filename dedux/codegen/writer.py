"""Indented lines of C, and what the functions of one file share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dedux.interface import Setting
from dedux.plan.planner import Plan
from dedux.values import Type, show_value


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.depth = 0

    def line(self, text: str = "") -> None:
        self.lines.append("    " * self.depth + text if text else "")

    def comment(self, text: str) -> None:
        self.line(f"/* {as_comment(text)} */")

    @contextmanager
    def block(self, opening: str, closing: str = "}") -> Iterator[None]:
        self.line(f"{opening} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.line(closing)


def as_comment(text: str) -> str:
    """Printable ASCII that can neither end a comment nor splice a line."""
    return (
        re.sub(r"[^ -~]|\\", "~", text)
        .replace("*/", "* /")
        .replace("/*", "/ *")
        .replace("??", "? ?")
    )


def identifier(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")


def c_bool(value: bool) -> str:
    return str(value).lower()


def elements(element_type: str, values: list[str]) -> str:
    return f"({element_type}[]){{{', '.join(values)}}}" if values else "NULL"


def array(element_type: str, values: list[str]) -> str:
    """A pointer to the values, and their number."""
    return f"{elements(element_type, values)}, {len(values)}"


@dataclass
class Unit:
    """The file being generated."""

    plan: Plan
    out: Writer = field(default_factory=Writer)
    constants: dict[tuple[Setting, Type], int] = field(default_factory=dict)

    def constant(self, setting: Setting, kind: Type) -> int:
        """Its place in the table that the runtime fills."""
        return self.constants.setdefault((setting, kind), len(self.constants))

    def value(self, setting: Setting, kind: Type) -> str:
        written = as_comment(
            setting.value
            if setting.is_param and isinstance(setting.value, str)
            else show_value(setting.value)
        )
        return f"chart->setup.constants[{self.constant(setting, kind)} /* {written} */]"

    def table_id(self, name: str) -> str:
        return f"R{list(self.plan.spec.tables).index(name)}_{identifier(name)}"

    def function_id(self, name: str) -> str:
        """Of the on-demand rules with this head."""
        return f"score_{self.table_id(name)}"

    @property
    def profiles(self) -> bool:
        return self.plan.variant.profiles

    @contextmanager
    def timed(self, rule: int, in_kernel: bool = False) -> Iterator[None]:
        """In a profile, charges the statements' time to the rule. The model's part is not kept."""
        entry = f"chart->profile[{rule}]"
        if self.profiles:
            self.out.line(
                f"if (chart->profile) {entry}.seconds -= "
                f"dx_now(){f', {entry}.in_kernel = true' * in_kernel};"
            )
        yield
        if self.profiles:
            self.out.line(f"if (chart->profile) {entry}.seconds += dx_now();")
