"""Sorts statements into a program, and checks each declaration by itself."""

import re
from collections import Counter
from dataclasses import replace

from dedux.check.on_demand import lower_on_demand
from dedux.check.program import Program, Relation
from dedux.errors import Report, suggest
from dedux.options import BUILT_IN_OPTIONS, flag
from dedux.readers import READERS
from dedux.syntax import nodes as n
from dedux.syntax.builder import FUNCTIONS
from dedux.values import Type

FUNCTION_RESULTS = {"int": Type.INT, "bool": Type.INT, "float": Type.FLOAT}
COLUMN_TYPES = {t.value: t for t in (Type.INT, Type.FLOAT, Type.SYMBOL, Type.TERM)}


def collect(statements: list[n.Statement], float_params: frozenset[str], report: Report) -> Program:
    """`float_params` are declared with an integer, but this run gives them a fraction."""
    program = Program()
    options: dict[str, n.Statement] = {}
    for statement in statements:
        match statement:
            case n.Rule():
                program.rules.append(statement)
                program.written[statement.at] = statement
            case n.FactsDecl() if _claim_option(statement, options, report):
                _declare_facts(program, statement, report)
            case n.ReaderDecl():
                _declare_reader(program, statement, options, report)
            case n.ParamDecl() if _claim_option(statement, options, report):
                _declare_param(program, statement, statement.name in float_params, report)
            case n.DefaultWeight(feature, n.Const(int(weight) | float(weight))):
                program.default_weights[feature] = float(weight)
            case n.DefaultWeight():
                report.error(statement.value.at, "a default weight is a number", "write `= 1.`")
            case n.DefaultFact(relation):
                _only_one(program.unseen.get(relation), statement, "default for it", report)
                program.unseen[relation] = statement
            case n.Function(name):
                _only_one(program.functions.get(name), statement, f"function `{name}`", report)
                _declare_function(program, statement, report)
            case n.Beam(n.Atom(relation), kind):
                _only_one(program.beams.get((relation, kind)), statement, "beam for it", report)
                program.beams[relation, kind] = statement
            case n.Estimate(n.Atom(relation)):
                _only_one(program.estimates.get(relation), statement, "estimate for it", report)
                program.estimates[relation] = statement
            case n.Agenda("best_first"):
                program.best_first = True
            case n.Agenda(order):
                report.error(
                    statement.at, f"unknown agenda `{order}`", "write `agenda best_first.`"
                )
            case n.Intersect(model):
                _only_one(program.intersects.get(model), statement, "scorer for it", report)
                program.intersects[model] = statement
            case n.Window(relation, "words" | "notes"):
                _only_one(program.windows.get(relation), statement, "scorer for it", report)
                program.windows[relation] = statement
            case n.Window():
                message = "a window runs over words or notes"
                report.error(statement.at, message, "write `over words` or `over notes`")
            case n.Penalize():
                _only_one(program.penalize, statement, "`penalize`", report)
                program.penalize = statement
    lower_on_demand(program, report)
    copies = copy_rules(program).values()
    program.rules = [rule for rule in program.rules if not any(rule is copy for copy in copies)]
    return program


def copy_rules(program: Program) -> dict[str, n.Rule]:
    """Rules such as `binary(X, Y, Z) <- grammar.binary(X, Y, Z).`, by the relation they copy.

    The reader fills the declared relation itself, so its file can stand in for a facts file.
    """
    uses = Counter(atom.relation for rule in program.written.values() for atom in rule.atoms)
    uses.update(rule.head.relation for rule in program.written.values())
    copies = {}
    for rule in program.written.values():
        match rule.body:
            case (n.Atom(name, args, n.Role.FACTOR),) if uses[name] == 1 and rule.yields is None:
                source, target = map(program.relations.get, (name, rule.head.relation))
                if (
                    source
                    and target
                    and source.provided
                    and source.provided.is_factor
                    and not (source.provided.has_template or target.provided)
                    and source.scopes == target.scopes == {"model"}
                    and source.types == target.types
                    and args == rule.head.args
                    and all(isinstance(arg, n.Var) and not arg.is_wildcard for arg in args)
                    and len(set(args)) == len(args) == source.arity
                ):
                    copies[name] = rule
    return copies


