/* The text and its n-grams, as counting, smoothing and writing share them. */
#pragma once
#include "api.h"
#include "scan.h"

enum { UNKNOWN, BEGIN, END };

typedef struct {
    size_t size;
    uint32_t number;
    char text[];
} Word;

DX_INLINE DxBytes spelling(const Word *word) { return (DxBytes){word->text, word->size}; }

/* `prefix` and `suffix` are places in the order below. An order is sorted by prefix, then word. */
typedef struct {
    uint32_t prefix, suffix, word;
    uint32_t count; /* in the text */
    union {
        uint32_t left_words; /* how many different words precede it, until it is smoothed */
        float probability;
    };
    float backoff;
} Ngram;

typedef struct {
    Ngram *at;
    size_t count;
    uint32_t prune;
} Order;

struct Lm {
    DxArena arena;
    int order;
    LmSummary summary;
    DxMap numbers; /* of the words, by their spellings */
    DX_VECTOR(Word *) words;
    DX_VECTOR(uint32_t) text;
    Order orders[LM_MAX_ORDER + 1]; /* order 0 is the empty n-gram */
    struct {
        int order;
        size_t next;
        DX_VECTOR(char) text;
    } output;
};

DX_INLINE bool is_pruned(const Order *order, const Ngram *ngram) {
    return order->prune && ngram->count <= order->prune;
}

void lm_count(Lm *lm);
