/* Exact counts: a machine word until it overflows, and then as many as it takes. */
#pragma once
#include "semiring.h"

extern DxBig dx_count_infinity;

DxValue dx_count_times_big(DxArena *arena, DxValue a, DxValue b);
void dx_count_add_big(DxArena *arena, DxValue *sum, DxValue term);
bool dx_count_solve_cycle(DxArena *arena, DxItem **items, size_t count);
void dx_count_write(DxWriter *writer, DxValue value);

static inline bool dx_count_is_infinite(DxValue value) {
    return value.count.big == &dx_count_infinity;
}

static inline DxValue dx_count_factor(double potential, double score) {
    (void)potential, (void)score;
    return (DxValue){.count = {1, NULL}};
}

static inline DxValue dx_count_times(DxArena *arena, DxValue a, DxValue b) {
    uint64_t product;
    if (a.count.big || b.count.big ||
        __builtin_mul_overflow(a.count.small, b.count.small, &product))
        return dx_count_times_big(arena, a, b);
    return (DxValue){.count = {product, NULL}};
}

static inline bool dx_count_add(DxArena *arena, DxValue *sum, DxValue term) {
    uint64_t total;
    if (sum->count.big || term.count.big ||
        __builtin_add_overflow(sum->count.small, term.count.small, &total))
        dx_count_add_big(arena, sum, term);
    else
        sum->count.small = total;
    return false;
}

/* Negative if the count does not fit. */
static inline int64_t dx_count_number(DxValue value) {
    return value.count.big || value.count.small > INT64_MAX ? -1 : (int64_t)value.count.small;
}

static const DxSemiring dx_count = {
    .zero = {.count = {0, NULL}},
    .one = {.count = {1, NULL}},
    .infinite = {.count = {0, &dx_count_infinity}},
    .is_infinite = dx_count_is_infinite,
    .factor = dx_count_factor,
    .times = dx_count_times,
    .add = dx_count_add,
    .solve_cycle = dx_count_solve_cycle,
    .write = dx_count_write,
};
