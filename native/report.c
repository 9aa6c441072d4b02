#include "report.h"
#include "graph.h"
#include "scorer.h"

typedef struct {
    DxWord name;
    double total;
} Total;

typedef struct {
    DxWriter *writer;
    DxChart *chart;
    DxArena *arena;
    DxMap totals_by_name;
    DX_VECTOR(Total *) totals;
    size_t names_written;
    DX_VECTOR(DxDerivation *) todo, preorder;
    DxTokens tokens;
    DxScorer scorer; /* whose sink is the totals; without a chart if the edges have its features */
    DX_VECTOR(char) text;
} Printer;

void dx_write_item(DxWriter *writer, const DxChart *chart, const DxItem *item) {
    const DxRelation *relation = &chart->program->relations[item->relation];
    dx_write(writer, 'i', item->relation);
    for (int i = 0; i < relation->arity; i++)
        dx_write_column(writer, item->args[i], relation->types[i]);
    dx_write_list(writer, (size_t)relation->arity);
}

static void list_in_preorder(Printer *printer, DxDerivation *root) {
    printer->preorder.count = 0;
    DX_PUSH(printer->arena, printer->todo, root);
    while (printer->todo.count) {
        DxDerivation *next = DX_POP(printer->todo);
        /* Shared parts can make a tree exponentially larger than its forest. */
        if ((int64_t)printer->preorder.count >= printer->chart->setup.limits.max_items)
            dx_refuse(printer->arena,
                      "a derivation has more than %zu steps; raise --max-items to print it",
                      printer->preorder.count);
        next->tree_position = (uint32_t)printer->preorder.count;
        DX_PUSH(printer->arena, printer->preorder, next);
        for (int i = next->edge->tail_count; i--;)
            DX_PUSH(printer->arena, printer->todo, next->tails[i]);
    }
}

static void add_feature(void *context, DxWord name, double value) {
    Printer *printer = context;
    if (value == 0) return;
    Total *total = dx_map_get(&printer->totals_by_name, name);
    if (!total) {
        total = dx_copy(printer->arena, &(Total){name, 0}, sizeof *total);
        dx_map_put(printer->arena, &printer->totals_by_name, name, total);
        DX_PUSH(printer->arena, printer->totals, total);
    }
    total->total += value;
}

static void add_scorer_features(Printer *printer) {
    const DxScorer *scorer = &printer->scorer;
    DxScored string = scorer->begin(scorer);
    for (size_t i = 0; i < printer->tokens.count; i++)
        dx_append_word(scorer, &string, printer->tokens.at[i].term);
    scorer->end(scorer, string.state);
}

static void drop_notes(Printer *printer) {
    size_t kept = 0;
    for (size_t i = 0; i < printer->tokens.count; i++) {
        DxToken token = printer->tokens.at[i];
        if (token.term < 0 || !dx_note(&printer->chart->store.terms, token.term))
            printer->tokens.at[kept++] = token;
    }
    printer->tokens.count = kept;
}

static void total_features(Printer *printer) {
    for (size_t i = 0; i < printer->totals.count; i++) printer->totals.at[i]->total = 0;
    for (size_t i = 0; i < printer->preorder.count; i++)
        dx_visit_features(printer->chart, printer->preorder.at[i]->edge, add_feature, printer);
    if (printer->scorer.chart) add_scorer_features(printer);
}

