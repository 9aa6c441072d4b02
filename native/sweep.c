#include "candidates.h"

/* Most runs of a template are empty, and a join costs more than a test. */
DX_INLINE double append_run(const DxScorer *scorer, DxState *string, DxState run) {
    return dx_is_empty(run) ? 0 : dx_append(scorer, string, run);
}

/* Likewise, unless the hypothesis has already fallen below `least`, and is then given up. */
DX_INLINE void continue_with(const DxScorer *scorer, DxHypothesis *hypothesis, DxState run,
                             double least) {
    if (dx_is_empty(run)) return;
    hypothesis->score +=
        hypothesis->score < least ? -INFINITY : dx_append(scorer, &hypothesis->state, run);
}

/* The constant arguments make a loop of its own for each number of gaps. */
DX_INLINE void sweep_plain(DxSweeper *sweeper, uint32_t number, DxExtent extent, const int gaps) {
    const DxCubes *cubes = &sweeper->cubes;
    const DxCube *cube = &cubes->cubes.at[number];
    const DxScorer scorer = cubes->scorer;
    const DxHypothesis *pool = cubes->hypotheses.at;
    const DxNode *head = &cubes->nodes.at[cube->head];
    const bool keeps_rivals = sweeper->keeps_rivals || head->cycle_end;
    const double margin = sweeper->beam.margin, deepest = sweeper->depth;
    const double hope = cubes->nodes.at[cube->nodes[0]].best + cubes->nodes.at[cube->nodes[1]].best;
    const char *entry = cube->templates->entries;
    DxScored start = cube->anchored ? scorer.begin(&scorer) : (DxScored){DX_EMPTY_STATE, 0};
    const double base = cube->weight - ((const DxScoredTemplate *)entry)->score + head->outlook;
    bool skips = extent == DX_ALL_BUT_CORNER;
    for (uint32_t t = 0; t < cube->templates->count && t < deepest;
         t++, entry += dx_template_size(gaps)) {
        const DxScoredTemplate *template = (const DxScoredTemplate *)entry;
        DxHypothesis run = {base + template->score, template->runs[0], number, {t, 0, 0}};
        if (run.score + hope < sweeper->threshold - margin) return;
        if (cube->anchored) {
            run.state = start.state;
            run.score += start.score + append_run(&scorer, &run.state, template->runs[0]);
        }
        if (!gaps) {
            if (!skips) dx_offer(sweeper, cube->head, keeps_rivals, run);
            if (extent == DX_CORNER) return;
            skips = false;
            continue;
        }
        const bool swapped = template->fact & 1, bare = dx_is_empty(run.state);
        const DxNode *rows = &cubes->nodes.at[cube->nodes[swapped]],
                     *columns = &cubes->nodes.at[cube->nodes[!swapped]];
        double depth = t + 1;
        for (uint32_t a = rows->first + (skips && gaps == 1);
             run.score + pool[a].score + columns->best >= sweeper->threshold - margin &&
             depth <= deepest;
             a++, depth += t + 1) {
            DxHypothesis row = {run.score + pool[a].score, pool[a].state, number, {t, a, 0}};
            if (!bare)
                row.state = run.state, row.score += dx_append(&scorer, &row.state, pool[a].state);
            continue_with(&scorer, &row, template->runs[1],
                          sweeper->threshold - margin - columns->best);
            if (gaps == 1) dx_offer(sweeper, cube->head, keeps_rivals, row);
            double reach = depth;
            for (uint32_t b = columns->first + skips;
                 gaps == 2 && row.score + pool[b].score >= sweeper->threshold - margin &&
                 reach <= deepest;
                 b++, reach += depth) {
                DxHypothesis whole = {row.score + pool[b].score, row.state, number, {t, a, b}};
                whole.score += dx_append(&scorer, &whole.state, pool[b].state);
                continue_with(&scorer, &whole, template->runs[2], sweeper->threshold - margin);
                dx_offer(sweeper, cube->head, keeps_rivals, whole);
                if (extent == DX_CORNER) return;
            }
            if (extent == DX_CORNER) return;
            skips = false;
        }
        if (extent == DX_CORNER) return;
        skips = false;
        dx_check_cancelled(cubes->arena);
    }
}

