#include "subforest.h"
#include "semiring_inside.h"
#include "solve.h"

typedef struct {
    DxChart *chart;
    DxMap copies;
    DxSubforest forest;
} Copier;

static DxItem *copy_of(Copier *copier, const DxItem *original) {
    DxItem *copy = dx_map_get(&copier->copies, (intptr_t)original);
    if (copy) return copy;
    copy = dx_copy_item(copier->chart, original);
    dx_map_put(&copier->chart->store.arena, &copier->copies, (intptr_t)original, copy);
    return copy;
}

static bool copy_tail(void *copier, DxEdge *edge, int tail) {
    return !(edge->tails[tail] = copy_of(copier, edge->tails[tail]))->slot;
}

static void list_items(void *context, DxItem **items, size_t count, bool cyclic) {
    Copier *copier = context;
    for (size_t i = 0; i < count; i++) {
        DX_PUSH(&copier->chart->store.arena, copier->forest.items, items[i]);
        DX_PUSH(&copier->chart->store.arena, copier->forest.cycle_sizes,
                cyclic ? (uint32_t)count : 0);
        items[i]->slot = (uint32_t)copier->forest.items.count;
    }
}

DxSubforest dx_subforest(DxChart *chart, const DxItem *root) {
    Copier copier = {.chart = chart};
    dx_map_init(&chart->store.arena, &copier.copies);
    copier.forest.root = copy_of(&copier, root);
    dx_visit_components(&chart->store.arena, &chart->agenda.walk, copier.forest.root, copy_tail,
                        list_items, &copier);
    return copier.forest;
}

void dx_sum_subforest(DxChart *chart, DxSubforest *forest) {
    for (size_t i = 0; i < forest->items.count; i++) {
        DxItem *item = forest->items.at[i];
        item->value = dx_inside.zero;
        item->flags = 0;
        for (DxEdge *edge = item->edges; edge; edge = edge->next) {
            edge->factor = dx_inside_factor(1, edge->factor.score);
            edge->pending = true;
        }
    }
    for (size_t i = 0; i < forest->items.count; i++)
        dx_solve(&chart->store.arena, &chart->agenda.walk, &dx_inside, forest->items.at[i]);
    for (uint32_t i = 0; i < forest->items.count; i++) forest->items.at[i]->slot = i + 1;
}

int64_t dx_divergent_cycle(const DxSubforest *forest, const DxSemiring *semiring) {
    size_t first = 0;
    while (!semiring->is_infinite(forest->items.at[first]->value)) first++;
    return forest->cycle_sizes.at[first] ? (int64_t)first : -1;
}
