/* The parts of deduction that `dx_derive_part` puts together. */
#pragma once
#include "chart.h"

void dx_load_facts(DxChart *chart, int relation, const DxStore *store);

/* The array that holds all of a relation's items, or NULL. */
const DxSource *dx_sole_array(const DxChart *chart, int relation);
/* Whether the kernel reads the relation from that array, so that its items can wait. */
bool dx_is_deferred(const DxChart *chart, int relation);

/* Empties the agenda in order of score. False if an item improved after it had left. */
bool dx_run_best_first(DxChart *chart);
void dx_promise(DxChart *chart, DxItem *item, double priority);

DX_INLINE double dx_estimate(DxChart *chart, DxSearch *search, const DxItem *item) {
    const DxRelation *relation = &chart->program->relations[item->relation];
    return relation->estimate ? relation->estimate(chart, item->args, search) : 0;
}

bool dx_is_worth_warming(const DxChart *chart, const DxComponent *component);
void dx_warm_items(DxChart *chart, DxItem *const *items, size_t count);

void dx_finish_values(DxChart *chart, DxItems items);

bool dx_has_beam(const DxChart *chart, int relation);
/* Counts the item against its beam. False, and the item is marked, if it falls outside. */
bool dx_admit(DxChart *chart, DxItem *item, double merit);
/* Finishes a bucket's values as if the items that fall outside their beams had never been. */
void dx_finish_and_prune(DxChart *chart, DxItems items);
