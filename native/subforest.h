/* A private copy of the part of a forest that lies under one item, the model's share included. */
#pragma once
#include "chart.h"

typedef struct {
    DxItems items; /* tails before heads, a cycle's items together; `slot` is the place, from 1 */
    DX_VECTOR(uint32_t) cycle_sizes; /* for each item: the size of its cycle, or 0 */
    DxItem *root;
} DxSubforest;

DxSubforest dx_subforest(DxChart *chart, const DxItem *root);

/* Replaces best scores by inside scores. */
void dx_sum_subforest(DxChart *chart, DxSubforest *forest);

/* The place, from 0, of a cycle that makes the root's value infinite, or -1 if it is overflow. */
int64_t dx_divergent_cycle(const DxSubforest *forest, const DxSemiring *semiring);
