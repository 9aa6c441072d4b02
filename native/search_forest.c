/* Hypotheses become items, and corners edges, only where they lead to the goal. */
#include "search.h"
#include "semiring_best.h"
#include "solve.h"
#include <float.h>

typedef struct {
    const DxHypothesis *hypothesis;
    DxItem *item;
} Pending;

enum { MAX_MAKERS = 3 };

/* The first maker gives the edges' scores. Any others each give the value of a feature. */
typedef struct {
    DxCubeMaker makers[MAX_MAKERS];
    DxWord features[MAX_MAKERS];
    int maker_count;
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

/* `gains` holds what each maker's scorer adds to the edge. */
static DxEdge *add_edge(Exporter *exporter, DxItem *head, const DxEdge *like, const double *gains) {
    size_t size = dx_edge_size(like->tail_count, like->payload_size);
    DxEdge *edge = memcpy(
        dx_alloc(exporter->arena, size + 16 * (size_t)(exporter->maker_count - 1)), like, size);
    edge->factor.score += gains[0];
    edge->pending = true;
    for (int m = 1; m < exporter->maker_count; m++) {
        dx_payload(edge)[edge->payload_size++] = exporter->features[m];
        dx_payload(edge)[edge->payload_size++] = dx_from_double(gains[m]);
    }
    dx_attach(head, edge, false);
    return edge;
}

static void add_corner(Exporter *exporter, DxItem *head, const DxHypothesis *corner) {
    const DxEdge *origin = corner->cube->edge;
    double gains[MAX_MAKERS];
    for (int m = 0; m < exporter->maker_count; m++) {
        DxCube cube = *corner->cube;
        if (m) dx_make_cube(&exporter->makers[m], &cube, origin, dx_shape(exporter->chart, head));
        if (m && corner->cube->is_anchored) dx_anchor_cube(&exporter->makers[m], &cube);
        gains[m] = cube.own_words + dx_join_corner(&exporter->makers[m], &cube, corner->tails);
    }
    DxEdge *edge = add_edge(exporter, head, origin, gains);
    for (int i = 0; i < origin->tail_count; i++)
        if (corner->tails[i])
            edge->tails[i] = item_for(exporter, corner->tails[i], origin->tails[i]);
}

static void add_template(Exporter *exporter, DxItem *head, const DxEdge *fact) {
    double gains[MAX_MAKERS];
    for (int m = 0; m < exporter->maker_count; m++)
        gains[m] = dx_score_template(&exporter->makers[m].scorer, fact, 0)->score;
    add_edge(exporter, head, fact, gains);
}

/* What the goal's hypothesis gains from the end, and from the beginning if it has not met that. */
static double closing_score(const DxScorer *scorer, const DxHypothesis *hypothesis) {
    DxScored string = {hypothesis->strings[0], 0};
    if (!hypothesis->cube->node->starts_output) {
        string = scorer->begin;
        string.score += dx_append(scorer, &string.state, hypothesis->strings[0]);
    }
    return string.score + scorer->end(scorer, string.state);
}

static void add_endings(Exporter *exporter, DxItem *root, const DxHypothesis *hypotheses,
                        bool all) {
    const DxScorer *scorer = &exporter->makers[0].scorer;
    DxEdge *pass = dx_zeroed(exporter->arena, dx_edge_size(1, 0));
    *pass = (DxEdge){.rule = DX_PASS, .tail_count = 1};
    double best = -DBL_MAX, gains[MAX_MAKERS];
    for (const DxHypothesis *h = hypotheses; h && !all; h = h->next)
        best = fmax(best, h->score + closing_score(scorer, h));
    for (const DxHypothesis *h = hypotheses; h; h = h->next) {
        if (h->score + closing_score(scorer, h) < best) continue;
        for (int m = 0; m < exporter->maker_count; m++)
            gains[m] = closing_score(&exporter->makers[m].scorer, h);
        add_edge(exporter, root, pass, gains)->tails[0] = item_for(exporter, h, root);
    }
}

DxItem *dx_intersect(DxScorer scorer, DxItem *goal, DxKeep keep, bool with_features) {
    DxChart *chart = scorer.chart;
    Exporter exporter = {
        {dx_cube_maker(scorer)}, .maker_count = 1, .chart = chart, .arena = &chart->store.arena};
    if (with_features) {
        exporter.makers[1] = dx_cube_maker(dx_lm_feature_scorer(chart, 1, 0));
        exporter.makers[2] = dx_cube_maker(dx_lm_feature_scorer(chart, 0, 1));
        exporter.features[1] = chart->setup.lm_name;
        exporter.features[2] = chart->setup.unknown_words_name;
        exporter.maker_count = 3;
    }
    dx_map_init(exporter.arena, &exporter.items);
    DxItem *root = dx_clone_item(chart, goal, dx_best.zero);
    add_endings(&exporter, root, dx_search(exporter.makers, goal, keep == DX_KEEP_ALL),
                keep == DX_KEEP_ALL);
    while (exporter.todo.count) {
        Pending next = DX_POP(exporter.todo);
        if (dx_shape(chart, next.item) == DX_TEMPLATE)
            add_template(&exporter, next.item, next.hypothesis->fact);
        else
            for (const DxHypothesis *corner = next.hypothesis; corner; corner = corner->rival)
                add_corner(&exporter, next.item, corner);
    }
    if (!root->edges) return NULL;
    dx_solve(exporter.arena, &chart->agenda.walk, &dx_best, root);
    return root;
}