static void write_features(Printer *printer) {
    size_t count = printer->totals.count;
    if (count == printer->names_written) {
        dx_write(printer->writer, 'n', 0);
    } else {
        for (size_t i = 0; i < count; i++)
            dx_write_term(printer->writer, printer->totals.at[i]->name);
        dx_write_list(printer->writer, printer->names_written = count);
    }
    double *values = dx_alloc(printer->arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = printer->totals.at[i]->total;
    dx_write_bytes(printer->writer, 'b', (DxBytes){(const char *)values, count * sizeof *values});
}

static bool join_words(Printer *printer) {
    printer->text.count = 0;
    for (size_t i = 0; i < printer->tokens.count; i++) {
        DxWord id = printer->tokens.at[i].term;
        const DxTerm *term = id < 0 ? NULL : dx_term(&printer->chart->store.terms, id);
        if (!term || term->kind != DX_SYMBOL) return false;
        DX_RESERVE(printer->arena, printer->text, printer->text.count + term->size + 1);
        if (i) printer->text.at[printer->text.count++] = ' ';
        memcpy(printer->text.at + printer->text.count, term->words, term->size);
        printer->text.count += term->size;
    }
    return true;
}

static void write_words(Printer *printer, bool may_join) {
    if (may_join && join_words(printer)) {
        dx_write_bytes(printer->writer, 's', (DxBytes){printer->text.at, printer->text.count});
        return;
    }
    for (size_t i = 0; i < printer->tokens.count; i++) {
        DxWord term = printer->tokens.at[i].term;
        if (term >= 0)
            dx_write_term(printer->writer, term);
        else
            dx_write_bytes(printer->writer, 'b', (DxBytes){term == DX_OPEN_BRACKET ? "(" : ")", 1});
    }
    dx_write_list(printer->writer, printer->tokens.count);
}

static void write_links(DxWriter *writer, const DxToken *token) {
    const int32_t *links = dx_template_links(token->template);
    if (!links) {
        dx_write(writer, 'n', 0);
        return;
    }
    size_t count = 0;
    for (int i = 1; i <= links[0]; i++)
        if (links[i] >> 16 == token->position) dx_write(writer, 'i', links[i] & 0xFFFF), count++;
    dx_write_list(writer, count);
}

static void write_tree(Printer *printer) {
    DxWriter *writer = printer->writer;
    for (size_t i = 0; i < printer->preorder.count; i++) {
        const DxDerivation *node = printer->preorder.at[i];
        dx_write_item(writer, printer->chart, node->item);
        dx_write(writer, 'i', dx_edge_rule(node->edge));
        dx_write(writer, 'i', node->edge->tail_count);
        dx_write_list(writer, 4);
    }
    dx_write_list(writer, printer->preorder.count);
    size_t words = 0;
    for (const DxToken *token = printer->tokens.at;
         token != printer->tokens.at + printer->tokens.count; token++) {
        if (token->term < 0) continue;
        dx_write(writer, 'i', token->writer->tree_position);
        write_links(writer, token);
        dx_write_list(writer, 2);
        words++;
    }
    dx_write_list(writer, words);
    dx_write_list(writer, 2);
}

void dx_write_derivations(DxWriter *writer, DxChart *chart, DxDerivation *first, bool trees) {
    Printer printer = {.writer = writer, .chart = chart, .arena = &chart->store.arena};
    DxFeatureSink sink = {add_feature, &printer};
    if (first && chart->setup.searches && !chart->edges_hold_features)
        printer.scorer = dx_output_scorer(chart, &sink);
    dx_map_init(printer.arena, &printer.totals_by_name);
    size_t count = 0;
    for (DxDerivation *derivation = first; derivation; derivation = derivation->next, count++) {
        list_in_preorder(&printer, derivation);
        dx_flatten_yield(chart, derivation, &printer.tokens);
        total_features(&printer);
        drop_notes(&printer);
        dx_write_float(writer, derivation->score);
        write_words(&printer, !trees);
        write_features(&printer);
        if (trees)
            write_tree(&printer);
        else
            dx_write(writer, 'n', 0);
        dx_write_list(writer, 5);
    }
    dx_write_list(writer, count);
}

static int rule_on_cycle(const DxGraph *graph, int64_t item, int64_t first) {
    DX_EACH_EDGE (edge, graph, item)
        DX_EACH_TAIL (tail, graph, edge)
            if (tail >= first) return dx_edge_rule(dx_edge_at(graph, edge));
    return DX_FACT;
}

void dx_report_divergence(DxChart *chart, const DxGraph *graph, const DxSemiring *semiring,
                          const DxValue *values) {
    enum { MAX_LISTED = 8 };
    int64_t first = 0;
    while (!semiring->is_infinite(values ? values[first] : dx_item_at(graph, first)->value))
        first++;
    int32_t size = graph->cycle_sizes[first], listed = DX_MIN(size, MAX_LISTED);
    if (!size) dx_fail(&chart->store.arena, "a score overflows");
    DxWriter writer = {.terms = &chart->store.terms};
    for (int64_t item = first + size - 1; item >= first + size - listed; item--) {
        dx_write_item(&writer, chart, dx_item_at(graph, item));
        dx_write(&writer, 'i', rule_on_cycle(graph, item, first));
        dx_write_list(&writer, 3);
    }
    dx_write_list(&writer, (size_t)listed);
    chart->report = dx_written(&writer);
    dx_fail(&chart->store.arena, "the value diverges on a cycle of %d item%s", size,
            size > 1 ? "s" : "");
}
