/* Scores any yield, step by step, given the states of its tails' strings. */
#pragma once
#include "cube.h"

typedef struct {
    const DxState *strings;
    size_t count;
    const DxTemplate *template;
} DxOperand;

typedef DX_VECTOR(DxState) DxStates;

/* Returns what the scorer adds, and replaces the contents of `strings`. */
double dx_score_steps(const DxScorer *scorer, const DxEdge *edge, const DxStep *steps, size_t count,
                      const DxOperand *operands, bool anchored, DxStates *strings);

DX_INLINE DxOperand dx_operand_of(const DxCubes *cubes, uint32_t node, uint32_t hypothesis) {
    const DxState *state = &cubes->hypotheses.at[hypothesis].state;
    if (dx_shape(cubes->chart, cubes->nodes.at[node].item) == DX_STRING)
        return (DxOperand){state, 1, NULL};
    DxBytes states = dx_interned(cubes->chart, state->left);
    return (DxOperand){(const DxState *)states.data, states.size / sizeof(DxState), NULL};
}

DX_INLINE DxOperand dx_template_operand(const DxEdge *fact) {
    return (DxOperand){.template = dx_edge_template(fact)};
}
