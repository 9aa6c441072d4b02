/* The Viterbi score of n words under a second-order HMM, trying only each word's own tags. */
#include "harness.h"

enum { TAGS = 40, WORDS = 1000 };
typedef struct {
    int count, tag[TAGS];
    double score[TAGS];
} Entry;

static double transition[TAGS][TAGS][TAGS];
static Entry lexicon[WORDS];
static int *sentence;

static void prepare(int n) {
    for (int i = 0; i < TAGS * TAGS * TAGS; i++)
        transition[i / TAGS / TAGS][i / TAGS % TAGS][i % TAGS] = -4 * noise(i);
    for (int w = 0; w < WORDS; w++)
        for (int t = 0; t < TAGS; t++) {
            double x = noise(1000000 + w * TAGS + t);
            if (x >= 0.2 && t != w % TAGS) continue;
            lexicon[w].tag[lexicon[w].count] = t;
            lexicon[w].score[lexicon[w].count++] = -4 * x;
        }
    sentence = calloc(n, sizeof(int));
    for (int i = 0; i < n; i++) sentence[i] = WORDS * noise(2000000 + i);
}

static double solve(int n) {
    static const Entry boundary = {.count = 1};
    static double tables[2][TAGS][TAGS];
    const Entry *first = &boundary, *second = &boundary;
    tables[0][0][0] = 0;
    for (int i = 0; i < n; i++) {
        const Entry *third = &lexicon[sentence[i]];
        for (int b = 0; b < second->count; b++)
            for (int c = 0; c < third->count; c++) {
                double best = -INFINITY;
                for (int a = 0; a < first->count; a++) {
                    double score = tables[i % 2][a][b] +
                                   transition[first->tag[a]][second->tag[b]][third->tag[c]];
                    if (score > best) best = score;
                }
                tables[(i + 1) % 2][b][c] = best + third->score[c];
            }
        first = second;
        second = third;
    }
    double best = -INFINITY;
    for (int a = 0; a < first->count; a++)
        for (int b = 0; b < second->count; b++) best = fmax(best, tables[n % 2][a][b]);
    return best;
}
