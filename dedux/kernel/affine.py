"""A rule with every argument as a linear form. Symbols count as the integers that number them.

A name in a form is a rule's variable (`v:`), a value that is fixed for the input (`$`), or a
loop's symbol.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from dedux.check.typing_rules import RuleTypes
from dedux.plan.linear import Linear
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.transform.specialize import Specialized
from dedux.values import Type

Forms = tuple[Linear, ...]

MAX_CONSTANT = 2**20


class Unsuitable(Exception):
    """Why there is no kernel."""


@dataclass(frozen=True)
class Affine:
    number: int
    rule: n.Rule
    head: Forms
    atoms: tuple[Forms, ...]
    tests: Forms  # each is at least zero
    values: Mapping[str, Linear]  # of the rule's variables
    literals: tuple[n.Literal, ...]  # weights, features, and tests that are not linear
    # Variables that are read from sentences: for each place, the table and the position.
    words: Mapping[str, tuple[tuple[str, Linear], ...]] = field(default_factory=dict)

    def substitute(self, name: str, value: Linear) -> Affine:
        def change(forms: Forms) -> Forms:
            return tuple(form.substitute({name: value}) for form in forms)

        return replace(
            self,
            head=change(self.head),
            atoms=tuple(map(change, self.atoms)),
            tests=change(self.tests),
            values=dict(zip(self.values, change(tuple(self.values.values())), strict=True)),
            words={
                word: tuple((table, form.substitute({name: value})) for table, form in places)
                for word, places in self.words.items()
            },
        )

    def solve(self, zero: Linear, keep: Collection[str] = ()) -> Affine | None:
        """Uses `zero` = 0 to remove a variable, if it has one that allows that, and if possible
        none of `keep`."""
        for name, coefficient in sorted(zero.terms, key=lambda term: term[0] in keep):
            if is_variable(name) and abs(coefficient) == 1:
                return self.substitute(name, Linear.variable(name).minus(zero, coefficient))
        return None

    def equate(self, zero: Linear) -> Affine:
        return self.solve(zero) or replace(self, tests=(*self.tests, zero, Linear().minus(zero)))

    def forms(self) -> Iterator[Linear]:
        yield from (*self.head, *(form for atom in self.atoms for form in atom), *self.tests)

    def symbols_of(self, literal: n.Literal) -> set[str]:
        names = n.names(literal)
        positions = (form for name in names for _, form in self.words.get(name, ()))
        return symbols(*(self.values[name] for name in names), *positions)


def is_variable(name: str) -> bool:
    return name.startswith("v:")


def symbols(*forms: Linear) -> set[str]:
    """The names that are not fixed for the input."""
    return {name for form in forms for name, _ in form.terms if not name.startswith("$")}


# Gives the name that stands for a constant symbol in some table's column.
SymbolNamer = Callable[[n.Expr, str, int], str]


def as_affine(spec: Specialized, number: int, types: RuleTypes, name_symbol: SymbolNamer) -> Affine:
    rule = _inline_definitions(spec.rules[number])

    def refuse(reason: str) -> Unsuitable:
        return Unsuitable(f"the rule at {rule.at} {reason}")

    def linear(expr: n.Expr) -> Linear | None:
        if types.of(expr) is not Type.INT:
            return None
        match expr:
            case n.Var(name):
                return Linear.variable(f"v:{name}")
            case n.Param(name):
                return Linear.variable(f"$param:{name}")
            case n.Const(int(value)) if abs(value) < MAX_CONSTANT:
                return Linear((), value)
            case n.Op("+" | "-" | "neg" as op, args):
                parts = [part for arg in args if (part := linear(arg))]
                signs = {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[op]
                return (
                    Linear.combine(zip(signs, parts, strict=True))
                    if len(parts) == len(args)
                    else None
                )
            case n.Op("*", (n.Const(int(factor)), other) | (other, n.Const(int(factor)))) if (
                abs(factor) < 100
            ):
                return (part := linear(other)) and Linear.combine([(factor, part)])
        return None

    def argument(expr: n.Expr, table: str, column: int) -> Linear:
        kind, own = spec.tables[table].types[column], types.of(expr)
        if kind is Type.INT and (form := linear(expr)):
            return form
        if kind is not Type.INT and (kind is own or not (kind.is_number or own.is_number)):
            if isinstance(expr, n.Var):
                return Linear.variable(f"v:{expr.name}")
            if isinstance(expr, n.Const | n.Param):
                return Linear.variable(name_symbol(expr, table, column))
        raise refuse(f"has the argument `{unparse(expr)}`, which is not linear")

    def arguments(atom: n.Atom) -> Forms:
        return tuple(argument(arg, atom.relation, column) for column, arg in enumerate(atom.args))

    tests, equations, literals = [], [], list[n.Literal]()
    in_atoms = n.names(*(atom for atom in rule.atoms if atom.role is not n.Role.NEGATED))
    for literal in rule.body:
        match literal:
            case n.Atom():
                pass
            case n.Range(target, low, high) if (
                (x := linear(target)) and (a := linear(low)) and (b := linear(high))
            ):
                tests += [x.minus(a), b.minus(x)]
            case n.Compare("=" | "==", left, right) if (a := linear(left)) and (b := linear(right)):
                equations.append(a.minus(b))
            case n.Compare(">" | ">=", large, small) | n.Compare("<" | "<=", small, large) if (
                a := linear(large)
            ) and (b := linear(small)):
                tests.append(a.minus(b).plus(len(literal.op) - 2))
            case n.Compare("=" | "==", left, right):
                is_lookup = any(isinstance(x, n.Op | n.Compound) for x in (left, right))
                if is_lookup or not n.names(literal) <= in_atoms:
                    raise refuse("binds a variable by a term or by arithmetic that is not linear")
                literals.append(literal)
            case n.Compare() | n.Weight() | n.Feature():
                literals.append(literal)
            case _:
                raise refuse(f"has `{unparse(literal)}`")

    names = sorted(n.names(rule.head, *rule.body))
    affine = Affine(
        number,
        rule,
        arguments(rule.head),
        tuple(map(arguments, rule.atoms)),
        (*tests, *equations),
        {name: Linear.variable(f"v:{name}") for name in names},
        tuple(literals),
    )
    # The equations ride along as tests until each is used, so that they too are substituted into.
    for place in reversed(range(len(tests), len(affine.tests))):
        rest = affine.tests[:place] + affine.tests[place + 1 :]
        affine = replace(affine, tests=rest).equate(affine.tests[place])
    return affine


def _inline_definitions(rule: n.Rule) -> n.Rule:
    """`D = abs(I - J), weight(D)` becomes `weight(abs(I - J))`, where D is no argument."""
    arguments = n.names(
        rule.head, *rule.atoms, *(x.target for x in rule.body if isinstance(x, n.Range))
    )
    for literal in rule.body:
        match literal:
            case n.Compare("=", n.Var(name) as variable, n.Op() as value) if (
                name not in arguments | n.names(value)
            ):
                others = [x for x in rule.body if x is not literal]
                if any(name in n.names(x) for x in others):

                    def inline(
                        node: n.Literal | n.Piece, variable: n.Var = variable, value: n.Op = value
                    ) -> n.Literal | n.Piece:
                        return value if node == variable else node

                    return _inline_definitions(
                        replace(rule, body=tuple(n.rewrite(x, inline) for x in others))
                    )
    return rule
