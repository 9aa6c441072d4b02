"""Infers the columns of derived relations, then reports unbound variables and type mistakes."""

from collections.abc import Container, Iterator

from dedux.check.program import Program, plain_name
from dedux.check.typing_rules import RuleTypes
from dedux.errors import Report
from dedux.sets import signature
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import Type

_ARTICLES = {Type.INT: "an int", Type.STRUCTURE: "a symbol or a compound term"}


def _a(kind: Type) -> str:
    return _ARTICLES.get(kind, f"a {kind.value}")


def _clash(a: Type, b: Type) -> bool:
    if Type.SET in (a, b):
        return a is not b and Type.TERM not in (a, b)
    return (a.is_number and b.is_never_number) or (a.is_never_number and b.is_number)


def _widen(a: Type, b: Type) -> Type:
    """A clash keeps the first type, so that the mistake is reported where it was made."""
    if Type.TERM in (a, b):
        return Type.TERM
    if a is b or _clash(a, b):
        return a
    return Type.FLOAT if a.is_number else Type.STRUCTURE


def _fits(kind: Type, column: Type) -> bool:
    """A term of any kind is checked when the rule fires."""
    return kind is Type.TERM or (not _clash(kind, column) and _widen(column, kind) is column)


def check_types(program: Program, rules: list[n.Rule], report: Report) -> None:
    """Sets `types` for every relation that can have an item, and leaves it None for the rest."""
    declared = {name: r.types for name, r in program.relations.items() if r.types is not None}
    columns = dict(declared)
    anything = {name: (Type.TERM,) * r.arity for name, r in program.relations.items()}
    changed = True
    while changed:
        changed = False
        for rule in rules:
            name = rule.head.relation
            if name in declared or not can_fire(rule, columns):
                continue
            types = RuleTypes(rule, anything | columns if rule.atoms else {}, program)
            row = tuple(types.of(arg) if types.knows(arg) else Type.TERM for arg in rule.head.args)
            row = tuple(map(_widen, columns.get(name, row), row, strict=False))
            changed |= columns.get(name) != row
            columns[name] = row
    everything = anything | columns
    for rule in rules:
        types = RuleTypes(rule, everything, program)
        if _all_bound(rule, types, report):
            _RuleChecker(program, everything, types, report).check(rule)
    for name, relation in program.relations.items():
        relation.types = columns.get(name)


def can_fire(rule: n.Rule, inhabited: Container[str]) -> bool:
    return all(atom.relation in inhabited for atom in rule.atoms if atom.role is not n.Role.NEGATED)


def _all_bound(rule: n.Rule, types: RuleTypes, report: Report) -> bool:
    unbound: dict[str, n.Var] = {}
    for variable in n.variables(rule.head, *rule.body, *n.yield_pieces(rule)):
        if not types.knows(variable):
            unbound.setdefault(variable.name, variable)
    written = [v for name, v in unbound.items() if not name.startswith("#")]
    for variable in written or unbound.values():
        name = unparse(variable) if written else "_"
        remedy = (
            f"use it in an atom of the body, or bind it with `{name} = ...` or `{name} in 0..N`"
        )
        if name == "_":
            remedy = "`_` matches anything in an atom of the body; here, give a value"
        elif not rule.body:
            remedy = f'a fact has no variables; write "{name}" for a symbol'
        elif any(name in n.names(atom) for atom in rule.atoms if atom.relation.endswith("@listed")):
            remedy = f"a relation with a default weight binds nothing; {remedy}"
        elif any(name in n.names(atom) for atom in rule.atoms if atom.role is n.Role.NEGATED):
            remedy = f"`not` binds nothing; {remedy}, or write `_` for any value"
        report.error(variable.at, f"the variable `{name}` is unbound", remedy)
    return not unbound


