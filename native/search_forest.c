/* Hypotheses become items, and corners edges, only where they lead to the goal. */
#include "search.h"
#include "semiring_best.h"
#include "solve.h"

typedef struct {
    const DxHypothesis *hypothesis;
    DxItem *item;
} Pending;

typedef struct {
    DxCubeMaker *maker;
    DxChart *chart;
    DxArena *arena;
    DxMap items;
    DX_VECTOR(Pending) todo;
} Exporter;

static DxItem *item_for(Exporter *exporter, const DxHypothesis *hypothesis, const DxItem *origin) {
    DxItem *item = dx_map_get(&exporter->items, (intptr_t)hypothesis);
    if (item) return item;
    item = dx_clone_item(exporter->chart, origin, dx_best.zero);
    dx_map_put(exporter->arena, &exporter->items, (intptr_t)hypothesis, item);
    DX_PUSH(exporter->arena, exporter->todo, (Pending){hypothesis, item});
    return item;
}

static DxEdge *add_edge(Exporter *exporter, DxItem *head, const DxEdge *like, double score) {
    DxEdge *edge = dx_copy_edge(exporter->arena, like);
    edge->factor.score = score;
    edge->pending = true;
    dx_attach(head, edge, false);
    return edge;
}

static void add_corner(Exporter *exporter, DxItem *head, const DxHypothesis *corner) {
    const DxEdge *origin = corner->cube->edge;
    double joins = dx_score_corner(exporter->maker, corner->cube, corner->tails);
    DxEdge *edge = add_edge(exporter, head, origin, joins);
    for (int i = 0; i < origin->tail_count; i++) {
        const DxHypothesis *tail = corner->tails[i];
        edge->factor.score -= tail ? tail->score : origin->tails[i]->value.score;
        if (tail) edge->tails[i] = item_for(exporter, tail, origin->tails[i]);
    }
}

/* What the goal's hypothesis gains from </s>, and from <s> if it has not met that yet. */
static double closing_score(const DxScorer *scorer, const DxHypothesis *hypothesis) {
    DxScored string = {hypothesis->strings[0], 0};
    if (!hypothesis->cube->node->starts_output) {
        string = dx_ngrams_begin(scorer->ngrams);
        string.score *= scorer->weight;
        string.score += dx_extend(scorer, &string.state, hypothesis->strings[0]);
    }
    return string.score + scorer->weight * dx_ngrams_end(scorer->ngrams, string.state);
}

DxItem *dx_forest_of_hypotheses(DxCubeMaker *maker, const DxItem *goal,
                                const DxHypothesis *hypotheses, bool all_rivals) {
    DxChart *chart = maker->scorer.chart;
    Exporter exporter = {.maker = maker, .chart = chart, .arena = &chart->store.arena};
    dx_map_init(exporter.arena, &exporter.items);
    DxItem *root = dx_clone_item(chart, goal, dx_best.zero);
    DxEdge *pass = dx_zeroed(exporter.arena, dx_edge_size(1, 0));
    *pass = (DxEdge){.rule = DX_PASS, .tail_count = 1};
    double best = -INFINITY;
    for (const DxHypothesis *h = hypotheses; h && !all_rivals; h = h->next)
        best = DX_MAX(best, h->score + closing_score(&maker->scorer, h));
    for (const DxHypothesis *h = hypotheses; h; h = h->next) {
        double closing = closing_score(&maker->scorer, h);
        if (h->score + closing >= best)
            add_edge(&exporter, root, pass, closing)->tails[0] = item_for(&exporter, h, goal);
    }
    while (exporter.todo.count) {
        Pending next = DX_POP(exporter.todo);
        if (dx_shape(chart, next.item) == DX_TEMPLATE) {
            add_edge(&exporter, next.item, next.hypothesis->fact, next.hypothesis->score);
            continue;
        }
        for (const DxHypothesis *corner = next.hypothesis; corner; corner = corner->rival)
            add_corner(&exporter, next.item, corner);
    }
    dx_solve(exporter.arena, &chart->agenda.walk, &dx_best, root);
    return root;
}
