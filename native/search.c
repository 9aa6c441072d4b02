/* The order in which a whole forest's nodes are filled, and the beam that each gets.
 *
 * A node's regret is how much worse its best derivation of the goal is than the best of all, by the
 * estimates. Its surprise is how much better its best hypothesis is than its estimate. A node is
 * filled when a cube first needs it, and by then that cube's head has often found a surprise by
 * other routes. The node's hypotheses must come near to matching that, the more so the greater its
 * regret. For a glue rule, this compares a span with the best translation of the prefix that ends
 * with it. */
#include "search.h"
#include <stdlib.h>

/* Beams, in units of the scorers' weight: a base, and what each doubling of the pop limit adds.
 * They were chosen on development sets, to search about as well as cube pruning with that limit. */
static const DxWidth BELOW_BEST = {0.85, 0.4}, BELOW_OTHER_ROUTES = {0.9, 0.6};
static const DxWidth GREATEST_REGRET = {0.4, 1};
/* What a unit of regret costs a node: units of its beam, and halvings of its limit. */
static const double NARROWING = 0.5, HALVINGS = 0.2;

static const double DEPTH_PER_HYPOTHESIS = 1.5, LARGE_FOREST = 8000;

struct DxDemand {
    uint32_t node, next_cube;
    double surprise; /* the best so far, or minus infinity */
};

struct DxHope {
    uint32_t cube;
    double estimate;
};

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

int64_t dx_pop_limit(const DxSearch *search, int relation) {
    const DxChart *chart = search->sweeper.cubes.chart;
    int64_t limit = chart->setup.controls[relation].pop_limit;
    if (!limit && chart->program->relations[relation].shape == DX_TUPLE)
        limit = search->widest_limit;
    return (int64_t)ceil(
        DX_MIN((double)limit * (double)search->effort.factor * search->share, 0x1p30));
}

double dx_beam_width(const DxSearch *search, int64_t limit, DxWidth width) {
    double unit = search->sweeper.cubes.chart->setup.beam_unit;
    if (!limit || !(unit > 0) || search->effort.doublings == INFINITY) return INFINITY;
    return unit * (width.base + width.slope * (log2((double)limit) + search->effort.doublings));
}

DxBeam dx_beam(const DxSearch *search, int64_t pops, DxWidth below_best) {
    /* Cube pruning spends most of its pops on states that it has already, or that lead nowhere. */
    enum { POPS_PER_HYPOTHESIS = 8 };
    static const double MARGIN = 0.45;
    double width = dx_beam_width(search, pops, below_best);
    int64_t limit = search->effort.doublings == INFINITY
                        ? pops
                        : (pops + POPS_PER_HYPOTHESIS - 1) / POPS_PER_HYPOTHESIS;
    return (DxBeam){limit, -INFINITY, width, MARGIN * search->sweeper.cubes.chart->setup.beam_unit};
}

/* ---- Filling */

/* `sizes`, by node, stands in for their numbers of hypotheses unless it is NULL. */
static double corner_count(const DxCubes *cubes, const DxCube *cube, const double *sizes) {
    double count = cube->templates ? cube->templates->count : 1;
    DX_EACH_NODE(node, cubes, cube) count *= sizes ? sizes[node - cubes->nodes.at] : node->count;
    for (int i = 0; !cube->templates && i < cube->edge->tail_count; i++)
        if (cube->general->templates[i]) count *= cube->general->templates[i]->count;
    return count;
}

double dx_corner_count(const DxCubes *cubes, const uint32_t *nodes, size_t count) {
    double corners = 0;
    for (size_t i = 0; i < count; i++) {
        const DxNode *node = &cubes->nodes.at[nodes[i]];
        for (uint32_t c = node->first_cube; c < node->end_cube; c++)
            corners += corner_count(cubes, &cubes->cubes.at[c], NULL);
    }
    return corners;
}

/* A cube whose estimate falls short of the best one's is swept less deeply. */
static double depth_for(const DxChart *chart, DxBeam beam, double shortfall) {
    if (!beam.limit) return INFINITY;
    double units = beam.width < INFINITY ? DX_MAX(shortfall, 0) / chart->setup.beam_unit : 0;
    return 1 + DEPTH_PER_HYPOTHESIS * (double)beam.limit / (1 + units);
}

