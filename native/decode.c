/* Ways to pick derivations from a graph: the best, at random, or for the most gain. */
#include "graph.h"
#include "kbest.h"
#include "report.h"

/* A step of a derivation in the making. `visited` is the items of its cycle that are above it. */
typedef struct {
    int64_t item, edge;
    uint32_t visited;
} Step;

typedef int64_t Chooser(void *context, int64_t item, uint32_t visited);

enum { MAX_UNROLLED_CYCLE = 12 };

typedef struct {
    DxChart *chart;
    const DxGraph *graph;
    int64_t *cycle_start; /* for each item */
    DX_VECTOR(Step) todo, preorder;
    DX_VECTOR(DxDerivation *) built;
    DxSteps steps;
} Picker;

static Picker new_picker(DxChart *chart, const DxGraph *graph) {
    Picker picker = {.chart = chart,
                     .graph = graph,
                     .cycle_start = DX_NEW(&chart->store.arena, int64_t, graph->item_count)};
    for (int64_t first = 0; first < graph->item_count; first += dx_component_size(graph, first))
        for (int64_t i = 0; i < dx_component_size(graph, first); i++)
            picker.cycle_start[first + i] = first;
    return picker;
}

static uint32_t visited_below(const Picker *picker, int64_t item, uint32_t visited, int64_t tail) {
    int64_t first = picker->cycle_start[item];
    bool tracked = tail >= first && picker->graph->cycle_sizes[item] <= MAX_UNROLLED_CYCLE;
    return tracked ? visited | 1u << (item - first) : 0;
}

static DxDerivation *pick(Picker *picker, Chooser *choose, void *context) {
    DxArena *arena = &picker->chart->store.arena;
    const DxGraph *graph = picker->graph;
    DX_PUSH(arena, picker->todo, (Step){graph->root, 0, 0});
    while (picker->todo.count) {
        Step step = DX_POP(picker->todo);
        step.edge = choose(context, step.item, step.visited);
        DX_PUSH(arena, picker->preorder, step);
        if ((int64_t)picker->preorder.count > picker->chart->setup.limits.max_items)
            dx_refuse(arena, "a derivation has more than %zu steps; raise --max-items to allow it",
                      picker->preorder.count - 1);
        for (int64_t t = graph->first_tail[step.edge + 1]; t-- > graph->first_tail[step.edge];)
            DX_PUSH(arena, picker->todo,
                    (Step){graph->tails[t], 0,
                           visited_below(picker, step.item, step.visited, graph->tails[t])});
    }
    while (picker->preorder.count) {
        Step step = DX_POP(picker->preorder);
        const DxEdge *edge = dx_edge_at(graph, step.edge);
        DxDerivation *derivation =
            dx_alloc(arena, sizeof *derivation + 8 * (size_t)edge->tail_count);
        *derivation = (DxDerivation){
            .item = dx_item_at(graph, step.item), .edge = edge, .score = graph->scores[step.edge]};
        for (int i = 0; i < edge->tail_count; i++)
            derivation->score += (derivation->tails[i] = DX_POP(picker->built))->score;
        dx_compose_yield(picker->chart, derivation, &picker->steps);
        DX_PUSH(arena, picker->built, derivation);
    }
    return DX_POP(picker->built);
}

static bool report(DxChart *chart, DxDerivation *first, const DxRequest *request) {
    DxWriter writer = {.terms = &chart->store.terms};
    dx_write_derivations(&writer, chart, first, request->trees);
    chart->report = dx_written(&writer);
    return true;
}

bool dx_graph_best(DxChart *chart, const DxGraph *graph, const DxRequest *request) {
    DX_BEGIN_QUERY(chart, false);
    return report(
        chart,
        dx_k_best(chart, dx_rebuild(chart, graph, graph->scores), request->k_best, request->unique),
        request);
}

/* ---- Sampling */

typedef struct {
    const DxGraph *graph;
    const double *choices;
    uint64_t state;
} Sampler;

