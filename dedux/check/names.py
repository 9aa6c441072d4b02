"""Checks that every name is known, and is used with one number of arguments."""

import math

from dedux.check.program import GOAL, Program, Relation
from dedux.errors import Report, suggest
from dedux.semirings import SEMIRINGS
from dedux.sets import signature
from dedux.syntax import nodes as n
from dedux.values import INT_RANGE

MAX_ARITY = 250


def check_names(program: Program, report: Report) -> list[n.Rule]:
    """Adds the derived relations. Returns the rules that later passes can make sense of."""
    for rule in program.rules:
        head = rule.head
        program.relations.setdefault(
            head.relation, Relation(head.relation, len(head.args), head.at)
        )
    for name, group in program.numbered.items():
        program.relations[name].numbering = group
    goal = program.relations.get(GOAL)
    if goal and goal.arity:
        report.error(goal.at, "`goal` takes no arguments", "write `goal <- ...`")

    sound = []
    for rule in program.rules:
        errors = len(report.diagnostics)
        if program.relations[rule.head.relation].provided:
            message = f"`{rule.head.relation}` is filled by a reader, so no rule may derive it"
            report.error(rule.head.at, message, "derive a relation of your own")
        for atom in (rule.head, *rule.atoms):
            _check_atom(program, atom, report)
        for node in n.walk(rule.head, *rule.body):
            _check_node(program, node, report)
        for literal in rule.body:
            _check_factor(program, literal, report)
        if len(report.diagnostics) == errors:
            sound.append(rule)

    settings = [
        param.value for param in program.params.values() if isinstance(param.value, n.Const)
    ]
    for node in settings:
        _check_node(program, node, report)
    return sound


def _check_atom(program: Program, atom: n.Atom, report: Report) -> None:
    relation = program.relations.get(atom.relation)
    if relation is None:
        if atom.relation in ("word", "length"):
            remedy = "add `use sentence.`, which gives word(W, I, J) and length(N)"
        elif atom.relation in ("weight", "logweight", "feature", "value"):
            remedy = "write `weight(x)`, `feature(name, x)` or `V = value(atom, viterbi)`"
        else:
            otherwise = "declare it with `model` or `input`, or write a rule that derives it"
            remedy = suggest(atom.relation, program.relations, otherwise)
        report.error(atom.at, f"unknown relation `{atom.relation}`", remedy)
    elif len(atom.args) != relation.arity:
        shape = f"{relation.name}({', '.join(relation.columns)})"
        report.error(
            atom.at,
            f"`{relation.name}` has {len(atom.args)} argument{'s' * (len(atom.args) != 1)} here, "
            f"but {relation.arity} at {relation.at}",
            f"write it as `{shape}`"
            if relation.columns
            else "give it the same arity everywhere, or use another name for another relation",
        )
    elif relation.arity > MAX_ARITY:
        report.error(atom.at, f"more than {MAX_ARITY} arguments", "gather some into a list")


def _check_factor(program: Program, literal: n.Literal, report: Report) -> None:
    """A relation that looks just like a built-in factor would be passed over in silence."""
    match literal:
        case n.Weight(value, is_log) if literal.at != value.at:  # not the `= x` of a fact
            name = "logweight" if is_log else "weight"
        case n.Feature():
            name = "feature"
        case _:
            return
    relation = program.relations.get(name)
    if relation and relation.arity == len(n.operands(literal)):
        message = f"this could be the built-in factor `{name}` or the relation at {relation.at}"
        report.error(literal.at, message, "rename the relation")


def _check_node(program: Program, node: n.Literal | n.Piece, report: Report) -> None:
    match node:
        case n.Param(name) if name not in program.params:
            report_unknown_param(program, node, report)
        case n.ValueOf(semiring=name) if name not in SEMIRINGS:
            remedy = suggest(name, SEMIRINGS, f"use one of: {', '.join(SEMIRINGS)}")
            report.error(node.at, f"unknown semiring `{name}`", remedy)
        case n.Op(op, args) if op in program.functions:
            if len(args) != len(columns := program.functions[op].columns):
                remedy = f"write it as `{op}({', '.join(column.name for column in columns)})`"
                report.error(node.at, f"`{op}` takes {len(columns)} arguments", remedy)
        case n.Op(op, args) if (known := signature(op)) and len(args) != len(known[0]):
            report.error(node.at, f"`{op}` takes a set and a range", f"write `{op}(Set, I, J)`")
        case n.Op("min" | "max", (_,)):
            report.error(node.at, f"`{node.op}` needs two arguments or more", "add one")
        case n.Op("symbol.concat" | "symbol.starts", args) if len(args) != 2:
            remedy = f"write it as `{node.op}(A, B)`"
            report.error(node.at, f"`{node.op}` takes two arguments", remedy)
        case n.Op("abs" | "log" | "exp", args) if len(args) != 1:
            report.error(node.at, f"`{node.op}` takes one argument", "remove the others")
        case n.Const(int(value)) if value not in INT_RANGE:
            report.error(
                node.at, "this integer overflows 64 bits", "write it as a float, like 1e20"
            )
        case n.Const(float(value)) if not math.isfinite(value):
            report.error(
                node.at, "this number overflows a double", "use `logweight` for huge weights"
            )


def report_unknown_param(program: Program, param: n.Param, report: Report) -> None:
    name = param.name
    otherwise = (
        f'write "{name}" for a symbol or {name[0].upper() + name[1:]} for a variable, '
        f"or declare `param {name} = ...`"
    )
    remedy = suggest(name, program.params, otherwise)
    if name in SEMIRINGS:
        remedy = f"`value` cannot be nested; write `V = value(atom, {name})` and then use V"
    report.error(param.at, f"unknown name `{name}`", remedy)