def _only_one(earlier: n.Node | None, statement: n.Node, what: str, report: Report) -> None:
    if earlier:
        report.error(statement.at, f"there is already a {what}, at {earlier.at}", "keep just one")


def _claim_option(
    declaration: n.FactsDecl | n.ReaderDecl | n.ParamDecl,
    options: dict[str, n.Statement],
    report: Report,
) -> bool:
    name = declaration.name
    if name in BUILT_IN_OPTIONS:
        report.error(
            declaration.at,
            f"`{name}` collides with the built-in option {flag(name)}",
            "choose another name; each declaration becomes an option of `dedux run`",
        )
    if "." in name:
        report.error(declaration.at, f"`{name}` cannot be an option", "use a name with no dot")
    if name in options:
        message = f"`{name}` is already declared, at {options[name].at}"
        report.error(declaration.at, message, "remove or rename one of them")
        return False
    options[name] = declaration
    return True


def _declare_facts(program: Program, declaration: n.FactsDecl, report: Report) -> None:
    for column in declaration.columns:
        if column.type not in COLUMN_TYPES:
            remedy = suggest(column.type, COLUMN_TYPES, "use int, float, symbol or term")
            report.error(column.at, f"unknown type `{column.type}`", remedy)
    program.declarations.append(declaration)
    program.relations[declaration.name] = Relation(
        declaration.name,
        len(declaration.columns),
        declaration.at,
        tuple(column.name for column in declaration.columns),
        tuple(COLUMN_TYPES.get(column.type, Type.TERM) for column in declaration.columns),
        {declaration.scope},
    )


def _declare_reader(
    program: Program, declaration: n.ReaderDecl, options: dict[str, n.Statement], report: Report
) -> None:
    reader = READERS.get(declaration.reader)
    if reader is None or declaration.scope not in reader.scopes:
        fitting = [name for name, other in READERS.items() if declaration.scope in other.scopes]
        report.error(
            declaration.at,
            f"`{declaration.reader}` is not a reader for `{declaration.scope}`",
            suggest(declaration.reader, fitting, f"use one of: {', '.join(fitting)}"),
        )
        return
    others = [d for d in program.declarations if isinstance(d, n.ReaderDecl)]
    same_but_for_scope = [
        d for d in others if (d.name, d.reader) == (declaration.name, declaration.reader)
    ]
    if reader.reads_lines:
        earlier = next((d for d in others if READERS[d.reader].reads_lines), None)
        _only_one(earlier, declaration, "reader of the input lines", report)
    elif [d.scope for d in same_but_for_scope] in ([], [declaration.scope]) and not _claim_option(
        declaration, options, report
    ):
        return
    program.declarations.append(declaration)
    for suffix, provided in reader.relations.items():
        name, columns = f"{declaration.name}.{suffix}", provided.columns
        fresh = Relation(
            name, len(columns), declaration.at, (*columns,), (*columns.values(),), provided=provided
        )
        program.relations.setdefault(name, fresh).scopes.add(declaration.scope)


def _declare_param(program: Program, param: n.ParamDecl, as_float: bool, report: Report) -> None:
    value = param.value
    if not isinstance(value, n.Const):
        remedy = 'write a number, or a symbol in quotes such as "S"'
        report.error(value.at, "a param's default must be a constant", remedy)
    elif as_float:
        param = replace(param, value=replace(value, value=float(value.value)))
    program.params[param.name] = param


def _declare_function(program: Program, function: n.Function, report: Report) -> None:
    for column in function.columns:
        if column.type not in ("int", "float", "symbol"):
            report.error(column.at, f"C cannot take a `{column.type}`", "use int, float or symbol")
            return
    if function.result not in FUNCTION_RESULTS:
        report.error(
            function.at, f"C cannot return a `{function.result}`", "use int, float or bool"
        )
    elif function.name in (*FUNCTIONS, "neg", "words") or not re.fullmatch(
        r"[a-z]\w*", function.name, re.ASCII
    ):
        report.error(function.at, f"a function cannot be named `{function.name}`", "rename it")
    else:
        program.functions[function.name] = function
