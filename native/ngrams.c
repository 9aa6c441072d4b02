#include "ngrams.h"
#include "scan.h"
#include <math.h>

/* How much of the expected gain from left context to count in advance. */
static const double LEFT_REST_SHARE = 0.6;
static const double ABSENT_UNKNOWN_PROBABILITY = -100;

DX_INLINE DxNgramSlot *find_slot(const DxNgrams *model, uint32_t prefix, uint32_t word) {
    uint64_t hash = dx_mix(0, (uint64_t)prefix << 32 | word);
    size_t at = (size_t)((hash >> 32) * model->slot_count >> 32);
    for (;; at = at + 1 < model->slot_count ? at + 1 : 0) {
        DxNgramSlot *slot = &model->slots[at];
        if (!slot->ngram || (slot->prefix == prefix && slot->word == word)) return slot;
    }
}

DX_INLINE uint32_t find(const DxNgrams *model, uint32_t prefix, uint32_t word) {
    return prefix ? find_slot(model, prefix, word)->ngram : word;
}

static void resize_table(DxNgrams *model, size_t capacity) {
    DxArena *arena = model->vocabulary->arena;
    if (capacity > INT32_MAX) dx_fail(arena, "a language model may have at most 2^31 n-grams");
    dx_release(arena, model->slots, model->slot_count * sizeof *model->slots);
    model->slot_count = 2 * capacity;
    model->slots = DX_NEW(arena, DxNgramSlot, model->slot_count);
    for (uint32_t id = 1; id < model->ngrams.count; id++) {
        const DxNgram *g = &model->ngrams.at[id];
        if (g->prefix)
            *find_slot(model, g->prefix, g->word) = (DxNgramSlot){g->prefix, g->word, id};
    }
}

void dx_ngrams_init(DxNgrams *model, DxTerms *vocabulary, int order, size_t expected) {
    *model = (DxNgrams){.vocabulary = vocabulary, .order = order};
    /* The count comes from the file, so it is not trusted with much memory. */
    expected = DX_MIN(expected, 1 << 24) + 2;
    resize_table(model, expected);
    DX_RESERVE(vocabulary->arena, model->ngrams, expected);
    DX_RESERVE(vocabulary->arena, model->scores, expected);
    DX_PUSH(vocabulary->arena, model->ngrams, (DxNgram){0});
    DX_PUSH(vocabulary->arena, model->scores, (DxNgramScores){0});
    DX_PUSH(vocabulary->arena, model->term_of_unigram, 0);
}

static uint32_t extend(DxNgrams *model, uint32_t prefix, uint32_t word);

/* A probability of NaN stands for the backed-off one. */
static uint32_t append(DxNgrams *model, uint32_t prefix, uint32_t word, double probability,
                       double backoff) {
    DxArena *arena = model->vocabulary->arena;
    uint32_t suffix = prefix ? extend(model, model->ngrams.at[prefix].suffix, word) : 0;
    uint32_t id = (uint32_t)model->ngrams.count;
    if (2 * (size_t)id >= model->slot_count) resize_table(model, 2 * (size_t)id);
    DxNgramScores before = model->scores.at[prefix], shorter = model->scores.at[suffix];
    int length = model->ngrams.at[prefix].length + 1;
    if (isnan(probability)) probability = before.backoff + shorter.probability;
    if (length == model->order) backoff = 0;
    DxNgramScores scores = {probability, backoff, backoff + shorter.backoffs};
    DX_PUSH(arena, model->scores, scores);
    DX_PUSH(arena, model->ngrams,
            (DxNgram){prefix, suffix, word, (uint16_t)length,
                      .gain = probability + scores.backoffs - before.backoffs,
                      .right_rest = (float)-scores.backoffs});
    model->ngrams.at[prefix].extends_right = model->ngrams.at[suffix].extends_left = true;
    if (prefix) *find_slot(model, prefix, word) = (DxNgramSlot){prefix, word, id};
    return id;
}

static uint32_t extend(DxNgrams *model, uint32_t prefix, uint32_t word) {
    uint32_t found = find(model, prefix, word);
    return found ? found : append(model, prefix, word, NAN, 0);
}

uint32_t dx_ngrams_word(const DxNgrams *model, DxBytes word) {
    DxWord term = dx_find_symbol(model->vocabulary, word);
    return (size_t)term < model->unigram_of_term.count ? model->unigram_of_term.at[term] : 0;
}

bool dx_ngrams_add_word(DxNgrams *model, DxBytes word, double probability, double backoff) {
    DxArena *arena = model->vocabulary->arena;
    if (dx_ngrams_word(model, word)) return false;
    size_t term = (size_t)dx_symbol(model->vocabulary, word);
    uint32_t id = append(model, 0, (uint32_t)model->ngrams.count, probability, backoff);
    while (model->unigram_of_term.count <= term) DX_PUSH(arena, model->unigram_of_term, 0);
    while (model->term_of_unigram.count <= id) DX_PUSH(arena, model->term_of_unigram, 0);
    model->unigram_of_term.at[term] = id;
    model->term_of_unigram.at[id] = (uint32_t)term;
    return true;
}

bool dx_ngrams_add(DxNgrams *model, const uint32_t *words, int length, double probability,
                   double backoff) {
    uint32_t prefix = 0;
    for (int i = 0; i < length - 1; i++) prefix = extend(model, prefix, words[i]);
    if (find(model, prefix, words[length - 1])) return false;
    append(model, prefix, words[length - 1], probability, backoff);
    return true;
}

/* An n-gram's lift is how much better its last word scores, on average, once the words to its
 * left are known. Longer n-grams count in proportion to how often the model expects them. */
