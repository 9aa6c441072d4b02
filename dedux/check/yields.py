"""Resolves the names in yields, finds what each relation yields, and writes out the defaults."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from dedux.check.names import report_unknown_param
from dedux.check.program import GOAL, Program
from dedux.errors import Report
from dedux.interface import Shape
from dedux.syntax import nodes as n


def resolve_references(program: Program, rule: n.Rule, report: Report) -> n.Rule:
    """A relation's name becomes the number of its atom in the body."""
    factors = [atom.relation for atom in rule.factors]

    def resolve(piece: n.Literal | n.Piece) -> n.Literal | n.Piece:
        match piece:
            case n.Param(name) if factors.count(name) == 1:
                return n.Antecedent(factors.index(name), at=piece.at)
            case n.Param(name) if name in factors:
                remedy = f"write ${factors.index(name) + 1}, and so on: $1 is the body's first atom"
                report.error(piece.at, f"the body has more than one `{name}`", remedy)
            case n.Param(name) if name not in program.params:
                report_unknown_param(program, piece, report)
            case n.Antecedent(index) if not 0 <= index < len(factors):
                message = f"the body has {len(factors)} atoms, not counting `?` and `not`"
                report.error(piece.at, message, "number them from $1")
        return piece

    return n.rewrite_yield(rule, resolve)


def infer_shapes(program: Program, rules: list[n.Rule]) -> list[n.Rule]:
    """Sets each relation's shape. A rule with no `yields` joins what its atoms yield."""
    relations = program.relations
    for relation in relations.values():
        if relation.provided and relation.provided.has_template:
            relation.shape = Shape.TEMPLATE

    def with_default(rule: n.Rule) -> n.Rule:
        heard = tuple(
            n.Antecedent(index, at=atom.at)
            for index, atom in enumerate(rule.factors)
            if relations[atom.relation].shape in (Shape.STRING, Shape.TUPLE)
        )
        return replace(rule, yields=(heard,)) if rule.yields is None and heard else rule

    def yields_tuple(rule: n.Rule) -> bool:
        parts = with_default(rule).yields or ()
        several = len(parts) > 1 or any(is_splice(program, rule, part) for part in parts)
        return several and rule.head.relation != GOAL

    def spread(shape: Shape, applies: Callable[[n.Rule], bool]) -> None:
        while heads := [
            r.head for r in rules if relations[r.head.relation].shape is not shape and applies(r)
        ]:
            for head in heads:
                relations[head.relation].shape = shape

    spread(Shape.STRING, lambda rule: with_default(rule).yields is not None)
    spread(Shape.TUPLE, yields_tuple)
    return [with_default(rule) for rule in rules]


def shape_of(program: Program, rule: n.Rule, piece: n.Piece) -> Shape | None:
    if not isinstance(piece, n.Antecedent):
        return None
    return program.relations[rule.factors[piece.index].relation].shape


def is_splice(program: Program, rule: n.Rule, part: tuple[n.Piece, ...]) -> bool:
    """Whether the part is a tuple by itself, whose strings then stay apart."""
    return len(part) == 1 and shape_of(program, rule, part[0]) is Shape.TUPLE


def check_yield(program: Program, rule: n.Rule, report: Report) -> None:
    nodes = list(n.walk(*n.yield_pieces(rule)))
    applied = [node.template for node in nodes if isinstance(node, n.Apply)]
    for node in nodes:
        match node:
            case n.Antecedent(index):
                shape, name = shape_of(program, rule, node), rule.factors[index].relation
                if shape is Shape.SILENT:
                    report.error(node.at, f"`{name}` yields nothing", "yield one of its variables")
                elif shape is Shape.TEMPLATE and node not in applied:
                    report.error(node.at, f"`{name}` holds templates", f"fill them: `{name}(...)`")
            case n.Apply():
                _check_application(program, rule, node, report)
            case n.Bracket() if program.searches:
                message = "a language model cannot score brackets"
                report.error(node.at, message, "remove them; --show-tree prints the derivation")
    if program.searches or program.penalize:
        uses = Counter(node.index for node in nodes if isinstance(node, n.Antecedent))
        for index, atom in enumerate(rule.factors):
            if program.relations[atom.relation].shape is not Shape.SILENT and uses[index] != 1:
                report.error(
                    atom.at,
                    f"the rule's yield uses `{atom.relation}` {uses[index]} times",
                    "words that are scored must reach the output once; `?` makes it a condition",
                )


def _check_application(program: Program, rule: n.Rule, apply: n.Apply, report: Report) -> None:
    shapes = [shape_of(program, rule, arg) for arg in apply.args]
    from_facts = shape_of(program, rule, apply.template) is Shape.TEMPLATE
    if not from_facts and not isinstance(apply.template, n.Var):
        remedy = 'fill a grammar\'s rule, or a variable that holds a list such as ["the", 1]'
        report.error(apply.template.at, "this is not a template", remedy)
    elif None in shapes or Shape.TEMPLATE in shapes:
        report.error(
            apply.at, "a template is filled with what atoms yield", "name atoms of the body"
        )
    elif len(shapes) > 1 and (from_facts or Shape.TUPLE in shapes):
        remedy = "gather the strings in one item first, with `yields a, b`"
        report.error(apply.at, "this template takes its strings from a single atom", remedy)
