/* What an edge carries: its features, and a yield that needs no more than its tails' strings. */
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

/* What the payload of a DX_STORED edge points to. */
typedef struct {
    const DxStep *steps;
    size_t step_count;
    const DxTemplate *template;
    int32_t rule;
} DxStored;

DX_INLINE const DxStored *dx_edge_stored(const DxEdge *edge) {
    return (const DxStored *)(intptr_t)dx_payload(edge)[0];
}

DX_INLINE const DxTemplate *dx_edge_template(const DxEdge *edge) {
    return edge->rule == DX_FACT     ? dx_fact_template(dx_edge_fact(edge))
           : edge->rule == DX_STORED ? dx_edge_stored(edge)->template
                                     : NULL;
}

DX_INLINE int dx_edge_rule(const DxEdge *edge) {
    return edge->rule == DX_STORED ? dx_edge_stored(edge)->rule : edge->rule;
}

DX_INLINE void dx_visit_features(const DxChart *chart, const DxEdge *edge, DxFeatureVisitor *visit,
                                 void *context) {
    if (edge->rule == DX_FACT) {
        const DxFact *fact = dx_edge_fact(edge);
        const DxTemplate *template = dx_fact_template(fact);
        for (DxFeatureCursor at = dx_fact_features(fact); dx_next_feature(&at);)
            visit(context, at.name, at.value);
        if (template)
            visit(context, chart->setup.penalty_name,
                  chart->setup.word_penalty * (template->length - template->gap_count));
    }
    int first =
        edge->rule >= 0 ? chart->program->rules[edge->rule].yielded_terms : edge->rule != DX_PASS;
    for (int i = first; i < edge->payload_size; i += 2)
        visit(context, dx_payload(edge)[i], dx_as_double(dx_payload(edge)[i + 1]));
}
