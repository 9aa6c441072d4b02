/* Estimates an interpolated modified Kneser-Ney model (Chen and Goodman 1998), and writes ARPA.
 *
 * Add the text, estimate once, then take the file piece by piece. A failure leaves its reason in
 * lm_error. Time is linear in the text; memory is 20 bytes a word and 24 an n-gram. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LM_MAX_ORDER = 32 }; /* as in dedux/training/lm.py */

typedef struct Lm Lm;

typedef struct {
    int64_t ngrams; /* after pruning */
    double discounts[3];
    bool is_fallback; /* the counts were too few to estimate the discounts */
} LmOrder;

typedef struct {
    int64_t sentences, words;
    int64_t markers; /* <s> and </s> inside sentences, which count as <unk> */
    LmOrder orders[LM_MAX_ORDER];
} LmSummary;

Lm *lm_new(int32_t order); /* NULL when out of memory */
void lm_free(Lm *lm);
const char *lm_error(const Lm *lm);
const LmSummary *lm_summary(const Lm *lm);

bool lm_add(Lm *lm, const char *whole_lines, size_t size);
/* An n-gram is dropped if it occurs at most prune[n - 1] times. They start at 0 and never fall. */
bool lm_estimate(Lm *lm, const uint32_t *prune);
/* The next lines of the file, valid until the next call. The size is 0 at the end. */
const char *lm_write(Lm *lm, size_t *size);
