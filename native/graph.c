#include "graph.h"
#include "report.h"
#include "semiring_best.h"
#include "semiring_count.h"
#include "solve.h"

typedef struct {
    DxChart *chart;
    DxMap copies;
    DxItems items;
    DX_VECTOR(int32_t) cycle_sizes;
    size_t edge_count, tail_count;
} Lister;

static bool is_unlisted(void *context, DxEdge *edge, int tail) {
    Lister *lister = context;
    edge->tails[tail] = dx_private_item(lister->chart, &lister->copies, edge->tails[tail]);
    lister->tail_count++;
    return !edge->tails[tail]->slot;
}

static void list_items(void *context, DxItem **items, size_t count, bool cyclic) {
    Lister *lister = context;
    for (size_t i = 0; i < count; i++) {
        DX_PUSH(&lister->chart->store.arena, lister->items, items[i]);
        DX_PUSH(&lister->chart->store.arena, lister->cycle_sizes, cyclic ? (int32_t)count : 0);
        items[i]->slot = (uint32_t)lister->items.count;
        for (const DxEdge *edge = items[i]->edges; edge; edge = edge->next) lister->edge_count++;
    }
}

const DxGraph *dx_graph_under(DxChart *chart, DxItem *root) {
    DxArena *arena = &chart->store.arena;
    Lister lister = {.chart = chart};
    dx_map_init(arena, &lister.copies);
    if (root) {
        root = dx_private_item(chart, &lister.copies, root);
        dx_visit_components(arena, &chart->agenda.walk, root, is_unlisted, list_items, &lister);
    }
    int64_t *first_edge = DX_NEW(arena, int64_t, lister.items.count + 1);
    int64_t *first_tail = DX_NEW(arena, int64_t, lister.edge_count + 1), e = 0, t = 0;
    int32_t *tails = dx_alloc(arena, lister.tail_count * sizeof *tails);
    double *scores = dx_alloc(arena, lister.edge_count * sizeof *scores);
    DxEdge **edges = dx_alloc(arena, lister.edge_count * sizeof *edges);
    for (size_t i = 0; i < lister.items.count; first_edge[++i] = e) {
        dx_check_cancelled(arena);
        const DxItem *item = lister.items.at[i];
        const DxSemiring *semiring = item->flags & DX_REBUILT
                                         ? &dx_best
                                         : chart->program->relations[item->relation].semiring;
        for (DxEdge *edge = lister.items.at[i]->edges; edge;
             edge = edge->next, first_tail[++e] = t) {
            edges[e] = edge;
            scores[e] = semiring->score ? semiring->score(edge->factor) : 0;
            for (int k = 0; k < edge->tail_count; k++)
                tails[t++] = (int32_t)edge->tails[k]->slot - 1;
        }
    }
    DxGraph graph = {(int64_t)lister.items.count,
                     e,
                     root ? (int64_t)root->slot - 1 : -1,
                     first_edge,
                     first_tail,
                     tails,
                     lister.cycle_sizes.at,
                     scores,
                     lister.items.at,
                     edges};
    for (size_t i = 0; i < lister.items.count; i++) lister.items.at[i]->slot = 0;
    return dx_copy(arena, &graph, sizeof graph);
}

typedef struct {
    DxChart *chart;
    const DxGraph *graph;
    const DxSemiring *semiring;
    const double *scores;
    DxValue *values;
    int64_t *best;
} Evaluation;

/* The product of the edge's factor and of its tails that come before item `limit`. */
static DxValue product_before(const Evaluation *run, int64_t edge, int64_t limit) {
    if (run->scores[edge] == -INFINITY) return run->semiring->zero;
    DxValue product = run->semiring->factor(1, run->scores[edge]);
    DX_EACH_TAIL (tail, run->graph, edge)
        if (tail < limit)
            product = run->semiring->times(&run->chart->store.arena, product, run->values[tail]);
    return product;
}

/* The cycle is solved as a small forest of its own, whose edges remember their numbers. */
static void evaluate_cycle(const Evaluation *run, int64_t first, int64_t size) {
    DxArena *arena = &run->chart->store.arena;
    const DxGraph *graph = run->graph;
    DxItem *items = DX_NEW(arena, DxItem, size);
    for (int64_t i = 0; i < size; i++) {
        items[i].value = run->semiring->zero;
        DX_EACH_EDGE (number, graph, first + i) {
            DxEdge *edge = dx_alloc(
                arena,
                dx_edge_size((int)(graph->first_tail[number + 1] - graph->first_tail[number]), 1));
            *edge = (DxEdge){.factor = run->semiring->zero, .pending = true};
            run->semiring->add(arena, &edge->factor, product_before(run, number, first));
            DX_EACH_TAIL (tail, graph, number)
                if (tail >= first) edge->tails[edge->tail_count++] = &items[tail - first];
            dx_payload(edge)[0] = number;
            dx_attach(&items[i], edge, false);
        }
    }
    for (int64_t i = 0; i < size; i++) {
        dx_solve(arena, &run->chart->agenda.walk, run->semiring, &items[i]);
        run->values[first + i] = items[i].value;
        if (run->best) run->best[first + i] = dx_payload(items[i].edges)[0];
    }
}

