#include "scan.h"
#include "scorer.h"
#include <stdlib.h>

enum { CACHE_BITS = 14 };

static DxBytes factor_of(DxBytes word, int factor) {
    DxBytes field = word, rest = word;
    for (int i = 0; i <= factor; i++) {
        /* A word with too few factors, such as one that was passed through, stands for them all. */
        if (!rest.size) return word;
        field = dx_field(&rest, '|');
    }
    return field;
}

static uint32_t look_up(const DxChart *chart, const DxOutputModel *model, DxWord id) {
    const DxLanguageModel *given = &model->given;
    const DxTerm *term = dx_term(&chart->store.terms, id);
    if (term->kind != DX_SYMBOL)
        return dx_note(&chart->store.terms, id) ? 0 : given->ngrams->unknown;
    DxBytes text = factor_of(dx_text(term), given->factor);
    if (given->classes) {
        const DxTerms *terms = &given->classes->terms;
        const DxFact *entry = dx_map_get(&model->classes, dx_find_symbol(terms, text));
        if (!entry) return given->ngrams->unknown;
        text = dx_text(dx_term(terms, entry->args[1]));
    }
    uint32_t word = dx_ngrams_word(given->ngrams, text);
    return word ? word : given->ngrams->unknown;
}

void dx_map_vocabularies(DxChart *chart) {
    DxArena *arena = &chart->store.arena;
    for (int i = 0; i < chart->setup.language_model_count; i++) {
        DxOutputModel *model = &chart->setup.language_models[i];
        dx_map_init(arena, &model->classes);
        const DxSource *classes = model->given.classes ? model->given.classes->sources : NULL;
        for (size_t f = 0; classes && f < classes->facts.count; f++) {
            DxFact *entry = classes->facts.at[f];
            dx_map_put(arena, &model->classes, entry->args[0], entry);
        }
        model->words = DX_NEW(arena, uint32_t, chart->setup.weight_count);
        for (DxWord term = 0; term < chart->setup.weight_count; term++)
            model->words[term] = look_up(chart, model, term);
    }
}

static DxScored weighted(const DxScorer *scorer, DxScored scored) {
    const DxOutputModel *model = scorer->data;
    return (DxScored){scored.state, dx_weigh_feature(scorer, model->name, scored.score)};
}

static const DxNgrams *ngrams_of(const DxScorer *scorer) {
    return ((const DxOutputModel *)scorer->data)->given.ngrams;
}

static DxScored score_begin(const DxScorer *scorer) {
    return weighted(scorer, dx_ngrams_begin(ngrams_of(scorer)));
}

static DxScored score_word(const DxScorer *scorer, DxWord term) {
    const DxOutputModel *model = scorer->data;
    uint32_t word = term < scorer->chart->setup.weight_count ? model->words[term]
                                                             : look_up(scorer->chart, model, term);
    if (!word) return (DxScored){DX_EMPTY_STATE, 0};
    DxScored scored = weighted(scorer, dx_ngrams_unigram(ngrams_of(scorer), word));
    if (word == ngrams_of(scorer)->unknown)
        scored.score += dx_weigh_feature(scorer, model->unknown_words_name, 1);
    return scored;
}

static DxScored score_join(const DxScorer *scorer, uint32_t right, uint32_t left) {
    return weighted(scorer, dx_ngrams_join(ngrams_of(scorer), right, left));
}

static double score_end(const DxScorer *scorer, DxState state) {
    return weighted(scorer, (DxScored){state, dx_ngrams_end(ngrams_of(scorer), state)}).score;
}

/* Its states mean the same for every input, so its cache lasts as long as the chart. */
DxScorer dx_lm_scorer(DxChart *chart, int number) {
    size_t entries = (size_t)chart->setup.language_model_count << CACHE_BITS;
    if (!chart->join_cache && !(chart->join_cache = calloc(entries, sizeof(DxJoinCache))))
        dx_out_of_memory(&chart->store.arena);
    return (DxScorer){chart,
                      chart->join_cache + ((size_t)number << CACHE_BITS),
                      64 - CACHE_BITS,
                      .begin = score_begin,
                      .word = score_word,
                      .join = score_join,
                      .end = score_end,
                      .data = &chart->setup.language_models[number]};
}
