/* The graph of a chart's items, whether or not the goal uses them. */
#include "graph.h"
#include "semiring_best.h"

static __attribute__((noinline)) DxItem *gather(DxChart *chart, const int32_t *relations,
                                                size_t count) {
    /* A finished search leaves its numbers behind. */
    for (int r = 0; r < chart->program->relation_count; r++)
        if (chart->program->relations[r].semiring)
            DX_EACH (item, chart->tables[r].items)
                if (!(item->flags & DX_SHARED)) item->slot = 0;
    DxItem *root = NULL;
    for (size_t i = 0; i < count; i++) {
        DX_EACH (item, chart->tables[relations[i]].items) {
            if (item->flags & DX_PRUNED || !item->edges || dx_best_is_infinite(item->value))
                continue;
            if (!root) root = dx_clone_item(chart, item, dx_best.zero);
            DxEdge *pass = dx_zeroed(&chart->store.arena, dx_edge_size(1, 0));
            *pass = (DxEdge){.next = root->edges, .rule = DX_PASS, .tail_count = 1};
            pass->tails[0] = item;
            root->edges = pass;
        }
    }
    return root;
}

const DxGraph *dx_chart_graph_over(DxChart *chart, const int32_t *relations, size_t count) {
    DX_BEGIN_QUERY(chart, NULL);
    return dx_graph_under(chart, gather(chart, relations, count));
}
