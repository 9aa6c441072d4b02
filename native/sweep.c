#include "sweep.h"
#include <float.h>

enum { FIRST_PLACE_BITS = 10, SORTED_BY_INSERTION = 24 };

void dx_sweeper_init(DxSweeper *sweeper, DxChart *chart, bool keeps_rivals) {
    *sweeper =
        (DxSweeper){.keeps_rivals = keeps_rivals, .stamp = 1, .place_bits = FIRST_PLACE_BITS};
    dx_cubes_init(&sweeper->cubes, chart);
    sweeper->places = DX_NEW(&chart->store.arena, uint32_t, 1 << FIRST_PLACE_BITS);
    DX_RESERVE(&chart->store.arena, sweeper->candidates, 1 << (FIRST_PLACE_BITS - 2));
    dx_map_init(&chart->store.arena, &sweeper->rivals);
}

static void forget_candidates(DxSweeper *sweeper) {
    sweeper->stamp += (uint32_t)sweeper->candidates.count;
    sweeper->candidates.count = 0;
    if (sweeper->stamp < 1u << 31) return;
    memset(sweeper->places, 0, sizeof(uint32_t) << sweeper->place_bits);
    sweeper->stamp = 1;
}

void dx_begin_sweep(DxSweeper *sweeper, DxBeam beam) {
    dx_check_cancelled(sweeper->cubes.arena);
    sweeper->beam = beam;
    sweeper->threshold = DX_MAX(beam.floor, -DBL_MAX / 2);
    sweeper->accepted = 0;
}

/* ---- Rivals */

typedef struct {
    DxWord key[2];
    DxRival *first;
} Rivals;

const DxRival *dx_rivals_of(const DxSweeper *sweeper, uint32_t node, DxState state) {
    DxWord key[] = {node, (DxWord)dx_pack_state(state)};
    const Rivals *rivals = dx_map_find(&sweeper->rivals, key, 2, 0)->record;
    return rivals ? rivals->first : NULL;
}

static bool same_state(const DxCubes *cubes, uint32_t a, uint32_t b) {
    return dx_pack_state(cubes->hypotheses.at[a].state) ==
           dx_pack_state(cubes->hypotheses.at[b].state);
}

/* Each round on a cycle makes new hypotheses for the same states. */
static bool same_corner(const DxCubes *cubes, const DxHypothesis *a, const DxHypothesis *b) {
    const DxCube *cube = &cubes->cubes.at[a->cube];
    if (a->cube != b->cube) return false;
    if (cube->templates)
        return a->picks[0] == b->picks[0] && same_state(cubes, a->picks[1], b->picks[1]) &&
               same_state(cubes, a->picks[2], b->picks[2]);
    const uint32_t *x = cubes->picks.at + a->picks[0], *y = cubes->picks.at + b->picks[0];
    for (int i = 0; i < cube->edge->tail_count; i++)
        if (cube->general->nodes[i] ? !same_state(cubes, x[i], y[i]) : x[i] != y[i]) return false;
    return true;
}

static void keep_rival(DxSweeper *sweeper, uint32_t node, DxHypothesis hypothesis) {
    DxArena *arena = sweeper->cubes.arena;
    Rivals fresh = {{node, (DxWord)dx_pack_state(hypothesis.state)}, NULL};
    DxSlot *slot = dx_map_find(&sweeper->rivals, fresh.key, 2, 0);
    Rivals *rivals = slot->record;
    if (!rivals)
        dx_map_claim(arena, &sweeper->rivals, slot, dx_hash(fresh.key, 2),
                     rivals = dx_copy(arena, &fresh, sizeof fresh));
    for (DxRival *old = rivals->first; sweeper->cubes.nodes.at[node].cycle_end && old;
         old = old->next)
        if (same_corner(&sweeper->cubes, &old->hypothesis, &hypothesis)) return;
    rivals->first = dx_copy(arena, &(DxRival){hypothesis, rivals->first}, sizeof(DxRival));
}

/* ---- Candidates */

