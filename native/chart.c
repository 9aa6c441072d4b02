#include "agenda.h"
#include <time.h>

DxItem dx_some_item;
const char dx_diverges[] = "a value diverges";

void dx_rule_fails(DxChart *chart, int rule, DxMishap mishap) {
    chart->store.arena.fault.rule = rule;
    dx_fail(&chart->store.arena, "%s", mishap);
}

DxItem *dx_loose_item(DxChart *chart, int relation, const DxWord *args, DxValue value) {
    int arity = chart->program->relations[relation].arity;
    DxItem *item = dx_alloc(&chart->store.arena, sizeof *item + 8 * (size_t)arity);
    *item = (DxItem){.value = value,
                     .order = DX_UNPUBLISHED,
                     .relation = (uint16_t)relation,
                     .flags = chart->model ? 0 : DX_SHARED};
    for (int i = 0; i < arity; i++) item->args[i] = args[i];
    return item;
}

DxItem *dx_private_item(DxChart *chart, DxMap *copies, DxItem *item) {
    if (!(item->flags & DX_SHARED)) return item;
    DxItem *copy = dx_map_get(copies, (intptr_t)item);
    if (copy) return copy;
    copy = dx_clone_item(chart, item, item->value);
    copy->flags = DX_FINAL;
    DxEdge **link = &copy->edges;
    for (const DxEdge *edge = item->edges; edge; edge = edge->next, link = &(*link)->next)
        *link = dx_copy_edge(&chart->store.arena, edge);
    dx_map_put(&chart->store.arena, copies, (intptr_t)item, copy);
    return copy;
}

bool dx_vet_item(DxChart *chart, int relation, const DxWord *args) {
    DxArena *arena = &chart->store.arena;
    const DxMap *wanted = chart->wanted ? &chart->wanted[relation].by_args : NULL;
    if (wanted && wanted->slots &&
        !dx_map_find(wanted, args, chart->program->relations[relation].arity, 0)->record)
        return false;
    if (chart->item_count >= chart->setup.limits.max_items)
        dx_refuse(arena, "more than %lld items were derived; if that is meant, raise --max-items",
                  (long long)chart->setup.limits.max_items);
    if (chart->profile && arena->fault.rule >= 0) chart->profile[arena->fault.rule].items++;
    return true;
}

void dx_review_table(DxChart *chart, int relation) {
    const DxRelation *about = &chart->program->relations[relation];
    DxTable *table = &chart->tables[relation];
    dx_keyed_review(&chart->store.arena, &table->by_args, about->arity, offsetof(DxItem, args),
                    about->bits_will_do ? (void **)table->items.at : NULL);
}

DxItem *dx_item(DxChart *chart, int relation, const DxWord *args) {
    const DxRelation *about = &chart->program->relations[relation];
    DxItem *item = dx_find(chart, relation, args, about->arity);
    return item ? item : dx_new_item(chart, relation, about->semiring, args, about->arity);
}

DxGroup *dx_new_group(DxChart *chart, DxKeyed *index, const DxWord *key, int length) {
    /* Many groups never get a second item, so the first has room beside the key. */
    DxGroup *group = dx_alloc(&chart->store.arena, sizeof *group + 8 * (size_t)(length + 1));
    group->items = (DxItems){(DxItem **)(group->key + length), 0, 1};
    for (int i = 0; i < length; i++) group->key[i] = key[i];
    if (dx_keyed_add(&chart->store.arena, index, key, length, group))
        dx_keyed_review(&chart->store.arena, index, length, offsetof(DxGroup, key), NULL);
    return group;
}

double dx_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
