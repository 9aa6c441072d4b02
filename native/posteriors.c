/* Outside scores and expected counts.
 *
 * The root is used once. Each use of an item picks one of its edges, with that edge's share of the
 * inside score, and uses its tails. So counts flow downwards as probabilities, and nothing is ever
 * divided by the value of something impossible. On a cycle the flow is a linear system. */
#include "graph.h"
#include "linear.h"
#include "semiring_best.h"
#include "semiring_inside.h"

static DxValue quotient(DxValue a, DxValue b) {
    return dx_real(a.real.mantissa / b.real.mantissa, a.real.exponent - b.real.exponent);
}

/* What is certain may come out a little over one. */
static double as_count(DxValue value) {
    double count = dx_inside_double(value);
    return count > 1 && count < 1 + 1e-9 ? 1 : count;
}

static void flow_round_cycle(DxArena *arena, const DxGraph *graph, const DxValue *shares,
                             int64_t first, int64_t size, DxValue *counts) {
    DxMatrix flow = {(size_t)size, DX_NEW(arena, size_t, size + 1), {0}};
    size_t *next = flow.row_end++; /* each row's start, which becomes its end as it is filled */
    for (int64_t edge = graph->first_edge[first]; edge < graph->first_edge[first + size]; edge++)
        DX_EACH_TAIL (tail, graph, edge)
            if (tail >= first) flow.row_end[tail - first]++;
    for (int64_t i = 1; i < size; i++) flow.row_end[i] += flow.row_end[i - 1];
    DX_RESERVE(arena, flow.entries, flow.row_end[size - 1]);
    DxValue total = dx_inside.zero;
    for (int64_t i = 0; i < size; i++) {
        dx_inside_add(arena, &total, counts[first + i]);
        DX_EACH_EDGE (edge, graph, first + i)
            DX_EACH_TAIL (tail, graph, edge)
                if (tail >= first)
                    flow.entries.at[next[tail - first]++] =
                        (DxEntry){dx_inside_double(shares[edge]), (uint32_t)i};
    }
    flow.row_end = next;
    if (total.real.mantissa == 0) return;
    double *uses = DX_NEW(arena, double, size);
    for (int64_t i = 0; i < size; i++) uses[i] = dx_inside_ratio(counts[first + i], total);
    if (!dx_solve_linear(arena, &flow, uses))
        dx_fail(arena, "expected counts are infinite: derivations go round a cycle without bound");
    for (int64_t i = 0; i < size; i++)
        if (uses[i] > 0)
            counts[first + i] = dx_inside_times(arena, total, dx_inside_factor(uses[i], 0));
}

static DxValue *flow_down(DxArena *arena, const DxGraph *graph, const DxValue *shares,
                          const DxPosteriors *out) {
    DxValue *counts = dx_alloc(arena, (size_t)graph->item_count * sizeof *counts);
    for (int64_t item = 0; item < graph->item_count; item++) counts[item] = dx_inside.zero;
    counts[graph->root] = dx_inside.one;
    for (int64_t end = graph->item_count, first; end; end = first) {
        dx_check_cancelled(arena);
        first = end - dx_component_size(graph, end - 1);
        if (graph->cycle_sizes[first])
            flow_round_cycle(arena, graph, shares, first, end - first, counts);
        for (int64_t item = first; item < end; item++) {
            out->item_counts[item] = as_count(counts[item]);
            DX_EACH_EDGE (edge, graph, item) {
                DxValue uses = dx_inside_times(arena, counts[item], shares[edge]);
                out->edge_counts[edge] = as_count(uses);
                DX_EACH_TAIL (tail, graph, edge)
                    if (tail < first) dx_inside_add(arena, &counts[tail], uses);
            }
        }
    }
    return counts;
}

static void sum_posteriors(DxChart *chart, const DxGraph *graph, const DxPosteriors *out) {
    DxArena *arena = &chart->store.arena;
    const DxValue *inside = dx_finite_values(chart, graph, &dx_inside);
    DxValue *shares = dx_alloc(arena, (size_t)graph->edge_count * sizeof *shares);
    for (int64_t item = 0; item < graph->item_count; item++) {
        dx_check_cancelled(arena);
        DX_EACH_EDGE (edge, graph, item) {
            DxValue product = dx_inside_factor(1, graph->scores[edge]);
            DX_EACH_TAIL (tail, graph, edge)
                product = dx_inside_times(arena, product, inside[tail]);
            shares[edge] = quotient(product, inside[item]);
            out->choices[edge] = fmin(0, dx_inside_number(shares[edge]));
        }
    }
    const DxValue *counts = flow_down(arena, graph, shares, out);
    for (int64_t item = 0; item < graph->item_count; item++) {
        dx_check_cancelled(arena);
        out->inside[item] = dx_inside_number(inside[item]);
        DxValue rest = quotient(inside[graph->root], inside[item]);
        out->outside[item] = dx_inside_number(dx_inside_times(arena, counts[item], rest));
    }
    dx_release(arena, shares, (size_t)graph->edge_count * sizeof *shares);
}

typedef struct {
    double loss;
    int64_t item;
} Reached;

#define BEFORE(a, b) ((a).loss < (b).loss)
DX_HEAP(Queue, Reached, BEFORE)

/* An item's outside score follows from the least that is lost on a path to it from the root. */
static void best_posteriors(DxChart *chart, const DxGraph *graph, const DxPosteriors *out) {
    DxArena *arena = &chart->store.arena;
    int64_t *best = DX_NEW(arena, int64_t, graph->item_count);
    const DxValue *inside = dx_graph_values(chart, graph, &dx_best, graph->scores, best);
    if (dx_best_is_infinite(inside[graph->root])) dx_finite_values(chart, graph, &dx_best);
    DxValue *shares = dx_alloc(arena, (size_t)graph->edge_count * sizeof *shares);
    double *loss = dx_alloc(arena, (size_t)graph->item_count * sizeof *loss);
    for (int64_t item = 0; item < graph->item_count; item++) loss[item] = INFINITY;
    Queue queue = {0};
    Queue_push(arena, &queue, (Reached){loss[graph->root] = 0, graph->root});
    while (queue.count) {
        dx_check_cancelled(arena);
        Reached next = Queue_pop(&queue);
        if (next.loss > loss[next.item]) continue;
        DX_EACH_EDGE (edge, graph, next.item) {
            double score = graph->scores[edge];
            DX_EACH_TAIL (tail, graph, edge) score += inside[tail].score;
            bool is_best = edge == best[next.item];
            out->choices[edge] = is_best ? 0 : fmin(0, score - inside[next.item].score);
            shares[edge] = is_best ? dx_inside.one : dx_inside.zero;
            DX_EACH_TAIL (tail, graph, edge)
                if (next.loss - out->choices[edge] < loss[tail])
                    Queue_push(arena, &queue,
                               (Reached){loss[tail] = next.loss - out->choices[edge], tail});
        }
    }
    flow_down(arena, graph, shares, out);
    for (int64_t item = 0; item < graph->item_count; item++) {
        out->inside[item] = inside[item].score;
        out->outside[item] = inside[graph->root].score - inside[item].score - loss[item];
    }
}

bool dx_graph_posteriors(DxChart *chart, const DxGraph *graph, bool sums, const DxPosteriors *out) {
    DX_BEGIN_QUERY(chart, false);
    (sums ? sum_posteriors : best_posteriors)(chart, graph, out);
    return true;
}