static void sort_keys(uint64_t *keys, size_t count) {
    if (count <= SORTED_BY_INSERTION) {
        for (size_t i = 1, j; i < count; i++) {
            uint64_t key = keys[i];
            for (j = i; j && keys[j - 1] > key; j--) keys[j] = keys[j - 1];
            keys[j] = key;
        }
        return;
    }
    uint32_t starts[2][256] = {{0}};
    for (size_t i = 0; i < count; i++) starts[0][keys[i] >> 32 & 255]++, starts[1][keys[i] >> 40]++;
    for (uint32_t digit = 0, low = 0, high = 0; digit < 256; digit++) {
        starts[0][digit] = (low += starts[0][digit]) - starts[0][digit];
        starts[1][digit] = (high += starts[1][digit]) - starts[1][digit];
    }
    uint64_t *spare = keys + count;
    for (size_t i = 0; i < count; i++) spare[starts[0][keys[i] >> 32 & 255]++] = keys[i];
    for (size_t i = 0; i < count; i++) keys[starts[1][spare[i] >> 40]++] = spare[i];
}

/* Moves the best candidates to `sorted`. They are ordered by the leading 16 bits of their distance
 * from the best, as a float, which is all that pruning needs. */
static void select_best(DxSweeper *sweeper) {
    const DxHypothesis *candidates = sweeper->candidates.at;
    size_t total = sweeper->candidates.count, count = 0;
    DX_RESERVE(sweeper->cubes.arena, sweeper->keys, 2 * total);
    DX_RESERVE(sweeper->cubes.arena, sweeper->sorted, total);
    double best = -INFINITY, unit = sweeper->cubes.chart->setup.beam_unit;
    double scale = unit > 0 ? 1 / unit : 1;
    for (size_t i = 0; i < total; i++) best = DX_MAX(best, candidates[i].score);
    uint64_t *keys = sweeper->keys.at;
    for (size_t i = 0; i < total; i++) {
        float distance = (float)((best - candidates[i].score) * scale);
        uint32_t bits;
        memcpy(&bits, &distance, sizeof bits);
        keys[count] = (uint64_t)(bits >> 15 & 0xFFFF) << 32 | i;
        count += candidates[i].score >= sweeper->threshold;
    }
    sort_keys(keys, count);
    if (sweeper->beam.limit) count = DX_MIN(count, (size_t)sweeper->beam.limit);
    for (size_t i = 0; i < count; i++) sweeper->sorted.at[i] = candidates[(uint32_t)keys[i]];
    if ((sweeper->sorted.count = count) < total) sweeper->cubes.chart->exact = false;
    forget_candidates(sweeper);
}

DX_INLINE void merge(DxSweeper *sweeper, uint32_t head, DxHypothesis hypothesis) {
    uint64_t state = dx_pack_state(hypothesis.state), mask = (1ull << sweeper->place_bits) - 1;
    uint32_t count = (uint32_t)sweeper->candidates.count;
    for (uint64_t slot = dx_mix(head, state) >> (64 - sweeper->place_bits);;
         slot = (slot + 1) & mask) {
        uint32_t place = sweeper->places[slot] - sweeper->stamp;
        if (place >= count) {
            sweeper->places[slot] = sweeper->stamp + count;
            sweeper->candidates.at[sweeper->candidates.count++] = hypothesis;
            sweeper->improved = true;
            return;
        }
        DxHypothesis *held = &sweeper->candidates.at[place];
        if (dx_pack_state(held->state) != state || sweeper->cubes.cubes.at[held->cube].head != head)
            continue;
        if (hypothesis.score <= held->score) return;
        sweeper->improved |= hypothesis.score - held->score > 1e-12 * (1 + fabs(held->score));
        *held = hypothesis;
        return;
    }
}

/* Drops the candidates beyond the limit, and grows the table if they still crowd it. */
static __attribute__((noinline)) void make_room(DxSweeper *sweeper) {
    DxArena *arena = sweeper->cubes.arena;
    select_best(sweeper);
    size_t count = sweeper->sorted.count;
    if (count && count == (size_t)sweeper->beam.limit) {
        /* The last is kept, but no more that tie with it. */
        sweeper->threshold = DX_MAX(sweeper->threshold, DX_LAST(sweeper->sorted).score);
        for (size_t i = 0; i < count; i++)
            sweeper->threshold = DX_MIN(sweeper->threshold, sweeper->sorted.at[i].score);
    }
    if (2 * count > sweeper->candidates.capacity) {
        if (sweeper->place_bits == 31) dx_fail(arena, "an item has too many hypotheses");
        dx_release(arena, sweeper->places, sizeof(uint32_t) << sweeper->place_bits++);
        sweeper->places = DX_NEW(arena, uint32_t, (size_t)1 << sweeper->place_bits);
        DX_RESERVE(arena, sweeper->candidates, 2 * sweeper->candidates.capacity);
    }
    bool improved = sweeper->improved;
    for (const DxHypothesis *h = sweeper->sorted.at; h != sweeper->sorted.at + count; h++)
        merge(sweeper, sweeper->cubes.cubes.at[h->cube].head, *h);
    sweeper->improved = improved;
}

