/* A back-off n-gram model of any order, which scores strings that are built in any order.
 *
 * Each n-gram has a gain: its log probability, plus the back-offs that the next word pays if it
 * cannot extend it, minus those that its prefix was charged. A string scores the sum, over its
 * words, of the gain of the longest n-gram that ends there. Joining two strings then changes
 * only the terms whose n-grams cross the seam. For that to hold, every prefix and suffix of an
 * n-gram is itself stored, with its backed-off probability if the file left it out.
 *
 * Scores are base-10 logs. The model is immutable once finished. */
#pragma once
#include "terms.h"

enum { DX_MAX_ORDER = 255, DX_WORD_BITS = 27 };

/* N-gram 0 is the empty one, and a word is known by its unigram. */
typedef struct {
    uint32_t prefix, suffix;
    uint64_t word : DX_WORD_BITS, first_word : DX_WORD_BITS, length : 8, extends_left : 1;
    uint32_t followers; /* a bit, by its hash, for each word that extends it to the right */
    /* Guesses, for pruning, at what a string will gain when words arrive on that side. */
    int16_t left_rest, right_rest;
    double gain;
} DxNgram;

typedef struct {
    uint32_t hash, ngram;
} DxNgramSlot;

typedef struct {
    DxNgramSlot *slots;
    size_t size, count;
} DxNgramTable;

struct DxNgrams {
    DxTerms *vocabulary;
    int order;
    uint32_t begin, end, unknown;
    DX_VECTOR(DxNgram) ngrams;
    DX_VECTOR(double) backoffs; /* each n-gram's own and all its suffixes' */
    DX_VECTOR(uint32_t) unigram_of_term;
    DX_VECTOR(uint32_t) term_of_unigram;
    /* Most searches are for bigrams, so those have a table that stays in the cache. */
    DxNgramTable bigrams, longer;
    /* Most of those fail. This has two bits of one word set for each bigram. */
    uint64_t *filter;
    size_t filter_size;
};

/* Add the n-grams by increasing order, then finish. Adding returns false for a duplicate. */
void dx_ngrams_init(DxNgrams *model, DxTerms *vocabulary, int order,
                    const int64_t *expected_by_length);
bool dx_ngrams_add_word(DxNgrams *model, DxBytes word, double probability, double backoff);
bool dx_ngrams_add(DxNgrams *model, const uint32_t *words, int length, double probability,
                   double backoff);
void dx_ngrams_finish(DxNgrams *model);

/* As the file gave them, but for rounding. */
double dx_ngrams_probability(const DxNgrams *model, uint32_t ngram);
double dx_ngrams_backoff(const DxNgrams *model, uint32_t ngram);

uint32_t dx_ngrams_word(const DxNgrams *model, DxBytes word); /* 0 if absent */

/* All that a string's neighbours can see of it: its longest prefix that some n-gram extends to the
 * left, and its longest suffix that some n-gram extends to the right. Each is twice the n-gram's
 * number, plus 1 if the string is open, that is, if both are the whole string. */
typedef struct {
    uint32_t left, right;
} DxState;

#define DX_EMPTY_STATE ((DxState){1, 1})

typedef struct {
    DxState state;
    double score; /* includes the state's rests */
} DxScored;

DxScored dx_ngrams_unigram(const DxNgrams *model, uint32_t word);
DxScored dx_ngrams_begin(const DxNgrams *model);
/* What a string that starts with dx_ngrams_begin gains from </s>. Its rests cancel. */
double dx_ngrams_end(const DxNgrams *model, DxState state);
/* The change in score when a string that ends in `right` meets one that starts with `left`, neither
 * of them empty. The result's left state holds only if the first string is open, and its right only
 * if the second is.
 */
DxScored dx_ngrams_join(const DxNgrams *model, uint32_t right, uint32_t left);
