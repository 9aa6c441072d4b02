"""The goal's value as a SymPy polynomial, with a symbol for each fact."""

import math
from typing import Any

import numpy as np
import sympy

from dedux.errors import InputError
from dedux.forest.chart import Chart
from dedux.forest.labels import copy_out
from dedux.readers import READERS


def polynomial(chart: Chart) -> Any:
    """Nested as the forest is; `expand()` lists the derivations. A rule's own weights are
    numbers."""
    forest = chart.forest
    if not forest:
        return sympy.Integer(0)
    if cyclic := np.flatnonzero(copy_out(forest.graph.cycle_sizes, len(forest), np.int32)).tolist():
        raise InputError(f"the value is not a polynomial: {forest.items[cyclic[0]]} is on a cycle")
    # The words of a plain sentence are in every derivation, and would only clutter it.
    lines = (
        d
        for d in chart.interface.declarations
        if d.reader != "facts" and READERS[d.reader].reads_lines
    )
    tokens = {source for declaration in lines for source in declaration.sources}
    sources, scores = chart.fact_edges[0].tolist(), forest.scores.tolist()
    first_edge, first_tail, tails = (
        array.tolist() for array in (forest.first_edge, forest.first_tail, forest.tails)
    )
    values: list[Any] = []
    for number, item in enumerate(forest.items):
        terms, facts = [], 0
        for edge in range(first_edge[number], first_edge[number + 1]):
            if sources[edge] >= 0 and not (sources[edge] // 2 in tokens and scores[edge] == 0):
                facts += 1
                terms.append(sympy.Symbol(f"{item}#{facts}" if facts > 1 else str(item)))
            else:
                factors = (values[tail] for tail in tails[first_tail[edge] : first_tail[edge + 1]])
                terms.append(sympy.Mul(_coefficient(scores[edge]), *factors))
        values.append(sympy.Add(*terms))
    return values[forest.root]


def _coefficient(score: float) -> Any:
    if abs(score) > 700:
        return sympy.exp(sympy.Float(score))
    weight = float(f"{math.exp(score):.14g}")
    return (
        sympy.Integer(int(weight))
        if weight.is_integer() and weight < 2**40
        else sympy.Float(weight)
    )
