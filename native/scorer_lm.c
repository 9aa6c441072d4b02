#include "scorer.h"
#include <stdlib.h>

enum { CACHE_BITS = 15, SMALL_CACHE_BITS = 10 };

static uint32_t look_up(const DxChart *chart, DxWord id) {
    const DxTerm *term = dx_term(&chart->store.terms, id);
    uint32_t word =
        term->kind == DX_SYMBOL ? dx_ngrams_word(chart->setup.ngrams, dx_text(term)) : 0;
    return word ? word : chart->setup.ngrams->unknown;
}

uint32_t dx_lm_word(const DxChart *chart, DxWord term) {
    return term < chart->setup.weight_count ? chart->setup.lm_words[term] : look_up(chart, term);
}

void dx_map_vocabulary(DxChart *model) {
    uint32_t *words = DX_NEW(&model->store.arena, uint32_t, model->setup.weight_count);
    for (DxWord term = 0; term < model->setup.weight_count; term++)
        words[term] = look_up(model, term);
    model->setup.lm_words = words;
}

static DxScored weighted(const DxScorer *scorer, DxScored scored) {
    return (DxScored){scored.state, scorer->weight * scored.score};
}

static DxScored score_word(const DxScorer *scorer, DxWord term) {
    const DxNgrams *ngrams = scorer->chart->setup.ngrams;
    uint32_t word = dx_lm_word(scorer->chart, term);
    DxScored scored = weighted(scorer, dx_ngrams_unigram(ngrams, word));
    if (word == ngrams->unknown) scored.score += scorer->unknown_word_weight;
    return scored;
}

static DxScored score_join(const DxScorer *scorer, uint32_t right, uint32_t left) {
    return weighted(scorer, dx_ngrams_join(scorer->chart->setup.ngrams, right, left));
}

static double score_end(const DxScorer *scorer, DxState state) {
    return scorer->weight * dx_ngrams_end(scorer->chart->setup.ngrams, state);
}

static DxScorer new_scorer(DxChart *chart, double weight, double unknown_word_weight,
                           DxJoinCache *cache, int bits) {
    DxScorer scorer = {chart,
                       cache,
                       64 - bits,
                       .word = score_word,
                       .join = score_join,
                       .end = score_end,
                       .weight = weight,
                       .unknown_word_weight = unknown_word_weight};
    scorer.begin = weighted(&scorer, dx_ngrams_begin(chart->setup.ngrams));
    return scorer;
}

DxScorer dx_lm_feature_scorer(DxChart *chart, double weight, double unknown_word_weight) {
    DxJoinCache *cache = DX_NEW(&chart->store.arena, DxJoinCache, 1 << SMALL_CACHE_BITS);
    return new_scorer(chart, weight, unknown_word_weight, cache, SMALL_CACHE_BITS);
}

DxScorer dx_lm_scorer(DxChart *chart) {
    if (!chart->join_cache && !(chart->join_cache = calloc(1 << CACHE_BITS, sizeof(DxJoinCache))))
        dx_fail(&chart->store.arena, "out of memory");
    DxScorer scorer = new_scorer(chart, dx_weight(chart, chart->setup.lm_name),
                                 dx_weight(chart, chart->setup.unknown_words_name),
                                 chart->join_cache, CACHE_BITS);
    scorer.has_prepared_templates = true;
    return scorer;
}
