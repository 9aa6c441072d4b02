"""The functions that the search calls: estimates, and the scores of windows."""

from dedux.check.program import window_name
from dedux.codegen.firing import weigh
from dedux.codegen.joins import JoinWriter
from dedux.codegen.writer import Unit, c_bool
from dedux.syntax import nodes as n


class _EstimateWriter(JoinWriter):
    """The best instance counts."""

    def fire(self) -> None:
        weigh(self.code, self.rule.body, self.reading, "continue;")
        promises = (f" + dx_item_promise(chart, search, {tail})" for tail in self.tails())
        self.out.line(f"double score = dx_log_factor(factor){''.join(promises)};")
        self.out.line("result = DX_MAX(result, score);")


class _WindowWriter(JoinWriter):
    """Every instance counts."""

    def fire(self) -> None:
        features = weigh(self.code, self.rule.body, self.reading, "return -INFINITY;")
        self.out.line("result += dx_log_factor(factor);")
        for name, value in zip(features[::2], features[1::2], strict=True):
            self.out.line(f"if (sink) sink->visit(sink->context, {name}, dx_as_double({value}));")


def write_on_demand(unit: Unit) -> list[str]:
    """Returns the windows' entries in the description."""
    spec, out = unit.plan.spec, unit.out
    windows = {window_name(name): window for name, window in spec.program.windows.items()}
    entries = []
    # An estimate calls those that range over its holes, whose names are longer.
    for name in sorted(unit.plan.on_demand, key=len, reverse=True):
        joins, window = unit.plan.on_demand[name], windows.get(name)
        last = "const DxFeatureSink *sink" if window else "DxSearch *search"
        out.line()
        with out.block(
            f"static double {unit.function_id(name)}(DxChart *chart, const DxWord *args, {last})"
        ):
            out.line("struct { const DxWord *args; } given = {args}, *item = &given;")
            out.line(f"double result = {'0' if window else '-INFINITY'};")
            for join in joins:
                (_WindowWriter if window else _EstimateWriter)(unit, join, []).write()
            out.line("return result;")
        if window and joins:
            given: n.Atom = spec.rules[joins[0].rule].atoms[0]
            flags = map(c_bool, (window.over == "notes", spec.tables[name].per_input))
            entries.append(f"{{{len(given.args)}, {', '.join(flags)}, {unit.function_id(name)}}}")
    return entries
