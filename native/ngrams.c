#include "ngrams.h"
#include "scan.h"
#include <math.h>

/* How much of the expected gain from left context to count in advance. */
static const double LEFT_REST_SHARE = 0.6;
static const double ABSENT_UNKNOWN_PROBABILITY = -100;
static const double REST_UNIT = 1.0 / 1024;

static int16_t as_rest(double score) {
    return (int16_t)fmax(-32000, fmin(score / REST_UNIT, 32000));
}

DX_INLINE uint32_t follower_bit(uint32_t word) { return 1u << (word * 0x9E3779B1u >> 27); }

DX_INLINE uint32_t hash_of(uint32_t prefix, uint32_t word) {
    return (uint32_t)(dx_mix(0, (uint64_t)prefix << 32 | word) >> 32);
}

DX_INLINE const DxNgramTable *table_after(const DxNgrams *model, uint32_t prefix) {
    return model->ngrams.at[prefix].length == 1 ? &model->bigrams : &model->longer;
}

DX_INLINE DxNgramSlot *first_slot(const DxNgramTable *table, uint32_t hash) {
    return &table->slots[hash * (uint64_t)table->size >> 32];
}

DX_INLINE DxNgramSlot *next_slot(const DxNgramTable *table, DxNgramSlot *slot) {
    return slot + 1 == table->slots + table->size ? table->slots : slot + 1;
}

DX_INLINE uint64_t *filter_word(const DxNgrams *model, uint32_t hash) {
    return &model->filter[hash * (uint64_t)model->filter_size >> 32];
}

DX_INLINE uint64_t filter_bits(uint32_t hash) { return 1ull << hash % 64 | 1ull << hash / 64 % 64; }

DX_INLINE uint32_t find(const DxNgrams *model, uint32_t prefix, uint32_t word) {
    if (!prefix) return word;
    if (!(model->ngrams.at[prefix].followers & follower_bit(word))) return 0;
    const DxNgramTable *table = table_after(model, prefix);
    uint32_t hash = hash_of(prefix, word);
    if (table == &model->bigrams && ~*filter_word(model, hash) & filter_bits(hash)) return 0;
    for (DxNgramSlot *slot = first_slot(table, hash); slot->ngram; slot = next_slot(table, slot)) {
        const DxNgram *g = &model->ngrams.at[slot->ngram];
        if (slot->hash == hash && g->prefix == prefix && g->word == word) return slot->ngram;
    }
    return 0;
}

static void insert(DxNgramTable *table, DxNgramSlot entry) {
    DxNgramSlot *slot = first_slot(table, entry.hash);
    while (slot->ngram) slot = next_slot(table, slot);
    *slot = entry;
    table->count++;
}

static void resize(DxArena *arena, DxNgramTable *table, size_t capacity) {
    DxNgramTable old = *table;
    size_t size = DX_MIN(2 * capacity + 2, UINT32_MAX);
    *table = (DxNgramTable){DX_NEW(arena, DxNgramSlot, size), size, 0};
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].ngram) insert(table, old.slots[i]);
    dx_release(arena, old.slots, old.size * sizeof *old.slots);
}

void dx_ngrams_init(DxNgrams *model, DxTerms *vocabulary, int order,
                    const int64_t *expected_by_length) {
    DxArena *arena = vocabulary->arena;
    *model = (DxNgrams){.vocabulary = vocabulary, .order = order};
    size_t expected[3] = {0};
    /* The counts come from the file, so they are not trusted with much memory. */
    for (int length = 1; length <= order; length++) {
        size_t *sum = &expected[DX_MIN(length, 3) - 1];
        *sum = DX_MIN(*sum + (size_t)expected_by_length[length], 1 << 25);
    }
    resize(arena, &model->bigrams, expected[1]);
    model->filter_size = expected[1] / 8 + 1;
    model->filter = DX_NEW(arena, uint64_t, model->filter_size);
    resize(arena, &model->longer, expected[2]);
    DX_RESERVE(arena, model->ngrams, expected[0] + expected[1] + expected[2] + 2);
    DX_RESERVE(arena, model->backoffs, model->ngrams.capacity);
    DX_PUSH(arena, model->ngrams, (DxNgram){0});
    DX_PUSH(arena, model->backoffs, 0);
    DX_PUSH(arena, model->term_of_unigram, 0);
}

double dx_ngrams_probability(const DxNgrams *model, uint32_t id) {
    const DxNgram *g = &model->ngrams.at[id];
    return g->gain - model->backoffs.at[id] + model->backoffs.at[g->prefix];
}

double dx_ngrams_backoff(const DxNgrams *model, uint32_t id) {
    return model->backoffs.at[id] - model->backoffs.at[model->ngrams.at[id].suffix];
}

static uint32_t extend(DxNgrams *model, uint32_t prefix, uint32_t word);

