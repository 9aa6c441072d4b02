/* Scores output strings that are built in any order, through states: a language model does, and
 * so does a reference that the output must match. Scores are weighted, and joins are cached. */
#pragma once
#include "chart.h"

/* Joins are pure, so what is cached never changes a result. Zeroed memory is a valid cache. */
struct DxJoinCache {
    uint64_t key;
    DxScored result;
};

typedef struct DxScorer {
    DxChart *chart;
    DxJoinCache *cache;
    int cache_shift;
    DxScored begin; /* what comes before the output */
    DxScored (*word)(const struct DxScorer *, DxWord term);
    DxScored (*join)(const struct DxScorer *, uint32_t right, uint32_t left);
    double (*end)(const struct DxScorer *, DxState whole_output);
    bool is_constraint; /* it scores only 0 or minus infinity, and is applied with no beam */
    bool has_prepared_templates;
    double weight, unknown_word_weight;
    void *data;
} DxScorer;

/* The chart's language model, under the model's weights. */
DxScorer dx_lm_scorer(DxChart *chart);
/* The same under other weights, which with 1 and 0 give the values of its two features. */
DxScorer dx_lm_feature_scorer(DxChart *chart, double weight, double unknown_word_weight);
uint32_t dx_lm_word(const DxChart *chart, DxWord term);
/* Numbers the model's own terms in advance. */
void dx_map_vocabulary(DxChart *model);

/* Accepts the paths of a lattice from node 0. `description` holds boxed terms: the number of final
 * nodes, those nodes, and then a word, a start and an end for each arc. */
DxScorer dx_reference_scorer(DxChart *chart, DxWords description);

/* Appends a string with state b to one with state *a, and returns the change in score. */
DX_INLINE double dx_append(const DxScorer *scorer, DxState *a, DxState b) {
    if (b.left == DX_EMPTY_STATE.left) return 0;
    if (a->right == DX_EMPTY_STATE.right) return *a = b, 0;
    uint64_t key = (uint64_t)a->right << 32 | b.left;
    DxJoinCache *entry = &scorer->cache[dx_mix(0, key) >> scorer->cache_shift];
    if (DX_UNLIKELY(entry->key != key))
        *entry = (DxJoinCache){key, scorer->join(scorer, a->right, b.left)};
    a->left = a->right & 1 ? entry->result.state.left : a->left;
    a->right = b.left & 1 ? entry->result.state.right : b.right;
    return entry->result.score;
}

DX_INLINE void dx_append_word(const DxScorer *scorer, DxScored *string, DxWord term) {
    DxScored word = scorer->word(scorer, term);
    string->score += word.score + dx_append(scorer, &string->state, word.state);
}
