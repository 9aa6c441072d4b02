/* Hypotheses become items, and corners edges, only where they lead to the goal. */
#include "search.h"
#include "semiring_best.h"
#include "solve.h"
#include <float.h>

typedef struct {
    DxWord key[2]; /* the node and the state */
    uint32_t hypothesis;
    DxItem *item;
} Exported;

typedef struct {
    DxSweeper *sweeper;
    DxCubes *cubes;
    DxScorer scorer;
    DxWords features; /* the names and values that it has reported for the edge in hand */
    DxMap items, templates;
    DX_VECTOR(Exported *) todo;
    DxSteps steps;
    DxStates strings;
} Exporter;

static void note_feature(void *context, DxWord name, double value) {
    Exporter *exporter = context;
    DxWords *features = &exporter->features;
    size_t at = 0;
    while (at < features->count && features->at[at] != name) at += 2;
    if (at == features->count) {
        DX_PUSH(exporter->cubes->arena, *features, name);
        DX_PUSH(exporter->cubes->arena, *features, dx_from_double(0));
    }
    features->at[at + 1] = dx_from_double(dx_as_double(features->at[at + 1]) + value);
}

static DxItem *item_for(Exporter *exporter, uint32_t node, uint32_t hypothesis) {
    DxCubes *cubes = exporter->cubes;
    Exported fresh = {
        {node, (DxWord)dx_pack_state(cubes->hypotheses.at[hypothesis].state)}, hypothesis, NULL};
    DxSlot *slot = dx_map_find(&exporter->items, fresh.key, 2, 0);
    if (slot->record) return ((Exported *)slot->record)->item;
    fresh.item = dx_clone_item(cubes->chart, cubes->nodes.at[node].item, dx_best.zero);
    DX_PUSH(cubes->arena, exporter->todo, dx_copy(cubes->arena, &fresh, sizeof fresh));
    dx_map_claim(cubes->arena, &exporter->items, slot, dx_hash(fresh.key, 2),
                 DX_LAST(exporter->todo));
    return fresh.item;
}

/* Adds a copy of the edge, with the features that have been noted. */
static DxEdge *add_edge(Exporter *exporter, DxItem *head, const DxEdge *like, double gain) {
    size_t size = dx_edge_size(like->tail_count, like->payload_size);
    DxEdge *edge = dx_alloc(exporter->cubes->arena, size + 8 * exporter->features.count);
    memcpy(edge, like, size);
    if (like->payload_size + exporter->features.count > UINT16_MAX)
        dx_fail(exporter->cubes->arena, "an edge has too many features");
    for (size_t i = 0; i < exporter->features.count; i++)
        dx_payload(edge)[edge->payload_size++] = exporter->features.at[i];
    exporter->features.count = 0;
    edge->factor.score += gain;
    edge->pending = true;
    dx_attach(head, edge, false);
    return edge;
}

static DxItem *template_item(Exporter *exporter, const DxItem *origin, const DxEdge *fact) {
    DxItem *item = dx_map_get(&exporter->templates, (intptr_t)fact);
    if (item) return item;
    item = dx_clone_item(exporter->cubes->chart, origin, dx_best.zero);
    dx_map_put(exporter->cubes->arena, &exporter->templates, (intptr_t)fact, item);
    add_edge(exporter, item, fact, 0);
    return item;
}

/* An item that collects the first `count` of `strings`, in that one of its ways. */
static DxItem *collector(Exporter *exporter, const DxItem *origin, uint32_t way, DxItem **strings,
                         int count) {
    for (const DxEdge *edge = origin->edges;; edge = edge->next) {
        DxForm form = dx_form_of(exporter->cubes, edge, origin);
        DxWays nested = dx_ways_of_tail(edge, form.nested);
        uint32_t earlier = dx_ways_of_tail(edge, form.tuple).count, ways = earlier * nested.count;
        if (way >= ways) {
            way -= ways;
            continue;
        }
        DxItem *item = dx_clone_item(exporter->cubes->chart, origin, dx_best.zero);
        DxEdge *copy = add_edge(exporter, item, edge, 0);
        for (int i = 2; i--;)
            if (form.strings[i] >= 0) copy->tails[form.strings[i]] = strings[--count];
        if (form.nested >= 0) {
            const uint32_t *nodes = exporter->cubes->ways.at[nested.first + way / earlier].nodes;
            int own = !!nodes[0] + !!nodes[1];
            count -= own;
            copy->tails[form.nested] =
                collector(exporter, edge->tails[form.nested], way / earlier, strings + count, own);
        }
        if (form.tuple >= 0)
            copy->tails[form.tuple] =
                collector(exporter, edge->tails[form.tuple], way % earlier, strings, count);
        return item;
    }
}

typedef struct {
    DxItem **items;
    DxOperand *operands;
    DxState collected[2];
} Tails;