void dx_fill(DxSearch *search, const uint32_t *nodes, size_t count, DxBeam beam) {
    DxSweeper *sweeper = &search->sweeper;
    const DxCubes *cubes = &sweeper->cubes;
    dx_begin_sweep(sweeper, beam);
    if (cubes->nodes.at[*nodes].filled) dx_offer_again(sweeper, &cubes->nodes.at[*nodes]);
    double least = sweeper->threshold - beam.margin;
    size_t best = 0, hope_count = 0;
    for (size_t i = 0; i < count; i++) {
        const DxNode *node = &cubes->nodes.at[nodes[i]];
        DX_RESERVE(cubes->arena, search->hopes, hope_count + node->end_cube - node->first_cube + 1);
        struct DxHope *hopes = search->hopes.at;
        for (uint32_t c = node->first_cube; c < node->end_cube; c++) {
            double estimate = dx_cube_estimate(cubes, &cubes->cubes.at[c]) + node->outlook;
            hopes[hope_count] = (struct DxHope){c, estimate};
            best = estimate > hopes[best].estimate ? hope_count : best;
            hope_count += estimate >= least;
        }
    }
    for (size_t i = 0; i < hope_count; i++) {
        const char *templates = (const char *)cubes->cubes.at[search->hopes.at[i].cube].templates;
        __builtin_prefetch(templates);
        __builtin_prefetch(templates + 64);
        __builtin_prefetch(templates + 128);
    }
    /* The best cube goes first, and with several nodes every corner, to tighten the threshold. */
    struct DxHope *hopes = search->hopes.at;
    if (best < hope_count) {
        struct DxHope first = hopes[best];
        hopes[best] = hopes[0];
        hopes[0] = first;
    }
    bool corners_first = count > 1;
    for (size_t i = 0; corners_first && i < hope_count; i++)
        if (hopes[i].estimate >= sweeper->threshold - beam.margin)
            dx_sweep(sweeper, hopes[i].cube, DX_CORNER, 1);
    for (size_t i = 0; i < hope_count; i++)
        if (hopes[i].estimate >= sweeper->threshold - beam.margin)
            dx_sweep(sweeper, hopes[i].cube, corners_first ? DX_ALL_BUT_CORNER : DX_WHOLE_CUBE,
                     depth_for(cubes->chart, beam, hopes[0].estimate - hopes[i].estimate));
    if (beam.limit && cubes->chart->exact)
        cubes->chart->exact = dx_corner_count(cubes, nodes, count) <= (double)sweeper->accepted;
    dx_commit(sweeper, nodes, count);
}

static DxBeam beam_for(const DxSearch *search, const DxNode *node, double surprise) {
    const DxSetup *setup = &search->sweeper.cubes.chart->setup;
    int64_t pops = dx_pop_limit(search, node->item->relation);
    DxBeam beam = dx_beam(search, pops, BELOW_BEST);
    /* A node under a stack has no outside score. */
    if (beam.width < INFINITY && node->outside > -INFINITY) {
        double regret = DX_MAX(-(node->inside + node->outside), 0);
        double allowance = dx_beam_width(search, pops, BELOW_OTHER_ROUTES) - NARROWING * regret;
        beam.floor = node->inside + surprise - allowance;
        beam.width = DX_MIN(beam.width, DX_MAX(allowance, 0));
        if (!node->starts_output)
            beam.limit =
                (int64_t)ceil((double)beam.limit * exp2(-HALVINGS * regret / setup->beam_unit));
        beam.limit = DX_MAX(beam.limit, 1);
    }
    int64_t top = search->effort.factor ? setup->controls[node->item->relation].top : 0;
    if (top) beam.limit = pops ? DX_MIN(beam.limit, top) : top;
    return beam;
}

static void fill_cycle(DxSearch *search, const DxNode *any, double surprise) {
    DxSweeper *sweeper = &search->sweeper;
    DxNode *nodes = sweeper->cubes.nodes.at;
    uint32_t first = any->cycle_first, end = any->cycle_end;
    bool changed = true;
    for (uint32_t n = first; n < end; n++) nodes[n].filled = true;
    for (size_t round = 0; changed && round < 50 + 10 * (size_t)(end - first); round++) {
        changed = false;
        for (uint32_t n = first; n < end; n++) {
            DxNode before = nodes[n];
            dx_fill(search, &n, 1, beam_for(search, &nodes[n], surprise));
            /* A state that the limit drops again each round is no change. */
            const DxHypothesis *pool = sweeper->cubes.hypotheses.at;
            bool same = before.count == nodes[n].count;
            for (uint32_t i = 0; same && sweeper->improved && i < before.count; i++)
                same = pool[before.first + i].score == pool[nodes[n].first + i].score;
            changed |= !same;
        }
    }
    /* If it never settled, it gains for ever, which solving the resulting forest will find. */
    sweeper->cubes.chart->exact &= !changed;
}

