"""Checks the declarations that score and prune the output."""

from dedux.check.names import report_unknown_param
from dedux.check.program import GOAL, Program
from dedux.errors import Report, suggest
from dedux.interface import Shape
from dedux.syntax import nodes as n

MAX_PATTERN_COLUMNS = 64
BEAM_LIMITS: dict[str, tuple[tuple[type, ...], str]] = {
    "pop": ((int,), "an integer"),
    "top": ((int,), "an integer"),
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

    for intersect in program.intersects.values():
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
        stacks = (program.beams[name, "pop"] for name in program.stacked)
        for x in (*program.intersects.values(), *program.windows.values(), *stacks):
            report.error(x.at, "`goal` yields nothing to score", "add `yields` to a rule")
    if penalize := program.penalize:
        setting(penalize.amount, (int, float), "a number")
        setting(penalize.feature, (str,), "a feature's name")
    for default in program.unseen.values():
        setting(default.weight, (int, float), "a number")
    for beam in program.beams.values():
        name = beam.pattern.relation
        if beam.kind not in BEAM_LIMITS:
            report.error(
                beam.at, f"unknown kind of beam `{beam.kind}`", "write keep, within, pop or top"
            )
            continue
        setting(beam.limit, *BEAM_LIMITS[beam.kind])
        if beam.kind in ("keep", "within"):
            _check_pattern(program, beam.pattern, report)
            other = program.beams.get((name, "keep"), beam)
            if named_columns(other.pattern) != named_columns(beam.pattern):
                report.error(
                    beam.at, f"its groups differ from those at {other.at}", "use one pattern"
                )
        else:
            _check_hypothesis_limit(program, beam, report)


def _check_hypothesis_limit(program: Program, beam: n.Beam, report: Report) -> None:
    name = beam.pattern.relation
    if beam.kind == "top" and beam.pattern.args:
        report.error(beam.pattern.at, "this limit is for each item", f"write `beam {name} top`")
    elif (_check_pattern if beam.pattern.args else _is_known)(program, beam.pattern, report):
        shapes = (Shape.STRING, Shape.TUPLE, *[Shape.TEMPLATE] * (beam.kind == "top"))
        if not program.searches or program.relations[name].shape not in shapes:
            remedy = "this limit needs `intersect`, and items that yield"
            report.error(beam.at, f"`{name}` has no hypotheses to limit", remedy)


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
