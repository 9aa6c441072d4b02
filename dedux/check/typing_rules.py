"""The types within one rule: which variables can be bound, and to what."""

from collections.abc import Collection, Mapping

from dedux.check.declarations import FUNCTION_RESULTS
from dedux.check.program import Program
from dedux.semirings import SEMIRINGS
from dedux.sets import signature
from dedux.syntax import nodes as n
from dedux.values import Type, type_of_scalar

Columns = Mapping[str, tuple[Type, ...]]

# A variable that stands in several columns takes the most specific of their types.
_BY_SPECIFICITY = (Type.INT, Type.FLOAT, Type.SYMBOL, Type.SET, Type.STRUCTURE, Type.TERM)


def is_solvable(pattern: n.Expr, bound: Collection[str]) -> bool:
    """Whether matching the pattern against a value would bind the rest of its variables."""
    if not isinstance(pattern, n.Op | n.Compound):
        return True
    unknown = [operand for operand in pattern.args if n.names(operand) - set(bound)]
    match pattern:
        case n.Op("+" | "-" | "neg") if len(unknown) == 1:
            pass
        case n.Op("*", (n.Const(int(factor)), _) | (_, n.Const(int(factor)))) if factor:
            pass
        case n.Op():
            return not unknown
    return all(is_solvable(operand, bound) for operand in unknown)


def operation_type(op: str, operands: Collection[Type]) -> Type:
    if known := signature(op):
        return known[1]
    if op in ("words", "symbol.starts"):
        return Type.INT
    if op == "symbol.concat":
        return Type.SYMBOL
    if op in ("/", "log", "exp"):
        return Type.FLOAT
    if all(operand.is_number for operand in operands):
        return Type.FLOAT if Type.FLOAT in operands else Type.INT
    return Type.TERM


class RuleTypes:
    """`variables` has an entry for each variable that the body binds, and for no other."""

    def __init__(self, rule: n.Rule, columns: Columns, program: Program) -> None:
        self.program = program
        self.variables: dict[str, Type] = {}
        for atom in rule.atoms:
            for arg, column in zip(atom.args, columns[atom.relation], strict=True):
                if isinstance(arg, n.Var) and atom.role is not n.Role.NEGATED:
                    self._narrow(arg, column)
        self.solved_for: set[str] = set()  # the variables that only inverted arithmetic binds
        for literal in rule.body:
            if isinstance(literal, n.ValueOf) and isinstance(literal.target, n.Var):
                self._narrow(literal.target, SEMIRINGS[literal.semiring].value_type)
        while any(self._bind(literal) for literal in rule.body):
            pass

    def of(self, expr: n.Expr) -> Type:
        match expr:
            case n.Var(name):
                return self.variables[name]
            case n.Const(value):
                return type_of_scalar(value)
            case n.Param(name):
                return type_of_scalar(self.program.default_of(name))
            case n.Op(op) if op in self.program.functions:
                return FUNCTION_RESULTS[self.program.functions[op].result]
            case n.Op(op, args):
                return operation_type(op, [self.of(arg) for arg in args])
        return Type.STRUCTURE

    def knows(self, *exprs: n.Expr) -> bool:
        return n.names(*exprs) <= self.variables.keys()

    def _narrow(self, variable: n.Var, kind: Type) -> None:
        so_far = self.variables.get(variable.name, kind)
        self.variables[variable.name] = min(so_far, kind, key=_BY_SPECIFICITY.index)

    def _bind(self, literal: n.Literal) -> bool:
        match literal:
            case n.Range(n.Var() as target, low, high) if self.knows(low, high):
                if not self.knows(target):
                    self._narrow(target, Type.INT)
                    return True
            case n.Compare("=", left, right):
                for pattern, value in ((left, right), (right, left)):
                    ready = self.knows(value) and not self.knows(pattern)
                    if ready and is_solvable(pattern, self.variables):
                        self._bind_pattern(pattern, self.of(value))
                        return True
        return False

    def _bind_pattern(self, pattern: n.Expr, value: Type) -> None:
        match pattern:
            case n.Var(name):
                self.variables.setdefault(name, value)
            case n.Compound(_, args):
                for arg in args:
                    self._bind_pattern(arg, Type.TERM)
            case n.Op(op, args):
                if op == "*" and not value.is_number:
                    value = Type.INT
                known = [self.of(arg) for arg in args if self.knows(arg)]
                unknown = next(arg for arg in args if not self.knows(arg))
                self.solved_for |= n.names(unknown) - self.variables.keys()
                self._bind_pattern(unknown, operation_type(op, [value, *known]))
