"""The syntax tree. Every node keeps its position, which plays no part in comparisons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import product
from typing import Any, cast

from dedux.errors import Position
from dedux.values import Scalar


@dataclass(frozen=True)
class Node:
    at: Position = field(compare=False, repr=False, kw_only=True)


# ---- Expressions


@dataclass(frozen=True)
class Var(Node):
    """A variable. Each `_` gets a name of its own that starts with `_#`."""

    name: str

    @property
    def is_wildcard(self) -> bool:
        return self.name.startswith("_#")


@dataclass(frozen=True)
class Const(Node):
    value: Scalar


@dataclass(frozen=True)
class Param(Node):
    name: str


@dataclass(frozen=True)
class Compound(Node):
    """`f(X, Y)`. Lists are built from the functors `values.CONS` and `values.NIL`."""

    functor: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Op(Node):
    """Arithmetic: `+ - * / // %`, `neg`, `min`, `max`, `abs`, `log` or `exp`; or a function."""

    op: str
    args: tuple[Expr, ...]


Expr = Var | Const | Param | Compound | Op


# ---- The literals of a rule's body


class Role(Enum):
    FACTOR = ""
    SIDE = "?"
    NEGATED = "not "


@dataclass(frozen=True)
class Atom(Node):
    relation: str
    args: tuple[Expr, ...]
    role: Role = Role.FACTOR


@dataclass(frozen=True)
class Compare(Node):
    """A test, or with the operator `=` a binding."""

    op: str
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Range(Node):
    target: Expr
    low: Expr
    high: Expr


@dataclass(frozen=True)
class Weight(Node):
    value: Expr
    is_log: bool = False


@dataclass(frozen=True)
class Feature(Node):
    name: Expr
    value: Expr


@dataclass(frozen=True)
class ValueOf(Node):
    target: Expr
    atom: Atom
    semiring: str


@dataclass(frozen=True)
class ForAll(Node):
    """The product of `body` over the items that match `generator`."""

    generator: Atom
    body: tuple[Literal, ...]


Literal = Atom | Compare | Range | Weight | Feature | ValueOf | ForAll


# ---- Yields


@dataclass(frozen=True)
class Antecedent(Node):
    """The yield of the rule's factor atom number `index`, counted from 0."""

    index: int


@dataclass(frozen=True)
class Bracket(Node):
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Apply(Node):
    """A template that is data, filled with the strings of some antecedents."""

    template: Piece
    args: tuple[Piece, ...]


Piece = Expr | Antecedent | Bracket | Apply
Yield = tuple[tuple[Piece, ...], ...]


# ---- Statements


@dataclass(frozen=True)
class Rule(Node):
    """A rule. A fact is a rule whose body holds at most its weight."""

    label: str | None
    head: Atom
    body: tuple[Literal, ...]
    yields: Yield | None = None

    @property
    def factors(self) -> list[Atom]:
        return [x for x in self.body if isinstance(x, Atom) and x.role is Role.FACTOR]

    @property
    def atoms(self) -> list[Atom]:
        """Every atom of the body, whatever its role, those inside `value` included."""
        inner = (x.atom if isinstance(x, ValueOf) else x for x in self.body)
        return [x for x in inner if isinstance(x, Atom)]


@dataclass(frozen=True)
class Column(Node):
    name: str
    type: str


@dataclass(frozen=True)
class FactsDecl(Node):
    scope: str
    name: str
    columns: tuple[Column, ...]
    optional: bool


@dataclass(frozen=True)
class ReaderDecl(Node):
    scope: str
    name: str
    reader: str
    optional: bool


@dataclass(frozen=True)
class ParamDecl(Node):
    name: str
    value: Expr


@dataclass(frozen=True)
class DefaultWeight(Node):
    feature: str
    value: Expr


@dataclass(frozen=True)
class Use(Node):
    module: str
    without: tuple[str, ...] = ()  # the labels of rules to leave out


