/* Scores output strings that are built in any order, through states. A language model does, and so
 * do a spec's window rules and a reference that the output must match. Several scorers make one,
 * whose state is the tuple of theirs. Scores are weighted, and joins are cached. */
#pragma once
#include "yields.h"

/* Joins are pure, so what is cached never changes a result. Zeroed memory is a valid cache. */
struct DxJoinCache {
    uint64_t key;
    DxScored result;
};

struct DxScorer {
    DxChart *chart;
    DxJoinCache *cache;
    int cache_shift;
    const DxFeatureSink
        *sink; /* if there is one it is told of each feature, and nothing is cached */
    DxScored (*begin)(const DxScorer *); /* what comes before the output */
    DxScored (*word)(const DxScorer *, DxWord term);
    /* As dx_ngrams_join. The state 0 has no effect on its neighbours. */
    DxScored (*join)(const DxScorer *, uint32_t right, uint32_t left);
    double (*end)(const DxScorer *, DxState whole_output);
    const void *data;
};

/* All the chart's scorers as one, which with none scores every string 0. `sink` may be NULL. */
DxScorer dx_output_scorer(DxChart *chart, const DxFeatureSink *sink);
/* Whether that scorer gives the model's templates the same states as the model's own does. */
bool dx_scorer_is_shared(const DxChart *chart);

DxScorer dx_lm_scorer(DxChart *chart, int number);
/* Finds each language model's word for each of the model's own terms, in advance. */
void dx_map_vocabularies(DxChart *model);
DxScorer dx_window_scorer(DxChart *chart, const DxWindow *window);
/* Accepts the paths of a lattice from node 0. `description` holds boxed terms: the number of final
 * nodes, those nodes, and then a word, a start and an end for each arc. */
DxScorer dx_reference_scorer(DxChart *chart, DxWords description);

void dx_fill_join_cache(const DxScorer *scorer, DxJoinCache *entry, uint64_t key);

DX_INLINE uint64_t dx_pack_state(DxState state) { return (uint64_t)state.right << 32 | state.left; }

/* Appends a string with state b to one with state *a, and returns the change in score. */
DX_INLINE double dx_append(const DxScorer *scorer, DxState *a, DxState b) {
    uint64_t key = dx_pack_state((DxState){b.left, a->right});
    DxJoinCache *entry = &scorer->cache[dx_mix(0, key) >> scorer->cache_shift];
    if (DX_UNLIKELY(entry->key != key)) dx_fill_join_cache(scorer, entry, key);
    a->left = a->right & 1 ? entry->result.state.left : a->left;
    a->right = b.left & 1 ? entry->result.state.right : b.right;
    return entry->result.score;
}

DX_INLINE bool dx_is_empty(DxState state) { return state.left == DX_EMPTY_STATE.left; }

DX_INLINE void dx_append_word(const DxScorer *scorer, DxScored *string, DxWord term) {
    DxScored word = scorer->word(scorer, term);
    string->score += word.score + dx_append(scorer, &string->state, word.state);
}

DX_INLINE double dx_weigh_feature(const DxScorer *scorer, DxWord name, double value) {
    if (scorer->sink) scorer->sink->visit(scorer->sink->context, name, value);
    return dx_weight(scorer->chart, name) * value;
}

/* A number above 0 for any array. The model may have another for it, which only keeps some
 * hypotheses from merging. */
DX_INLINE uint32_t dx_intern(DxChart *chart, const void *array, size_t size) {
    return (uint32_t)dx_scratch_term(&chart->store.terms, (DxBytes){array, size});
}

DX_INLINE DxBytes dx_interned(const DxChart *chart, uint32_t number) {
    return dx_text(dx_term(&chart->store.terms, number));
}
