"""Follows `use` statements. A module's statements join those of the spec that uses it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from dedux.errors import Report, suggest
from dedux.locations import SPECS
from dedux.source import SpecText, read_spec_file
from dedux.syntax.nodes import Function, Rule, Statement, Use
from dedux.syntax.parser import parse


@dataclass
class Parsed:
    statements: list[Statement] = field(default_factory=list)
    # Every place where a module was looked for, with its text or None. A cache must watch them.
    looked_at: dict[Path, str | None] = field(default_factory=dict)


def parse_with_modules(spec: SpecText) -> Parsed:
    report, parsed = Report(), Parsed()
    # Each module's rules, with those of the modules that it uses.
    rules: dict[Path | None, list[Rule]] = {}
    left_out: set[int] = set()

    def load(current: SpecText) -> None:
        own = rules[current.path] = []
        for statement in parse(current.text, current.name, report):
            if isinstance(statement, Function):
                parsed.statements.append(with_code(statement, current))
            elif not isinstance(statement, Use):
                parsed.statements.append(statement)
                if isinstance(statement, Rule):
                    own.append(statement)
            elif module := find(statement, current):
                if module.path not in rules:
                    load(module)
                own += rules[module.path]
                leave_out(statement, rules[module.path])

    def leave_out(use: Use, offered: list[Rule]) -> None:
        labels = sorted({rule.label for rule in offered if rule.label})
        for label in use.without:
            if label not in labels:
                remedy = suggest(label, labels, f"its labels are: {', '.join(labels) or 'none'}")
                report.error(use.at, f"`{use.module}` has no rule labelled `{label}`", remedy)
        left_out.update(id(rule) for rule in offered if rule.label in use.without)

    def with_code(function: Function, user: SpecText) -> Function:
        path = (user.folder / function.file).resolve()
        if not path.is_file():
            report.error(
                function.at, f"there is no file {path}", "paths start from the spec's folder"
            )
            return function
        parsed.looked_at[path] = code = read_spec_file(path).text
        return replace(function, file=str(path), code=code)

    def find(use: Use, user: SpecText) -> SpecText | None:
        for folder in (user.folder, SPECS):
            path = (folder / f"{use.module}.dx").resolve()
            if path != user.path:
                module = read_spec_file(path) if path.is_file() else None
                parsed.looked_at[path] = module.text if module else None
                if module:
                    return module
        shipped = (path.stem for path in SPECS.glob("*.dx"))
        remedy = suggest(use.module, shipped, f"put {use.module}.dx beside this spec")
        report.error(use.at, f"there is no module `{use.module}`", remedy)
        return None

    load(spec)
    report.raise_errors()
    parsed.statements = [x for x in parsed.statements if id(x) not in left_out]
    return parsed