/* A probability of NaN stands for the backed-off one. */
static uint32_t append(DxNgrams *model, uint32_t prefix, uint32_t word, double probability,
                       double backoff) {
    DxArena *arena = model->vocabulary->arena;
    uint32_t suffix = prefix ? extend(model, model->ngrams.at[prefix].suffix, word) : 0;
    uint32_t id = (uint32_t)model->ngrams.count;
    if (id == INT32_MAX || word >> DX_WORD_BITS)
        dx_fail(arena, "a language model may have at most 2^31 n-grams and 2^27 words");
    DxNgram *before = &model->ngrams.at[prefix];
    if (isnan(probability))
        probability = dx_ngrams_backoff(model, prefix) + dx_ngrams_probability(model, suffix);
    double backoffs =
        (before->length + 1 < model->order ? backoff : 0) + model->backoffs.at[suffix];
    before->followers |= follower_bit(word);
    model->ngrams.at[suffix].extends_left = true;
    DX_PUSH(arena, model->ngrams,
            (DxNgram){prefix, suffix, word, prefix ? before->first_word : word, before->length + 1,
                      .right_rest = as_rest(-backoffs),
                      .gain = probability + backoffs - model->backoffs.at[prefix]});
    DX_PUSH(arena, model->backoffs, backoffs);
    if (!prefix) return id;
    DxNgramTable *table = (DxNgramTable *)table_after(model, prefix);
    if (4 * (table->count + 1) > 3 * table->size) resize(arena, table, table->size);
    uint32_t hash = hash_of(prefix, word);
    insert(table, (DxNgramSlot){hash, id});
    if (table == &model->bigrams) *filter_word(model, hash) |= filter_bits(hash);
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
        float frequency, lift, extended_frequency;
    } Estimate;
    uint32_t count = (uint32_t)model->ngrams.count;
    Estimate *estimates = DX_NEW(model->vocabulary->arena, Estimate, count);
    DxNgram *ngrams = model->ngrams.at;
    estimates[0].frequency = 1;
    for (uint32_t id = 1; id < count; id++) {
        /* Files give <s> no real probability, but it is as frequent as </s>. */
        double probability = dx_ngrams_probability(model, id == model->begin ? model->end : id);
        estimates[id].frequency =
            estimates[ngrams[id].prefix].frequency * expf((float)(M_LN10 * DX_MIN(probability, 0)));
    }
    for (uint32_t id = count - 1; id > 0; id--) {
        Estimate *own = &estimates[id], *shorter = &estimates[ngrams[id].suffix];
        own->lift /= DX_MAX(own->frequency, own->extended_frequency) + 1e-30f;
        double lift = dx_ngrams_probability(model, id) -
                      dx_ngrams_probability(model, ngrams[id].suffix) + own->lift;
        shorter->lift += own->frequency * (float)lift;
        shorter->extended_frequency += own->frequency;
    }
    for (uint32_t id = 1; id < count; id++)
        ngrams[id].left_rest = as_rest(REST_UNIT * ngrams[ngrams[id].prefix].left_rest +
                                       LEFT_REST_SHARE * estimates[id].lift);
    dx_release(model->vocabulary->arena, estimates, count * sizeof *estimates);
}

void dx_ngrams_finish(DxNgrams *model) {
    DxBytes unknown = dx_bytes("<unk>"), capitals = dx_bytes("<UNK>");
    if (!dx_ngrams_word(model, unknown) && dx_ngrams_word(model, capitals)) unknown = capitals;
    dx_ngrams_add_word(model, unknown, ABSENT_UNKNOWN_PROBABILITY, 0);
    model->unknown = dx_ngrams_word(model, unknown);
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
        double probability = model->backoffs.at[last];
        last = longest_match(model, last, word);
        probability += model->ngrams.at[last].gain - model->backoffs.at[last];
        score.total += probability, score.tokens++;
        if (word == model->unknown) score.of_unknown += probability, score.unknown++;
    } while (token.size);
    return score;
}

DxScored dx_ngrams_unigram(const DxNgrams *model, uint32_t word) {
    const DxNgram *g = &model->ngrams.at[word];
    uint32_t left = g->extends_left ? word : 0, right = g->followers ? word : 0;
    uint32_t open = left && right;
    int rests = model->ngrams.at[left].left_rest + model->ngrams.at[right].right_rest;
    return (DxScored){{2 * left + open, 2 * right + open}, g->gain + REST_UNIT * rests};
}

DxScored dx_ngrams_begin(const DxNgrams *model) {
    uint32_t right = model->ngrams.at[model->begin].followers ? model->begin : 0;
    double rest = REST_UNIT * model->ngrams.at[right].right_rest;
    return (DxScored){{0, 2 * right}, model->backoffs.at[model->begin] + rest};
}

double dx_ngrams_end(const DxNgrams *model, DxState state) {
    uint32_t last = longest_match(model, state.right / 2, model->end);
    return model->ngrams.at[last].gain - model->backoffs.at[last] -
           REST_UNIT * model->ngrams.at[state.right / 2].right_rest;
}

DxScored dx_ngrams_join(const DxNgrams *model, uint32_t right, uint32_t left) {
    const DxNgram *ngrams = model->ngrams.at;
    uint32_t before = right / 2, after = left / 2, context = before, new_left = before;
    int length = ngrams[after].length, crossed = 0;
    bool spans_all = right & 1; /* so far, everything joined is one left-extensible n-gram */
    double gain = 0;
    for (; crossed < length; crossed++) {
        uint32_t own = crossed ? after : ngrams[after].first_word, found = 0;
        while (crossed && ngrams[own].length > crossed + 1) own = ngrams[own].prefix;
        uint32_t word = crossed ? ngrams[own].word : own;
        for (; ngrams[context].length > crossed; context = ngrams[context].suffix) {
            if ((found = find(model, context, word))) break;
            spans_all = false;
        }
        if (!found) break;
        gain += ngrams[found].gain - ngrams[own].gain;
        context = found;
        spans_all &= ngrams[found].extends_left;
        if (spans_all) new_left = found;
    }
    int rests = -ngrams[before].right_rest - ngrams[after].left_rest;
    uint32_t new_right = after;
    if (left & 1) {
        if (crossed == length) new_right = context;
        while (new_right && !ngrams[new_right].followers) new_right = ngrams[new_right].suffix;
        rests += ngrams[new_right].right_rest - ngrams[after].right_rest;
    }
    rests += ngrams[new_left].left_rest - ngrams[before].left_rest;
    uint32_t open = spans_all && (left & 1) && crossed == length && new_right == new_left;
    return (DxScored){{2 * new_left + open, 2 * new_right + open}, gain + REST_UNIT * rests};
}