DX_INLINE void add_candidate(DxSweeper *sweeper, uint32_t head, DxHypothesis hypothesis) {
    merge(sweeper, head, hypothesis);
    sweeper->threshold = DX_MAX(sweeper->threshold, hypothesis.score - sweeper->beam.width);
    size_t count = sweeper->candidates.count;
    if (DX_UNLIKELY(count == sweeper->candidates.capacity ||
                    count == 2 * (size_t)sweeper->beam.limit))
        make_room(sweeper);
}

DX_INLINE void offer(DxSweeper *sweeper, uint32_t head, bool keeps_rivals,
                     DxHypothesis hypothesis) {
    if (hypothesis.score < sweeper->threshold) return;
    sweeper->accepted++;
    if (DX_UNLIKELY(keeps_rivals)) keep_rival(sweeper, head, hypothesis);
    add_candidate(sweeper, head, hypothesis);
}

void dx_offer_again(DxSweeper *sweeper, const DxNode *node) {
    for (uint32_t i = 0; i < node->count; i++)
        add_candidate(sweeper, (uint32_t)(node - sweeper->cubes.nodes.at),
                      sweeper->cubes.hypotheses.at[node->first + i]);
    sweeper->improved = false;
}

void dx_commit(DxSweeper *sweeper, const uint32_t *nodes, size_t count) {
    DxCubes *cubes = &sweeper->cubes;
    select_best(sweeper);
    const DxHypothesis *sorted = sweeper->sorted.at, *end = sorted + sweeper->sorted.count;
    size_t next = cubes->hypotheses.count;
    if (next + sweeper->sorted.count + count > UINT32_MAX)
        dx_fail(cubes->arena, "the search has too many hypotheses");
    DX_RESERVE(cubes->arena, cubes->hypotheses, next + sweeper->sorted.count + count);
    for (size_t i = 0; i < count; i++) cubes->nodes.at[nodes[i]].count = 0;
    for (const DxHypothesis *h = sorted; h != end; h++)
        cubes->nodes.at[cubes->cubes.at[h->cube].head].count++;
    for (size_t i = 0; i < count; i++) {
        DxNode *node = &cubes->nodes.at[nodes[i]];
        node->first = node->count ? (uint32_t)next : 1;
        node->filled = true;
        node->best = -INFINITY;
        if (!node->count) continue;
        next += node->count + 1;
        cubes->hypotheses.at[next - 1] = (DxHypothesis){.score = -INFINITY};
        node->count = 0;
    }
    for (const DxHypothesis *h = sorted; h != end; h++) {
        DxNode *node = &cubes->nodes.at[cubes->cubes.at[h->cube].head];
        DxHypothesis *kept = &cubes->hypotheses.at[node->first + node->count++];
        *kept = *h;
        kept->score -= node->outlook;
        node->best = DX_MAX(node->best, kept->score);
    }
    cubes->hypotheses.count = next;
}

/* ---- Sweeping */

/* Most runs of a template are empty, and a join costs more than a test. */
DX_INLINE double append_run(const DxScorer *scorer, DxState *string, DxState run) {
    return dx_is_empty(run) ? 0 : dx_append(scorer, string, run);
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
            if (!skips) offer(sweeper, cube->head, keeps_rivals, run);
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
            row.score += append_run(&scorer, &row.state, template->runs[1]);
            if (gaps == 1) offer(sweeper, cube->head, keeps_rivals, row);
            double reach = depth;
            for (uint32_t b = columns->first + skips;
                 gaps == 2 && row.score + pool[b].score >= sweeper->threshold - margin &&
                 reach <= deepest;
                 b++, reach += depth) {
                DxHypothesis whole = {row.score + pool[b].score, row.state, number, {t, a, b}};
                whole.score += dx_append(&scorer, &whole.state, pool[b].state);
                whole.score += append_run(&scorer, &whole.state, template->runs[2]);
                offer(sweeper, cube->head, keeps_rivals, whole);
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
    offer(sweeper, cube->head, sweeper->keeps_rivals || head->cycle_end, hypothesis);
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
