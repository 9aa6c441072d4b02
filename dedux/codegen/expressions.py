"""Expressions, conversions and pattern matching, as C statements.

An int is an int64_t, a float a double, a set a word as in set.h, and anything else the number
of a term.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import count

from dedux.check.describe import as_setting, as_value
from dedux.check.normalize import is_ground
from dedux.check.typing_rules import RuleTypes, operation_type
from dedux.codegen.writer import Unit, identifier
from dedux.interface import Setting
from dedux.sets import EMPTY_SET, OVER_HOLES, SET_FUNCTIONS, signature
from dedux.syntax import nodes as n
from dedux.values import Type

TERMS = "&chart->store.terms"
SKIP = "continue;"

_OPERATIONS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "//": "floor_divide",
    "%": "modulo",
}


@dataclass(frozen=True)
class CValue:
    code: str
    type: Type

    @property
    def word(self) -> str:
        """As a column holds it."""
        return f"dx_from_double({self.code})" if self.type is Type.FLOAT else self.code


ZERO = CValue("0", Type.INT)


def from_word(code: str, kind: Type) -> CValue:
    return CValue(f"dx_as_double({code})" if kind is Type.FLOAT else code, kind)


def c_type(kind: Type) -> str:
    return {Type.INT: "int64_t", Type.FLOAT: "double"}.get(kind, "DxWord")


class Expressions:
    """Writes into one rule's functions. `bound` is the variables that are in scope."""

    def __init__(self, unit: Unit, rule_number: int) -> None:
        self.unit, self.out, self.number = unit, unit.out, rule_number
        self.types: RuleTypes = unit.plan.types[rule_number]
        self.bound: set[str] = set()
        self.temporaries = count(1)
        self.on_mishap: Callable[[str], None] = self.fail

    def fail(self, mishap: str) -> None:
        self.out.line(f"dx_rule_fails(chart, {self.number}, {mishap});")

    def fresh(self, prefix: str = "t") -> str:
        return f"{prefix}{next(self.temporaries)}"

    def variable(self, name: str) -> CValue:
        place = list(self.types.variables).index(name)
        return CValue(f"v{place}_{identifier(name)}".rstrip("_"), self.types.variables[name])

    def declare(self, value: CValue) -> CValue:
        named = CValue(self.fresh(), value.type)
        self.out.line(f"{c_type(value.type)} {named.code} = {value.code};")
        return named

    def check(self, call: str) -> None:
        """Runs a call that returns a mishap or NULL."""
        mishap = self.fresh("mishap")
        self.out.line(f"DxMishap {mishap} = {call};")
        with self.out.block(f"if (DX_UNLIKELY({mishap}))"):
            self.on_mishap(mishap)

    # ---- Values

    def value(self, expr: n.Expr) -> CValue:
        kind = self.types.of(expr)
        match expr:
            case n.Var(name):
                return self.variable(name)
            case n.Const(int(value)):
                return CValue(
                    "INT64_MIN"
                    if value == -(2**63)
                    else f"INT64_C({value})"
                    if abs(value) >= 2**31
                    else str(value),
                    kind,
                )
            case n.Const(float(value)):
                return CValue(repr(value), kind)
            case n.Const() | n.Param():
                return from_word(self.unit.value(as_setting(expr), kind), kind)
            case n.Compound() if is_ground(expr):
                return CValue(self.unit.value(Setting(as_value(expr)), kind), kind)
            case n.Compound(functor, args):
                words = [self.functor(functor), *(self.term(self.value(arg)) for arg in args)]
                call = f"dx_compound({TERMS}, (DxWord[]){{{', '.join(words)}}}, {len(args)})"
                return self.declare(CValue(call, kind))
            case n.Op("words", (words, n.Const(has_gaps))):
                return CValue(
                    f"dx_count_words({TERMS}, {self.term(self.value(words))}, {has_gaps})", kind
                )
        operands = [self.value(arg) for arg in expr.args]
        if signature(expr.op):
            return self.on_sets(expr.op, operands)
        function = self.unit.plan.spec.program.functions.get(expr.op)
        return self.call(function, operands, kind) if function else self.apply(expr.op, operands)

    def call(self, function: n.Function, args: list[CValue], kind: Type) -> CValue:
        wrong_type = '"an argument does not have the type that its function declares"'
        converted = [
            self.require(arg, Type(c.type), wrong_type)
            for arg, c in zip(args, function.columns, strict=True)
        ]
        codes = [
            f"dx_text(dx_term({TERMS}, {x.code})).data" if x.type is Type.SYMBOL else x.code
            for x in converted
        ]
        result = self.declare(CValue(f"dx_call_{function.name}({', '.join(codes)})", kind))
        if kind is Type.FLOAT:
            self.check(f'isnan({result.code}) ? "a function returned NaN" : NULL')
        return result

    def on_sets(self, op: str, args: list[CValue]) -> CValue:
        name, _, head = op.partition("@")
        kinds, result = SET_FUNCTIONS[name]
        wrong_type = f'"`{name}` takes a set and integers"'
        codes = ", ".join(
            self.require(arg, kind, wrong_type).code for arg, kind in zip(args, kinds, strict=True)
        )
        if name == EMPTY_SET:
            return CValue("0", result)
        if name == OVER_HOLES:
            call = f"dx_over_holes(chart, search, {self.unit.function_id(head)}, {codes})"
            return self.declare(CValue(call, result))
        if result is Type.INT:
            return self.declare(CValue(f"dx_{identifier(name)}({TERMS}, {codes})", result))
        changed = self.declare(CValue("0", result))
        self.check(f"dx_{identifier(name)}({TERMS}, {codes}, &{changed.code})")
        return changed

    def functor(self, name: str) -> str:
        return self.unit.value(Setting(name), Type.SYMBOL)

    def apply(self, op: str, args: list[CValue]) -> CValue:
        if op == "neg":
            return self.apply("-", [ZERO, *args])
        if op == "abs":
            return self.apply("max", [*args, self.apply("neg", args)])
        if op in ("symbol.concat", "symbol.starts"):
            a, b = (self.require(x, Type.SYMBOL, f'"`{op}` needs symbols"').code for x in args)
            call = f"dx_{op.removeprefix('symbol.')}({TERMS}, {a}, {b})"
            return self.declare(CValue(call, operation_type(op, [])))
        if len(args) > 2:
            return reduce(lambda a, b: self.apply(op, [a, b]), args)
        kind, name = operation_type(op, [arg.type for arg in args]), _OPERATIONS.get(op, op)
        if kind is Type.TERM:
            operands = [TERMS, f"dx_int_{name}", f"dx_float_{name}", *map(self.term, args)]
            function = "dx_term_apply"
        else:
            operands = [self.require(arg, kind, "DX_NOT_A_NUMBER").code for arg in args]
            function = f"dx_{kind.value}_{name}"
        result = self.declare(CValue("0", kind))
        self.check(f"{function}({', '.join(operands)}, &{result.code})")
        return result

    # ---- Conversions

    def term(self, value: CValue) -> str:
        return (
            f"dx_box_{value.type.value}({TERMS}, {value.code})"
            if value.type.is_number or value.type is Type.SET
            else value.code
        )

    def convert(self, value: CValue, kind: Type) -> tuple[CValue, str | None]:
        """The value in another type's form, and the C condition under which it has one."""
        if value.type is kind:
            return value, None
        if kind is Type.FLOAT and value.type is Type.INT:
            return CValue(f"(double){value.code}", kind), None
        if kind is Type.INT and value.type is Type.FLOAT:
            return CValue(f"(int64_t){value.code}", kind), f"dx_is_integral({value.code})"
        if kind in (Type.TERM, Type.STRUCTURE):
            boxed = CValue(self.term(value), kind)
            return boxed if boxed.code == value.code else self.declare(boxed), None
        word = self.declare(CValue("0", Type.TERM)).code
        if kind is Type.SET:
            return CValue(word, kind), f"dx_unbox_set({TERMS}, {self.term(value)}, &{word})"
        return from_word(
            word, kind
        ), f"dx_unbox({TERMS}, {self.term(value)}, '{kind.code}', &{word})"

    def require(self, value: CValue, kind: Type, mishap: str) -> CValue:
        converted, fits = self.convert(value, kind)
        if fits:
            self.check(f"{fits} ? NULL : {mishap}")
        return converted

    def narrow(self, value: CValue, kind: Type) -> CValue:
        """Converts, or else skips this instance of the rule."""
        converted, fits = self.convert(value, kind)
        if fits:
            self.out.line(f"if (!{fits}) {SKIP}")
        return converted

    # ---- Tests and matches

    def compare(self, op: str, left: CValue, right: CValue) -> str:
        kinds = (left.type, right.type)
        if kinds == (Type.INT, Type.FLOAT):
            return f"dx_compare_int_float({left.code}, {right.code}) {op} 0"
        if kinds == (Type.FLOAT, Type.INT):
            return f"0 {op} dx_compare_int_float({right.code}, {left.code})"
        if (left.type.is_number and right.type.is_number) or kinds == (Type.SET, Type.SET):
            return f"{left.code} {op} {right.code}"
        if op in ("==", "!="):
            return f"{self.term(left)} {op} {self.term(right)}"
        sign = self.fresh("sign")
        self.out.line(f"int {sign} = 0;")
        self.check(f"dx_term_compare({TERMS}, {self.term(left)}, {self.term(right)}, &{sign})")
        return f"{sign} {op} 0"

    def match(self, pattern: n.Expr, value: CValue) -> None:
        """Binds the pattern's variables, or skips this instance."""
        if isinstance(pattern, n.Compound) and not is_ground(pattern):
            args, arity = self.fresh("args"), len(pattern.args)
            functor = self.functor(pattern.functor)
            self.out.line(
                f"const DxWord *{args} = dx_match({TERMS}, {self.term(value)}, {functor}, {arity});"
            )
            self.out.line(f"if (!{args}) {SKIP}")
            for index, arg in enumerate(pattern.args):
                self.match(arg, CValue(f"{args}[{index}]", Type.TERM))
        elif n.names(pattern) <= self.bound:
            self.out.line(f"if ({self.compare('!=', self.value(pattern), value)}) {SKIP}")
        elif isinstance(pattern, n.Var):
            variable = self.variable(pattern.name)
            value = self.narrow(value, variable.type)
            self.out.line(f"{c_type(variable.type)} {variable.code} = {value.code};")
            self.bound.add(pattern.name)
        else:
            assert isinstance(pattern, n.Op)
            self._solve(pattern, self.narrow(value, self.types.of(pattern)))

    def _solve(self, pattern: n.Op, result: CValue) -> None:
        place = next(i for i, arg in enumerate(pattern.args) if not n.names(arg) <= self.bound)
        known = ZERO if pattern.op == "neg" else self.value(pattern.args[1 - place])
        # If undoing the operation goes wrong, there is simply no solution.
        on_mishap, self.on_mishap = self.on_mishap, lambda _: self.out.line(SKIP)
        if pattern.op == "*" and result.type is Type.INT:
            self.out.line(f"if ({self.apply('%', [result, known]).code}) {SKIP}")
            solution = self.apply("//", [result, known])
        elif pattern.op == "neg" or (pattern.op == "-" and place == 1):
            solution = self.apply("-", [known, result])
        else:
            solution = self.apply({"+": "-", "-": "+", "*": "/"}[pattern.op], [result, known])
        self.on_mishap = on_mishap
        self.match(pattern.args[place], solution)
