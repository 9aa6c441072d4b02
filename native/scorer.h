/* A chart's view of its language model: weighted, over the chart's own terms, with joins cached. */
#pragma once
#include "chart.h"

enum { DX_JOIN_CACHE_BITS = 15 };

/* Joins are pure, so what is cached never changes a result. Zeroed memory is a valid cache. */
struct DxJoinCache {
    struct {
        uint64_t key;
        DxScored result;
    } entries[1 << DX_JOIN_CACHE_BITS];
};

typedef struct {
    DxChart *chart;
    const DxNgrams *ngrams;
    DxJoinCache *cache;
    double weight, unknown_word_weight;
} DxScorer;

DxScorer dx_scorer(DxChart *chart);
uint32_t dx_lm_word(const DxChart *chart, DxWord term);
/* Numbers the model's own terms in advance. */
void dx_map_vocabulary(DxChart *model);

DxScored dx_score_word(const DxScorer *scorer, DxWord term);
DxScored dx_score_join(const DxScorer *scorer, uint32_t right, uint32_t left);

/* Appends a string with state b to one with state *a, and returns the change in score. */
DX_INLINE double dx_append(const DxScorer *scorer, DxState *a, DxState b) {
    uint64_t key = (uint64_t)a->right << 32 | b.left;
    __auto_type entry = &scorer->cache->entries[dx_mix(0, key) >> (64 - DX_JOIN_CACHE_BITS)];
    if (DX_UNLIKELY(entry->key != key)) {
        entry->result = dx_score_join(scorer, a->right, b.left);
        entry->key = key;
    }
    a->left = a->right & 1 ? entry->result.state.left : a->left;
    a->right = b.left & 1 ? entry->result.state.right : b.right;
    return entry->result.score;
}

DX_INLINE void dx_append_word(const DxScorer *scorer, DxScored *string, DxWord term) {
    DxScored word = dx_score_word(scorer, term);
    if (string->state.right == DX_EMPTY_STATE.right)
        string->state = word.state;
    else
        string->score += dx_append(scorer, &string->state, word.state);
    string->score += word.score;
}
