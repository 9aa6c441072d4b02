"""The stages from a spec's text to C. Each is run when first asked for, and can be printed."""

from collections.abc import Iterator
from functools import cached_property

from dedux.check.describe import describe
from dedux.check.passes import check
from dedux.check.program import Program
from dedux.codegen.program import generate
from dedux.errors import Diagnostic, Position, SpecError
from dedux.interface import Compiled, Interface
from dedux.plan.explain import explain_agendas, explain_loops
from dedux.plan.planner import make_plan
from dedux.semirings import Semiring
from dedux.source import SpecText
from dedux.syntax.modules import Parsed, parse_with_modules
from dedux.syntax.unparse import unparse
from dedux.transform.specialize import specialize


class Compiler:
    def __init__(self, source: SpecText, float_params: frozenset[str]) -> None:
        self.source, self.float_params = source, float_params
        self.start = Position(source.name, 1, 1, 1, source.text.partition("\n")[0])

    @cached_property
    def parsed(self) -> Parsed:
        return parse_with_modules(self.source)

    @cached_property
    def program(self) -> Program:
        return check(self.parsed.statements, self.start, self.float_params)

    def interface(self) -> Interface:
        try:
            return describe(self.program, self.source.text, self.start)
        except RecursionError:
            message = "a term, list or expression in this spec is too long or too deeply nested"
            raise SpecError([Diagnostic(self.start, message, "give it in a facts file")]) from None

    def compile(self, semiring: Semiring, queried: frozenset[str] = frozenset()) -> Compiled:
        return generate(make_plan(specialize(self.program, semiring, sorted(queried))))

    def show(self, stage: str, semiring: Semiring) -> Iterator[str]:
        match stage:
            case "syntax":
                yield from map(unparse, self.parsed.statements)
            case "check":
                for name, relation in self.program.relations.items():
                    types = ", ".join(kind.value for kind in relation.types or ())
                    state = (
                        relation.shape.name.lower() if relation.types is not None else "underivable"
                    )
                    yield f"# {name}{f'({types})' if types else ''}: {state}"
                yield from map(unparse, self.program.rules)
            case "transform":
                yield from map(unparse, specialize(self.program, semiring).rules)
            case "plan":
                yield from explain_agendas(make_plan(specialize(self.program, semiring)))
            case "loops":
                yield from explain_loops(make_plan(specialize(self.program, semiring)))
            case "c":
                yield self.compile(semiring).c_source.rstrip()
