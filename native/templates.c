#include "templates.h"
#include <stdlib.h>

static DxTemplates *new_list(DxArena *arena, size_t capacity, int gap_count) {
    DxTemplates *list = dx_alloc(arena, sizeof *list + capacity * dx_template_size(gap_count));
    *list = (DxTemplates){.gap_count = (uint16_t)gap_count};
    return list;
}

/* Adds to the list, unless the scorer forbids it. Symbols are as in DxTemplate. */
static void add(const DxScorer *scorer, DxTemplates *list, const int32_t *symbols, size_t length,
                const DxEdge *fact) {
    DxScoredTemplate *entry = dx_template_at(list, list->count);
    DxScored run = {DX_EMPTY_STATE, fact ? fact->factor.score : 0};
    entry->fact = (uintptr_t)fact;
    for (size_t i = 0, gaps = 0; i <= length && run.score > -INFINITY; i++) {
        if (i < length && symbols[i] >= 0) {
            dx_append_word(scorer, &run, symbols[i]);
            continue;
        }
        if (list->gap_count <= 2) entry->runs[gaps] = run.state;
        if (!gaps++ && list->gap_count == 2) entry->fact |= symbols[i] == -2;
        run.state = DX_EMPTY_STATE;
    }
    if ((entry->score = run.score) == -INFINITY) return;
    int leading = length && symbols[0] < 0 && list->gap_count <= 2 ? -symbols[0] - 1 : -1;
    list->leading_gap = (int8_t)(!list->count++ || leading == list->leading_gap ? leading : -1);
}

static int better_first(const void *first, const void *second) {
    const DxScoredTemplate *a = first, *b = second;
    if (a->score != b->score) return a->score > b->score ? -1 : 1;
    return dx_edge_fact(dx_template_edge(a))->index < dx_edge_fact(dx_template_edge(b))->index ? -1
                                                                                               : 1;
}

const DxTemplates *dx_score_templates(const DxScorer *scorer, const DxItem *item) {
    size_t count = 0;
    for (const DxEdge *edge = item->edges; edge; edge = edge->next) count++;
    DxTemplates *list =
        new_list(&scorer->chart->store.arena, count, dx_edge_template(item->edges)->gap_count);
    for (const DxEdge *edge = item->edges; edge; edge = edge->next) {
        const DxTemplate *template = dx_edge_template(edge);
        add(scorer, list, template->symbols, template->length, edge);
    }
    qsort(list->entries, list->count, dx_template_size(list->gap_count), better_first);
    int64_t top = scorer->chart->reference ? 0 : scorer->chart->setup.controls[item->relation].top;
    if ((list->truncated = top && list->count > top)) list->count = (uint32_t)top;
    return list;
}

void dx_prepare_templates(DxChart *model) {
    if (!dx_scorer_is_shared(model)) return;
    DxScorer scorer = dx_output_scorer(model, NULL);
    for (int r = 0; r < model->program->relation_count; r++) {
        const DxRelation *relation = &model->program->relations[r];
        if (relation->shape != DX_TEMPLATE || relation->per_input) continue;
        DX_EACH (item, model->tables[r].items)
            item->value.searched.templates = dx_score_templates(&scorer, item);
    }
}

const DxTemplates *dx_template_of_steps(const DxScorer *scorer, const DxSteps *steps) {
    DxArena *arena = &scorer->chart->store.arena;
    int32_t *symbols = dx_alloc(arena, steps->count * sizeof *symbols), gaps = 0;
    size_t length = 0;
    for (const DxStep *step = steps->at; step != steps->at + steps->count; step++)
        if (step->operation != DX_END)
            symbols[length++] = step->operation == DX_WORD ? step->a : -++gaps;
    DxTemplates *list = new_list(arena, 1, gaps);
    add(scorer, list, symbols, length, NULL);
    return list;
}
