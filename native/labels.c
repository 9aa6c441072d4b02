/* What a graph stands for, written out so that it makes sense without its chart, and read back. */
#include "graph.h"
#include "semiring_best.h"
#include "yields.h"

typedef DX_VECTOR(int32_t) Numbers;

typedef struct {
    DxArena *arena;
    DxMap places; /* of terms */
    DxWords terms;
    Numbers feature_names, relations, args, rules;
    DX_VECTOR(double) feature_values;
    DxWords first_feature, first_step;
    DxSteps steps;
} Labeller;

static int32_t place_of(Labeller *labeller, DxWord term) {
    intptr_t place = (intptr_t)dx_map_get(&labeller->places, term);
    if (place) return (int32_t)place - 1;
    DX_PUSH(labeller->arena, labeller->terms, term);
    dx_map_put(labeller->arena, &labeller->places, term, (void *)labeller->terms.count);
    return (int32_t)labeller->terms.count - 1;
}

static void add_feature(void *context, DxWord name, double value) {
    Labeller *labeller = context;
    if (value == 0) return;
    DX_PUSH(labeller->arena, labeller->feature_names, place_of(labeller, name));
    DX_PUSH(labeller->arena, labeller->feature_values, value);
}

static void add_steps(Labeller *labeller, DxChart *chart, const DxEdge *edge, DxSteps *steps) {
    const DxTemplate *template = dx_edge_template(edge);
    dx_yield_steps(chart, edge, steps);
    for (int i = 0; template && i < template->length; i++) {
        int32_t symbol = template->symbols[i];
        DX_PUSH(labeller->arena, *steps,
                (DxStep){symbol < 0 ? DX_GAP : DX_WORD, symbol < 0 ? -symbol : symbol, 0});
    }
    for (size_t i = 0; i < steps->count; i++) {
        DxStep step = steps->at[i];
        if (step.operation == DX_WORD) step.a = place_of(labeller, step.a);
        DX_PUSH(labeller->arena, labeller->steps, step);
    }
    DX_PUSH(labeller->arena, labeller->first_step, (DxWord)labeller->steps.count);
    DX_PUSH(labeller->arena, labeller->rules, dx_edge_rule(edge));
}

static void write_labels(DxChart *chart, const DxGraph *graph, bool features_only) {
    Labeller labeller = {.arena = &chart->store.arena};
    DxSteps scratch = {0};
    dx_map_init(labeller.arena, &labeller.places);
    DX_PUSH(labeller.arena, labeller.first_feature, 0);
    DX_PUSH(labeller.arena, labeller.first_step, 0);
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        dx_visit_features(chart, dx_edge_at(graph, edge), add_feature, &labeller);
        DX_PUSH(labeller.arena, labeller.first_feature, (DxWord)labeller.feature_names.count);
        if (!features_only) add_steps(&labeller, chart, dx_edge_at(graph, edge), &scratch);
    }
    for (int64_t i = 0; !features_only && i < graph->item_count; i++) {
        const DxItem *item = dx_item_at(graph, i);
        const DxRelation *relation = &chart->program->relations[item->relation];
        DX_PUSH(labeller.arena, labeller.relations, item->relation);
        for (int c = 0; c < relation->arity; c++)
            DX_PUSH(labeller.arena, labeller.args,
                    place_of(&labeller,
                             dx_box(&chart->store.terms, item->args[c], relation->types[c])));
    }
    DxWriter writer = {.terms = &chart->store.terms};
    for (size_t i = 0; i < labeller.terms.count; i++) dx_write_term(&writer, labeller.terms.at[i]);
    dx_write_list(&writer, labeller.terms.count);
    DX_WRITE_VECTOR(&writer, labeller.first_feature);
    DX_WRITE_VECTOR(&writer, labeller.feature_names);
    DX_WRITE_VECTOR(&writer, labeller.feature_values);
    DX_WRITE_VECTOR(&writer, labeller.relations);
    DX_WRITE_VECTOR(&writer, labeller.args);
    DX_WRITE_VECTOR(&writer, labeller.rules);
    DX_WRITE_VECTOR(&writer, labeller.first_step);
    DX_WRITE_VECTOR(&writer, labeller.steps);
    dx_write_list(&writer, 9);
    chart->report = dx_written(&writer);
}

bool dx_graph_labels(DxChart *chart, const DxGraph *graph, bool features_only) {
    DX_BEGIN_QUERY(chart, false);
    write_labels(chart, graph, features_only);
    return true;
}

/* ---- Importing. The caller has checked the arrays' sizes and the numbers of items and terms. */

typedef struct {
    DxChart *chart;
    const DxGraph *structure;
    const DxLabels *labels;
    DxWords terms;
} Importer;

static void require(const Importer *importer, bool condition) {
    if (!condition) dx_fail(&importer->chart->store.arena, "a yield does not fit its edge");
}

