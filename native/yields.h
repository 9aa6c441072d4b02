/* Turns the yield of a rule instance into steps that need no more than its tails' strings. */
#pragma once
#include "chart.h"

typedef DX_VECTOR(DxStep) DxSteps;

/* Replaces the contents of `steps`. A fact has none. */
void dx_yield_steps(DxChart *chart, const DxEdge *edge, DxSteps *steps);

DX_INLINE DxShape dx_shape(const DxChart *chart, const DxItem *item) {
    return chart->program->relations[item->relation].shape;
}

DX_INLINE void dx_require_strings(DxChart *chart, const DxEdge *edge, size_t given, size_t gaps) {
    if (DX_UNLIKELY(given != gaps))
        dx_rule_fails(chart, edge->rule,
                      "a template must have one gap for each string it is given");
}
