#include "cube.h"

/* The steps of a rule that yields no variable are the same for all its edges. */
struct DxSharedSteps {
    const DxStep *steps;
    int count;
    double score;
};

DxCubeMaker dx_cube_maker(DxScorer scorer) {
    DxChart *chart = scorer.chart;
    return (DxCubeMaker){
        .scorer = scorer,
        .by_rule = DX_NEW(&chart->store.arena, struct DxSharedSteps, chart->program->rule_count)};
}

static DxStep run_step(DxState state) {
    return (DxStep){DX_WORD, (int32_t)state.left, (int32_t)state.right};
}

static struct DxSharedSteps score_runs(DxCubeMaker *maker, const DxEdge *edge, DxShape shape) {
    DxChart *chart = maker->scorer.chart;
    DxSteps *steps = &maker->steps;
    dx_yield_steps(chart, edge, steps);
    /* A constraint leaves a pass at the root. Only as a join can its string meet <s>. */
    bool passes_string = edge->rule == DX_PASS && shape == DX_STRING;
    if (passes_string) steps->at[0].operation = DX_JOIN;
    if (passes_string || (!steps->count && shape == DX_STRING))
        DX_PUSH(&chart->store.arena, *steps, (DxStep){DX_END, 0, 0});
    struct DxSharedSteps result = {0};
    for (size_t i = 0; i < steps->count;) {
        DxStep step = steps->at[i];
        if (step.operation == DX_WORD) {
            DxScored run = {DX_EMPTY_STATE, 0};
            while (steps->at[i].operation == DX_WORD)
                dx_append_word(&maker->scorer, &run, steps->at[i++].a);
            result.score += run.score;
            step = run_step(run.state);
        } else {
            i++;
        }
        steps->at[result.count++] = step;
    }
    result.steps = dx_copy(&chart->store.arena, steps->at, (size_t)result.count * sizeof(DxStep));
    return result;
}

void dx_make_cube(DxCubeMaker *maker, DxCube *cube, const DxEdge *edge, DxShape shape) {
    DxChart *chart = maker->scorer.chart;
    bool shared = edge->rule >= 0 && !chart->program->rules[edge->rule].yielded_terms;
    struct DxSharedSteps own = {0}, *steps = shared ? &maker->by_rule[edge->rule] : &own;
    if (!steps->steps) *steps = score_runs(maker, edge, shape);
    *cube = (DxCube){.edge = edge,
                     .steps = steps->steps,
                     .step_count = steps->count,
                     .own_words = steps->score,
                     .base = edge->factor.score + steps->score};
    for (int i = 0; i < edge->tail_count; i++)
        if (dx_shape(chart, edge->tails[i]) == DX_SILENT) cube->base += edge->tails[i]->value.score;
}

void dx_anchor_cube(DxCubeMaker *maker, DxCube *cube) {
    DxScored begin = maker->scorer.begin;
    DxStep *steps = DX_NEW(&maker->scorer.chart->store.arena, DxStep, cube->step_count + 1);
    steps[0] = run_step(begin.state);
    memcpy(steps + 1, cube->steps, (size_t)cube->step_count++ * sizeof *steps);
    cube->steps = steps;
    cube->base += begin.score;
    cube->own_words += begin.score;
    cube->is_anchored = true;
}

static DxHypothesis *merge(DxHypothesis *a, DxHypothesis *b) {
    DxHypothesis *first = NULL, **link = &first;
    while (a && b) {
        if (a->score >= b->score)
            *link = a, a = a->next;
        else
            *link = b, b = b->next;
        link = &(*link)->next;
    }
    *link = a ? a : b;
    return first;
}

/* A stable merge sort of the runs that are in order already. */
DxHypothesis *dx_sort_hypotheses(DxHypothesis *list) {
    DxHypothesis *pending[64], *sorted = NULL;
    int depth = 0;
    for (uint64_t runs = 0; list; runs++) {
        DxHypothesis *run = list, *last = list;
        while (last->next && last->next->score <= last->score) last = last->next;
        list = last->next;
        last->next = NULL;
        for (uint64_t carry = runs; carry & 1; carry >>= 1) run = merge(pending[--depth], run);
        pending[depth++] = run;
    }
    while (depth) sorted = merge(pending[--depth], sorted);
    return sorted;
}

DxHypothesis *dx_score_template(const DxScorer *scorer, const DxEdge *edge, double base) {
    const DxTemplate *template = dx_edge_fact(edge)->template;
    size_t runs = template->gap_count + 1u;
    DxHypothesis *result = dx_alloc(&scorer->chart->store.arena,
                                    sizeof *result + runs * sizeof(DxState) + 4 * (runs - 1));
    int32_t *gaps = (int32_t *)(result->strings + runs);
    *result = (DxHypothesis){.fact = edge, .gaps = gaps};
    DxScored run = {DX_EMPTY_STATE, base};
    for (int i = 0; i < template->length; i++) {
        if (template->symbols[i] >= 0) {
            dx_append_word(scorer, &run, template->symbols[i]);
            continue;
        }
        gaps[result->string_count] = -template->symbols[i] - 1;
        result->strings[result->string_count++] = run.state;
        run.state = DX_EMPTY_STATE;
    }
    result->strings[result->string_count++] = run.state;
    result->score = run.score;
    return result;
}

DxHypothesis *dx_score_templates(const DxScorer *scorer, const DxItem *item) {
    DxHypothesis *first = NULL, **link = &first;
    for (const DxEdge *edge = item->edges; edge; edge = edge->next) {
        DxHypothesis *scored = dx_score_template(scorer, edge, edge->factor.score);
        if (scored->score > -INFINITY) *link = scored, link = &scored->next;
    }
    return dx_sort_hypotheses(first);
}

void dx_prepare_templates(DxChart *model) {
    DxScorer scorer = dx_lm_scorer(model);
    for (int r = 0; r < model->program->relation_count; r++) {
        const DxRelation *relation = &model->program->relations[r];
        if (relation->shape != DX_TEMPLATE || relation->per_input) continue;
        DX_EACH (item, model->tables[r].items) {
            item->slot = (uint32_t)model->templates.count;
            DX_PUSH(&model->store.arena, model->templates, dx_score_templates(&scorer, item));
        }
    }
}
