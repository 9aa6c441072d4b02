"""A rule's yield as the steps of `program.h`, and the terms that each edge must carry for them."""

from dataclasses import dataclass, field

from dedux.check.describe import as_setting
from dedux.codegen.writer import Unit
from dedux.interface import Shape
from dedux.syntax import nodes as n


@dataclass
class YieldCode:
    steps: list[tuple[str, int, int]] = field(default_factory=list)
    terms: list[n.Expr] = field(default_factory=list)


def compile_yield(unit: Unit, number: int) -> YieldCode:
    spec, code = unit.plan.spec, YieldCode()
    rule = spec.rules[number]

    def step(operation: str, a: int = 0, b: int = 0) -> None:
        code.steps.append((f"DX_{operation}", a, b))

    def carry(term: n.Expr) -> int:
        code.terms.append(term)
        return len(code.terms) - 1

    def is_tuple(tail: int) -> bool:
        return spec.tables[rule.factors[tail].relation].shape is Shape.TUPLE

    def write(piece: n.Piece) -> None:
        match piece:
            case n.Antecedent(index):
                step("JOIN", index)
            case n.Const() | n.Param():
                step(
                    "CONSTANT", unit.constant(as_setting(piece), unit.plan.types[number].of(piece))
                )
            case n.Bracket(pieces):
                step("OPEN")
                for inner in pieces:
                    write(inner)
                step("CLOSE")
            case n.Apply(template, args):
                tails = [arg.index for arg in args if isinstance(arg, n.Antecedent)]
                if isinstance(template, n.Antecedent):
                    step("APPLY", template.index, tails[0] if tails else -1)
                elif isinstance(template, n.Var):
                    step("FILL", carry(template), len(tails))
                    for tail in tails:
                        step("ARGUMENT", tail, int(is_tuple(tail)))
            case _:
                step("VALUE", carry(piece))

    makes_tuple = spec.tables[rule.head.relation].shape is Shape.TUPLE
    parts = rule.yields or ()
    if parts and not makes_tuple:
        parts = (tuple(n.yield_pieces(rule)),)
    for part in parts:
        match part:
            case (n.Antecedent(index),) if makes_tuple and is_tuple(index):
                step("SPLICE", index)
            case _:
                for piece in part:
                    write(piece)
                step("END")
    return code
