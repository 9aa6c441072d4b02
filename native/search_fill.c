/* Fills nodes, each when a cube first needs it. */
#include "search.h"

static const double DEPTH_PER_HYPOTHESIS = 1.5;

struct DxDemand {
    uint32_t node, next_cube;
    double surprise; /* the best so far, or minus infinity */
};

struct DxHope {
    uint32_t cube;
    double estimate;
};

double dx_cube_corners(const DxCubes *cubes, const DxCube *cube, const double *sizes) {
    double count = cube->templates ? cube->templates->count : 1;
    DX_EACH_NODE (node, cubes, cube) count *= sizes ? sizes[node - cubes->nodes.at] : node->count;
    for (int i = 0; !cube->templates && i < cube->edge->tail_count; i++)
        if (cube->general->templates[i]) count *= cube->general->templates[i]->count;
    return count;
}

double dx_corner_count(const DxCubes *cubes, const uint32_t *nodes, size_t count) {
    double corners = 0;
    for (size_t i = 0; i < count; i++) {
        const DxNode *node = &cubes->nodes.at[nodes[i]];
        for (uint32_t c = node->first_cube; c < node->end_cube; c++)
            corners += dx_cube_corners(cubes, &cubes->cubes.at[c], NULL);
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
            dx_fill(search, &n, 1, dx_node_beam(search, &nodes[n], surprise));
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
    DX_EACH_NODE (tail, cubes, cube) {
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
            dx_fill(search, &number, 1, dx_node_beam(search, node, expected));
    }
}
