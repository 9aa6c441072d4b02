"""The interface of a checked program: what a run must be given."""

import re
from itertools import takewhile

from dedux.check.declarations import copy_rules
from dedux.check.gradients import read_through_values
from dedux.check.passes import missing_goal
from dedux.check.program import GOAL, Program, Relation, plain_name
from dedux.errors import Position
from dedux.interface import Declaration, InlineFact, Interface, Parameter, Setting, Shape, Source
from dedux.readers import READERS
from dedux.source import SpecText
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import CONS, NIL, Term, Value


def source_numbers(program: Program) -> dict[str, int]:
    """A reader does not fill the relations that no rule uses."""
    used = {atom.relation for rule in program.rules for atom in rule.atoms}
    given = (r for r in program.relations.values() if r.has_facts)
    return {r.name: i for i, r in enumerate(r for r in given if r.name in used or not r.provided)}


def as_setting(expr: n.Piece) -> Setting:
    assert isinstance(expr, n.Const | n.Param)
    return Setting(expr.value) if isinstance(expr, n.Const) else Setting(expr.name, is_param=True)


def describe(program: Program, source: SpecText, start: Position) -> Interface:
    numbers = source_numbers(program)
    filled = numbers | {
        name: numbers[rule.head.relation] for name, rule in copy_rules(program).items()
    }
    penalize = program.penalize
    opening_comment = takewhile(lambda line: line.startswith("#"), source.text.strip().split("\n"))
    return Interface(
        spec_text=source,
        sources=tuple(_source(program.relations[name]) for name in numbers),
        declarations=tuple(_declaration(d, filled) for d in program.declarations),
        params=tuple(
            Parameter(name, program.default_of(name), _comment(declaration))
            for name, declaration in program.params.items()
        ),
        default_weights=program.default_weights,
        arities={
            name: r.arity for name, r in program.relations.items() if name == plain_name(name)
        },
        default_facts={
            name: as_setting(default.weight) for name, default in program.unseen.items()
        },
        missing_goal=None if GOAL in program.relations else missing_goal(start),
        has_output=GOAL in program.relations and program.relations[GOAL].shape is not Shape.SILENT,
        has_brackets=any(
            isinstance(x, n.Bracket) for r in program.rules for x in n.walk(*n.yield_pieces(r))
        ),
        has_estimates=bool(program.estimates.keys() - set(program.stacked)),
        read_through_values=read_through_values(program),
        language_models={name: as_setting(x.feature) for name, x in program.intersects.items()},
        always_searches=bool(program.windows or program.stacked),
        only_with=_only_with(program, numbers),
        word_penalty=(as_setting(penalize.amount), as_setting(penalize.feature))
        if penalize
        else None,
        help=" ".join(line.lstrip("# ").strip() for line in opening_comment),
    )


def _only_with(program: Program, numbers: dict[str, int]) -> dict[int, str]:
    optional = {d.name for d in program.declarations if d.optional and d.scope == "model"}
    optional -= {d.name for d in program.declarations if d.scope == "input"}

    def needs(rule: n.Rule) -> set[str]:
        atoms = (x for x in rule.atoms if x.role is not n.Role.NEGATED)
        read = (x.relation for x in atoms if program.relations[x.relation].provided)
        return {name.partition(".")[0] for name in read} & optional

    found = {}
    for name, number in numbers.items():
        users = [needs(r) for r in program.rules if any(x.relation == name for x in r.atoms)]
        if program.relations[name].provided and (
            common := optional.intersection(*users) - {name.partition(".")[0]}
        ):
            found[number] = min(common)
    return found


def _source(relation: Relation) -> Source:
    assert relation.types is not None
    inline = tuple(map(_inline_fact, relation.inline))
    return Source(relation.name, relation.columns, relation.types, inline)


def _inline_fact(rule: n.Rule) -> InlineFact:
    args = tuple(map(as_value, rule.head.args))
    match rule.body:
        case (n.Weight(n.Const(weight)),):
            return InlineFact(args, float(weight), str(rule.at))
    return InlineFact(args, None, str(rule.at))


def as_value(expr: n.Expr) -> Value:
    if isinstance(expr, n.Const):
        return expr.value
    assert isinstance(expr, n.Compound)
    args = tuple(map(as_value, expr.args))
    if expr.functor == NIL:
        return ()
    if expr.functor == CONS and isinstance(args[1], tuple):
        return (args[0], *args[1])
    return Term(expr.functor, args)


def _declaration(declaration: n.FactsDecl | n.ReaderDecl, numbers: dict[str, int]) -> Declaration:
    name = declaration.name
    if isinstance(declaration, n.FactsDecl):
        reader, relations = "facts", [name]
        what = "facts: " + unparse(declaration).partition(f"{declaration.scope} ")[2][:-1]
    else:
        reader = declaration.reader
        relations = [f"{name}.{suffix}" for suffix in READERS[reader].relations]
        what = READERS[reader].description
    sources = tuple(numbers.get(relation, -1) for relation in relations)
    text = "; ".join(filter(None, (what, _comment(declaration))))
    return Declaration(
        name, reader, declaration.scope == "input", declaration.optional, sources, text
    )


def _comment(declaration: n.Node) -> str:
    """The comment that ends a declaration's line is its help."""
    at = declaration.at
    comment = re.match(r"\s*#(.*)", at.text[at.column - 1 + at.width :])
    return comment[1].strip() if comment else ""