/* ---- Demand */

static void push_demand(DxSearch *search, uint32_t node, double surprise) {
    const DxCubes *cubes = &search->sweeper.cubes;
    uint32_t first = cubes->nodes.at[node].cycle_end ? cubes->nodes.at[node].cycle_first : node;
    DX_PUSH(cubes->arena, search->demands,
            (struct DxDemand){node, cubes->nodes.at[first].first_cube, surprise});
}

/* Pushes the first node that the cube lacks. False if there is none. */
static bool demand_tail(DxSearch *search, const DxCube *cube, double surprise) {
    const DxCubes *cubes = &search->sweeper.cubes;
    const DxNode *head = &cubes->nodes.at[cube->head], *lacking = NULL;
    DX_EACH_NODE(tail, cubes, cube) {
        if (!tail->filled && head->cycle_end && tail->cycle_end == head->cycle_end) {
            surprise = -INFINITY;
        } else if (!tail->filled) {
            if (lacking) surprise = -INFINITY;
            lacking = lacking ? lacking : tail;
        } else if (surprise > -INFINITY) {
            surprise -= tail->count ? tail->best - tail->inside : 0;
        }
    }
    if (lacking) push_demand(search, (uint32_t)(lacking - cubes->nodes.at), surprise);
    return lacking;
}

void dx_demand(DxSearch *search, uint32_t wanted) {
    const DxCubes *cubes = &search->sweeper.cubes;
    const DxNode *nodes = cubes->nodes.at;
    if (!nodes[wanted].filled) push_demand(search, wanted, -INFINITY);
    while (search->demands.count) {
        struct DxDemand *demand = &DX_LAST(search->demands);
        uint32_t number = demand->node, c = demand->next_cube;
        const DxNode *node = &nodes[number];
        uint32_t last = node->cycle_end ? node->cycle_end - 1 : number;
        double surprise = demand->surprise, expected = surprise;
        for (; c < nodes[last].end_cube; c++) {
            const DxCube *cube = &cubes->cubes.at[c];
            bool ready =
                cube->templates && nodes[cube->nodes[0]].filled & nodes[cube->nodes[1]].filled;
            if (!ready) {
                demand->next_cube = c;
                demand->surprise = surprise;
                if (demand_tail(search, cube, surprise)) break;
            }
            if (node->starts_output) {
                double own = dx_cube_estimate(cubes, cube) - node->inside;
                surprise = DX_MAX(surprise, own);
            }
        }
        if (c < nodes[last].end_cube) continue;
        search->demands.count--;
        if (node->starts_output) expected = -INFINITY;
        if (node->cycle_end)
            fill_cycle(search, node, expected);
        else
            dx_fill(search, &number, 1, beam_for(search, node, expected));
    }
}

/* ---- What the whole forest tells */

static bool has_few_derivations(const DxSearch *search, uint32_t goal) {
    const DxCubes *cubes = &search->sweeper.cubes;
    double *counts = dx_alloc(cubes->arena, (goal + 1) * sizeof *counts);
    double most = (double)search->widest_limit;
    for (uint32_t n = 0; n <= goal; n++) {
        const DxNode *node = &cubes->nodes.at[n];
        counts[n] = node->cycle_end ? most + 1 : node->count;
        for (uint32_t c = node->first_cube;
             !node->filled && counts[n] <= most && c < node->end_cube; c++)
            counts[n] += corner_count(cubes, &cubes->cubes.at[c], counts);
    }
    return counts[goal] <= most;
}

/* Returns true if some node's outside score rose. */
DX_INLINE bool pass_outside(DxCubes *cubes, const DxCube *cube, double merit) {
    bool rose = false;
    DX_EACH_NODE(tail, cubes, cube) {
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
            DX_EACH_NODE(tail, cubes, cube) tail->starts_output &= tail->filled;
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
            DX_EACH_NODE(tail, cubes, cube) {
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
    if (has_few_derivations(search, goal)) search->effort.doublings = INFINITY;
    /* A small forest has fewer places to go wrong, and runs the same risk with less effort. */
    if (search->effort.doublings < INFINITY)
        search->share = fmin(fmax(sqrt((double)cubes->cubes.count / LARGE_FOREST), 0.7), 1);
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
