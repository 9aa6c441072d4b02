/* The best score, as a natural log: `viterbi`, and `tropical` with its costs negated. */
#pragma once
#include "semiring.h"

static inline bool dx_best_is_infinite(DxValue value) { return value.score == INFINITY; }

static inline DxValue dx_best_factor(double potential, double score) {
    return (DxValue){.score = potential == 1 ? score : log(potential) + score};
}

static inline DxValue dx_best_times(DxArena *arena, DxValue a, DxValue b) {
    (void)arena;
    return (DxValue){.score = a.score + b.score};
}

static inline bool dx_best_add(DxArena *arena, DxValue *sum, DxValue term) {
    (void)arena;
    if (!(term.score > sum->score)) return false;
    sum->score = term.score;
    return true;
}

static inline double dx_best_number(DxValue value) { return value.score; }

bool dx_best_solve_cycle(DxArena *arena, DxItem **items, size_t count);
void dx_best_write(DxWriter *writer, DxValue value);

static const DxSemiring dx_best = {
    .selective = true,
    .zero = {.searched = {.score = -INFINITY}},
    .one = {.score = 0},
    .infinite = {.score = INFINITY},
    .is_infinite = dx_best_is_infinite,
    .factor = dx_best_factor,
    .times = dx_best_times,
    .add = dx_best_add,
    .solve_cycle = dx_best_solve_cycle,
    .write = dx_best_write,
    .score = dx_best_number,
};