static const DxTemplate *import_template(const Importer *importer, const DxStep *steps,
                                         size_t count) {
    require(importer, count <= UINT16_MAX);
    DxTemplate *template = dx_zeroed(&importer->chart->store.arena, sizeof *template + 4 * count);
    for (size_t i = 0; i < count; i++) template->gap_count += steps[i].operation == DX_GAP;
    for (const DxStep *step = steps; step < steps + count; step++) {
        bool is_gap = step->operation == DX_GAP && step->a >= 1 && step->a <= template->gap_count;
        require(importer, is_gap || step->operation == DX_WORD);
        template->symbols[template->length++] = is_gap ? -step->a : step->a;
    }
    return template;
}

static void check_step(const Importer *importer, DxStep step, int64_t edge) {
    const DxGraph *graph = importer->structure;
    const int32_t *tails = graph->tails + graph->first_tail[edge];
    int64_t count = graph->first_tail[edge + 1] - graph->first_tail[edge];
    DxOperation op = step.operation;
    if (op == DX_WORD || op == DX_OPEN || op == DX_CLOSE || op == DX_END) return;
    require(importer, (unsigned)op < DX_GAP && step.a >= 0 && step.a < count);
    if (op == DX_APPLY)
        require(importer,
                step.b < count &&
                    importer->labels->shapes[importer->labels->relations[tails[step.a]]] ==
                        DX_TEMPLATE);
}

static DxEdge *import_edge(const Importer *importer, int64_t number, DxShape shape) {
    DxArena *arena = &importer->chart->store.arena;
    const DxLabels *labels = importer->labels;
    size_t count = (size_t)(labels->first_step[number + 1] - labels->first_step[number]);
    DxStep *steps =
        dx_copy(arena, labels->steps + 3 * labels->first_step[number], count * sizeof *steps);
    for (DxStep *step = steps; step < steps + count; step++) {
        if (shape != DX_TEMPLATE) check_step(importer, *step, number);
        if (step->operation != DX_WORD) continue;
        require(importer, (size_t)step->a < importer->terms.count);
        step->a = (int32_t)importer->terms.at[step->a];
    }
    DxStored stored = {steps, count, NULL, labels->rules[number]};
    if (shape == DX_TEMPLATE)
        stored = (DxStored){NULL, 0, import_template(importer, steps, count), stored.rule};

    int64_t tail_count =
        importer->structure->first_tail[number + 1] - importer->structure->first_tail[number];
    int64_t payload_size =
        1 + 2 * (labels->first_feature[number + 1] - labels->first_feature[number]);
    require(importer, tail_count <= UINT16_MAX && payload_size <= UINT16_MAX);
    DxEdge *edge = dx_zeroed(arena, dx_edge_size((int)tail_count, (int)payload_size));
    *edge = (DxEdge){.rule = DX_STORED,
                     .tail_count = (uint16_t)tail_count,
                     .payload_size = (uint16_t)payload_size};
    DxWord *payload = dx_payload(edge);
    *payload++ = (intptr_t)dx_copy(arena, &stored, sizeof stored);
    for (int64_t f = labels->first_feature[number]; f < labels->first_feature[number + 1]; f++) {
        *payload++ = importer->terms.at[labels->feature_names[f]];
        *payload++ = dx_from_double(labels->feature_values[f]);
    }
    return edge;
}

static const DxProgram *import_program(DxArena *arena, const DxLabels *labels) {
    DxRelation *relations = DX_NEW(arena, DxRelation, labels->relation_count);
    for (int r = 0; r < labels->relation_count; r++) {
        size_t arity = (size_t)labels->arities[r];
        relations[r] =
            (DxRelation){memset(dx_alloc(arena, arity), 't', arity), (int)arity,
                         .semiring = &dx_best, .shape = (DxShape)labels->shapes[r], .source = -1};
    }
    DxProgram program = {.relations = relations, .relation_count = labels->relation_count};
    return dx_copy(arena, &program, sizeof program);
}

static const DxGraph *import(DxChart *chart, const DxGraph *structure, const DxLabels *labels) {
    DxArena *arena = &chart->store.arena;
    chart->program = import_program(arena, labels);
    chart->model = chart; /* it has no other, and its items are its own to change */
    chart->setup.limits = labels->limits;
    Importer importer = {chart, structure, labels, dx_read_facts(&chart->store, labels->terms)};
    DxGraph graph = *structure;
    DxItem **items = graph.items = DX_NEW(arena, DxItem *, graph.item_count);
    DxEdge **edges = graph.edges = DX_NEW(arena, DxEdge *, graph.edge_count);
    const int32_t *next_arg = labels->args;
    for (int64_t i = 0; i < graph.item_count; i++) {
        const DxRelation *relation = &chart->program->relations[labels->relations[i]];
        DxWord args[UINT8_MAX];
        for (int c = 0; c < relation->arity; c++) args[c] = importer.terms.at[*next_arg++];
        items[i] = dx_loose_item(chart, labels->relations[i], args, dx_best.zero);
        DX_EACH_EDGE (edge, &graph, i) edges[edge] = import_edge(&importer, edge, relation->shape);
    }
    return dx_graph_under(chart, dx_rebuild(chart, &graph, graph.scores));
}

const DxGraph *dx_graph_import(DxChart *chart, const DxGraph *structure, const DxLabels *labels) {
    DX_BEGIN_QUERY(chart, NULL);
    return import(chart, structure, labels);
}
