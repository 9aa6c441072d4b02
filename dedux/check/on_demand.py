"""Estimates and windows become rules that are never put on the agenda: the search calls them.

The first atom of such a rule stands for what it is called with, and its head only names it.
"""

from dataclasses import replace

from dedux.check.program import GOAL, Program, Relation, estimate_name, window_name
from dedux.errors import Position, Report
from dedux.sets import HOLE, OVER_HOLES
from dedux.syntax import nodes as n
from dedux.values import Type

MAX_WINDOW = 16  # DX_MAX_WINDOW


def lower_on_demand(program: Program, report: Report) -> None:
    for name, estimate in program.estimates.items():
        head = estimate_name(name)
        program.demands.setdefault(name, []).append(head)
        body = [
            _over_holes(program, estimate, x, report) if isinstance(x, n.ForAll) else x
            for x in estimate.body
        ]
        _add(
            program,
            n.Rule(None, n.Atom(head, (), at=estimate.at), (), at=estimate.at),
            estimate.pattern,
            body,
        )
    for window in program.windows.values():
        _lower_window(program, window, report)


def _add(program: Program, rule: n.Rule, given: n.Atom, body: list[n.Literal]) -> None:
    def name_wildcard(node: n.Literal | n.Piece) -> n.Literal | n.Piece:
        if isinstance(node, n.Var) and node.is_wildcard:
            return replace(node, name=f"{node.name[1:]}_")
        return node

    given = replace(n.rewrite(given, name_wildcard), role=n.Role.SIDE)
    rule = replace(rule, body=(given, *body))
    program.rules.append(rule)
    program.written.setdefault(rule.at, rule)


def _given(
    program: Program, name: str, args: tuple[n.Expr, ...], kind: Type, at: Position
) -> n.Atom:
    relation = Relation(name, len(args), at, types=(kind,) * len(args), is_argument=True)
    program.relations.setdefault(name, relation)
    return n.Atom(name, args, at=at)


def _over_holes(
    program: Program, estimate: n.Estimate, forall: n.ForAll, report: Report
) -> n.Literal:
    generator, at = forall.generator, forall.at
    if generator.relation != HOLE or len(generator.args) != 4:
        remedy = f"write `forall({HOLE}(Set, N, I, J), ...)`, or derive the product by a rule"
        report.error(generator.at, "an estimate can only range over a set's holes", remedy)
        return n.Weight(n.Const(1, at=at), at=at)
    outer = estimate_name(estimate.pattern.relation)
    others = (x for x in estimate.body if x is not forall)
    shared = n.names(estimate.pattern, *others) & n.names(*generator.args[2:], *forall.body)
    if shared:
        message = f"the factors of this `forall` cannot use `{min(shared)}` from outside it"
        report.error(at, message, "they see only the hole's two ends")
    head = f"{outer}{len(program.demands.setdefault(outer, [])) + 1}"
    program.demands[outer].append(head)
    _add(
        program,
        n.Rule(None, n.Atom(head, (), at=at), (), at=at),
        _given(program, f"{HOLE}@ends", generator.args[2:], Type.INT, generator.at),
        list(forall.body),
    )
    product = n.Op(f"{OVER_HOLES}@{head}", generator.args[:2], at=at)
    return n.Weight(product, is_log=True, at=at)


def _lower_window(program: Program, window: n.Window, report: Report) -> None:
    own = [rule for rule in program.rules if rule.head.relation == window.relation]
    if not own or not 1 <= len(own[0].head.args) <= MAX_WINDOW:
        message = f"`{window.relation}` needs rules with from 1 to {MAX_WINDOW} arguments"
        remedy = f'write one such as `{window.relation}(A, B) <- A == B, feature("Twice", 1).`'
        report.error(window.at, message, remedy)
        return
    head = window_name(window.relation)
    for name in (GOAL, *program.stacked):
        program.demands.setdefault(name, []).append(head)
    program.rules = [rule for rule in program.rules if rule.head.relation != window.relation]
    for rule in own:
        for literal in (*rule.factors, *(x for x in rule.body if isinstance(x, n.ForAll))):
            remedy = "write `?atom`, and turn its columns into features or weights"
            report.error(literal.at, "a window's rule takes conditions, not factors", remedy)
        if rule.yields is not None:
            report.error(rule.at, "a window's rule scores the output", "remove `yields`")
        tokens = _given(
            program, f"{window.relation}@tokens", rule.head.args, Type.TERM, rule.head.at
        )
        _add(program, replace(rule, head=n.Atom(head, (), at=rule.head.at)), tokens, [*rule.body])
