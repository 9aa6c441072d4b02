"""Indented lines of C, and what the functions of one file share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dedux.interface import Setting
from dedux.plan.planner import Plan
from dedux.values import Type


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
        self.line(f"{opening} {{")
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


def array(element_type: str, elements: list[str]) -> str:
    """A pointer to the elements, and their number."""
    values = f"({element_type}[]){{{', '.join(elements)}}}" if elements else "NULL"
    return f"{values}, {len(elements)}"


@dataclass
class Unit:
    """The file being generated."""

    plan: Plan
    out: Writer = field(default_factory=Writer)
    constants: dict[tuple[Setting, Type], int] = field(default_factory=dict)

    def constant(self, setting: Setting, kind: Type) -> int:
        """Its place in the table that the runtime fills."""
        return self.constants.setdefault((setting, kind), len(self.constants))

    def table_id(self, name: str) -> str:
        return f"R{list(self.plan.spec.tables).index(name)}_{identifier(name)}"
