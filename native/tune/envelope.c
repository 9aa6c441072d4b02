/* Each sentence's best candidate: at one point, and along a whole line (Och 2003). */
#include "api.h"

void tune_best(TuneSentences sentences, const double *scores, int64_t *best) {
    for (int64_t s = 0; s < sentences.count; s++) {
        int64_t top = sentences.first[s];
        for (int64_t c = top + 1; c < sentences.first[s + 1]; c++)
            if (scores[c] > scores[top]) top = c;
        best[s] = top;
    }
}

/* Few candidates are ever best, so walking from each to the next is faster than sorting. */
int64_t tune_envelope(TuneSentences sentences, const double *scores, const double *slopes,
                      int64_t *leftmost, double *steps, int64_t *before, int64_t *after,
                      int64_t *scratch) {
    int64_t changes = 0, *steeper = scratch;
    for (int64_t s = 0; s < sentences.count; s++) {
        int64_t top = sentences.first[s], count = 0;
        for (int64_t c = top; c < sentences.first[s + 1]; c++) {
            steeper[count++] = c;
            if (slopes[c] < slopes[top] || (slopes[c] == slopes[top] && scores[c] > scores[top]))
                top = c;
        }
        for (leftmost[s] = top;; changes++) {
            int64_t kept = 0, next = -1;
            for (int64_t i = 0; i < count; i++) {
                steeper[kept] = steeper[i];
                kept += slopes[steeper[i]] > slopes[top];
            }
            if (!(count = kept)) break;
            double earliest = 0;
            for (int64_t i = 0; i < count; i++) {
                int64_t c = steeper[i];
                double step = (scores[top] - scores[c]) / (slopes[c] - slopes[top]);
                if (!i || step < earliest || (step == earliest && slopes[c] > slopes[next]))
                    earliest = step, next = c;
            }
            steps[changes] = earliest, before[changes] = top, after[changes] = top = next;
        }
    }
    return changes;
}
