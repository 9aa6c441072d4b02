"""Checks the declarations that score and prune the output."""

from dedux.check.names import report_unknown_param
from dedux.check.program import GOAL, Program
from dedux.errors import Report, suggest
from dedux.interface import Shape
from dedux.syntax import nodes as n

MAX_PATTERN_COLUMNS = 16  # DX_MAX_ESTIMATE_COLUMNS
BEAM_LIMITS: dict[str, tuple[tuple[type, ...], str]] = {
    "pop": ((int,), "an integer"),
    "keep": ((int,), "an integer"),
    "within": ((int, float), "a number"),
}


def check_search(program: Program, report: Report) -> None:
    def setting(expr: n.Expr, kinds: tuple[type, ...], what: str) -> None:
        if isinstance(expr, n.Param) and expr.name not in program.params:
            report_unknown_param(program, expr, report)
            return
        value = program.default_of(expr.name) if isinstance(expr, n.Param) else expr
        if not isinstance(value.value if isinstance(value, n.Const) else value, kinds):
            report.error(expr.at, f"this must be {what}", "write a constant or a param")

    if intersect := program.intersect:
        setting(intersect.feature, (str,), "a feature's name")
        models = [
            d.name
            for d in program.declarations
            if isinstance(d, n.ReaderDecl) and d.reader == "ngram"
        ]
        if intersect.model not in models:
            remedy = suggest(intersect.model, models, f"declare `model {intersect.model}: ngram.`")
            report.error(intersect.at, f"`{intersect.model}` is not a language model", remedy)
        if GOAL in program.relations and program.relations[GOAL].shape is Shape.SILENT:
            report.error(intersect.at, "`goal` yields nothing to score", "add `yields` to a rule")
    if penalize := program.penalize:
        setting(penalize.amount, (int, float), "a number")
        setting(penalize.feature, (str,), "a feature's name")
    for default in program.unseen.values():
        setting(default.weight, (int, float), "a number")
    for beam in program.beams.values():
        name = beam.pattern.relation
        if beam.kind not in BEAM_LIMITS:
            report.error(
                beam.at, f"unknown kind of beam `{beam.kind}`", "write keep, within or pop"
            )
            continue
        setting(beam.limit, *BEAM_LIMITS[beam.kind])
        if beam.kind != "pop":
            _check_pattern(program, beam.pattern, report)
            other = program.beams.get((name, "keep"), beam)
            if named_columns(other.pattern) != named_columns(beam.pattern):
                report.error(
                    beam.at, f"its groups differ from those at {other.at}", "use one pattern"
                )
        elif beam.pattern.args:
            report.error(
                beam.pattern.at, "a pop limit is for each item", f"write `beam {name} pop`"
            )
        elif _is_known(program, beam.pattern, report) and not (
            intersect and program.relations[name].shape in (Shape.STRING, Shape.TUPLE)
        ):
            message = f"`{name}` has no hypotheses to pop"
            report.error(beam.at, message, "a pop limit needs `intersect`, and items that yield")
    for estimate in program.estimates.values():
        if _check_pattern(program, estimate.pattern, report) & _check_pattern(
            program, estimate.by, report
        ):
            _check_estimate(program, estimate, report)


def named_columns(pattern: n.Atom) -> list[int]:
    return [
        i for i, arg in enumerate(pattern.args) if isinstance(arg, n.Var) and not arg.is_wildcard
    ]


def _is_known(program: Program, atom: n.Atom, report: Report) -> bool:
    if atom.relation not in program.relations:
        remedy = suggest(atom.relation, program.relations, "name a relation of the spec")
        report.error(atom.at, f"unknown relation `{atom.relation}`", remedy)
    return atom.relation in program.relations


def _check_pattern(program: Program, pattern: n.Atom, report: Report) -> bool:
    if not _is_known(program, pattern, report):
        return False
    arity = program.relations[pattern.relation].arity
    fits = len(pattern.args) == len(set(pattern.args)) == arity <= MAX_PATTERN_COLUMNS
    if not (fits := fits and all(isinstance(arg, n.Var) for arg in pattern.args)):
        message = f"expected {arity} different variables here, and at most {MAX_PATTERN_COLUMNS}"
        report.error(pattern.at, message, "write a variable or `_` for each argument")
    return fits


def _check_estimate(program: Program, estimate: n.Estimate, report: Report) -> None:
    own, other = (
        program.relations[atom.relation].types for atom in (estimate.pattern, estimate.by)
    )
    for column, arg in enumerate(estimate.by.args):
        if arg not in estimate.pattern.args:
            report.error(arg.at, "this is not an argument of the item", "use one of its variables")
        elif own and other:
            kinds = (own[estimate.pattern.args.index(arg)], other[column])
            if kinds[0] is not kinds[1] and any(kind.is_number for kind in kinds):
                message = f"type mismatch: {kinds[0].value} in the item, but {kinds[1].value} here"
                report.error(arg.at, message, "check the order of the arguments")
