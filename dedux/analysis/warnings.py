"""What is legal in a spec, but seldom meant."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from math import inf

from dedux.analysis.outline import Outline, SpecLike, as_spec
from dedux.check.declarations import copy_rules
from dedux.check.program import GOAL, Program, is_on_demand
from dedux.errors import Diagnostic, Position, suggest
from dedux.graphs import reachable
from dedux.plan.invariants import Invariants, RuleArithmetic, apply
from dedux.plan.linear import Linear, Prover
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse


@dataclass(frozen=True)
class SpecWarning(Diagnostic):
    severity = "warning"


def warnings(spec: SpecLike) -> list[SpecWarning]:
    """In the order of the source. Shipped modules are left out."""
    outline = Outline.of(as_spec(spec).interface)
    program = outline.program
    found = [
        *(warning for rule in program.written.values() for warning in _lone_variables(rule)),
        *_never_derived(program),
        *_never_used(outline),
        *_cannot_fire(outline),
    ]
    return sorted(
        (warning for warning in dict.fromkeys(found) if outline.is_users(warning.position)),
        key=lambda w: (w.position.file, w.position.line, w.position.column),
    )


def _inside(node: object) -> Iterator[object]:
    """Every part of a statement of any kind."""
    yield node
    parts = [getattr(node, f.name) for f in fields(node) if f.compare] if is_dataclass(node) else ()
    for part in node if isinstance(node, tuple) else parts:
        yield from _inside(part)


def _lone_variables(rule: n.Rule) -> Iterator[SpecWarning]:
    if is_on_demand(rule.head.relation):  # its first atom is a pattern
        return
    variables = [x for x in _inside(rule) if isinstance(x, n.Var) and x.name[0] != "_"]
    uses = Counter(variable.name for variable in variables)
    for variable in variables:
        if uses[name := variable.name] == 1:
            remedy = suggest(name, uses.keys() - {name}, f"write `_` or `_{name}` if that is meant")
            yield SpecWarning(variable.at, f"the variable `{name}` is used only once", remedy)


def _never_derived(program: Program) -> Iterator[SpecWarning]:
    empty = {name for name, relation in program.relations.items() if relation.types is None}
    for name in sorted(empty & {rule.head.relation for rule in program.written.values()}):
        remedy = "give it a fact, or a rule whose body can hold without it"
        yield SpecWarning(program.relations[name].at, f"`{name}` is never derived", remedy)
    for rule in program.written.values():
        for atom in rule.atoms:
            is_needed = atom.role is not n.Role.NEGATED and rule.head.relation not in empty
            if is_needed and atom.relation in empty:
                message = f"this rule cannot fire: `{atom.relation}` is never derived"
                yield SpecWarning(atom.at, message, "derive it, or remove the rule")


def _never_used(outline: Outline) -> Iterator[SpecWarning]:
    """A module may offer more than one spec takes, so only the spec's own file is looked at."""
    program = outline.program
    graph: dict[str, list[str]] = {GOAL: []}
    for statement in outline.statements:
        if isinstance(statement, n.Rule):
            atoms = (x.relation for x in _inside(statement.body) if isinstance(x, n.Atom))
            graph.setdefault(statement.head.relation, []).extend(atoms)
        elif not isinstance(statement, n.FactsDecl | n.ReaderDecl | n.ParamDecl | n.DefaultFact):
            # Any other statement uses whatever it names.
            graph[GOAL] += [
                part
                for part in _inside(getattr(statement, "body", statement))
                if isinstance(part, str) and not isinstance(statement, n.Beam | n.DefaultWeight)
            ]
    used = set(reachable(graph, [GOAL]))
    used |= {name.partition(".")[0] for name in used}
    params = {x.name for s in outline.statements for x in _inside(s) if isinstance(x, n.Param)}
    places = {d.name: d.at for d in program.declarations} | {
        name: relation.at for name, relation in program.relations.items() if name in graph
    }
    for name, at in places.items():
        if name not in used and at.file == outline.name and not outline.interface.missing_goal:
            remedy = "use it in a rule that leads to `goal`, or remove it, unless it is for --query"
            yield SpecWarning(at, f"`{name}` is never used by the goal", remedy)
    for name, param in program.params.items():
        if name not in params and param.at.file == outline.name:
            yield SpecWarning(param.at, f"the param `{name}` is never used", "use it or remove it")


def _cannot_fire(outline: Outline) -> Iterator[SpecWarning]:
    program = outline.program
    impossible = _impossible_arithmetic(outline)
    copies = copy_rules(program).values()
    for at, rule in program.written.items():
        for atom in rule.atoms:
            if atom.role is n.Role.NEGATED or rule in copies:
                continue
            if not _may_exist(program, atom):
                message = f"this rule cannot fire: no rule or fact gives `{unparse(atom)}`"
                yield SpecWarning(atom.at, message, "check the spelling of its constants")
            elif n.Atom(atom.relation, atom.args, n.Role.NEGATED, at=at) in rule.body:
                message = "this rule cannot fire: it needs this item to be present and absent"
                yield SpecWarning(atom.at, message, "check the arguments of its `not`")
        if at in impossible or any(map(_is_false, rule.body)):
            message = "this rule cannot fire: its arguments and tests contradict each other"
            yield SpecWarning(at, message, "check the order of its positions, and its tests")


def _may_exist(program: Program, atom: n.Atom) -> bool:
    relation = program.relations.get(atom.relation)
    if not relation or relation.scopes or relation.types is None or relation.name in program.unseen:
        return True
    heads = (rule.head for rule in program.written.values() if rule.head.relation == relation.name)
    return any(all(map(_may_equal, head.args, atom.args, strict=False)) for head in heads)


def _may_equal(one: n.Expr, other: n.Expr) -> bool:
    match one, other:
        case n.Const(), n.Const():
            return one == other
        case n.Compound(name, args), n.Compound(other_name, other_args):
            same = (name, len(args)) == (other_name, len(other_args))
            return same and all(map(_may_equal, args, other_args, strict=False))
        case (n.Const(str()), n.Compound()) | (n.Compound(), n.Const(str())):
            return False
    return True


def _is_false(literal: n.Literal) -> bool:
    match literal:
        case n.Compare("!=" | "<" | ">", left, right):
            return left == right
        case n.Compare("=" | "==", left, right):
            return not _may_equal(left, right)
    return False


def _impossible_arithmetic(outline: Outline) -> set[Position]:
    """The places of the rules whose integers can be proved to have no values."""
    rules, invariants = outline.arithmetic
    # A rule may have several copies, and helpers of its own.
    copies = [rule for rule in rules if "@" not in rule.rule.head.relation]
    possible = {rule.rule.at for rule in copies if not _contradicts(rule, invariants)}
    return {rule.rule.at for rule in copies} - possible


def _contradicts(rule: RuleArithmetic, invariants: Invariants) -> bool:
    known = rule.tests + [
        apply(coefficients, args).plus(-int(bound))
        for atom, args in zip(rule.rule.atoms, rule.atoms, strict=True)
        for coefficients, bound in invariants[atom.relation].items()
        if atom.role is not n.Role.NEGATED and abs(bound) != inf
    ]
    prover = Prover(known)
    return any(prover.lower_bound(Linear().minus(form)) > 0 for form in known)
