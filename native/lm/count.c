/* Reads the text, and numbers its n-grams by counting sorts. */
#include "model.h"
#include <stdlib.h>

static const uint32_t NONE = UINT32_MAX;

static uint32_t number_of(Lm *lm, DxBytes text) {
    uint64_t hash = dx_hash_bytes(0, text.data, text.size);
    DxSlot *slot = dx_map_first(&lm->numbers, hash);
    for (const Word *word; (word = slot->record); slot = dx_map_next(&lm->numbers, slot))
        if (slot->hash == hash && dx_same(spelling(word), text)) return word->number;
    Word *word = dx_alloc(&lm->arena, sizeof *word + text.size);
    word->number = (uint32_t)lm->words.count;
    memcpy(word->text, text.data, word->size = text.size);
    DX_PUSH(&lm->arena, lm->words, word);
    dx_map_claim(&lm->arena, &lm->numbers, slot, hash, word);
    return word->number;
}

static bool start_vocabulary(Lm *lm) {
    DX_GUARD(&lm->arena, false);
    dx_map_init(&lm->arena, &lm->numbers);
    number_of(lm, dx_bytes("<unk>"));
    number_of(lm, dx_bytes("<s>"));
    number_of(lm, dx_bytes("</s>"));
    return true;
}

Lm *lm_new(int32_t order) {
    Lm *lm = calloc(1, sizeof *lm);
    if (!lm) return NULL;
    lm->order = order;
    if (start_vocabulary(lm)) return lm;
    lm_free(lm);
    return NULL;
}

void lm_free(Lm *lm) {
    dx_arena_free(&lm->arena);
    free(lm);
}

const char *lm_error(const Lm *lm) { return lm->arena.fault.message; }
const LmSummary *lm_summary(const Lm *lm) { return &lm->summary; }

static void add_sentence(Lm *lm, DxBytes line) {
    lm->summary.sentences++;
    if (memchr(line.data, 0, line.size))
        dx_fail(&lm->arena, "expected text, but found NUL bytes; save UTF-16 as UTF-8");
    DX_RESERVE(&lm->arena, lm->text, lm->text.count + line.size / 2 + 3);
    uint32_t *first = lm->text.at + lm->text.count, *next = first;
    *next++ = BEGIN;
    line = dx_trim(line);
    for (const char *start = line.data; line.size;) {
        DxBytes token = dx_token(&line);
        uint32_t word = number_of(lm, token);
        /* Some corpora come with their sentences already marked. */
        if ((word == BEGIN && token.data == start) || (word == END && !line.size)) continue;
        if (word == BEGIN || word == END) word = UNKNOWN, lm->summary.markers++;
        *next++ = word;
    }
    *next++ = END;
    lm->text.count += (size_t)(next - first);
    lm->summary.words += next - first - 2;
    if (lm->text.count > INT32_MAX) dx_fail(&lm->arena, "the text may have at most 2^31 words");
}

bool lm_add(Lm *lm, const char *whole_lines, size_t size) {
    DX_GUARD(&lm->arena, false);
    for (DxBytes rest = {whole_lines, size}; rest.size;) add_sentence(lm, dx_field(&rest, '\n'));
    return true;
}

/* A word of the text, and where it stands. */
typedef struct {
    uint32_t position, word;
} Token;

/* Where each n-gram's occurrences start, if those of the whole order are laid out in turn. */
static uint32_t *bucket_starts(DxArena *arena, const Order *order, uint32_t left_out) {
    uint32_t *starts = dx_alloc(arena, order->count * sizeof *starts), total = 0;
    for (size_t id = 0; id < order->count; id++) {
        starts[id] = total;
        if (order->at[id].word != left_out) total += order->at[id].count;
    }
    return starts;
}

/* `ending` holds the n-gram of the order below that ends at each position, and is moved up to this
 * order. Sorting tokens that are in word order by the n-gram before them groups equal n-grams. */
static void count_order(Lm *lm, int n, const uint32_t *by_word, uint32_t *ending, Token *sorted) {
    Order *below = &lm->orders[n - 1], *order = &lm->orders[n];
    uint32_t *ends = bucket_starts(&lm->arena, below, END);
    for (size_t i = 0; i < lm->text.count; i++) {
        dx_check_now_and_then(&lm->arena, i);
        uint32_t position = by_word[i], word = lm->text.at[position];
        if (word != BEGIN && ending[position - 1] != NONE)
            sorted[ends[ending[position - 1]]++] = (Token){position, word};
    }
    DX_VECTOR(Ngram) ngrams = {0};
    DX_RESERVE(&lm->arena, ngrams, below->count);
    for (uint32_t prefix = 0, i = 0; prefix < below->count; prefix++)
        for (uint32_t word = NONE; i < ends[prefix]; i++) {
            dx_check_now_and_then(&lm->arena, i);
            uint32_t *id = &ending[sorted[i].position];
            if (sorted[i].word != word) {
                word = sorted[i].word;
                DX_PUSH(&lm->arena, ngrams, (Ngram){prefix, *id, word, .backoff = 1});
                below->at[*id].left_words++;
            }
            DX_LAST(ngrams).count++;
            *id = (uint32_t)ngrams.count - 1;
        }
    for (size_t position = 0, start = 0; position < lm->text.count; position++) {
        if (lm->text.at[position] == BEGIN) start = position;
        if (position - start < (size_t)n - 1) ending[position] = NONE;
    }
    order->at = ngrams.at, order->count = ngrams.count;
    dx_release(&lm->arena, ends, below->count * sizeof *ends);
}

void lm_count(Lm *lm) {
    DxArena *arena = &lm->arena;
    size_t length = lm->text.count;
    Order *words = &lm->orders[1];
    lm->orders[0] = (Order){DX_NEW(arena, Ngram, 1), 1, 0};
    words->count = lm->words.count;
    words->at = DX_NEW(arena, Ngram, words->count);
    for (uint32_t id = 0; id < words->count; id++)
        words->at[id] = (Ngram){.word = id, .backoff = 1};
    for (size_t i = 0; i < length; i++) words->at[lm->text.at[i]].count++;

    uint32_t *next = bucket_starts(arena, words, NONE);
    uint32_t *by_word = dx_alloc(arena, length * sizeof *by_word);
    for (uint32_t i = 0; i < length; dx_check_now_and_then(arena, i++))
        by_word[next[lm->text.at[i]]++] = i;
    uint32_t *ending = dx_copy(arena, lm->text.at, length * sizeof *ending);
    Token *sorted = dx_alloc(arena, length * sizeof *sorted);
    for (int n = 2; n <= lm->order; n++) count_order(lm, n, by_word, ending, sorted);
    dx_release(arena, by_word, length * sizeof *by_word);
    dx_release(arena, ending, length * sizeof *ending);
    dx_release(arena, sorted, length * sizeof *sorted);
}