class _RuleChecker:
    def __init__(
        self,
        program: Program,
        columns: dict[str, tuple[Type, ...]],
        types: RuleTypes,
        report: Report,
    ) -> None:
        self.program, self.columns, self.types, self.report = program, columns, types, report
        self.places: dict[str, str] = {}

    def check(self, rule: n.Rule) -> None:
        for atom in rule.atoms:
            for arg, column, place in self._arguments(atom):
                if isinstance(arg, n.Var) and self.types.of(arg) is column:
                    self.places.setdefault(arg.name, place)
        for atom in rule.atoms:
            for arg, column, place in self._arguments(atom):
                if _clash(self.types.of(arg), column):
                    self._mismatch(arg, f"{place} is {_a(column)}")
        for arg, column, place in self._arguments(rule.head):
            if not _fits(self.types.of(arg), column):
                self._mismatch(arg, f"{place} is {_a(column)}")
        for node in n.walk(rule.head, *rule.body):
            self._check_node(node)

    def _arguments(self, atom: n.Atom) -> Iterator[tuple[n.Expr, Type, str]]:
        relation = self.program.relations[atom.relation]
        for index, (arg, column) in enumerate(
            zip(atom.args, self.columns[atom.relation], strict=True)
        ):
            place = f"argument {index + 1} of `{relation.name}`"
            if relation.name != plain_name(relation.name):
                place = f"this argument of `{plain_name(relation.name)}`"
            elif relation.columns:
                place += f" ({relation.columns[index]})"
            yield arg, column, place

    def _check_node(self, node: n.Literal | n.Piece) -> None:
        match node:
            case n.Op(op, args) if op in self.program.functions:
                for arg, column in zip(args, self.program.functions[op].columns, strict=True):
                    if not _fits(self.types.of(arg), Type(column.type)):
                        self._mismatch(arg, f"`{column.name}` of `{op}` is {_a(Type(column.type))}")
            case n.Op("symbol.concat" | "symbol.starts" as op, args):
                for arg in args:
                    if not _fits(self.types.of(arg), Type.SYMBOL):
                        self._mismatch(arg, f"`{op}` needs symbols")
            case n.Op(op, args) if known := signature(op):
                for arg, kind in zip(args, known[0], strict=True):
                    if not _fits(self.types.of(arg), kind):
                        self._mismatch(arg, f"`{plain_name(op)}` needs {_a(kind)} here")
            case n.Compare("<" | "<=" | ">" | ">=", left) if self.types.of(left) is Type.SET:
                self._mismatch(left, "sets have no order", "compare them with == or !=")
            case n.Op(op, args):
                for arg in args:
                    self._need_number(arg, f"`{op.replace('neg', '-')}` needs numbers")
            case n.Weight(value) | n.Feature(_, value):
                self._need_number(value, "a weight or a feature's value is a number")
            case n.Range(target, low, high):
                self._need_number(target, "a range holds integers")
                for end in (low, high):
                    if self.types.of(end) not in (Type.INT, Type.TERM):
                        self._mismatch(
                            end, "a range's ends are integers", "round it with ints and `//`"
                        )
            case n.Compare(_, left, right) if _clash(self.types.of(left), self.types.of(right)):
                other = self.places.get(unparse(left), "what it is matched with")
                self._mismatch(right, f"{other} is {_a(self.types.of(left))}")

    def _need_number(self, expr: n.Expr, need: str) -> None:
        if self.types.of(expr).is_never_number:
            self._mismatch(expr, need, "use a number here, or declare the column as int or float")

    def _mismatch(self, expr: n.Expr, but: str, remedy: str = "") -> None:
        written = expr.at.text[expr.at.column - 1 :][: expr.at.width]
        because = self.places.get(expr.name) if isinstance(expr, n.Var) else None
        self.report.error(
            expr.at,
            f"type mismatch: `{written}` is {_a(self.types.of(expr))}"
            f"{f', as {because}' if because else ''}, but {but}",
            remedy
            or "check the order of the arguments, and the declared types; only a column "
            "declared as `term` holds both numbers and symbols",
        )
