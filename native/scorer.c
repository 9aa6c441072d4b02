/* The product of scorers. An open state stands for the whole states of its parts, and each side of
 * a closed one for that side of each. */
#include "scorer.h"

enum { CACHE_BITS = 12 };

typedef struct {
    int count;
    DxScorer parts[];
} Product;

void dx_fill_join_cache(const DxScorer *scorer, DxJoinCache *entry, uint64_t key) {
    uint32_t left = (uint32_t)key, right = (uint32_t)(key >> 32);
    DxScored result = left == DX_EMPTY_STATE.left     ? (DxScored){{right, right}, 0}
                      : right == DX_EMPTY_STATE.right ? (DxScored){{left, left}, 0}
                                                      : scorer->join(scorer, right, left);
    *entry = (DxJoinCache){scorer->sink ? UINT64_MAX : key, result};
}

/* Of a closed state, only the sides that are not 0 in `wanted` are made. */
static DxState combine(const DxScorer *scorer, const DxState *states, DxState wanted) {
    int count = ((const Product *)scorer->data)->count;
    DxState lefts[count], rights[count];
    bool open = false, empty = true;
    for (int i = 0; i < count; i++) {
        open |= states[i].left & 1;
        empty &= dx_is_empty(states[i]);
        lefts[i] = (DxState){states[i].left, 0};
        rights[i] = (DxState){0, states[i].right};
    }
    if (empty) return DX_EMPTY_STATE;
    if (!open)
        return (DxState){wanted.left ? 2 * dx_intern(scorer->chart, lefts, sizeof lefts) : 0,
                         wanted.right ? 2 * dx_intern(scorer->chart, rights, sizeof rights) : 0};
    uint32_t whole = 2 * dx_intern(scorer->chart, states, sizeof lefts) + 1;
    return (DxState){whole, whole};
}

static DxState part_of(const DxScorer *scorer, uint32_t side, int part) {
    if (side < 2) return (DxState){side, side};
    return ((const DxState *)dx_interned(scorer->chart, side / 2).data)[part];
}

/* The body gives `scored` for `part`, which is number `i`. */
#define RETURN_COMBINED(scorer, left, right, ...)                                                  \
    const Product *product = (scorer)->data;                                                       \
    if (!product->count) return (DxScored){{0, 0}, 0};                                             \
    DxState states[product->count];                                                                \
    double total = 0;                                                                              \
    for (int i = 0; i < product->count; i++) {                                                     \
        const DxScorer *part = &product->parts[i];                                                 \
        DxScored scored;                                                                           \
        __VA_ARGS__;                                                                               \
        if (scored.score == -INFINITY) return (DxScored){{0, 0}, -INFINITY};                       \
        states[i] = scored.state, total += scored.score;                                           \
    }                                                                                              \
    return (DxScored) { combine(scorer, states, (DxState){left, right}), total }

static DxScored score_begin(const DxScorer *scorer) {
    RETURN_COMBINED(scorer, 0, 1, scored = part->begin(part));
}

static DxScored score_word(const DxScorer *scorer, DxWord term) {
    RETURN_COMBINED(scorer, 1, 1, scored = part->word(part, term));
}

static DxScored score_join(const DxScorer *scorer, uint32_t right, uint32_t left) {
    RETURN_COMBINED(scorer, right & 1, left & 1, scored.state = part_of(scorer, right, i),
                    scored.score = dx_append(part, &scored.state, part_of(scorer, left, i)));
}

static double score_end(const DxScorer *scorer, DxState state) {
    const Product *product = scorer->data;
    double total = 0;
    for (int i = 0; i < product->count; i++)
        total += product->parts[i].end(&product->parts[i], part_of(scorer, state.right, i));
    return total;
}

static DxScorer with_cache(DxScorer scorer, const DxFeatureSink *sink) {
    if (scorer.cache && !sink) return scorer;
    int bits = sink ? 1 : CACHE_BITS;
    scorer.cache = DX_NEW(&scorer.chart->store.arena, DxJoinCache, 1 << bits);
    scorer.cache_shift = 64 - bits;
    scorer.sink = sink;
    return scorer;
}

DxScorer dx_output_scorer(DxChart *chart, const DxFeatureSink *sink) {
    int models = chart->setup.language_model_count, windows = chart->program->window_count;
    Product *product = dx_zeroed(
        &chart->store.arena, sizeof *product + (size_t)(models + windows + 1) * sizeof(DxScorer));
    if (chart->reference) product->parts[product->count++] = *chart->reference;
    for (int i = 0; i < models; i++) product->parts[product->count++] = dx_lm_scorer(chart, i);
    for (int i = 0; i < windows; i++)
        product->parts[product->count++] = dx_window_scorer(chart, &chart->program->windows[i]);
    for (int i = 0; i < product->count; i++)
        product->parts[i] = with_cache(product->parts[i], sink);
    if (product->count == 1) return product->parts[0];
    DxScorer whole = {chart,
                      .begin = score_begin,
                      .word = score_word,
                      .join = score_join,
                      .end = score_end,
                      .data = product};
    return with_cache(whole, sink);
}

bool dx_scorer_is_shared(const DxChart *chart) {
    for (int i = 0; i < chart->program->window_count; i++)
        if (chart->program->windows[i].per_input && !chart->program->windows[i].over_notes)
            return false;
    return !chart->reference;
}