typedef struct {
    uint32_t number, *picks;
    DxOperand *operands;
} Corner;

static void try_corner(DxSweeper *sweeper, const Corner *corner, double score) {
    DxCubes *cubes = &sweeper->cubes;
    const DxCube *cube = &cubes->cubes.at[corner->number];
    const DxNode *head = &cubes->nodes.at[cube->head];
    dx_check_cancelled(cubes->arena);
    score +=
        dx_score_steps(&cubes->scorer, cube->edge, cube->general->steps, cube->general->step_count,
                       corner->operands, cube->anchored, &sweeper->strings);
    if (score < sweeper->threshold) return;
    DxState state = sweeper->strings.at[0];
    if (dx_shape(cubes->chart, head->item) == DX_TUPLE)
        state = (DxState){
            dx_intern(cubes->chart, sweeper->strings.at, sweeper->strings.count * sizeof state), 0};
    if (cubes->picks.count > UINT32_MAX)
        dx_fail(cubes->arena, "the search has too many hypotheses");
    DxHypothesis hypothesis = {score, state, corner->number, {(uint32_t)cubes->picks.count, 0, 0}};
    for (int i = 0; i < cube->edge->tail_count; i++)
        DX_PUSH(cubes->arena, cubes->picks, corner->picks[i]);
    dx_offer(sweeper, cube->head, sweeper->keeps_rivals || head->cycle_end, hypothesis);
}

/* `estimate` takes the best along this axis and the later ones, and `score` leaves them out. */
static void sweep_axis(DxSweeper *sweeper, const Corner *corner, int axis, double estimate,
                       double score, double depth) {
    const DxCubes *cubes = &sweeper->cubes;
    const DxCube *cube = &cubes->cubes.at[corner->number];
    if (axis == cube->edge->tail_count) return try_corner(sweeper, corner, score);
    const DxTemplates *templates = cube->general->templates[axis];
    uint32_t tail = cube->general->nodes[axis];
    const DxNode *node = &cubes->nodes.at[tail];
    estimate -= templates ? dx_template_at(templates, 0)->score : node->best;
    for (uint32_t i = 0; i < (templates ? templates->count : node->count); i++) {
        const DxScoredTemplate *template = templates ? dx_template_at(templates, i) : NULL;
        double own = template ? template->score : cubes->hypotheses.at[node->first + i].score;
        if (estimate + own < sweeper->threshold - sweeper->beam.margin ||
            depth * (i + 1) > sweeper->depth)
            return;
        corner->picks[axis] = template ? i : node->first + i;
        if (template) corner->operands[axis] = dx_template_operand(dx_template_edge(template));
        if (tail) corner->operands[axis] = dx_operand_of(cubes, tail, node->first + i);
        sweep_axis(sweeper, corner, axis + 1, estimate + own,
                   score + (template ? dx_template_edge(template)->factor.score : own),
                   depth * (i + 1));
    }
}

static void sweep_general(DxSweeper *sweeper, uint32_t number) {
    const DxCube *cube = &sweeper->cubes.cubes.at[number];
    uint32_t picks[cube->edge->tail_count + 1];
    DxOperand operands[cube->edge->tail_count + 1];
    double outlook = sweeper->cubes.nodes.at[cube->head].outlook,
           estimate = dx_cube_estimate(&sweeper->cubes, cube);
    if (estimate > -INFINITY)
        sweep_axis(sweeper, &(Corner){number, picks, operands}, 0, estimate + outlook,
                   cube->general->base + outlook, 1);
}

void dx_sweep(DxSweeper *sweeper, uint32_t number, DxExtent extent, double depth) {
    sweeper->depth = depth;
    const DxTemplates *templates = sweeper->cubes.cubes.at[number].templates;
    if (!templates) {
        if (extent != DX_CORNER) sweep_general(sweeper, number);
    } else if (templates->gap_count == 2) {
        sweep_plain(sweeper, number, extent, 2);
    } else if (templates->gap_count == 1) {
        sweep_plain(sweeper, number, extent, 1);
    } else {
        sweep_plain(sweeper, number, extent, 0);
    }
}
