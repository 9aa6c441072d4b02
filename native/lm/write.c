/* ARPA text. printf would take most of the time, so numbers are written by hand. */
#include "model.h"
#include <math.h>
#include <stdio.h>

enum { PIECE_SIZE = 1 << 20, LONGEST_HEADING = 48, LONGEST_NUMBER = 16, DECIMALS = 7 };

static char *write_log(char *out, float probability) {
    uint32_t scaled = (uint32_t)(-log(DX_MIN(probability, 1)) * (M_LOG10E * 1e7) + 0.5);
    if (!scaled) return *out = '0', out + 1;
    uint32_t whole = scaled / 10000000;
    *out++ = '-';
    if (whole >= 10) *out++ = (char)('0' + whole / 10);
    *out++ = (char)('0' + whole % 10);
    *out++ = '.';
    for (int i = DECIMALS - 1; i >= 0; i--, scaled /= 10) out[i] = (char)('0' + scaled % 10);
    return out + DECIMALS;
}

static char *make_room(Lm *lm, size_t size) {
    DX_RESERVE(&lm->arena, lm->output.text, lm->output.text.count + size);
    return lm->output.text.at + lm->output.text.count;
}

#define WRITE_HEADING(lm, ...)                                                                     \
    (lm)->output.text.count +=                                                                     \
        (size_t)snprintf(make_room(lm, LONGEST_HEADING), LONGEST_HEADING, __VA_ARGS__)

static void write_ngram(Lm *lm, int n, const Ngram *ngram) {
    DxBytes words[LM_MAX_ORDER];
    size_t size = 2 * LONGEST_NUMBER;
    const Ngram *prefix = ngram;
    for (int i = n - 1; i >= 0; prefix = &lm->orders[i--].at[prefix->prefix]) {
        words[i] = spelling(lm->words.at[prefix->word]);
        size += words[i].size + 1;
    }
    char *out = write_log(make_room(lm, size), ngram->probability);
    for (int i = 0; i < n; out += words[i++].size) {
        *out++ = i ? ' ' : '\t';
        memcpy(out, words[i].data, words[i].size);
    }
    if (n < lm->order) *out++ = '\t', out = write_log(out, ngram->backoff);
    *out++ = '\n';
    lm->output.text.count = (size_t)(out - lm->output.text.at);
}

static void start_next_section(Lm *lm) {
    if (!lm->output.order) {
        WRITE_HEADING(lm, "\\data\\\n");
        for (int n = 0; n < lm->order; n++)
            WRITE_HEADING(lm, "ngram %d=%lld\n", n + 1, (long long)lm->summary.orders[n].ngrams);
    }
    lm->output.next = 0;
    if (++lm->output.order <= lm->order)
        WRITE_HEADING(lm, "\n\\%d-grams:\n", lm->output.order);
    else
        WRITE_HEADING(lm, "\n\\end\\\n");
}

static void write_piece(Lm *lm) {
    lm->output.text.count = 0;
    while (lm->output.order <= lm->order && lm->output.text.count < PIECE_SIZE) {
        const Order *order = &lm->orders[lm->output.order];
        if (!lm->output.order || lm->output.next == order->count) {
            start_next_section(lm);
            continue;
        }
        const Ngram *ngram = &order->at[lm->output.next++];
        if (!is_pruned(order, ngram)) write_ngram(lm, lm->output.order, ngram);
    }
}

const char *lm_write(Lm *lm, size_t *size) {
    DX_GUARD(&lm->arena, NULL);
    write_piece(lm);
    *size = lm->output.text.count;
    return lm->output.text.at;
}