static void find_plain_tails(Exporter *exporter, const DxHypothesis *corner, Tails *tails) {
    DxCubes *cubes = exporter->cubes;
    const DxCube *cube = &cubes->cubes.at[corner->cube];
    DxForm form = dx_form_of(cubes, cube->edge, cubes->nodes.at[cube->head].item);
    const DxScoredTemplate *template = dx_template_at(cube->templates, corner->picks[0]);
    DxItem *strings[2];
    int count = cube->templates->gap_count;
    for (int i = 0; i < count; i++) {
        uint32_t pick = corner->picks[1 + (i ^ (int)(template->fact & 1))];
        strings[i] = item_for(exporter, cube->nodes[i], pick);
        tails->collected[i] = cubes->hypotheses.at[pick].state;
        if (form.tuple >= 0) continue;
        tails->items[form.strings[i]] = strings[i];
        tails->operands[form.strings[i]] = (DxOperand){&tails->collected[i], 1, NULL};
    }
    if (form.tuple >= 0) {
        DxItem **tuple = &tails->items[form.tuple];
        *tuple = collector(exporter, *tuple, cube->way, strings, count);
        tails->operands[form.tuple] = (DxOperand){tails->collected, (size_t)count, NULL};
    }
    if (form.template >= 0) {
        DxItem **item = &tails->items[form.template];
        *item = template_item(exporter, *item, dx_template_edge(template));
        tails->operands[form.template] = dx_template_operand(dx_template_edge(template));
    }
}

static void find_general_tails(Exporter *exporter, const DxHypothesis *corner, Tails *tails) {
    const DxCubes *cubes = exporter->cubes;
    const DxCube *cube = &cubes->cubes.at[corner->cube];
    for (int i = 0; i < cube->edge->tail_count; i++) {
        uint32_t node = cube->general->nodes[i], pick = cubes->picks.at[corner->picks[0] + i];
        if (node) {
            tails->items[i] = item_for(exporter, node, pick);
            tails->operands[i] = dx_operand_of(cubes, node, pick);
        } else if (cube->general->templates[i]) {
            const DxEdge *fact =
                dx_template_edge(dx_template_at(cube->general->templates[i], pick));
            tails->items[i] = template_item(exporter, tails->items[i], fact);
            tails->operands[i] = dx_template_operand(fact);
        }
    }
}

static void add_corner(Exporter *exporter, DxItem *head, const DxHypothesis *corner) {
    const DxCube *cube = &exporter->cubes->cubes.at[corner->cube];
    size_t count = cube->edge->tail_count;
    DxItem *items[count + 1];
    DxOperand operands[count + 1];
    Tails tails = {memcpy(items, cube->edge->tails, count * sizeof *items), operands, {{0}}};
    (cube->templates ? find_plain_tails : find_general_tails)(exporter, corner, &tails);
    dx_yield_steps(exporter->cubes->chart, cube->edge, &exporter->steps);
    double gain =
        dx_score_steps(&exporter->scorer, cube->edge, exporter->steps.at, exporter->steps.count,
                       operands, cube->anchored, &exporter->strings);
    memcpy(add_edge(exporter, head, cube->edge, gain)->tails, items, count * sizeof *items);
}

/* What the goal's hypothesis gains from the end, and from the beginning if it has not met that. */
static double closing_score(const DxScorer *scorer, const DxNode *goal, DxState state) {
    DxScored string = {state, 0};
    if (!goal->starts_output) {
        string = scorer->begin(scorer);
        string.score += dx_append(scorer, &string.state, state);
    }
    return string.score + scorer->end(scorer, string.state);
}

static void add_endings(Exporter *exporter, DxItem *root, uint32_t number) {
    const DxCubes *cubes = exporter->cubes;
    const DxNode *goal = &cubes->nodes.at[number];
    const DxHypothesis *pool = cubes->hypotheses.at;
    DxEdge *pass = dx_zeroed(cubes->arena, dx_edge_size(1, 0));
    *pass = (DxEdge){.rule = DX_PASS, .tail_count = 1};
    double *totals = dx_alloc(cubes->arena, goal->count * sizeof *totals), least = -DBL_MAX;
    for (uint32_t i = 0; i < goal->count; i++) {
        const DxHypothesis *h = &pool[goal->first + i];
        totals[i] = h->score + closing_score(&cubes->scorer, goal, h->state);
        if (!exporter->sweeper->keeps_rivals) least = DX_MAX(least, totals[i]);
    }
    for (uint32_t i = 0; i < goal->count; i++) {
        if (totals[i] < least) continue;
        double gain = closing_score(&exporter->scorer, goal, pool[goal->first + i].state);
        add_edge(exporter, root, pass, gain)->tails[0] =
            item_for(exporter, number, goal->first + i);
    }
}

DxItem *dx_export_forest(DxSweeper *sweeper, uint32_t goal, bool with_features) {
    DxCubes *cubes = &sweeper->cubes;
    Exporter exporter = {sweeper, cubes, cubes->scorer, .features = {0}};
    DxFeatureSink sink = {note_feature, &exporter};
    if (with_features) exporter.scorer = dx_output_scorer(cubes->chart, &sink);
    dx_map_init(cubes->arena, &exporter.items);
    dx_map_init(cubes->arena, &exporter.templates);
    DxItem *root = dx_clone_item(cubes->chart, cubes->nodes.at[goal].item, dx_best.zero);
    add_endings(&exporter, root, goal);
    while (exporter.todo.count) {
        const Exported *next = DX_POP(exporter.todo);
        const DxHypothesis *best = &cubes->hypotheses.at[next->hypothesis];
        const DxRival *rival = dx_rivals_of(sweeper, (uint32_t)next->key[0], best->state);
        if (!rival) add_corner(&exporter, next->item, best);
        for (; rival; rival = rival->next) add_corner(&exporter, next->item, &rival->hypothesis);
    }
    if (!root->edges) return NULL;
    dx_solve(cubes->arena, &cubes->chart->agenda.walk, &dx_best, root);
    return root;
}
