/* A string's state is the set of pairs of lattice nodes between which it is a path. The state is a
 * function of the string, so a derivation counts once however many paths spell its output. */
#include "scorer.h"
#include <stdlib.h>

typedef struct {
    int32_t start, end;
} Span;

typedef struct {
    DxWord word;
    Span span;
} Arc;

typedef struct {
    DxTerms sets; /* each a sorted array of spans, stored once as if it were a symbol */
    DxMap words;
    DX_VECTOR(Arc) arcs;
    DX_VECTOR(int32_t) finals;
    DX_VECTOR(Span) spans;
} Reference;

static const DxScored MISMATCH = {{0, 0}, -INFINITY};

static int compare_spans(const void *first, const void *second) {
    const Span *a = first, *b = second;
    return a->start != b->start ? a->start - b->start : a->end - b->end;
}

static DxScored state_of_spans(Reference *reference) {
    if (!reference->spans.count) return MISMATCH;
    Span *spans = reference->spans.at;
    qsort(spans, reference->spans.count, sizeof *spans, compare_spans);
    size_t count = 1;
    for (size_t i = 1; i < reference->spans.count; i++)
        if (compare_spans(&spans[i], &spans[count - 1])) spans[count++] = spans[i];
    reference->spans.count = 0;
    uint32_t state =
        2 * (uint32_t)dx_symbol(&reference->sets, (DxBytes){(char *)spans, count * sizeof *spans}) +
        1;
    return (DxScored){{state, state}, 0};
}

static const Span *spans_of(const Reference *reference, uint32_t state, size_t *count) {
    const DxTerm *set = dx_term(&reference->sets, state / 2);
    *count = state ? set->size / sizeof(Span) : 0;
    return (const Span *)set->words;
}

static DxScored score_begin(const DxScorer *scorer) {
    (void)scorer;
    return (DxScored){DX_EMPTY_STATE, 0};
}

static DxScored score_word(const DxScorer *scorer, DxWord term) {
    if (dx_note(&scorer->chart->store.terms, term)) return (DxScored){DX_EMPTY_STATE, 0};
    const DxScored *known = dx_map_get(&((Reference *)scorer->data)->words, term);
    return known ? *known : MISMATCH;
}

static DxScored score_join(const DxScorer *scorer, uint32_t right, uint32_t left) {
    Reference *reference = (Reference *)scorer->data;
    size_t before_count, after_count;
    const Span *before = spans_of(reference, right, &before_count),
               *after = spans_of(reference, left, &after_count);
    for (size_t i = 0; i < before_count; i++)
        for (size_t j = 0; j < after_count && after[j].start <= before[i].end; j++)
            if (after[j].start == before[i].end)
                DX_PUSH(reference->sets.arena, reference->spans,
                        (Span){before[i].start, after[j].end});
    return state_of_spans(reference);
}

static double score_end(const DxScorer *scorer, DxState state) {
    const Reference *reference = scorer->data;
    size_t count = 1;
    const Span *spans = state.right == DX_EMPTY_STATE.right
                            ? &(Span){0, 0}
                            : spans_of(reference, state.right, &count);
    for (size_t i = 0; i < count && spans[i].start == 0; i++)
        for (size_t f = 0; f < reference->finals.count; f++)
            if (spans[i].end == reference->finals.at[f]) return 0;
    return -INFINITY;
}

DxScorer dx_reference_scorer(DxChart *chart, DxWords description) {
    DxArena *arena = &chart->store.arena;
    Reference *reference = DX_NEW(arena, Reference, 1);
    dx_terms_init(&reference->sets, arena, NULL);
    dx_map_init(arena, &reference->words);
#define NUMBER(i) ((int32_t)dx_term(&chart->store.terms, description.at[i])->words[0])
    size_t at = 1;
    for (; at <= (size_t)NUMBER(0); at++) DX_PUSH(arena, reference->finals, NUMBER(at));
    for (; at < description.count; at += 3)
        DX_PUSH(arena, reference->arcs,
                (Arc){description.at[at], {NUMBER(at + 1), NUMBER(at + 2)}});
    for (size_t i = 0; i < reference->arcs.count; i++) {
        DxWord word = reference->arcs.at[i].word;
        if (dx_map_get(&reference->words, word)) continue;
        for (size_t j = i; j < reference->arcs.count; j++)
            if (reference->arcs.at[j].word == word)
                DX_PUSH(arena, reference->spans, reference->arcs.at[j].span);
        DxScored scored = state_of_spans(reference);
        dx_map_put(arena, &reference->words, word, dx_copy(arena, &scored, sizeof scored));
    }
    return (DxScorer){chart,
                      .begin = score_begin,
                      .word = score_word,
                      .join = score_join,
                      .end = score_end,
                      .data = reference};
}
