/* Batch k-best MIRA (Cherry and Foster 2012). */
#include "api.h"
#include <math.h>

static double dot(TuneFeatures features, int64_t row, const double *weights) {
    double total = 0;
    for (int64_t i = features.starts[row]; i < features.starts[row + 1]; i++)
        total += features.values[i] * weights[features.columns[i]];
    return total;
}

static void add(TuneFeatures features, int64_t row, double factor, double *weights) {
    for (int64_t i = features.starts[row]; i < features.starts[row + 1]; i++)
        if (features.columns[i]) weights[features.columns[i]] += factor * features.values[i];
}

static void clear(TuneFeatures features, int64_t row, double *weights) {
    for (int64_t i = features.starts[row]; i < features.starts[row + 1]; i++)
        weights[features.columns[i]] = 0;
}

static double squared_distance(TuneFeatures features, int64_t a, int64_t b, double *zeros) {
    add(features, a, 1, zeros), add(features, b, -1, zeros);
    double total = dot(features, a, zeros) - dot(features, b, zeros);
    clear(features, a, zeros), clear(features, b, zeros);
    return total;
}

void tune_mira(TuneSentences sentences, const int64_t *order, TuneFeatures features,
               const double *gains, double max_step, double *weights, double *mean,
               double *scratch) {
    for (int64_t column = 0; column < features.width; column++) mean[column] = weights[column];
    for (int64_t turn = 0; turn < sentences.count; turn++) {
        int64_t s = order[turn], hope = sentences.first[s], fear = hope;
        double most_hope = -INFINITY, most_fear = -INFINITY;
        for (int64_t c = hope; c < sentences.first[s + 1]; c++) {
            double score = dot(features, c, weights);
            if (score + gains[c] > most_hope) most_hope = score + gains[c], hope = c;
            if (score - gains[c] > most_fear) most_fear = score - gains[c], fear = c;
        }
        double margin = dot(features, hope, weights) - dot(features, fear, weights);
        double loss = gains[hope] - gains[fear] - margin;
        double distance = squared_distance(features, hope, fear, scratch);
        if (!(loss > 0 && distance > 1e-12)) continue;
        double step = fmin(max_step, loss / distance);
        double lasting = step * (double)(sentences.count - turn) / (double)sentences.count;
        add(features, hope, step, weights), add(features, fear, -step, weights);
        add(features, hope, lasting, mean), add(features, fear, -lasting, mean);
    }
}
