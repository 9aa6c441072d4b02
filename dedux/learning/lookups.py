"""Finds the model's atoms whose facts the input alone chooses.

In `source(F, I, _), target(E, J, _), translation(F, E)`, the positions I and J say which fact is
meant. The three atoms can then be one, `cell(I, J)`, an array whose cells are tied to facts. Which
fact each cell has is found once for a corpus, and the rules that are left suit loop nests.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dedux.readers import READERS
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse

MAX_AXES = 3  # every cell of every input is numbered
INTEGER_OPERATORS = frozenset(("+", "-", "*", "//", "%", "neg", "min", "max", "abs"))

# An argument as plain data: a number, or a tuple that starts with an operator or with one of
# "axis" (its number), "word" (the axis that finds it), "length" (the side), "param" and "symbol".
Formula = int | tuple["str | Formula", ...]


@dataclass(frozen=True)
class Axis:
    size: Formula
    side: int | None = None  # of the input, if the axis runs along its words


@dataclass(frozen=True)
class Lookup:
    relation: str
    axes: tuple[Axis, ...]
    args: tuple[Formula, ...]


class Reader:
    """The relations of a spec's `text` or `bitext` reader."""

    def __init__(self, declaration: n.ReaderDecl) -> None:
        *sides, self.lengths = (
            f"{declaration.name}.{name}" for name in READERS[declaration.reader].relations
        )
        self.sides = {name: number for number, name in enumerate(sides)}


class RuleLookups:
    """One rule, in which the reader's relations appear under their own names."""

    def __init__(self, rule: n.Rule, reader: Reader) -> None:
        self.rule, self.reader = rule, reader
        self.lengths: dict[str, Formula] = {}
        self.words: dict[str, tuple[str, Axis]] = {}  # each with its position
        self.positions: dict[str, Axis] = {}
        self.definitions: dict[str, n.Expr] = {}
        self.implied: dict[n.Literal, tuple[str, Axis]] = {}  # by an array with that axis
        for literal in sorted(rule.body, key=lambda x: not isinstance(x, n.Atom)):
            self._note(literal)

    def _note(self, literal: n.Literal) -> None:
        match literal:
            case n.Atom(_, _, n.Role.NEGATED):
                pass
            case n.Atom(self.reader.lengths, args):
                for side, arg in enumerate(args):
                    if isinstance(arg, n.Var):
                        self.lengths[arg.name] = ("length", side)
            case n.Atom(name, (word, n.Var(position))) if name in self.reader.sides:
                axis = Axis(("length", self.reader.sides[name]), self.reader.sides[name])
                self.positions.setdefault(position, axis)
                if isinstance(word, n.Var):
                    self.words.setdefault(word.name, (position, axis))
                    self.implied[literal] = (position, axis)
            case n.Range(n.Var(position), n.Const(0), high):
                used: list[tuple[str, Axis]] = []
                if (last := self._formula(high, used)) is not None and not used:
                    self.implied[literal] = (position, axis := Axis(("+", last, 1)))
                    self.positions.setdefault(position, axis)
            case n.Compare("=", n.Var(name), value):
                self.definitions.setdefault(name, value)

    def _formula(
        self, expr: n.Expr, axes: list[tuple[str, Axis]], within: frozenset[str] = frozenset()
    ) -> Formula | None:
        """Adds to `axes` those that it needs."""

        def number(axis: tuple[str, Axis]) -> int:
            axes.extend([axis] * (axis not in axes))
            return axes.index(axis)

        match expr:
            case n.Var(name) if name in self.lengths:
                return self.lengths[name]
            case n.Var(name) if name in self.words:
                return ("word", number(self.words[name]))
            case n.Var(name) if name in self.positions:
                return ("axis", number((name, self.positions[name])))
            case n.Var(name) if name in self.definitions.keys() - within:
                return self._formula(self.definitions[name], axes, within | {name})
            case n.Param(name):
                return ("param", name)
            case n.Const(int(value)):
                return value
            case n.Const(str(text)):
                return ("symbol", text)
            case n.Op(op, args) if op in INTEGER_OPERATORS:
                parts = [x for arg in args if (x := self._formula(arg, axes, within)) is not None]
                return (op, *parts) if len(parts) == len(args) else None
        return None

    def find(self, atom: n.Atom) -> tuple[Lookup, list[str]] | None:
        """With the variable of each axis."""
        axes: list[tuple[str, Axis]] = []
        args = [x for arg in atom.args if (x := self._formula(arg, axes)) is not None]
        if atom.role is not n.Role.FACTOR or len(args) < len(atom.args) or len(axes) > MAX_AXES:
            return None
        own = tuple(axis for _, axis in axes) or (Axis(1),)
        return Lookup(atom.relation, own, tuple(args)), [name for name, _ in axes]

    def rewritten(self, tied: Sequence[str], lookups: list[Lookup]) -> n.Rule:
        """The rule with an array for each atom of these relations, whose lookups are added."""
        body, covered = [], set[tuple[str, Axis]]()
        for literal in self.rule.body:
            if (
                isinstance(literal, n.Atom)
                and literal.relation in tied
                and (found := self.find(literal))
            ):
                lookup, names = found
                lookups.extend([lookup] * (lookup not in lookups))
                covered.update(zip(names, lookup.axes, strict=False))
                args = tuple(n.Var(name, at=literal.at) for name in names)
                literal = n.Atom(
                    array_name(lookups.index(lookup)),
                    args or (n.Const(0, at=literal.at),),
                    at=literal.at,
                )
            body.append(literal)
        while spare := list(self._spare(body, covered)):
            del body[spare[0]]
        return replace(self.rule, body=tuple(body), yields=None)

    def _spare(self, body: list[n.Literal], covered: set[tuple[str, Axis]]) -> Iterator[int]:
        """The literals that now neither bind what another needs nor rule anything out."""
        uses = [variable.name for variable in n.variables(self.rule.head, *body)]
        for place, literal in enumerate(body):
            match literal:
                case n.Atom(self.reader.lengths, args, n.Role.FACTOR | n.Role.SIDE) if covered:
                    own = args
                case n.Atom(_, args) if self.implied.get(literal) in covered:
                    own = args[:1]
                case n.Range() if self.implied.get(literal) in covered:
                    own = ()
                case n.Compare("=", left, right) if self._formula(right, []) is not None:
                    own = (left,)
                case _:
                    continue
            if all(isinstance(x, n.Var) and uses.count(x.name) == 1 for x in own):
                yield place


def array_name(number: int) -> str:
    return f"tied_cells_{number}"


def as_text(rule: n.Rule) -> str:
    """A wildcard may have come to stand in two places, and then needs a name."""
    uses = [variable.name for variable in n.variables(rule.head, *rule.body)]

    def name(node: n.Literal | n.Piece) -> n.Literal | n.Piece:
        if isinstance(node, n.Var) and node.is_wildcard and uses.count(node.name) > 1:
            return replace(node, name=f"Tied_{uses.index(node.name)}")
        return node

    return unparse(replace(rule, body=tuple(n.rewrite(x, name) for x in rule.body)))
