/* Puts a finished relation in order, so that rules can take its items one after another. */
#include "chart.h"
#include <stdlib.h>

typedef struct {
    const DxItem *item;
    const DxChart *chart;
} Entry;

#define SIGN(a, b) (((a) > (b)) - ((a) < (b)))

/* Numbers, then symbols, then compound terms, which keep the order in which they were made. */
static int compare_terms(const DxTerms *terms, DxWord a, DxWord b) {
    static const int places[] = {[DX_INT] = 0, [DX_FLOAT] = 0, [DX_SYMBOL] = 1, [DX_COMPOUND] = 2};
    int sign = SIGN(places[dx_term(terms, a)->kind], places[dx_term(terms, b)->kind]);
    return sign || !dx_term_compare(terms, a, b, &sign) ? sign : SIGN(a, b);
}

static int compare(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    const DxRelation *relation = &a->chart->program->relations[a->item->relation];
    for (int i = 0; i < relation->arity; i++) {
        DxWord x = a->item->args[i], y = b->item->args[i];
        if (x == y) continue;
        if (relation->types[i] == 'i') return SIGN(x, y);
        if (relation->types[i] == 'f') return SIGN(dx_as_double(x), dx_as_double(y));
        return compare_terms(&a->chart->store.terms, x, y);
    }
    return 0;
}

void dx_number_items(DxChart *chart, int source, int target, int group) {
    DxItems items = chart->tables[source].items;
    int arity = chart->program->relations[source].arity;
    Entry *sorted = DX_NEW(&chart->store.arena, Entry, items.count);
    DxWord *args = DX_NEW(&chart->store.arena, DxWord, arity + 2);
    for (size_t i = 0; i < items.count; i++) sorted[i] = (Entry){items.at[i], chart};
    qsort(sorted, items.count, sizeof *sorted, compare);
    const DxSemiring *semiring = chart->program->relations[target].semiring;
    for (size_t i = 0; i < items.count; i++) {
        memcpy(args, sorted[i].item->args, 8 * (size_t)arity);
        bool is_last =
            i + 1 == items.count || memcmp(args, sorted[i + 1].item->args, 8 * (size_t)group);
        args[arity + 1] = is_last;
        DxItem *item = dx_item(chart, target, args);
        if (semiring) item->value = semiring->one;
        args[arity] = is_last ? 0 : args[arity] + 1;
    }
}