DxValue *dx_graph_values(DxChart *chart, const DxGraph *graph, const DxSemiring *semiring,
                         const double *scores, int64_t *best) {
    Evaluation run = {
        chart, graph, semiring, scores, DX_NEW(&chart->store.arena, DxValue, graph->item_count),
        best};
    for (int64_t item = 0; item < graph->item_count; item += dx_component_size(graph, item)) {
        dx_check_cancelled(&chart->store.arena);
        if (graph->cycle_sizes[item]) {
            evaluate_cycle(&run, item, graph->cycle_sizes[item]);
            continue;
        }
        run.values[item] = semiring->zero;
        DX_EACH_EDGE (edge, graph, item)
            if (semiring->add(&chart->store.arena, &run.values[item],
                              product_before(&run, edge, item)) &&
                best)
                best[item] = edge;
    }
    return run.values;
}

DxValue *dx_finite_values(DxChart *chart, const DxGraph *graph, const DxSemiring *semiring) {
    DxValue *values = dx_graph_values(chart, graph, semiring, graph->scores, NULL);
    if (semiring->is_infinite(values[graph->root]))
        dx_report_divergence(chart, graph, semiring, values);
    return values;
}

DxItem *dx_rebuild(DxChart *chart, const DxGraph *graph, const double *scores) {
    DxArena *arena = &chart->store.arena;
    if (!graph->item_count) return NULL;
    DxItem **items = DX_NEW(arena, DxItem *, graph->item_count);
    for (int64_t i = 0; i < graph->item_count; i++)
        items[i] = dx_clone_item(chart, dx_item_at(graph, i), dx_best.zero);
    /* The first pass finds which items have a derivation; the second leaves the others out. */
    for (int pass = 0; pass < 2; pass++) {
        bool *derivable = DX_NEW(arena, bool, graph->item_count);
        for (int64_t i = 0; i < graph->item_count; i++) {
            derivable[i] = !pass || items[i]->value.score > -INFINITY;
            *items[i] = (DxItem){
                .value = dx_best.zero, .relation = items[i]->relation, .flags = DX_REBUILT};
        }
        if (!derivable[graph->root]) return NULL;
        for (int64_t i = 0; i < graph->item_count; i++) {
            dx_check_cancelled(arena);
            DX_EACH_EDGE (number, graph, i) {
                bool usable = scores[number] > -INFINITY;
                DX_EACH_TAIL (tail, graph, number) usable &= derivable[tail];
                if (!usable) continue;
                DxEdge *edge = dx_copy_edge(arena, dx_edge_at(graph, number));
                DxItem **next = edge->tails;
                DX_EACH_TAIL (tail, graph, number) *next++ = items[tail];
                edge->factor.score = pass ? scores[number] : 0;
                edge->pending = true;
                dx_attach(items[i], edge, false);
            }
        }
        dx_solve(arena, &chart->agenda.walk, &dx_best, items[graph->root]);
    }
    if (dx_best_is_infinite(items[graph->root]->value))
        dx_report_divergence(chart, dx_graph_under(chart, items[graph->root]), &dx_best, NULL);
    return items[graph->root];
}

const DxGraph *dx_chart_graph(DxChart *chart) {
    DX_BEGIN_QUERY(chart, NULL);
    return dx_graph_under(chart, chart->root);
}

const DxGraph *dx_graph_rescore(DxChart *chart, const DxGraph *graph, const double *scores) {
    DX_BEGIN_QUERY(chart, NULL);
    return dx_graph_under(chart, dx_rebuild(chart, graph, scores));
}

bool dx_graph_count(DxChart *chart, const DxGraph *graph) {
    DX_BEGIN_QUERY(chart, false);
    DxWriter writer = {.terms = &chart->store.terms};
    dx_count_write(&writer, dx_finite_values(chart, graph, &dx_count)[graph->root]);
    chart->report = dx_written(&writer);
    return true;
}

void dx_graph_facts(const DxChart *chart, const DxGraph *graph, int32_t *sources, int64_t *places) {
    for (int64_t item = 0; item < graph->item_count; item++) {
        int source = chart->program->relations[dx_item_at(graph, item)->relation].source;
        DX_EACH_EDGE (edge, graph, item) {
            const DxFact *fact = dx_edge_at(graph, edge)->rule == DX_FACT
                                     ? dx_edge_fact(dx_edge_at(graph, edge))
                                     : NULL;
            sources[edge] = fact ? 2 * source + fact->per_input : -1;
            places[edge] = fact ? fact->index : 0;
        }
    }
}
