/* The inner loops of tuning. Sentence s has the candidates from first[s] up to first[s + 1], and at
 * least one. All memory is the caller's. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Sequence n is symbols[starts[n]] up to symbols[starts[n + 1]]. */
typedef struct {
    int64_t count;
    const int64_t *starts;
    const int32_t *symbols;
} TuneSequences;

/* Adds to `matches`, for each output and each n up to `order`, how many of its n-grams the
 * references hold. An n-gram counts at most as often as one reference has it. False when out of
 * memory. */
bool tune_match(TuneSequences references, TuneSequences outputs, int32_t order, int64_t *matches);

typedef struct {
    int64_t count;
    const int64_t *first;
} TuneSentences;

/* Each sentence's candidate with the highest score; of several, the first. */
void tune_best(TuneSentences sentences, const double *scores, int64_t *best);

/* Candidate c scores scores[c] + step * slopes[c]. `leftmost` gets each sentence's best as the step
 * goes to minus infinity. From steps[i] on, after[i] replaces before[i]. Returns how many such
 * changes there are; each of those three arrays, and `scratch`, has room for all the candidates. */
int64_t tune_envelope(TuneSentences sentences, const double *scores, const double *slopes,
                      int64_t *leftmost, double *steps, int64_t *before, int64_t *after,
                      int64_t *scratch);

/* A sparse row for each candidate. Column 0 is a feature whose weight may not change. */
typedef struct {
    int64_t width;
    const int64_t *starts;
    const int32_t *columns;
    const double *values;
} TuneFeatures;

/* One pass of hope-and-fear MIRA over the sentences in `order`. It changes `weights`, and leaves in
 * `mean` their mean over the pass. `scratch` is one zero for each column, and stays so. */
void tune_mira(TuneSentences sentences, const int64_t *order, TuneFeatures features,
               const double *gains, double max_step, double *weights, double *mean,
               double *scratch);
