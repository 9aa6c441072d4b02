"""The function that fires one instance of a rule: weigh it, find its head, and add it there."""

from collections.abc import Iterable

from dedux.codegen.expressions import CValue, Expressions, c_type
from dedux.codegen.writer import Unit, array, elements
from dedux.codegen.yields import YieldCode
from dedux.semirings import Reading
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import Type

NOT_A_NUMBER = '"a weight or a feature\'s value is not a number"'
WRONG_TYPE = '"a value does not have the type that the head\'s column declares"'


def firing_variables(rule: n.Rule) -> list[str]:
    weights = (x for x in rule.body if isinstance(x, n.Weight | n.Feature))
    return list(
        dict.fromkeys(v.name for v in n.variables(rule.head, *weights, *n.yield_pieces(rule)))
    )


def write_firing(unit: Unit, number: int, yields: YieldCode) -> None:
    spec, out = unit.plan.spec, unit.out
    rule, code = spec.rules[number], Expressions(unit, number)
    table = spec.tables[rule.head.relation]
    tails = [f"tail{i}" for i in range(len(rule.factors))]
    variables = [code.variable(name) for name in firing_variables(rule)]
    parameters = [f"DxItem *{tail}" for tail in tails] + [
        f"{c_type(v.type)} {v.code}" for v in variables
    ]

    out.comment(unparse(spec.program.written[rule.at]))
    with out.block(
        f"static inline void fire_{number}({', '.join(['DxChart *chart', *parameters])})"
    ):
        out.line(f"chart->store.arena.fault.rule = {number};")
        if unit.profiles:
            out.line(f"if (chart->profile) chart->profile[{number}].firings++;")
        weighted = any(isinstance(x, n.Weight | n.Feature) for x in rule.body)
        features = weigh(code, rule.body, table.semiring.reading, "return;") if weighted else []
        args = [
            code.require(code.value(arg), kind, WRONG_TYPE).word
            for arg, kind in zip(rule.head.args, table.types, strict=True)
        ]
        head = f"item_of_{unit.table_id(table.name)}(chart, {elements('DxWord', args)})"
        if not table.has_values:
            out.line(f"{head};")
            return
        semiring = f"dx_{table.semiring.native}"
        if weighted and table.semiring.reading is not Reading.OWN:
            out.line(f"DxValue value = {semiring}.factor(factor.potential, factor.score);")
        out.line(f"DxItem *head = {head};")
        factor = "&value" if weighted else "NULL"
        contribute = (
            f"dx_contribute(chart, &{semiring}, head, {number}, {factor}, "
            f"{array('DxItem *', tails)}, {len(yields.terms) + len(features)})"
        )
        if not yields.terms and not features:
            out.line(f"{contribute};")
            return
        out.line(f"DxEdge *edge = {contribute};")
        out.line("if (!edge) return;")
        payload = [code.term(code.value(term)) for term in yields.terms] + features
        for index, word in enumerate(payload):
            out.line(f"dx_payload(edge)[{index}] = {word};")


def weigh(
    code: Expressions, literals: Iterable[n.Literal], reading: Reading, skip: str
) -> list[str]:
    """Computes `factor`, or in a user's semiring `value`. Returns the features' names and
    values, as words."""

    def number(expr: n.Expr) -> CValue:
        return code.require(code.value(expr), Type.FLOAT, NOT_A_NUMBER)

    def weigh_own(weight: str) -> str:
        return f"!dx_own_weigh(&chart->store.arena, &value, {weight})"

    features = []
    if reading is Reading.OWN:
        code.out.line("DxValue value = dx_own.one;")
    code.out.line("DxFactor factor = DX_NO_FACTOR;")
    for literal in literals:
        match literal:
            case n.Weight(value, is_log=True):
                code.check(f"dx_times_logweight(&factor, {number(value).code})")
            case n.Weight(value) if reading is Reading.OWN:
                code.out.line(f"if ({weigh_own(number(value).code)}) {skip}")
            case n.Weight(value):
                code.check(f"dx_times_weight(&factor, {reading.value}, {number(value).code})")
            case n.Feature(name, value):
                term = code.declare(CValue(code.term(code.value(name)), Type.TERM)).code
                amount = code.declare(number(value))
                code.check(f"dx_times_logweight(&factor, dx_weight(chart, {term}) * {amount.code})")
                features += [term, amount.word]
    is_zero = (
        f"factor.score != 0 && {weigh_own('exp(factor.score)')}"
        if reading is Reading.OWN
        else "dx_is_zero(factor)"
    )
    code.out.line(f"if ({is_zero}) {skip}")
    return features
