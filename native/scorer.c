#include "scorer.h"
#include <stdlib.h>

DxScorer dx_scorer(DxChart *chart) {
    if (!chart->join_cache && !(chart->join_cache = calloc(1, sizeof(DxJoinCache))))
        dx_fail(&chart->store.arena, "out of memory");
    return (DxScorer){chart, chart->setup.ngrams, chart->join_cache,
                      dx_weight(chart, chart->setup.lm_name),
                      dx_weight(chart, chart->setup.unknown_words_name)};
}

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

DxScored dx_score_word(const DxScorer *scorer, DxWord term) {
    uint32_t word = dx_lm_word(scorer->chart, term);
    DxScored scored = dx_ngrams_unigram(scorer->ngrams, word);
    scored.score *= scorer->weight;
    if (word == scorer->ngrams->unknown) scored.score += scorer->unknown_word_weight;
    return scored;
}

DxScored dx_score_join(const DxScorer *scorer, uint32_t right, uint32_t left) {
    DxScored joined = dx_ngrams_join(scorer->ngrams, right, left);
    joined.score *= scorer->weight;
    return joined;
}
