/* Templates with their runs of words scored, ready to be an axis of a cube. */
#pragma once
#include "scorer.h"

typedef struct {
    double score;   /* of its fact and its runs */
    uintptr_t fact; /* its edge, plus 1 if it has two gaps and swaps them */
    DxState runs[]; /* the words before, between and after the gaps; only for up to two gaps */
} DxScoredTemplate;

/* Best first. */
struct DxTemplates {
    uint32_t count;
    uint16_t gap_count;
    int8_t leading_gap; /* the one that every template starts with, or -1 */
    bool truncated;
    _Alignas(8) char entries[];
};

DX_INLINE size_t dx_template_size(int gap_count) {
    return sizeof(DxScoredTemplate) + (gap_count > 2 ? 0 : (size_t)gap_count + 1) * sizeof(DxState);
}

DX_INLINE DxScoredTemplate *dx_template_at(const DxTemplates *list, size_t place) {
    return (DxScoredTemplate *)(list->entries + place * dx_template_size(list->gap_count));
}

DX_INLINE const DxEdge *dx_template_edge(const DxScoredTemplate *template) {
    return (const DxEdge *)(template->fact & ~(uintptr_t)1);
}

/* Those of a template item's facts that the scorer allows, up to its relation's `top` limit. */
const DxTemplates *dx_score_templates(const DxScorer *scorer, const DxItem *item);
/* Does that in advance for the model's items, and leaves the lists in their values. */
void dx_prepare_templates(DxChart *model);
/* The one template of steps that only write words and join at most two tails. */
const DxTemplates *dx_template_of_steps(const DxScorer *scorer, const DxSteps *steps);
