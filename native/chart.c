#include "agenda.h"
#include <time.h>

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

static bool is_unwanted(DxChart *chart, int relation, const DxWord *args) {
    const DxMap *wanted = &chart->wanted[relation].by_args;
    return wanted->slots &&
           !dx_map_find(wanted, args, chart->program->relations[relation].arity, 0)->record;
}

DxItem *dx_new_item(DxChart *chart, int relation, const DxWord *args, DxSlot *slot) {
    DxArena *arena = &chart->store.arena;
    const DxRelation *about = &chart->program->relations[relation];
    DxTable *table = &chart->tables[relation];
    if (DX_UNLIKELY(chart->wanted) && is_unwanted(chart, relation, args)) return chart->unwanted;
    if (DX_UNLIKELY(chart->profile) && arena->fault.rule >= 0)
        chart->profile[arena->fault.rule].items++;
    if (DX_UNLIKELY(++chart->item_count > chart->setup.limits.max_items))
        dx_fail(arena, "more than %lld items were derived; if that is meant, raise --max-items",
                (long long)chart->setup.limits.max_items);
    DxItem *item = dx_loose_item(chart, relation, args,
                                 about->semiring ? about->semiring->zero : (DxValue){0});
    dx_map_claim(arena, &table->by_args, slot, dx_hash(args, about->arity), item);
    DX_PUSH(arena, table->items, item);
    dx_schedule(chart, item);
    return item;
}

DxGroup *dx_new_group(DxChart *chart, DxMap *index, const DxWord *key, int length, DxSlot *slot) {
    /* Many groups never get a second item, so the first has room beside the key. */
    DxGroup *group = dx_alloc(&chart->store.arena, sizeof *group + 8 * (size_t)(length + 1));
    group->items = (DxItems){(DxItem **)(group->key + length), 0, 1};
    for (int i = 0; i < length; i++) group->key[i] = key[i];
    dx_map_claim(&chart->store.arena, index, slot, dx_hash(key, length), group);
    return group;
}

double dx_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
