/* The part of a chart that lies under one item, as the arrays of DxGraph. */
#pragma once
#include "chart.h"

/* Needs every edge. The model's items in it are replaced by copies. */
const DxGraph *dx_graph_under(DxChart *chart, DxItem *root);

DX_INLINE DxItem *dx_item_at(const DxGraph *graph, int64_t item) {
    return ((DxItem **)graph->items)[item];
}
DX_INLINE DxEdge *dx_edge_at(const DxGraph *graph, int64_t edge) {
    return ((DxEdge **)graph->edges)[edge];
}

#define DX_EACH_EDGE(edge, graph, item)                                                            \
    for (int64_t edge = (graph)->first_edge[item]; edge < (graph)->first_edge[(item) + 1]; edge++)
#define DX_EACH_TAIL(tail, graph, edge)                                                            \
    for (int64_t tail##_at = (graph)->first_tail[edge], tail;                                      \
         tail##_at < (graph)->first_tail[(edge) + 1] && (tail = (graph)->tails[tail##_at], true);  \
         tail##_at++)

/* How many items to step over to get from the first of a component to the next. */
DX_INLINE int64_t dx_component_size(const DxGraph *graph, int64_t item) {
    return DX_MAX(graph->cycle_sizes[item], 1);
}

/* Each item's value under these scores. For a selective semiring, `best`, unless it is NULL, gets
 * each item's best edge. */
DxValue *dx_graph_values(DxChart *chart, const DxGraph *graph, const DxSemiring *semiring,
                         const double *scores, int64_t *best);
/* The same under the graph's own scores. It fails if the root's value is infinite. */
DxValue *dx_finite_values(DxChart *chart, const DxGraph *graph, const DxSemiring *semiring);

/* A forest of new items, with best scores, from the edges that still lead to a derivation. */
DxItem *dx_rebuild(DxChart *chart, const DxGraph *graph, const double *scores);

#define DX_BEGIN_QUERY(chart, failure)                                                             \
    (chart)->report = (DxBytes){0};                                                                \
    DX_GUARD(&(chart)->store.arena, failure)
