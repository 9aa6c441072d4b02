/* Starts a search, and finishes it with what the whole forest can tell. */
#include "search.h"
#include <stdlib.h>

static const double USUAL_FOREST = 5000; /* in cubes */
static const DxWidth GREATEST_REGRET = {0.4, 1};

DxSearch *dx_start_search(DxChart *chart, bool keeps_rivals, DxEffort effort) {
    DxSearch *search = DX_NEW(&chart->store.arena, DxSearch, 1);
    dx_sweeper_init(&search->sweeper, chart, keeps_rivals);
    search->effort = effort;
    search->share = 1;
    for (int r = 0; r < chart->program->relation_count; r++) {
        search->widest_limit = DX_MAX(search->widest_limit, chart->setup.controls[r].pop_limit);
        search->has_stacks |= chart->setup.controls[r].is_stacked;
    }
    return search;
}

static bool has_few_derivations(const DxSearch *search, uint32_t goal) {
    const DxCubes *cubes = &search->sweeper.cubes;
    double *counts = dx_alloc(cubes->arena, (goal + 1) * sizeof *counts);
    double most = (double)search->widest_limit;
    for (uint32_t n = 0; n <= goal; n++) {
        const DxNode *node = &cubes->nodes.at[n];
        counts[n] = node->cycle_end ? most + 1 : node->count;
        for (uint32_t c = node->first_cube;
             !node->filled && counts[n] <= most && c < node->end_cube; c++)
            counts[n] += dx_cube_corners(cubes, &cubes->cubes.at[c], counts);
    }
    return counts[goal] <= most;
}

/* Returns true if some node's outside score rose. */
DX_INLINE bool pass_outside(DxCubes *cubes, const DxCube *cube, double merit) {
    bool rose = false;
    DX_EACH_NODE (tail, cubes, cube) {
        double outside = merit - tail->inside;
        rose |= outside > tail->outside;
        tail->outside = DX_MAX(tail->outside, outside);
    }
    return rose;
}

static void find_outside_on_cycle(DxCubes *cubes, uint32_t first, uint32_t end) {
    for (uint32_t round = first, rose = 1; rose && round <= end; round++) {
        rose = false;
        for (uint32_t c = cubes->nodes.at[end - 1].end_cube;
             c-- > cubes->nodes.at[first].first_cube;) {
            const DxCube *cube = &cubes->cubes.at[c];
            double merit = cubes->nodes.at[cube->head].outside + dx_cube_inside(cubes, cube);
            if (merit > -INFINITY) rose |= pass_outside(cubes, cube, DX_MIN(merit, 0));
            DX_EACH_NODE (tail, cubes, cube) tail->starts_output &= tail->filled;
        }
    }
}

/* Sets the outside scores, such that the best derivation scores 0; drops the cubes of too great a
 * regret; and finds the nodes that start the output. */
static void survey(DxSearch *search, uint32_t goal) {
    DxCubes *cubes = &search->sweeper.cubes;
    DxNode *nodes = cubes->nodes.at;
    for (uint32_t n = 1; n <= goal; n++)
        if (!nodes[n].filled)
            nodes[n].starts_output =
                !nodes[n].cycle_end && dx_shape(cubes->chart, nodes[n].item) == DX_STRING;
    nodes[goal].outside = -nodes[goal].inside;
    for (uint32_t n = nodes[goal].cycle_end ? nodes[goal].cycle_end - 1 : goal; n; n--) {
        DxNode *node = &nodes[n];
        if (n + 1 == node->cycle_end) find_outside_on_cycle(cubes, node->cycle_first, n + 1);
        if (node->cycle_end || node->filled || node->outside == -INFINITY) continue;
        int64_t limit = dx_pop_limit(search, node->item->relation);
        double least = -dx_beam_width(search, limit, GREATEST_REGRET);
        uint32_t kept = node->first_cube;
        for (uint32_t c = kept; c < node->end_cube; c++) {
            const DxCube *cube = &cubes->cubes.at[c];
            double merit = node->outside + dx_cube_inside(cubes, cube);
            if (merit == -INFINITY) continue;
            if (merit < least) {
                cubes->chart->exact = false;
                continue;
            }
            pass_outside(cubes, cube, merit);
            uint32_t leading = node->starts_output ? dx_leading_node(cube) : 0;
            DX_EACH_NODE (tail, cubes, cube) {
                if (tail == &nodes[leading])
                    leading = 0;
                else
                    tail->starts_output &= tail->filled;
            }
            cubes->cubes.at[kept++] = *cube;
        }
        node->end_cube = kept;
    }
}

void dx_anchor(DxCubes *cubes, const DxNode *node) {
    for (uint32_t c = node->first_cube; c < node->end_cube; c++) {
        DxCube *cube = &cubes->cubes.at[c];
        cube->anchored = !cubes->nodes.at[dx_leading_node(cube)].starts_output;
    }
}

static int longer_start_first(const void *first, const void *second) {
    const DxCube *a = first, *b = second;
    if (a->anchored != b->anchored) return a->anchored - b->anchored;
    return (int)dx_leading_node(b) - (int)dx_leading_node(a);
}

DxItem *dx_finish_search(DxSearch *search, DxItem *item, bool with_features) {
    DxCubes *cubes = &search->sweeper.cubes;
    uint32_t goal = dx_node_of(cubes, item);
    if (cubes->nodes.at[goal].inside == -INFINITY) return NULL;
    bool is_small = search->effort.sums && (int64_t)cubes->cubes.count <= search->widest_limit;
    if (is_small || has_few_derivations(search, goal)) search->effort.doublings = INFINITY;
    /* A small forest has fewer places to go wrong, and runs the same risk with less effort. */
    if (search->effort.doublings < INFINITY)
        search->share = fmin(fmax(sqrt((double)cubes->cubes.count / USUAL_FOREST), 0.7), 1.2);
    survey(search, goal);
    /* The output's prefixes go first, and for each the cubes that add least to an earlier one. */
    DxNode *nodes = cubes->nodes.at, *end = nodes + cubes->nodes.count;
    for (DxNode *node = nodes + 1; node != end; node++)
        node->starts_output |= cubes->chart->program->relations[node->item->relation].starts_output;
    search->stack.count = 0;
    for (DxNode *node = nodes + 1; node != end; node++) {
        if (node->filled || !node->starts_output || node->outside == -INFINITY) continue;
        dx_anchor(cubes, node);
        qsort(cubes->cubes.at + node->first_cube, node->end_cube - node->first_cube, sizeof(DxCube),
              longer_start_first);
        DX_PUSH(cubes->arena, search->stack, (uint32_t)(node - nodes));
    }
    for (size_t i = 0; i < search->stack.count; i++) dx_demand(search, search->stack.at[i]);
    dx_demand(search, goal);
    return dx_export_forest(&search->sweeper, goal, with_features);
}
