/* Turns counts into probabilities and back-offs, from the unigrams up. */
#include "model.h"

static const double FALLBACK_DISCOUNTS[3] = {0.5, 1, 1.5};

/* Only the highest order, and n-grams that start a sentence, have no words to their left. */
DX_INLINE uint32_t adjusted_count(const Ngram *ngram) {
    return ngram->word == BEGIN ? 0 : ngram->left_words ? ngram->left_words : ngram->count;
}

/* Equation 26 of Chen and Goodman (1998). */
static void choose_discounts(const Order *order, LmOrder *summary) {
    double seen[6] = {0};
    for (size_t id = 0; id < order->count; id++) seen[DX_MIN(adjusted_count(&order->at[id]), 5)]++;
    double y = seen[1] / (seen[1] + 2 * seen[2]);
    for (int k = 1; k <= 3; k++) {
        double discount = summary->discounts[k - 1] = k - (k + 1) * y * seen[k + 1] / seen[k];
        if (!(discount > 0 && discount <= k)) summary->is_fallback = true;
    }
    if (summary->is_fallback)
        memcpy(summary->discounts, FALLBACK_DISCOUNTS, sizeof FALLBACK_DISCOUNTS);
}

DX_INLINE double discounted(const Order *order, const Ngram *ngram, const double *discounts) {
    uint32_t count = adjusted_count(ngram);
    return !count || is_pruned(order, ngram) ? 0 : count - discounts[DX_MIN(count, 3) - 1];
}

static void smooth(DxArena *arena, const Order *order, const Order *below, LmOrder *summary) {
    choose_discounts(order, summary);
    for (size_t first = 0, last = 0; first < order->count; first = last) {
        dx_check_cancelled(arena);
        uint32_t prefix = order->at[first].prefix;
        double total = 0, kept = 0;
        for (; last < order->count && order->at[last].prefix == prefix; last++) {
            total += adjusted_count(&order->at[last]);
            kept += discounted(order, &order->at[last], summary->discounts);
        }
        double backoff = 1 - kept / total;
        below->at[prefix].backoff = (float)backoff;
        for (Ngram *ngram = order->at + first; ngram < order->at + last; ngram++) {
            ngram->probability = (float)(discounted(order, ngram, summary->discounts) / total +
                                         backoff * below->at[ngram->suffix].probability);
            summary->ngrams += !is_pruned(order, ngram);
        }
    }
}

bool lm_estimate(Lm *lm, const uint32_t *prune) {
    DX_GUARD(&lm->arena, false);
    lm_count(lm);
    /* <s> is never predicted. */
    lm->orders[0].at->probability = (float)(1 / (double)(lm->orders[1].count - 1));
    for (int n = 1; n <= lm->order; n++) {
        lm->orders[n].prune = prune[n - 1];
        smooth(&lm->arena, &lm->orders[n], &lm->orders[n - 1], &lm->summary.orders[n - 1]);
    }
    lm->orders[1].at[BEGIN].probability = 1;
    return true;
}