/* SplitMix64 (Steele, Lea and Flood 2014), so that a seed means the same everywhere. */
static double uniform(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static int64_t choose_at_random(void *context, int64_t item, uint32_t visited) {
    Sampler *sampler = context;
    (void)visited;
    for (;;) { /* again only if rounding left the shares short of one */
        double left = uniform(&sampler->state);
        DX_EACH_EDGE (edge, sampler->graph, item)
            if ((left -= exp(sampler->choices[edge])) < 0) return edge;
    }
}

bool dx_graph_sample(DxChart *chart, const DxGraph *graph, const double *choices, uint64_t seed,
                     const DxRequest *request) {
    DX_BEGIN_QUERY(chart, false);
    Picker picker = new_picker(chart, graph);
    Sampler sampler = {graph, choices, seed};
    DxDerivation *first = NULL, **link = &first;
    for (int64_t i = 0; i < request->k_best; i++, link = &(*link)->next)
        *link = pick(&picker, choose_at_random, &sampler);
    return report(chart, first, request);
}

/* ---- The most gain, among derivations in which no item lies under itself. That is hard in
 * general, so on a large cycle each item uses only those that were derivable before it. */

typedef struct {
    double gain;
    int64_t edge; /* -1 until it is known */
} Choice;

typedef struct {
    Picker picker;
    const double *gains;
    Choice *choices; /* with nothing of the item's cycle above it */
    DxMap unrolled;
} Gainer;

static Choice best_choice(Gainer *gainer, int64_t item, uint32_t visited);

static Choice compute_choice(Gainer *gainer, int64_t item, uint32_t visited) {
    const DxGraph *graph = gainer->picker.graph;
    Choice best = {-INFINITY, -1};
    DX_EACH_EDGE (edge, graph, item) {
        double gain = gainer->gains[item];
        DX_EACH_TAIL (tail, graph, edge)
            gain +=
                best_choice(gainer, tail, visited_below(&gainer->picker, item, visited, tail)).gain;
        if (gain > best.gain) best = (Choice){gain, edge};
    }
    return best;
}

static Choice best_choice(Gainer *gainer, int64_t item, uint32_t visited) {
    DxArena *arena = &gainer->picker.chart->store.arena;
    if (!visited) return gainer->choices[item];
    if (visited >> (item - gainer->picker.cycle_start[item]) & 1) return (Choice){-INFINITY, -1};
    DxWord key = item << MAX_UNROLLED_CYCLE | visited;
    const Choice *known = dx_map_get(&gainer->unrolled, key);
    if (known) return *known;
    Choice choice = compute_choice(gainer, item, visited);
    dx_map_put(arena, &gainer->unrolled, key, dx_copy(arena, &choice, sizeof choice));
    return choice;
}

static int64_t choose_for_gain(void *gainer, int64_t item, uint32_t visited) {
    return best_choice(gainer, item, visited).edge;
}

bool dx_graph_most_gain(DxChart *chart, const DxGraph *graph, const double *gains,
                        const DxRequest *request) {
    DX_BEGIN_QUERY(chart, false);
    Gainer gainer = {new_picker(chart, graph),
                     gains,
                     DX_NEW(&chart->store.arena, Choice, graph->item_count),
                     {0}};
    dx_map_init(&chart->store.arena, &gainer.unrolled);
    for (int64_t item = 0; item < graph->item_count; item++)
        gainer.choices[item] = (Choice){-INFINITY, -1};
    for (int64_t first = 0, size; first < graph->item_count; first += size) {
        size = dx_component_size(graph, first);
        for (int64_t unknown = size; unknown;) {
            dx_check_cancelled(&chart->store.arena);
            int64_t before = unknown;
            for (int64_t item = first; item < first + size; item++)
                if (gainer.choices[item].edge < 0)
                    unknown -= (gainer.choices[item] = compute_choice(&gainer, item, 0)).edge >= 0;
            if (unknown == before) dx_fail(&chart->store.arena, "a total gain overflows");
        }
    }
    return report(chart, pick(&gainer.picker, choose_for_gain, &gainer), request);
}
