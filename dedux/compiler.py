"""The stages from a spec's text to C. Each is run when first asked for, and can be printed."""

from collections.abc import Iterator
from functools import cached_property

from dedux.check.describe import describe
from dedux.check.passes import check
from dedux.check.program import Program
from dedux.codegen.program import generate
from dedux.errors import Diagnostic, Position, SpecError
from dedux.interface import Compiled, Interface
from dedux.kernel.explain import explain_kernel
from dedux.plan.explain import explain_agendas, explain_loops
from dedux.plan.planner import make_plan
from dedux.source import SpecText
from dedux.syntax.modules import Parsed, parse_with_modules
from dedux.syntax.unparse import unparse
from dedux.variants import Variant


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
            return describe(self.program, self.source, self.start)
        except RecursionError:
            message = "a term, list or expression in this spec is too long or too deeply nested"
            raise SpecError([Diagnostic(self.start, message, "give it in a facts file")]) from None

    def compile(self, variant: Variant) -> Compiled:
        return generate(make_plan(self.program, variant))

    def show(self, stage: str, variant: Variant) -> Iterator[str]:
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
                yield from map(unparse, make_plan(self.program, variant).spec.rules)
            case "plan":
                plan = make_plan(self.program, variant)
                yield from (*explain_agendas(plan), *explain_kernel(plan))
            case "loops":
                yield from explain_loops(make_plan(self.program, variant))
            case "c":
                yield self.compile(variant).c_source.rstrip()
