#include "yields.h"

/* Takes the next element of a list. Anything else is its own only element. */
static bool next_element(const DxTerms *terms, DxWord *rest, DxWord *element) {
    if (*rest == DX_NIL) return false;
    const DxWord *cell = dx_match(terms, *rest, DX_CONS_FUNCTOR, 2);
    *element = cell ? cell[0] : *rest;
    *rest = cell ? cell[1] : DX_NIL;
    return true;
}

int64_t dx_count_words(const DxTerms *terms, DxWord term, bool has_gaps) {
    int64_t count = 0;
    for (DxWord element; next_element(terms, &term, &element);)
        count += !has_gaps || dx_term(terms, element)->kind != DX_INT;
    return count;
}

static void fill_template(DxChart *chart, const DxEdge *edge, const DxStep *fill, DxSteps *steps) {
    const DxTerms *terms = &chart->store.terms;
    const DxStep *arguments = fill + 1;
    bool from_tuple = fill->b == 1 && arguments[0].b;
    DxWord rest = dx_payload(edge)[fill->a], element;
    int64_t gaps = dx_count_words(terms, rest, false) - dx_count_words(terms, rest, true);
    if (from_tuple)
        DX_PUSH(terms->arena, *steps, (DxStep){DX_REQUIRE, arguments[0].a, (int32_t)gaps});
    else
        dx_require_strings(chart, edge, (size_t)fill->b, (size_t)gaps);
    bool *filled = DX_NEW(terms->arena, bool, gaps);
    while (next_element(terms, &rest, &element)) {
        DxWord gap;
        if (!dx_unbox(terms, element, 'i', &gap)) {
            DX_PUSH(terms->arena, *steps, (DxStep){DX_WORD, (int32_t)element, 0});
            continue;
        }
        if (gap < 1 || gap > gaps || filled[gap - 1])
            dx_rule_fails(chart, edge->rule, "a template must use its gaps 1, 2, ... once each");
        filled[gap - 1] = true;
        DX_PUSH(terms->arena, *steps,
                from_tuple ? (DxStep){DX_SLOT, arguments[0].a, (int32_t)gap - 1}
                           : (DxStep){DX_JOIN, arguments[gap - 1].a, 0});
    }
}

void dx_yield_steps(DxChart *chart, const DxEdge *edge, DxSteps *steps) {
    DxArena *arena = &chart->store.arena;
    steps->count = 0;
    if (edge->rule == DX_PASS) DX_PUSH(arena, *steps, (DxStep){DX_SPLICE, 0, 0});
    for (size_t i = 0; edge->rule == DX_STORED && i < dx_edge_stored(edge)->step_count; i++)
        DX_PUSH(arena, *steps, dx_edge_stored(edge)->steps[i]);
    if (edge->rule < 0) return;
    const DxRule *rule = &chart->program->rules[edge->rule];
    for (int i = 0; i < rule->step_count; i++) {
        DxStep step = rule->steps[i];
        if (step.operation == DX_CONSTANT) {
            DxWord word = dx_box(&chart->store.terms, chart->setup.constants[step.a],
                                 chart->program->constant_types[step.a]);
            DX_PUSH(arena, *steps, (DxStep){DX_WORD, (int32_t)word, 0});
        } else if (step.operation == DX_VALUE) {
            for (DxWord rest = dx_payload(edge)[step.a], word;
                 next_element(&chart->store.terms, &rest, &word);)
                DX_PUSH(arena, *steps, (DxStep){DX_WORD, (int32_t)word, 0});
        } else if (step.operation == DX_FILL) {
            fill_template(chart, edge, &rule->steps[i], steps);
            i += step.b;
        } else {
            DX_PUSH(arena, *steps, step);
        }
    }
}
