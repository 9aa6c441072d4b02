#include "candidates.h"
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

void dx_keep_rival(DxSweeper *sweeper, uint32_t node, DxHypothesis hypothesis) {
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

void dx_make_room(DxSweeper *sweeper) {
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
        dx_merge_candidate(sweeper, sweeper->cubes.cubes.at[h->cube].head, *h);
    sweeper->improved = improved;
}

void dx_offer_again(DxSweeper *sweeper, const DxNode *node) {
    for (uint32_t i = 0; i < node->count; i++)
        dx_add_candidate(sweeper, (uint32_t)(node - sweeper->cubes.nodes.at),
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
