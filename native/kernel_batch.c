/* Expected counts for many inputs in one call, with arrays whose cells are tied to facts. */
#include "kernel.h"
#include "semiring_inside.h"
#include "wire.h"

typedef struct {
    DxChart *chart;
    const DxBatchRelation *relations, *end;
    int64_t input;
    DxBytes wire;
} Job;

static int arity_of(const Job *job, const DxBatchRelation *tied) {
    return job->chart->program->relations[tied->relation].arity;
}

static const int64_t *shape_of(const Job *job, const DxBatchRelation *tied) {
    return tied->places + job->input * (1 + 2 * arity_of(job, tied)) + 1;
}

static size_t cell_count(const Job *job, const DxBatchRelation *tied) {
    size_t count = 1;
    for (int c = 0; c < arity_of(job, tied); c++) count *= (size_t)shape_of(job, tied)[c];
    return count;
}

/* Fills a C-ordered array with the cells' weights or, if it holds counts, adds them to theirs. */
DX_INLINE void visit_tied(const Job *job, const DxBatchRelation *tied, double *array, bool counts) {
    int last = arity_of(job, tied) - 1;
    const int64_t *shape = shape_of(job, tied), *strides = shape + last + 1;
    int64_t at[DX_MAX_AXES] = {0}, run = shape[last], step = strides[last];
    for (const double *end = array + cell_count(job, tied); array != end; array += run) {
        int64_t cell = shape[-1];
        for (int c = 0; c < last; c++) cell += at[c] * strides[c];
        for (int64_t i = 0; i < run; i++, cell += step) {
            if (counts)
                tied->counts[cell] += array[i];
            else
                array[i] = tied->weights[tied->facts[cell]];
        }
        for (int c = last; c-- && ++at[c] == shape[c];) at[c] = 0;
    }
}

static double run_input(const Job *job) {
    DxChart *chart = job->chart;
    DxArena *arena = &chart->store.arena;
    dx_read_facts(&chart->store, job->wire);
    for (const DxBatchRelation *tied = job->relations; tied != job->end; tied++) {
        if (!tied->facts) continue;
        size_t count = cell_count(job, tied);
        double *weights = dx_alloc(arena, count * sizeof *weights);
        for (const int32_t *fact = tied->facts + shape_of(job, tied)[-1]; count--; fact++)
            __builtin_prefetch(tied->weights + *fact);
        visit_tied(job, tied, weights, false);
        dx_store_set_dense(&chart->store, chart->program->relations[tied->relation].source, weights,
                           shape_of(job, tied));
    }
    dx_derive_part(chart, DX_BASE);
    DxValue goal;
    DxKernelOutcome outcome = dx_run_kernel_on_weights(chart, &goal);
    if (outcome == DX_NO_GOAL) return -INFINITY;
    if (outcome != DX_SOLVED || !dx_find_adjoints(chart->sheets)) return NAN;
    for (const DxBatchRelation *x = job->relations; x != job->end; x++) {
        if (!x->counts) continue;
        double *counts = x->facts ? DX_NEW(arena, double, cell_count(job, x)) : x->counts;
        dx_count_facts(chart->sheets, x->relation, false, counts);
        if (x->facts) visit_tied(job, x, counts, true);
    }
    return dx_inside_number(goal);
}

static double try_input(const Job *job) {
    DX_GUARD(&job->chart->store.arena, NAN);
    return run_input(job);
}

void dx_kernel_batch(DxChart *chart, int64_t count, const char *wire, const int64_t *spans,
                     const DxBatchRelation *relations, int32_t relation_count, double *values) {
    chart->keep = DX_KEEP_ALL;
    chart->exhaustive = true;
    chart->profile = NULL;
    for (int64_t i = 0; i < count; i++, spans += 2) {
        Job job = {chart, relations, relations + relation_count, i,
                   (DxBytes){wire + spans[0], (size_t)(spans[1] - spans[0])}};
        values[i] = dx_chart_clear(chart) ? try_input(&job) : NAN;
        if (chart->store.arena.is_stopped) return;
    }
}

/* ---- Tying cells to facts */

DX_INLINE size_t first_slot(const int32_t *row, int32_t width, int32_t bits) {
    uint64_t hash = 0;
    for (int c = 0; c < width; c++)
        hash = ((hash ^ hash >> 32) + (uint32_t)row[c]) * 0x9E3779B97F4A7C15;
    return hash >> (64 - bits);
}

int64_t dx_number_rows(const int32_t *given, int64_t given_count, int32_t width, int32_t *known,
                       int64_t count, int32_t *slots, int32_t slot_bits, int32_t *numbers) {
    enum { AHEAD = 16 };
    size_t mask = ((size_t)1 << slot_bits) - 1;
    for (int64_t i = 0; i < given_count; i++, given += width) {
        if (i + AHEAD < given_count)
            __builtin_prefetch(slots + first_slot(given + AHEAD * width, width, slot_bits));
        size_t slot = first_slot(given, width, slot_bits);
        for (; slots[slot]; slot = (slot + 1) & mask) {
            const int32_t *row = known + (int64_t)(slots[slot] - 1) * width;
            int32_t differences = 0;
            for (int c = 0; c < width; c++) differences |= row[c] ^ given[c];
            if (!differences) break;
        }
        if (!slots[slot]) {
            for (int c = 0; c < width; c++) known[count * width + c] = given[c];
            slots[slot] = (int32_t)++count;
        }
        numbers[i] = slots[slot] - 1;
    }
    return count;
}