static void estimate_left_rests(DxNgrams *model) {
    typedef struct {
        double frequency, lift, extended_frequency;
    } Estimate;
    size_t count = model->ngrams.count;
    Estimate *estimates = DX_NEW(model->vocabulary->arena, Estimate, count);
    DxNgram *ngrams = model->ngrams.at;
    const DxNgramScores *scores = model->scores.at;
    estimates[0].frequency = 1;
    for (size_t id = 1; id < count; id++) {
        /* Files give <s> no real probability, but it is as frequent as </s>. */
        double probability = scores[id == model->begin ? model->end : id].probability;
        estimates[id].frequency =
            estimates[ngrams[id].prefix].frequency * exp(M_LN10 * DX_MIN(probability, 0));
    }
    for (size_t id = count - 1; id > 0; id--) {
        Estimate *own = &estimates[id], *shorter = &estimates[ngrams[id].suffix];
        own->lift /= DX_MAX(own->frequency, own->extended_frequency) + 1e-300;
        double lift = scores[id].probability - scores[ngrams[id].suffix].probability + own->lift;
        shorter->lift += own->frequency * lift;
        shorter->extended_frequency += own->frequency;
    }
    for (size_t id = 1; id < count; id++)
        ngrams[id].left_rest =
            ngrams[ngrams[id].prefix].left_rest + (float)(LEFT_REST_SHARE * estimates[id].lift);
    dx_release(model->vocabulary->arena, estimates, count * sizeof *estimates);
}

void dx_ngrams_finish(DxNgrams *model) {
    dx_ngrams_add_word(model, dx_bytes("<unk>"), ABSENT_UNKNOWN_PROBABILITY, 0);
    model->unknown = dx_ngrams_word(model, dx_bytes("<unk>"));
    model->begin = dx_ngrams_word(model, dx_bytes("<s>"));
    model->end = dx_ngrams_word(model, dx_bytes("</s>"));
    if (!model->begin || !model->end)
        dx_fail(model->vocabulary->arena, "expected <s> and </s> among the unigrams");
    estimate_left_rests(model);
}

static uint32_t longest_match(const DxNgrams *model, uint32_t context, uint32_t word) {
    for (;; context = model->ngrams.at[context].suffix) {
        uint32_t found = find(model, context, word);
        if (found) return found;
    }
}

DxLineScore dx_ngrams_score_line(const DxNgrams *model, const char *line, size_t size) {
    DxLineScore score = {0};
    DxBytes rest = {line, size}, token;
    uint32_t last = model->begin;
    do {
        token = dx_token(&rest);
        uint32_t word = token.size ? dx_ngrams_word(model, token) : model->end;
        if (!word) word = model->unknown;
        double probability = model->scores.at[last].backoffs;
        last = longest_match(model, last, word);
        probability += model->ngrams.at[last].gain - model->scores.at[last].backoffs;
        score.total += probability, score.tokens++;
        if (word == model->unknown) score.of_unknown += probability, score.unknown++;
    } while (token.size);
    return score;
}

DxScored dx_ngrams_unigram(const DxNgrams *model, uint32_t word) {
    const DxNgram *g = &model->ngrams.at[word];
    uint32_t left = g->extends_left ? word : 0, right = g->extends_right ? word : 0;
    uint32_t open = left && right;
    double rests = (double)model->ngrams.at[left].left_rest + model->ngrams.at[right].right_rest;
    return (DxScored){{2 * left + open, 2 * right + open}, g->gain + rests};
}

DxScored dx_ngrams_begin(const DxNgrams *model) {
    uint32_t right = model->ngrams.at[model->begin].extends_right ? model->begin : 0;
    double score = model->scores.at[model->begin].backoffs + model->ngrams.at[right].right_rest;
    return (DxScored){{0, 2 * right}, score};
}

double dx_ngrams_end(const DxNgrams *model, DxState state) {
    uint32_t last = longest_match(model, state.right / 2, model->end);
    return model->ngrams.at[last].gain - model->scores.at[last].backoffs -
           model->ngrams.at[state.right / 2].right_rest;
}

DxScored dx_ngrams_join(const DxNgrams *model, uint32_t right, uint32_t left) {
    const DxNgram *ngrams = model->ngrams.at;
    uint32_t before = right / 2, after = left / 2;
    int length = ngrams[after].length;
    uint32_t prefixes[DX_MAX_ORDER];
    for (uint32_t id = after; id; id = ngrams[id].prefix) prefixes[ngrams[id].length - 1] = id;

    double score = -(double)ngrams[before].right_rest - ngrams[after].left_rest;
    uint32_t context = before, new_left = before;
    bool spans_all = right & 1; /* so far, everything joined is one left-extensible n-gram */
    int crossed = 0;
    for (; crossed < length; crossed++) {
        const DxNgram *own = &ngrams[prefixes[crossed]];
        uint32_t found = 0;
        for (; ngrams[context].length > crossed; context = ngrams[context].suffix) {
            if (ngrams[context].extends_right && (found = find(model, context, own->word))) break;
            spans_all = false;
        }
        if (!found) break;
        score += ngrams[found].gain - own->gain;
        context = found;
        spans_all &= ngrams[found].extends_left;
        if (spans_all) new_left = found;
    }
    uint32_t new_right = crossed == length && length ? context : after;
    while (new_right && !ngrams[new_right].extends_right) new_right = ngrams[new_right].suffix;
    uint32_t open = spans_all && (left & 1) && crossed == length && new_right == new_left;
    if (right & 1) score += (double)ngrams[new_left].left_rest - ngrams[before].left_rest;
    if (left & 1) score += (double)ngrams[new_right].right_rest - ngrams[after].right_rest;
    return (DxScored){{2 * new_left + open, 2 * new_right + open}, score};
}
