"""Checks the declarations that score and prune the output."""

from dedux.check.names import report_unknown_param
from dedux.check.program import GOAL, Program
from dedux.errors import Report, suggest
from dedux.interface import Shape
from dedux.syntax import nodes as n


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
    for beam in program.beams.values():
        setting(beam.pop_limit, (int,), "an integer")
        relation = program.relations.get(beam.relation)
        if relation is None:
            remedy = suggest(beam.relation, program.relations, "name a derived relation")
            report.error(beam.at, f"unknown relation `{beam.relation}`", remedy)
        elif not intersect or relation.shape not in (Shape.STRING, Shape.TUPLE):
            message = f"`{beam.relation}` has no hypotheses to pop"
            report.error(beam.at, message, "a pop limit needs `intersect`, and items that yield")
