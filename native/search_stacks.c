/* Search fused with deduction: the items of a bucket that agree on some columns share one beam. */
#include "agenda.h"
#include "search.h"

static const DxWidth BELOW_BEST = {0.45, 0.4};

double dx_item_promise(DxChart *chart, DxSearch *search, DxItem *item) {
    DxCubes *cubes = search ? &search->sweeper.cubes : NULL;
    if (!cubes || !cubes->has_strings[item->relation])
        return chart->program->relations[item->relation].semiring->score(item->value);
    uint32_t node = item->flags & DX_SEARCHED && item->slot ? item->slot : dx_node_of(cubes, item);
    return cubes->nodes.at[node].inside;
}

static bool in_same_stack(const DxChart *chart, const DxItem *a, const DxItem *b) {
    if (a->relation != b->relation) return false;
    for (uint64_t columns = chart->setup.controls[a->relation].stack_columns; columns;
         columns &= columns - 1)
        if (a->args[__builtin_ctzll(columns)] != b->args[__builtin_ctzll(columns)]) return false;
    return true;
}

/* Fills the node's tails, and returns true, unless one of them is still waiting in a stack. */
static bool fill_tails(DxSearch *search, const DxNode *node) {
    const DxCubes *cubes = &search->sweeper.cubes;
    for (uint32_t c = node->first_cube; c < node->end_cube; c++) {
        DX_EACH_NODE (tail, cubes, &cubes->cubes.at[c]) {
            if (tail->filled) continue;
            if (in_same_stack(cubes->chart, node->item, tail->item)) return false;
            dx_demand(search, (uint32_t)(tail - cubes->nodes.at));
        }
    }
    return true;
}

/* Fills those of the stack's nodes that need no other of them, and the first always is one. */
static void fill_stack(DxSearch *search, int relation) {
    DxCubes *cubes = &search->sweeper.cubes;
    size_t ready = 0, count = 0;
    for (size_t i = 0; i < search->stack.count; i++) {
        uint32_t number = search->stack.at[i];
        if (cubes->nodes.at[number].cycle_end) dx_demand(search, number);
        if (fill_tails(search, &cubes->nodes.at[number])) search->stack.at[ready++] = number;
    }
    /* Some have been filled by themselves, on a cycle or for an item of another stack. */
    for (size_t i = 0; i < ready; i++) {
        uint32_t number = search->stack.at[i];
        if (cubes->nodes.at[number].filled) continue;
        double outlook = dx_estimate(cubes->chart, search, cubes->nodes.at[number].item);
        DxNode *node = &cubes->nodes.at[number];
        node->outlook = outlook > -INFINITY ? outlook : 0;
        if (outlook == -INFINITY) node->end_cube = node->first_cube;
        search->stack.at[count++] = number;
    }
    if (!count) return;
    int64_t pops = dx_pop_limit(search, relation);
    DxBeam beam = dx_beam(search, pops, BELOW_BEST);
    if (cubes->chart->exact && dx_corner_count(cubes, search->stack.at, count) <= (double)pops)
        beam.limit = pops, beam.width = INFINITY;
    dx_fill(search, search->stack.at, count, beam);
}

void dx_search_bucket(DxSearch *search, DxItems items) {
    DxCubes *cubes = &search->sweeper.cubes;
    DxChart *chart = cubes->chart;
    uint32_t first_new = (uint32_t)cubes->nodes.count;
    dx_take_in(cubes, items);
    if (!search->has_stacks) return;
    uint32_t end = (uint32_t)cubes->nodes.count;
    for (uint32_t n = first_new; n < end; n++) {
        DxNode *node = &cubes->nodes.at[n];
        node->starts_output = chart->program->relations[node->item->relation].starts_output;
    }
    for (uint32_t n = first_new; n < end; n++)
        if (cubes->nodes.at[n].starts_output) dx_anchor(cubes, &cubes->nodes.at[n]);
    for (uint32_t n = first_new; n < end; n++) {
        const DxItem *first = cubes->nodes.at[n].item;
        if (cubes->nodes.at[n].filled || !chart->setup.controls[first->relation].is_stacked)
            continue;
        search->stack.count = 0;
        for (uint32_t other = n; other < end; other++)
            if (!cubes->nodes.at[other].filled &&
                in_same_stack(chart, first, cubes->nodes.at[other].item))
                DX_PUSH(cubes->arena, search->stack, other);
        fill_stack(search, first->relation);
    }
    for (uint32_t n = first_new; n < end; n++) {
        DxNode *node = &cubes->nodes.at[n];
        if (!chart->setup.controls[node->item->relation].is_stacked) continue;
        node->inside = node->best;
        if (!node->count) node->item->flags |= DX_PRUNED;
    }
}