@dataclass(frozen=True)
class Intersect(Node):
    model: str
    feature: Expr


@dataclass(frozen=True)
class Window(Node):
    """The relation's rules score each run of neighbouring words, or notes, of the output."""

    relation: str
    over: str


@dataclass(frozen=True)
class Beam(Node):
    pattern: Atom
    kind: str  # pop, top, keep or within
    limit: Expr


@dataclass(frozen=True)
class Estimate(Node):
    pattern: Atom
    body: tuple[Literal, ...]


@dataclass(frozen=True)
class Agenda(Node):
    order: str


@dataclass(frozen=True)
class DefaultFact(Node):
    relation: str
    weight: Expr


@dataclass(frozen=True)
class Function(Node):
    name: str
    columns: tuple[Column, ...]
    result: str
    file: str
    code: str = ""  # the file's text, once modules are loaded


@dataclass(frozen=True)
class Penalize(Node):
    amount: Expr
    feature: Expr


Statement = (
    Rule
    | FactsDecl
    | ReaderDecl
    | ParamDecl
    | DefaultWeight
    | Use
    | Intersect
    | Window
    | Beam
    | Penalize
    | Estimate
    | Agenda
    | DefaultFact
    | Function
)


# ---- Walking


def operands(node: Literal | Piece) -> tuple[Literal | Piece, ...]:
    match node:
        case Atom() | Compound() | Op():
            return node.args
        case Compare():
            return (node.left, node.right)
        case Range():
            return (node.target, node.low, node.high)
        case Weight():
            return (node.value,)
        case Feature():
            return (node.name, node.value)
        case ValueOf():
            return (node.target, *node.atom.args)
        case ForAll():
            return (node.generator, *node.body)
        case Bracket():
            return node.pieces
        case Apply():
            return (node.template, *node.args)
    return ()


def walk(*nodes: Literal | Piece) -> Iterator[Literal | Piece]:
    for node in nodes:
        yield node
        yield from walk(*operands(node))


def rewrite[Tree: Literal | Piece](
    node: Tree, change: Callable[[Literal | Piece], Literal | Piece]
) -> Tree:
    """Applies `change` to each node, from the leaves up. It must keep each node's kind."""
    parts: dict[str, Any] = {}
    for name, part in vars(node).items():
        if isinstance(part, tuple):
            parts[name] = tuple(rewrite(inner, change) for inner in part)
        elif isinstance(part, Node):
            parts[name] = rewrite(cast(Tree, part), change)
    return cast(Tree, change(replace(node, **parts)))


def variables(*nodes: Literal | Piece) -> list[Var]:
    return [node for node in walk(*nodes) if isinstance(node, Var)]


def names(*nodes: Literal | Piece) -> set[str]:
    return {variable.name for variable in variables(*nodes)}


def yield_pieces(rule: Rule) -> list[Piece]:
    return [piece for part in rule.yields or () for piece in part]


def map_atoms(rule: Rule, change: Callable[[Atom], Atom]) -> Rule:
    """The rule with `change` applied to its body's atoms, other than those inside `value`."""
    return replace(rule, body=tuple(change(x) if isinstance(x, Atom) else x for x in rule.body))


def rewrite_yield(rule: Rule, change: Callable[[Literal | Piece], Literal | Piece]) -> Rule:
    if rule.yields is None:
        return rule
    return replace(
        rule, yields=tuple(tuple(rewrite(x, change) for x in part) for part in rule.yields)
    )


def is_small_step(op: Op) -> bool:
    return op.op in ("+", "-") and any(
        isinstance(x, Const) and x.value in range(-9, 10) for x in op.args
    )


def alternatives(
    rule: Rule, choices: Callable[[Literal], list[tuple[Literal, ...]]]
) -> Iterator[Rule]:
    """A copy of the rule for each way to choose what replaces each literal."""
    for body in product(*map(choices, rule.body)):
        yield replace(rule, body=tuple(literal for chosen in body for literal in chosen))
