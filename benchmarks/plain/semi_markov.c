/* log Z of a semi-Markov CRF over n positions, by log-sum-exp. Transitions are summed once for each
 * position and label, not once for each segment. */
#include "harness.h"

enum { LABELS = 24, WIDEST = 10 };
static double transition[LABELS][LABELS], (*segment)[WIDEST + 1][LABELS], (*entering)[LABELS];

static double log_sum(const double *terms, int count) {
    double top = terms[0], sum = 0;
    for (int i = 1; i < count; i++) top = terms[i] > top ? terms[i] : top;
    for (int i = 0; i < count; i++) sum += exp(terms[i] - top);
    return top + log(sum);
}

static void prepare(int n) {
    segment = calloc(n, sizeof *segment);
    entering = calloc(n + 1, sizeof *entering);
    for (int x = 0; x < LABELS; x++)
        for (int y = 0; y < LABELS; y++) transition[x][y] = -4 * noise(x * LABELS + y);
    uint64_t next = 1000000;
    for (int i = 0; i < n; i++)
        for (int w = 0; w <= WIDEST; w++)
            for (int y = 0; y < LABELS; y++) segment[i][w][y] = -4 * noise(next++);
}

static double solve(int n) {
    double prefix[LABELS], terms[LABELS + WIDEST];
    for (int y = 0; y < LABELS; y++) entering[0][y] = transition[0][y];
    for (int j = 1; j <= n; j++) {
        int widest = j < WIDEST ? j : WIDEST;
        for (int y = 0; y < LABELS; y++) {
            for (int w = 1; w <= widest; w++) terms[w - 1] = entering[j - w][y] + segment[j - w][w][y];
            prefix[y] = log_sum(terms, widest);
        }
        for (int y = 0; y < LABELS; y++) {
            for (int x = 0; x < LABELS; x++) terms[x] = prefix[x] + transition[x][y];
            entering[j][y] = log_sum(terms, LABELS);
        }
    }
    return log_sum(prefix, LABELS);
}
