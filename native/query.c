/* The items that match a pattern. */
#include "graph.h"
#include "report.h"
#include "scan.h"

typedef struct {
    DxTerms *terms;
    DxWord variable_functor;
    DxWords pattern;
    DX_VECTOR(DxWord) bindings; /* -1 while unbound */
} Matcher;

static bool match(Matcher *matcher, DxWord pattern, DxWord value) {
    const DxWord *variable = dx_match(matcher->terms, pattern, matcher->variable_functor, 1);
    if (variable) {
        size_t number = (size_t)dx_term(matcher->terms, variable[0])->words[0];
        while (matcher->bindings.count <= number)
            DX_PUSH(matcher->terms->arena, matcher->bindings, -1);
        DxWord *bound = &matcher->bindings.at[number];
        return (*bound = *bound < 0 ? value : *bound) == value;
    }
    const DxTerm *term = dx_term(matcher->terms, pattern);
    if (pattern == value || term->kind != DX_COMPOUND) return pattern == value;
    const DxWord *args = dx_match(matcher->terms, value, term->words[0], dx_arity(term));
    for (int i = 0; args && i < dx_arity(term); i++)
        if (!match(matcher, term->words[i + 1], args[i])) return false;
    return args;
}

static bool write_if_matching(Matcher *matcher, DxWriter *writer, const DxRelation *relation,
                              const DxItem *item) {
    matcher->bindings.count = 0;
    for (int i = 0; i < relation->arity; i++)
        if (!match(matcher, matcher->pattern.at[i],
                   dx_box(matcher->terms, item->args[i], relation->types[i])))
            return false;
    for (int i = 0; i < relation->arity; i++)
        dx_write_column(writer, item->args[i], relation->types[i]);
    dx_write_list(writer, (size_t)relation->arity);
    return true;
}

static __attribute__((noinline)) void query(DxChart *chart, const DxGraph *graph, int number,
                                            DxBytes wire) {
    DxTerms *terms = &chart->store.terms;
    Matcher matcher = {
        terms, dx_symbol(terms, dx_bytes("$")), dx_read_facts(&chart->store, wire), {0}};
    const DxRelation *relation = &chart->program->relations[number];
    DxWriter writer = {.terms = terms};
    for (int64_t i = 0; graph && i < graph->item_count; i++) {
        const DxItem *item = dx_item_at(graph, i);
        /* A pass only repeats the item below it. */
        if (item->relation == number && dx_edge_rule(item->edges) != DX_PASS &&
            write_if_matching(&matcher, &writer, relation, item))
            dx_write(&writer, 'i', i);
    }
    DxItems items = graph ? (DxItems){0} : chart->tables[number].items;
    DX_EACH (item, items) {
        if (item->flags & DX_PRUNED || !write_if_matching(&matcher, &writer, relation, item))
            continue;
        if (!relation->semiring)
            dx_write(&writer, 'i', 1);
        else if (!relation->semiring->is_infinite(item->value))
            relation->semiring->write(&writer, item->value);
        else if (chart->keep == DX_KEEP_ALL)
            dx_report_divergence(chart, dx_graph_under(chart, item), relation->semiring, NULL);
        else
            dx_write(&writer, 'n', 0);
    }
    chart->report = dx_written(&writer);
}

bool dx_chart_query(DxChart *chart, const DxGraph *graph, int32_t relation, const char *wire,
                    size_t size) {
    DX_BEGIN_QUERY(chart, false);
    query(chart, graph, relation, (DxBytes){wire, size});
    return true;
}
