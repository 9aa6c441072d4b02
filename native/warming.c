#include "agenda.h"

bool dx_is_worth_warming(const DxChart *chart, const DxComponent *component) {
    size_t largest = 0;
    for (int r = 0; component->warm && chart->model && r < chart->program->relation_count; r++)
        largest = DX_MAX(largest, chart->model->tables[r].items.count);
    return largest >= DX_LARGE_TABLE;
}

void dx_warm_items(DxChart *chart, DxItem *const *items, size_t item_count) {
    if (!chart->warming) chart->warming = DX_NEW(&chart->store.arena, DxWarming, 1);
    DxWarming *warming = chart->warming;
    warming->count = 0;
    for (size_t i = 0; i < item_count; i++) chart->agenda.component->warm(chart, items[i]);
    const DxWarmed *begun = warming->begun;
    const DxGroup *groups[DX_MOST_WARMED];
    const DxItem *found[DX_MOST_WARMED];
    size_t group_count = 0, found_count = 0;
    for (size_t i = 0; i < warming->count; i++) __builtin_prefetch(begun[i].place);
    for (size_t i = 0; i < warming->count; i++) {
        const void *record = groups[group_count] = *begun[i].place;
        __builtin_prefetch((const char *)record + (begun[i].is_group ? 0 : offsetof(DxItem, args)));
        group_count += record && begun[i].is_group;
    }
    for (size_t i = 0; i < group_count; i++) {
        /* A long list has an array of its own, and is more often measured than read. */
        if (groups[i]->items.count > 1) {
            __builtin_prefetch(groups[i]->items.at);
            continue;
        }
        __builtin_prefetch((found[found_count++] = groups[i]->items.at[0])->args + 1);
        __builtin_prefetch(found[found_count - 1]);
    }
    for (size_t i = 0; chart->search && i < found_count; i++)
        if (chart->program->relations[found[i]->relation].shape == DX_TEMPLATE)
            __builtin_prefetch(found[i]->value.searched.templates);
}
